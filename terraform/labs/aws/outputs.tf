output "inventory" {
  description = "An Ansible inventory, in YAML."
  value       = module.lab.inventory
}

output "origin" {
  description = "The scheme, host and port of the front door; empty if there is no web host."
  value       = module.lab.origin
}

output "instances" {
  description = "Each host's instance id."
  value       = module.lab.instances
}
