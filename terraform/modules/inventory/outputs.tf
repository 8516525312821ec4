output "inventory" {
  description = "An Ansible inventory, in YAML."
  value = yamlencode({
    all = {
      hosts    = local.host_vars
      children = local.groups
      vars     = merge(var.platform_vars, try(var.topology.vars, {}))
    }
  })
}

output "origin" {
  description = "The scheme, host and port of the front door; empty if there is no web host."
  value       = local.front == null ? "" : "http://${local.front.host}:${local.front.published["80"]}"
}
