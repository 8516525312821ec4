"""The result document: plain JSON data from which every report and the exit code come."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from . import values
from .catalogue import Setting
from .compare import DIFFERING, STATES, Comparison, Row
from .masking import masked, masked_text

RESULT_SCHEMA = 1
CLEAN, ERROR, FINDINGS = 0, 1, 2

Result = dict[str, Any]


def empty(command: str) -> Result:
    return {
        "schema": RESULT_SCHEMA,
        "command": command,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "exit_code": ERROR,
        "summary": {},
        "settings": [],
        "findings": [],
        "errors": [],
        "hosts": {},
        "unmatched_layers": [],
    }


def failed(command: str, message: str) -> Result:
    return {**empty(command), "errors": [masked_text(message)]}


def build(command: str, comparison: Comparison, strict: bool = False) -> Result:
    result = empty(command)
    result["settings"] = [_setting(row) for row in comparison.rows]
    for host in comparison.fleet.selected:
        visit, found = comparison.visits[host], comparison.fleet.baselines.get(host)
        failures = [masked_text(failure) for failure in comparison.failures.get(host, ())]
        state = "unreachable" if visit.unreachable else "unreadable" if failures else "read"
        result["hosts"][host] = {"state": state, "baseline": found.name if found else None}
        result["settings"] += [_failure(host, state, failure) for failure in failures]
    counts = Counter(setting["state"] for setting in result["settings"])
    result["summary"] = {state: counts[state] for state in reversed(STATES) if counts[state]}
    result["findings"] = [asdict(finding) for finding in comparison.findings]
    result["errors"] = [masked_text(error) for error in comparison.errors]
    result["unmatched_layers"] = comparison.unmatched_layers
    if not result["errors"] and not set(counts) - {"skipped"}:
        result["errors"].append("nothing was compared: no setting of the baseline applies to these hosts")
    result["exit_code"] = exit_code(result, strict)
    return result


def exit_code(result: Result, strict: bool) -> int:
    states = set(result["summary"])
    if result["errors"] or states & {"unreadable", "unreachable"}:
        return ERROR
    severities = {finding["severity"] for finding in result["findings"]}
    if (
        states & set(DIFFERING)
        or "error" in severities
        or (strict and ("skipped" in states or "warning" in severities))
    ):
        return FINDINGS
    return CLEAN


def _setting(row: Row) -> dict[str, Any]:
    want, seen, key = row.wanted, row.seen, row.wanted.entry.key
    problems = [f"{side}: {seen.get(f'{side}_error')}" for side in ("stored", "running") if f"{side}_error" in seen]
    if seen.get("stored_error", 0) == seen.get("running_error", 1):
        problems = [seen["stored_error"]]
    if row.state == "waived" and row.waiver:
        problems.append(f"{row.waiver.reason}, until {row.waiver.expires}")
    obsolete = want.setting.obsolete if row.state == "unsupported" else None
    detail = "; ".join(filter(None, (*problems, seen.get("detail"), obsolete)))
    shown = {"wanted": str(want), "stored": seen.get("stored"), "running": seen.get("running")}
    sizes = {side: size for side, text in shown.items() if text and (size := values.in_bytes(want.setting, text))}
    optional = {"element": row.element, "detail": masked_text(detail), "evidence": seen.get("evidence"), "bytes": sizes}
    return {
        "host": row.host,
        "instance": row.instance or None,
        "layer": row.layer,
        "key": key,
        **{side: None if text is None else masked(key, respelled(want.setting, text)) for side, text in shown.items()},
        "state": row.state,
        "source": seen.get("source"),
        "needs": want.setting.needs,
        "file": want.entry.origin.file,
        "line": want.entry.origin.line,
        **{name: value for name, value in optional.items() if value},
    }


def respelled(setting: Setting, text: str) -> str:
    """One spelling for the three values, so that 268435456 stands beside 512m as 256m."""
    if not (setting.sizes and setting.type == "size") and not (setting.durations and setting.type == "duration"):
        return text
    try:
        return values.spell(setting, values.meaning(setting, text))
    except values.BadValue:  # bounds, or something odd on the host: shown as it is
        return text


def _failure(host: str, state: str, detail: str) -> dict[str, Any]:
    blank = dict.fromkeys(("instance", "layer", "key", "wanted", "stored", "running"))
    return {"host": host, **blank, "state": state, "source": None, "detail": detail}
