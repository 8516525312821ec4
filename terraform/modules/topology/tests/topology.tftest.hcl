run "pools_become_numbered_hosts" {
  command = plan
  variables {
    pools = { web = { groups = ["web"] }, app = { groups = ["app"], count = 2, clones = 3, memory_mb = 2048 } }
  }
  assert {
    condition     = { for name, host in output.hosts : name => host.number } == { app1 = 0, app2 = 1, web1 = 2 }
    error_message = "Hosts are named after their pool and numbered in name order."
  }
  assert {
    condition     = output.hosts.app2.memory_mb == 2048 && output.hosts.web1.memory_mb == 1024
    error_message = "Each host has its pool's size, or the default."
  }
  assert {
    condition     = join(",", output.hosts.web1.ports) == "80,443" && length(output.hosts.app1.ports) == 0
    error_message = "Only web hosts publish ports by default."
  }
}

run "refuses_an_unknown_group" {
  command = plan
  variables {
    pools = { a = { groups = ["database"] } }
  }
  expect_failures = [var.pools]
}

run "refuses_a_name_that_could_collide" {
  command = plan
  variables {
    pools = { app1 = { groups = ["app"] } }
  }
  expect_failures = [var.pools]
}

run "refuses_half_a_host" {
  command = plan
  variables {
    pools = { app = { groups = ["app"], count = 1.5 } }
  }
  expect_failures = [var.pools]
}

run "refuses_too_little_memory" {
  command = plan
  variables {
    pools = { app = { groups = ["app"], memory_mb = 2 } }
  }
  expect_failures = [var.pools]
}

run "refuses_no_hosts" {
  command = plan
  variables {
    pools = {}
  }
  expect_failures = [var.pools]
}
