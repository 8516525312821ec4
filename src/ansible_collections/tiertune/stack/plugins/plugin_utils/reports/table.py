"""The report for people: differences first, like findings grouped over hosts."""

from __future__ import annotations

from typing import Any

from ..compare import STATES
from ._text import columns, printable, some


def render(result: dict[str, Any]) -> str:
    groups: dict[tuple[Any, ...], list[str]] = {}
    for row in sorted(result["settings"], key=lambda row: STATES.index(row["state"])):
        if row["state"] != "ok":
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
    lines += [printable(f"{found['severity']} {found['id']}: {found['message']}") for found in result["findings"]]
    if result["unmatched_layers"]:
        lines.append(f"Layers that matched no host: {', '.join(result['unmatched_layers'])}")
    lines += [f"error: {printable(error)}" for error in result["errors"]]
    if result["summary"]:
        lines.append(", ".join(f"{count} {state}" for state, count in result["summary"].items()))
    return "\n".join(lines) + "\n"
