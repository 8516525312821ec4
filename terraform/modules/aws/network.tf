locals {
  new_vpcs = var.subnet_id == null ? 1 : 0
  subnet = {
    id     = one(concat(aws_subnet.this[*].id, data.aws_subnet.existing[*].id))
    vpc_id = one(concat(aws_subnet.this[*].vpc_id, data.aws_subnet.existing[*].vpc_id))
  }
}

data "aws_subnet" "existing" {
  count = 1 - local.new_vpcs
  id    = var.subnet_id
}

# Not every zone has every family.
data "aws_ec2_instance_type_offerings" "this" {
  for_each      = var.subnet_id == null ? setsubtract(values(local.instance_types), ["none"]) : []
  location_type = "availability-zone"

  filter {
    name   = "instance-type"
    values = [each.key]
  }
}

resource "aws_vpc" "this" {
  count                = local.new_vpcs
  cidr_block           = var.vpc_cidr
  enable_dns_hostnames = true
  tags                 = local.tags
}

resource "aws_subnet" "this" {
  count             = local.new_vpcs
  vpc_id            = aws_vpc.this[0].id
  cidr_block        = var.vpc_cidr
  availability_zone = try(sort(setintersection(values(data.aws_ec2_instance_type_offerings.this)[*].locations...))[0], null)
  tags              = local.tags

  map_public_ip_on_launch = true

  lifecycle {
    ignore_changes = [availability_zone]
  }
}

resource "aws_internet_gateway" "this" {
  count  = local.new_vpcs
  vpc_id = aws_vpc.this[0].id
  tags   = local.tags
}

resource "aws_route_table" "this" {
  count  = local.new_vpcs
  vpc_id = aws_vpc.this[0].id
  tags   = local.tags

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.this[0].id
  }
}

resource "aws_route_table_association" "this" {
  count          = local.new_vpcs
  subnet_id      = aws_subnet.this[0].id
  route_table_id = aws_route_table.this[0].id
}
