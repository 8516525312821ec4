variable "name" {
  description = "Prefixes and labels everything that is made."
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

variable "image" {
  description = "The hosts' image, built from modules/docker/image."
  type        = string
}

variable "engine" {
  description = "The Docker engine; by default DOCKER_HOST, or the local one."
  type        = string
  default     = null
}

variable "host_numbers" {
  description = "The number that fixes each host's address and ports."
  type        = map(number)
  default     = null
}

variable "subnet" {
  description = "The private network."
  type        = string
  default     = "10.213.0.0/24"
}

variable "first_port" {
  description = "The first of 500 ports on the engine's 127.0.0.1."
  type        = number
  default     = 10000
}

variable "ssh_arguments" {
  description = "More arguments for ssh, such as a jump host."
  type        = string
  default     = ""
}

variable "isolated" {
  description = "The hosts have no route out."
  type        = bool
  default     = false
}

variable "db2" {
  description = "For the db2 topology: the image, and consent to its licence and privileges."
  type        = object({ image = optional(string, ""), accept_licence = optional(bool, false), allow_privileged = optional(bool, false) })
  default     = {}
}
