"""Baselines and rules judged from the inventory alone."""

from __future__ import annotations

from dataclasses import asdict
from datetime import date

from ...module_utils.masking import masked_text
from .. import catalogue, result
from ..compare import Comparison, Finding, expired_waivers
from ..errors import nearest
from ..fleet import Fleet
from .engine import evaluate

_OWN_NAMES = ("db2_bufferpool",)  # layers whose settings are named by the user


def lint(fleet: Fleet, strict: bool = False, today: date | None = None) -> result.Result:
    comparison = Comparison(fleet, {})
    evaluate(comparison, "wanted", today)
    comparison.findings[:0] = expired_waivers(fleet, today or date.today())
    _report_strangers(comparison)
    document = result.empty("lint")
    document["findings"] = [asdict(finding) for finding in comparison.findings]
    document["errors"] = [masked_text(error) for error in comparison.errors]
    document["unmatched_layers"] = comparison.unmatched_layers
    document["rules"] = comparison.rules
    for host in fleet.selected:
        found = fleet.baselines.get(host)
        document["hosts"][host] = {"state": "not_read", "baseline": found.name if found else None}
    layers = {entry.layer for host in fleet.selected for entry in fleet.entries(host)}
    if not layers - set(comparison.unmatched_layers):
        document["errors"].append(
            "nothing was linted: no setting of the baseline applies to these hosts; "
            f"check their groups ({', '.join(catalogue.TIERS)}) and tiertune_products"
        )
    document["exit_code"] = result.exit_code(document, strict)
    return document


def _report_strangers(comparison: Comparison) -> None:
    """Only the product can tell a typo from a setting that the catalogue lacks, so one slip of the finger is an
    error, and any other unknown name a warning."""
    fleet = comparison.fleet
    kinds = {(id(fleet.baselines.get(h)), fleet.specs[h].tiers, fleet.specs[h].overrides): h for h in fleet.selected}
    for entry in dict.fromkeys(entry for host in kinds.values() for entry in fleet.entries(host)):
        layer = catalogue.layer(entry.layer)
        if entry.dropped or layer.setting(entry.name).known or entry.layer in _OWN_NAMES:
            continue
        hint = nearest(entry.name, layer.settings)
        if any(_one_slip(entry.name, name) for name in layer.settings):
            comparison.errors.append(f"{entry.origin}: unknown {entry.layer} setting {entry.name}{hint}")
        else:
            message = (
                f"{entry.layer}.{entry.name} is not in the catalogue, so only plan or check can vouch for it{hint}"
            )
            name, origin = f"{entry.layer}.{entry.key}", entry.origin
            comparison.findings.append(
                Finding("unknown-setting", "warning", message, settings=(name,), file=origin.file, line=origin.line)
            )


def _one_slip(typed: str, name: str) -> bool:
    """One letter added or left out, two swapped, or the wrong case. A changed letter or a digit may well be another
    setting: tcp_rmem and tcp_wmem, tcp_retries1 and tcp_retries2."""
    typed, name = typed.lower(), name.lower()
    short, long = sorted((typed, name), key=len)
    if typed == name or len(long) < 8:
        return typed == name
    if len(short) == len(long):
        return any(typed[:i] + typed[i + 1] + typed[i] + typed[i + 2 :] == name for i in range(len(typed) - 1))
    # The first letter of a word tells tcp_mem from tcp_rmem.
    dropped = (i for i, char in enumerate(long) if not char.isdigit() and long[i - 1 : i] != "_")
    return any(long[:i] + long[i + 1 :] == short for i in dropped)
