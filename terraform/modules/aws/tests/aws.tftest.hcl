mock_provider "aws" {
  mock_data "aws_subnet" {
    defaults = { vpc_id = "vpc-existing" }
  }
}

variables {
  name          = "test"
  topology      = yamldecode(file("../../topologies/three-tier.yml"))
  allowed_cidrs = ["203.0.113.0/24"]
  ssh           = { public_key = "ssh-ed25519 AAAA", private_key_file = "/lab/key" }
  tags          = { owner = "performance" }
}

run "three_tiers" {
  assert {
    condition     = join("; ", keys(aws_vpc_security_group_ingress_rule.tier)) == "app to db 5432; web to app 9080"
    error_message = "Each tier is open only to the one before it."
  }
  assert {
    condition     = aws_vpc_security_group_ingress_rule.tier["web to app 9080"].to_port == 9081
    error_message = "An application host opens one port a clone."
  }
  assert {
    condition = join("; ", [for key in keys(aws_vpc_security_group_ingress_rule.user) : trimprefix(key, "203.0.113.0/24 to ")]) == (
      "app 22; db 22; web 22; web 443; web 80"
    )
    error_message = "The user's range reaches SSH and the front door, and nothing else."
  }
  assert {
    condition     = alltrue([for host in aws_instance.this : host.metadata_options[0].http_tokens == "required"])
    error_message = "Every host requires IMDSv2."
  }
  assert {
    condition     = alltrue([for host in aws_instance.this : host.root_block_device[0].encrypted && host.tags.owner == "performance"])
    error_message = "Every host has an encrypted root volume, and the user's tags."
  }
  assert {
    condition     = one(aws_instance.this["db1"].ebs_block_device).encrypted
    error_message = "Database logs have an encrypted volume of their own."
  }
  assert {
    condition     = yamldecode(output.inventory).all.hosts.db1.tiertune_address == aws_instance.this["db1"].private_ip
    error_message = "Tiers reach each other by their private addresses."
  }
}

run "a_gateway_is_the_only_path_to_the_database" {
  command = plan
  variables {
    topology = yamldecode(file("../../topologies/gateway.yml"))
  }
  assert {
    condition     = join("; ", keys(aws_vpc_security_group_ingress_rule.tier)) == "app to gw 6432; gw to db 5432; web to app 9080"
    error_message = "Application hosts must not reach the database past the gateway."
  }
}

run "instance_types_follow_the_declared_sizes" {
  command = plan
  variables {
    topology = { hosts = {
      a = { groups = ["app"], cpus = 2, memory_mb = 4096 }
      b = { groups = ["app"], cpus = 2, memory_mb = 4097 }
      c = { groups = ["app"], cpus = 3, memory_mb = 1024 }
      d = { groups = ["app"], cpus = 1, memory_mb = 65536 }
    } }
  }
  assert {
    condition     = join(" ", values(aws_instance.this)[*].instance_type) == "c6i.large m6i.large c6i.xlarge r6i.2xlarge"
    error_message = "Each host gets the smallest type that holds it."
  }
}

run "an_existing_vpc" {
  command = plan
  variables {
    subnet_id = "subnet-existing"
    public    = false
  }
  assert {
    condition     = length(aws_vpc.this) == 0 && aws_security_group.this["db"].vpc_id == "vpc-existing"
    error_message = "No VPC is made where a subnet is given."
  }
}

run "refuses_the_whole_internet" {
  command = plan
  variables {
    allowed_cidrs = ["0.0.0.0/0"]
  }
  expect_failures = [var.allowed_cidrs]
}

run "refuses_unreachable_hosts" {
  command = plan
  variables {
    public = false
  }
  expect_failures = [var.public]
}

run "refuses_a_host_that_no_type_holds" {
  command = plan
  variables {
    topology = { hosts = { db = { groups = ["db"], cpus = 512 } } }
  }
  expect_failures = [aws_instance.this]
}
