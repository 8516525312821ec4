module "topology" {
  source       = "../topology"
  pools        = var.topology.hosts
  host_numbers = var.host_numbers
}

locals {
  # Fixed, because the engine would deal out new addresses and ports at every restart.
  endpoints = {
    for name, host in module.topology.hosts : name => {
      address   = cidrhost(var.subnet, 10 + host.number)
      host      = "127.0.0.1"
      ssh_port  = var.first_port + 5 * host.number
      published = { for n, port in host.ports : tostring(port) => var.first_port + 5 * host.number + 1 + n }
    }
  }
}

resource "docker_network" "this" {
  name = var.name

  ipam_config {
    subnet  = var.subnet
    gateway = cidrhost(var.subnet, 1)
  }

  labels {
    label = "tiertune.lab"
    value = var.name
  }
}

resource "docker_container" "this" {
  for_each = { for name, host in module.topology.hosts : name => host if host.image == null }

  name       = "${var.name}-${each.key}"
  hostname   = each.key
  image      = var.image
  entrypoint = ["/bin/sh", "-c", file("${path.module}/boot.sh")]
  env        = ["container=docker", "AUTHORIZED_KEY=${trimspace(var.ssh.public_key)}"]

  memory      = each.value.memory_mb
  memory_swap = each.value.memory_mb
  shm_size    = ceil(each.value.memory_mb / 2)
  # A quota, because the engine refuses `cpus` above the machine's own count.
  cpu_period = 100000
  cpu_quota  = 100000 * each.value.cpus

  # What systemd needs short of `privileged`, which would let a host change the machine's own kernel.
  privileged    = false
  tty           = true
  cgroupns_mode = "private"
  security_opts = ["apparmor=unconfined"]
  tmpfs         = { "/run" = "rw,exec,mode=755", "/run/lock" = "rw,mode=1777" }
  stop_signal   = "SIGRTMIN+3"
  stop_timeout  = 60

  capabilities {
    add = ["CAP_NET_ADMIN", "CAP_SYS_ADMIN", "CAP_SYS_PTRACE"]
  }

  # With nobody to ask, the engine's resolver stays silent, and an unknown name would hang for 20 s.
  dns      = var.isolated ? ["127.0.0.1"] : null
  dns_opts = var.isolated ? ["timeout:1", "attempts:1"] : null

  # Naming the network in network_mode too would make the engine drop the fixed address.
  networks_advanced {
    name         = docker_network.this.name
    aliases      = [each.key]
    ipv4_address = local.endpoints[each.key].address
  }

  # Liberty looks this address up before it listens, and waits for the answer.
  host {
    host = "any"
    ip   = "0.0.0.0"
  }

  dynamic "ports" {
    # In the order that the provider reads them back.
    for_each = {
      for port, published in merge(local.endpoints[each.key].published, { 22 = local.endpoints[each.key].ssh_port }) :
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
    # The engine fills these in from its own configuration, which would replace the host at every apply.
    ignore_changes = [log_driver, log_opts, ulimit]
  }
}

module "inventory" {
  source        = "../inventory"
  topology      = var.topology
  hosts         = module.topology.hosts
  endpoints     = local.endpoints
  ssh           = merge(var.ssh, { user = "ansible" })
  platform_vars = { tiertune_package_source = var.isolated ? "controller" : "host", tiertune_firewall = false }
}
