variable "pools" {
  description = "A topology's `hosts`. A pool named app with count 2 gives the hosts app1 and app2."
  type = map(object({
    groups    = list(string)
    count     = optional(number, 1)
    cpus      = optional(number, 1)
    memory_mb = optional(number, 1024)
    clones    = optional(number)
    products  = optional(list(string))
    ports     = optional(list(number))
    image     = optional(string)
  }))

  validation {
    condition     = alltrue([for pool in var.pools : coalesce(pool.image, "db2-community") == "db2-community"])
    error_message = "The only image that a pool can name is db2-community."
  }
  validation {
    condition     = alltrue([for name in keys(var.pools) : can(regex("^[a-z]([a-z0-9-]{0,18}[a-z-])?$", name))])
    error_message = "A pool's name is up to 20 lower-case letters, digits and hyphens; it starts with a letter and does not end in a digit."
  }
  validation {
    condition = alltrue([
      for pool in var.pools : length(pool.groups) > 0 && length(setsubtract(pool.groups, ["web", "app", "gateway", "db", "driver"])) == 0
    ])
    error_message = "Each pool needs one or more of the groups web, app, gateway, db and driver."
  }
  validation {
    condition = alltrue(flatten([
      for pool in var.pools : [for n in [pool.count, pool.cpus, coalesce(pool.clones, 1)] : n >= 1 && floor(n) == n]
    ]))
    error_message = "The values of count, cpus and clones are whole numbers, 1 or more."
  }
  validation {
    condition     = alltrue([for pool in var.pools : pool.memory_mb >= 128 && floor(pool.memory_mb) == pool.memory_mb])
    error_message = "The value of memory_mb is a whole number, 128 or more."
  }
  validation {
    condition     = alltrue([for pool in var.pools : length(coalesce(pool.ports, [])) <= 4])
    error_message = "A pool publishes at most 4 ports."
  }
  validation {
    condition     = length(var.pools) > 0 && sum(concat([0], [for pool in var.pools : pool.count])) <= 99
    error_message = "A topology has from 1 to 99 hosts."
  }
}

variable "host_numbers" {
  description = "The number that fixes each host's address and ports. Unset, hosts are numbered in name order, so a new host can renumber and replace others."
  type        = map(number)
  default     = null

  validation {
    condition     = var.host_numbers == null ? true : length(distinct(values(var.host_numbers))) == length(var.host_numbers)
    error_message = "No two hosts may have the same number."
  }
}
