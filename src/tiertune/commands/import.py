"""tiertune import"""

from __future__ import annotations

import argparse
import sys

from ansible_collections.tiertune.stack.plugins.plugin_utils import catalogue, importers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="saved files or command output; - is standard input")
    parser.add_argument("--kind", choices=importers.kinds(), help="what the files are, if their content does not say")
    parser.add_argument("--tier", choices=("all", *catalogue.TIERS), help="put everything under this tier")
    parser.add_argument("-v", "--verbose", action="count", default=0, help="list all that was left out")


def run(arguments: argparse.Namespace) -> int:
    draft = importers.import_files(arguments.files, arguments.kind, arguments.tier)
    for note in draft.notes(None) if arguments.verbose else draft.notes():
        print(note, file=sys.stderr)
    sys.stdout.write(draft.text())
    return 0
