output "hosts" {
  description = "One entry a host. `ports` are those that the controller can reach, besides SSH."
  value = {
    for host, pool in local.pool_of : host => merge(var.pools[pool], {
      pool   = pool
      number = local.numbers[host]
      ports  = coalesce(var.pools[pool].ports, contains(var.pools[pool].groups, "web") ? [80, 443] : [])
    })
  }
}
