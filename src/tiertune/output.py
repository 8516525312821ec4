"""Where a command's report goes."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ansible_collections.tiertune.stack.plugins.plugin_utils import reports
from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from ansible_collections.tiertune.stack.plugins.plugin_utils.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=reports.formats(), default="table")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report here, not to standard output")


def emit(result: Result, arguments: argparse.Namespace) -> int:
    """Writes the report and gives the exit code."""
    text = reports.render(result, arguments.format)
    if arguments.output or arguments.format != "table":
        for error in result["errors"]:
            print(f"tiertune: {error}", file=sys.stderr)
    if arguments.output:
        try:
            Path(arguments.output).write_text(text, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise TiertuneError(f"cannot write {arguments.output}: {error.strerror}") from error
    else:
        sys.stdout.write(text)
    return int(result["exit_code"])
