variable "topology" {
  description = "The decoded topology file, for its own and its pools' `vars`."
  type        = any
}

variable "hosts" {
  description = "The topology module's hosts."
  type = map(object({
    pool      = string
    groups    = list(string)
    cpus      = number
    memory_mb = number
    clones    = number
    products  = list(string)
  }))
}

variable "endpoints" {
  description = "For each host: its private address, and where the controller reaches its SSH port and its published ports."
  type = map(object({
    address   = string
    host      = string
    ssh_port  = number
    published = map(number)
  }))
}

variable "ssh" {
  description = "How Ansible logs in."
  type        = object({ user = string, private_key_file = string, arguments = string })
}

variable "python" {
  description = "The hosts' Python, or auto_silent to have Ansible look for one."
  type        = string
  default     = "/usr/bin/python3"
}

variable "platform_vars" {
  description = "Ansible variables for all hosts that follow from where they run."
  type        = any
  default     = {}
}
