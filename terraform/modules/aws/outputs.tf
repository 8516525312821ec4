output "inventory" {
  description = "An Ansible inventory, in YAML."
  value       = module.inventory.inventory
}

output "origin" {
  description = "The scheme, host and port of the front door; empty if there is no web host."
  value       = module.inventory.origin
}

output "instances" {
  description = "Each host's instance id."
  value       = { for name, instance in aws_instance.this : name => instance.id }
}
