output "inventory" {
  description = "An Ansible inventory, in YAML."
  value       = module.inventory.inventory
}

output "origin" {
  description = "The scheme, host and port of the front door; empty if there is no web host."
  value       = module.inventory.origin
}

output "containers" {
  description = "Each host's container."
  value       = { for name, container in merge(docker_container.this, docker_container.db2) : name => container.name }
}
