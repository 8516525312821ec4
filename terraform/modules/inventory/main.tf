locals {
  pool_vars = { for name, pool in var.topology.hosts : name => try(pool.vars, {}) }

  # Connection variables are each host's own: under `all` they would also reach tasks delegated to localhost.
  host_vars = {
    for name, host in var.hosts : name => merge(
      {
        ansible_host                 = var.endpoints[name].host
        ansible_port                 = var.endpoints[name].ssh_port
        ansible_user                 = var.ssh.user
        ansible_ssh_private_key_file = var.ssh.private_key_file
        ansible_ssh_args             = "-o ControlMaster=auto -o ControlPersist=60s" # Ansible's own -C would compress archives again
        ansible_ssh_common_args      = "-o IdentitiesOnly=yes -o StrictHostKeyChecking=accept-new -o LogLevel=ERROR ${var.ssh.arguments}"
        ansible_pipelining           = true
        ansible_become               = true
        ansible_python_interpreter   = var.python
        tiertune_address             = var.endpoints[name].address
        tiertune_published           = var.endpoints[name].published
        tiertune_cpus                = host.cpus
        tiertune_memory_mb           = host.memory_mb
      },
      { for key, value in { tiertune_clones = host.clones, tiertune_products = host.products } : key => value if value != null },
      local.pool_vars[host.pool],
    )
  }

  groups = {
    for group in ["web", "app", "gateway", "db", "driver"] :
    group => { hosts = { for name, host in var.hosts : name => {} if contains(host.groups, group) } }
  }

  web_hosts = [for name in keys(local.groups.web.hosts) : name if contains(keys(var.endpoints[name].published), "80")]
  balancers = [for name in local.web_hosts : name if try(local.host_vars[name].httpd_front, false)]
  front     = try(var.endpoints[concat(local.balancers, local.web_hosts)[0]], null)
}
