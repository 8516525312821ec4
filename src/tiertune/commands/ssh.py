"""tiertune ssh"""

from __future__ import annotations

import argparse
import os
import shlex

from tiertune import fleet_options
from tiertune.lab.state import Lab


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", default=fleet_options.DEFAULT_LAB, help="which lab (default: %(default)s)")
    parser.add_argument("host")
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND", help="run this, in place of a shell")


def run(arguments: argparse.Namespace) -> int:
    ssh, *words = Lab.named(arguments.name).ssh_command(arguments.host)
    if arguments.words:
        os.execvp(ssh, [ssh, *words, shlex.join(["sudo", "sh", "-c", " ".join(arguments.words)])])
    os.execvp(ssh, [ssh, "-t", *words, "sudo --login"])
