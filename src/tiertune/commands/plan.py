"""tiertune plan"""

from __future__ import annotations

import argparse
import json

from ansible_collections.tiertune.stack.plugins.plugin_utils.textfile import write_text
from tiertune import changing, fleet_options, output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    changing.add_planning_arguments(parser)
    changing.add_only_argument(parser)
    parser.add_argument("--save", metavar="FILE", help="keep the plan, for `apply --plan FILE`")


def run(arguments: argparse.Namespace) -> int:
    planned = fleet_options.run_playbook("apply", arguments, changing.variables(arguments), check_mode=True)
    if arguments.save and "plan" in planned:
        planned["plan"]["arguments"] = {name: getattr(arguments, name) for name in changing.SAVED_WITH_PLAN}
        write_text(arguments.save, json.dumps(planned, indent=1) + "\n")
    return output.emit(planned, arguments)
