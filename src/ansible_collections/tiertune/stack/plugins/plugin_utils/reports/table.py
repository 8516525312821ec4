"""The report for people: differences first, like findings grouped over hosts."""

from __future__ import annotations

from typing import Any

from ..compare import STATES
from ..rollout.text import account_lines, plan_lines
from ._text import columns, printable, some

_BEYOND_A_PLAN = ("unreachable", "unreadable", "unsupported", "waived")


def render(result: dict[str, Any]) -> str:
    groups: dict[tuple[Any, ...], list[str]] = {}
    for row in sorted(result["settings"], key=lambda row: STATES.index(row["state"])):
        # A plan's own table says what is to become of the rest.
        if row["state"] != "ok" and ("steps" in result or "plan" not in result or row["state"] in _BEYOND_A_PLAN):
            name = f"{row['layer']}.{row['key']}" if row["key"] else "-"
            shown = ("-" if row[side] is None else row[side] for side in ("wanted", "stored", "running"))
            place = "/".join(filter(None, (row["host"], row["instance"], row.get("element"))))
            groups.setdefault((row["state"], name, *shown, row.get("detail") or row["source"] or ""), []).append(place)
    heading = ("STATE", "SETTING", "WANTED", "STORED", "RUNNING", "WHERE", "NOTE")
    lines = (
        columns([heading, *((*group[:-1], some(places), group[-1]) for group, places in groups.items())])
        if groups
        else []
    )
    if "steps" in result:
        lines = [
            f"{result['command'].capitalize()} of change {result['plan']['change']}:",
            *account_lines(result["steps"]),
            *lines,
        ]
    elif "plan" in result:
        lines = [*plan_lines(result["plan"]), *lines]
    lines += [printable(f"{found['severity']} {found['id']}: {found['message']}") for found in result["findings"]]
    if result["unmatched_layers"]:
        lines.append(f"Layers that matched no host: {', '.join(result['unmatched_layers'])}")
    lines += [f"error: {printable(error)}" for error in result["errors"]]
    if result["summary"]:
        lines.append(", ".join(f"{count} {state}" for state, count in result["summary"].items()))
    return "\n".join(lines) + "\n"
