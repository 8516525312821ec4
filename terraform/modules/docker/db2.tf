# Hosts of a pool with `image: db2-community`: the only containers that are ever privileged.
locals {
  db2_hosts = { for name, host in module.topology.hosts : name => host if host.image == "db2-community" }
}

resource "docker_container" "db2" {
  for_each = local.db2_hosts

  name       = "${var.name}-${each.key}"
  hostname   = each.key
  image      = var.db2.image
  entrypoint = ["/bin/sh", "-c", file("${path.module}/db2-boot.sh")]
  init       = true
  privileged = true

  # No database: the db2 role adopts the instance and creates them.
  env = [
    "container=docker",
    "AUTHORIZED_KEY=${trimspace(var.ssh.public_key)}",
    "LICENSE=accept",
    "DB2INSTANCE=db2inst1",
    "DBNAME=",
  ]

  memory      = each.value.memory_mb
  memory_swap = each.value.memory_mb
  cpu_period  = 100000
  cpu_quota   = 100000 * each.value.cpus

  networks_advanced {
    name         = docker_network.this.name
    aliases      = [each.key]
    ipv4_address = local.endpoints[each.key].address
  }

  dynamic "ports" {
    for_each = {
      for port, published in merge(local.endpoints[each.key].published, { 2222 = local.endpoints[each.key].ssh_port }) :
      format("%05d", port) => published
    }
    content {
      ip       = "127.0.0.1"
      internal = tonumber(ports.key)
      external = ports.value
    }
  }

  labels {
    label = "tiertune.lab"
    value = var.name
  }

  lifecycle {
    ignore_changes = [log_driver, log_opts, ulimit]

    precondition {
      condition     = var.db2.accept_licence && var.db2.allow_privileged && var.db2.image != ""
      error_message = "A Db2 Community host needs db2.image, and your consent: db2.accept_licence and db2.allow_privileged."
    }
  }
}
