"""tiertune up"""

from __future__ import annotations

import argparse

from tiertune import fleet_options
from tiertune.lab import hosts, topology
from tiertune.lab.state import Lab, Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topology", nargs="?", help=f"a file, or one of {', '.join(topology.shipped())}")
    parser.add_argument("--hosts-only", action="store_true", help="build bare hosts, and install nothing")
    parser.add_argument("--tofu", action="store_true", help="use OpenTofu in place of Terraform")
    fleet_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    lab = Lab.named(arguments.name)
    record = lab.record() or Record("docker", iac="tofu" if arguments.tofu else "terraform")
    if arguments.topology or not record.topology:
        record.topology = topology.load(arguments.topology or topology.DEFAULT)
    record.baseline = arguments.baseline or record.baseline or "oltp"
    with lab.exclusive():
        origin = hosts.create(lab, record, {}, bool(arguments.verbose))
        lab.write("url", f"{origin}/trade/health\n")
    return 0
