"""Lab hosts as EC2 instances."""

from __future__ import annotations

import argparse
import ipaddress
import os
import secrets
import sys
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune.lab import programs
from tiertune.lab.terraform import Terraform

# Each option, and the Terraform variable that it sets.
_VARIABLES = {"region": "region", "allow": "allowed_cidrs", "subnet": "subnet_id", "ami": "ami", "ami_user": "ssh_user"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("with --provider aws; the lab remembers them")
    group.add_argument("--region", help="by default AWS_REGION")
    group.add_argument("--allow", metavar="CIDR", action="append", help="your own address range; required")
    group.add_argument("--subnet", metavar="ID", help="a subnet of an existing VPC, in place of a new VPC")
    group.add_argument("--private", action="store_true", help="no public addresses; needs --subnet")
    group.add_argument("--ami", metavar="ID", help="the hosts' image, in place of Debian 12")
    group.add_argument("--ami-user", metavar="USER", help="the user that the image lets in (admin)")
    group.add_argument("--tag", metavar="KEY=VALUE", action="append", help="tag everything that is made")


def given_variables(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, option) for option, name in _VARIABLES.items() if getattr(arguments, option)}
    if "allowed_cidrs" in given:
        given["allowed_cidrs"] = [_cidr(text) for text in given["allowed_cidrs"]]
    if arguments.private:
        given["public"] = False
    for tag in arguments.tag or ():
        key, equals, value = tag.partition("=")
        if not key or not equals:
            raise TiertuneError(f"--tag takes KEY=VALUE, not {tag}")
        given.setdefault("tags", {})[key] = value
    return given


def merged_variables(earlier: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    variables = {"region": os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"), **earlier, **given}
    if not variables["region"]:
        raise TiertuneError("a lab on AWS needs --region, or AWS_REGION")
    if earlier.get("region", variables["region"]) != variables["region"]:
        # Terraform would lose sight of the old instances, and they would go on costing money.
        raise TiertuneError(f"this lab is in {earlier['region']}; take it down first, or give another --name")
    if "allowed_cidrs" not in variables:
        raise TiertuneError("a lab on AWS needs --allow CIDR: the address range that you will connect from")
    return variables


def create(terraform: Terraform, ask: bool) -> None:
    lab, record = terraform.lab, terraform.record
    record.variables.setdefault("name", f"tiertune-{lab.name}-{secrets.token_hex(3)}")
    programs.stage(f"Plan with {record.iac}")
    terraform.prepare()
    print(terraform.run("plan", "-out=shown.plan"), file=sys.stderr)
    if ask and terraform.has_changes("shown.plan"):
        programs.confirm(f"AWS charges for this until you run `tiertune down --name {lab.name}`.")
    lab.save(record)
    before = terraform.outputs().get("instances")
    programs.stage(f"Create the hosts in {record.variables['region']}")
    terraform.apply("shown.plan")
    if before != terraform.outputs()["instances"]:
        lab.known_hosts.unlink(missing_ok=True)


def destroy(terraform: Terraform) -> None:
    programs.stage(f"Remove the hosts from {terraform.record.variables['region']} with {terraform.record.iac}")
    terraform.destroy()


def _cidr(text: str) -> str:
    try:
        return str(ipaddress.IPv4Network(text))
    except ValueError as error:
        raise TiertuneError(f"--allow takes an IPv4 address or range, such as 203.0.113.0/24: {error}") from error
