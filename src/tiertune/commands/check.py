"""tiertune check"""

from __future__ import annotations

import argparse

from tiertune import fleet_options, output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    fleet_options.add_arguments(parser)
    output.add_arguments(parser)
    parser.add_argument("--strict", action="store_true", help="count skipped settings and warnings as findings")


def run(arguments: argparse.Namespace) -> int:
    return output.emit(fleet_options.run_playbook("check", arguments, {"strict": arguments.strict}), arguments)
