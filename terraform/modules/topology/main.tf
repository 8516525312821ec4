locals {
  pool_of = merge([
    for name, pool in var.pools : { for n in range(1, pool.count + 1) : "${name}${n}" => name }
  ]...)
  numbers = var.host_numbers != null ? var.host_numbers : { for n, host in keys(local.pool_of) : host => n }
}
