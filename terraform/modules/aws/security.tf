locals {
  pools = { for pool, hosts in { for host in local.hosts : host.pool => host... } : pool => hosts[0] }
  tiers = flatten(values(local.pools)[*].groups)

  # For each tier, the tiers that call it. A gateway stands in the only path to the database.
  callers = {
    web     = ["web", "driver"]
    app     = ["web"]
    gateway = ["app"]
    db      = contains(local.tiers, "gateway") ? ["gateway"] : ["app"]
    driver  = []
  }

  # For each pool and tier, the ranges of ports that it serves.
  served = {
    for name, pool in local.pools : name => {
      web     = [[80, 80], [443, 443]]
      app     = [[9080, 9079 + coalesce(pool.clones, 1)]]
      gateway = contains(coalesce(pool.products, []), "db2_connect") ? [[25000, 25000]] : [[6432, 6432]]
      db      = contains(coalesce(pool.products, []), "db2") ? [[25000, 25000]] : [[5432, 5432]]
      driver  = []
    }
  }

  paths = {
    for path in flatten([
      for to, pool in local.pools : [
        for tier in pool.groups : [
          for from, caller in local.pools : [
            for ports in local.served[to][tier] : { from = from, to = to, first = ports[0], last = ports[1] }
          ] if length(setintersection(caller.groups, local.callers[tier])) > 0 && (from != to || (pool.count > 1 && tier != "web"))
        ]
      ]
    ]) : "${path.from} to ${path.to} ${path.first}" => path
  }

  entrances = {
    for entrance in flatten([
      for to, pool in local.pools : [
        for pair in setproduct(var.allowed_cidrs, concat([22], pool.ports)) : { to = to, cidr = pair[0], port = pair[1] }
      ]
    ]) : "${entrance.cidr} to ${entrance.to} ${entrance.port}" => entrance
  }
}

resource "aws_security_group" "this" {
  for_each    = local.pools
  name        = "${var.name}-${each.key}"
  description = "The ${each.key} hosts of a tiertune lab"
  vpc_id      = local.subnet.vpc_id
  tags        = merge(local.tags, { Name = "${var.name}-${each.key}" })
}

resource "aws_vpc_security_group_ingress_rule" "user" {
  for_each          = local.entrances
  security_group_id = aws_security_group.this[each.value.to].id
  cidr_ipv4         = each.value.cidr
  ip_protocol       = "tcp"
  from_port         = each.value.port
  to_port           = each.value.port
  tags              = local.tags
}

resource "aws_vpc_security_group_ingress_rule" "tier" {
  for_each                     = local.paths
  security_group_id            = aws_security_group.this[each.value.to].id
  referenced_security_group_id = aws_security_group.this[each.value.from].id
  ip_protocol                  = "tcp"
  from_port                    = each.value.first
  to_port                      = each.value.last
  tags                         = local.tags
}

resource "aws_vpc_security_group_egress_rule" "tier" {
  for_each                     = local.paths
  security_group_id            = aws_security_group.this[each.value.from].id
  referenced_security_group_id = aws_security_group.this[each.value.to].id
  ip_protocol                  = "tcp"
  from_port                    = each.value.first
  to_port                      = each.value.last
  tags                         = local.tags
}

resource "aws_vpc_security_group_egress_rule" "packages" {
  for_each          = { for pair in setproduct(keys(local.pools), [80, 443]) : "${pair[0]} ${pair[1]}" => pair }
  security_group_id = aws_security_group.this[each.value[0]].id
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "tcp"
  from_port         = each.value[1]
  to_port           = each.value[1]
  tags              = local.tags
}
