variable "name" {
  description = "Prefixes and tags everything that is made. Unique in the account and region."
  type        = string

  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9_-]{0,62}$", var.name))
    error_message = "The name is up to 63 lower-case letters, digits, hyphens and underscores."
  }
}

variable "topology" {
  description = "A decoded topology file. The topology module types and validates its hosts."
  type        = any
}

variable "allowed_cidrs" {
  description = "The user's own address ranges, which may reach SSH and the published ports."
  type        = set(string)

  validation {
    condition = length(var.allowed_cidrs) > 0 && alltrue([
      for cidr in var.allowed_cidrs : can(cidrnetmask(cidr)) && try(tonumber(split("/", cidr)[1]) >= 8, false)
    ])
    error_message = "Give one or more IPv4 ranges of /8 or narrower, such as 203.0.113.7/32."
  }
}

variable "ssh" {
  description = "The key that may log in, its private half's path on the controller, the image's user, and more arguments for ssh."
  type = object({
    public_key       = string
    private_key_file = string
    user             = optional(string, "admin")
    arguments        = optional(string, "")
  })
}

variable "subnet_id" {
  description = "A subnet of an existing VPC, with a route to the package repositories. Unset, a new VPC is made."
  type        = string
  default     = null
}

variable "vpc_cidr" {
  description = "The range of a new VPC, and of its one subnet."
  type        = string
  default     = "10.213.0.0/24"

  validation {
    condition     = can(cidrnetmask(var.vpc_cidr))
    error_message = "The range is an IPv4 network, such as 10.213.0.0/24."
  }
}

variable "public" {
  description = "Give the hosts public addresses. If false, the controller needs a route into the existing subnet."
  type        = bool
  default     = true

  validation {
    condition     = var.public || var.subnet_id != null
    error_message = "Hosts without public addresses need an existing subnet: nothing could reach a new one."
  }
}

variable "ami" {
  description = "The hosts' image. Unset, it is Debian's latest for release 12 on x86-64."
  type        = string
  default     = null
}

variable "instance_families" {
  description = "The families to choose from, with their GB of memory for each CPU. None is burstable, as credits would spoil measurements."
  type        = list(object({ name = string, gb_per_cpu = number }))
  default     = [{ name = "c6i", gb_per_cpu = 2 }, { name = "m6i", gb_per_cpu = 4 }, { name = "r6i", gb_per_cpu = 8 }]
}

variable "volume_gb" {
  description = "The size of each host's root volume, and of each database host's volume for logs."
  type        = object({ root = optional(number, 20), database_logs = optional(number, 20) })
  default     = {}

  validation {
    condition     = var.volume_gb.root >= 8 && var.volume_gb.database_logs >= 1
    error_message = "A root volume has 8 GB or more, and a volume for logs 1 GB or more."
  }
}

variable "tags" {
  description = "More tags for everything that is made."
  type        = map(string)
  default     = {}
}
