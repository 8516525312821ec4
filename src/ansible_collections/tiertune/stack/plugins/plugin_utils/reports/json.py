"""The result document itself, as schemas/result.schema.json describes it."""

from __future__ import annotations

import json
from typing import Any


def render(result: dict[str, Any]) -> str:
    """One line a setting: easy to grep and diff, and several times quicker to write than indented JSON."""
    members = []
    for name, value in result.items():
        if name == "settings" and value:
            text = "[\n  " + json.dumps(value)[1:-1].replace(', {"host": ', ',\n  {"host": ') + "\n ]"
        else:
            text = json.dumps(value, indent=1).replace("\n", "\n ")
        members.append(f" {json.dumps(name)}: {text}")
    return "{\n" + ",\n".join(members) + "\n}\n"
