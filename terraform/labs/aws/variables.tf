variable "name" {
  description = "Prefixes and tags everything that is made."
  type        = string
  default     = "tiertune"
}

variable "topology_file" {
  description = "The topology to build."
  type        = string
  default     = "../../topologies/three-tier.yml"
}

variable "private_key_file" {
  description = "An SSH key, with its public half beside it as FILE.pub."
  type        = string
}

variable "region" {
  description = "The AWS region. Credentials come from the provider's usual places."
  type        = string
}

variable "allowed_cidrs" {
  description = "The user's own address ranges."
  type        = set(string)
}

variable "subnet_id" {
  description = "A subnet of an existing VPC. Unset, a new VPC is made."
  type        = string
  default     = null
}

variable "public" {
  description = "Give the hosts public addresses."
  type        = bool
  default     = true
}

variable "ami" {
  description = "The hosts' image; by default Debian 12."
  type        = string
  default     = null
}

variable "ssh_user" {
  description = "The image's user."
  type        = string
  default     = "admin"
}

variable "ssh_arguments" {
  description = "More arguments for ssh, such as a jump host."
  type        = string
  default     = ""
}

variable "tags" {
  description = "More tags for everything that is made."
  type        = map(string)
  default     = {}
}
