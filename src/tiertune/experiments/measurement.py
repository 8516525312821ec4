"""One load test's result, as plain JSON data, from the generator's tally and the hosts' meters."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from ansible_collections.tiertune.stack.plugins.module_utils.masking import masked_data, masked_text
from ansible_collections.tiertune.stack.plugins.plugin_utils.advising import settings, verdict
from ansible_collections.tiertune.stack.plugins.plugin_utils.baselines.catalogue import TIERS
from ansible_collections.tiertune.stack.plugins.plugin_utils.comparing.result import Result
from ansible_collections.tiertune.stack.plugins.plugin_utils.observing.recording import HEAP, Recording, from_answer
from tiertune.experiments import bottlenecks, relative_cpu, warming
from tiertune.experiments.conducting import rates_between
from tiertune.experiments.load import Load

SCHEMA = 1
TOLERATED_FAILURES = 0.01
_OTHER_WORK = 0.3  # of the machine; the kernel's networking and the meters themselves take some
_AWAKE = 2.5 * warming.QUIET  # a short measurement may catch one long compilation
_MOST_POINTS = 240
_TALLIED = (
    *("p50_ms", "p95_ms", "p99_ms", "mean_ms", "max_ms", "connect_ms"),
    *("requests", "errors", "dropped", "statuses", "urls"),
)
_ERROR_COUNTS = {"rollbacks": "transactions rolled back", "deadlocks": "deadlocks", "errors": "answers of 5xx"}
NOT_STEADY, ERRORS_ROSE = "this result is not steady", "an error counter rose"
Measurement = dict[str, Any]


def build(
    load: Load,
    url: str,
    seen: Mapping[str, Any],
    cpus: Mapping[str, int | None],
    checked: Result | None,
    shared_machine: bool,
) -> Measurement:
    """`seen` is what the conductor gave."""
    generator = seen["load"]
    throughput = (generator["requests"] - generator["errors"]) / load.duration
    recording = _recording(seen["hosts"], cpus, checked)
    meters = _meters(recording)
    tiers = _tiers(meters, recording, generator["by_second"])
    # A sum that lacks a host would pass for a saving.
    hosts = {host.host: host.seconds for host in recording.of("host") if host.rate("machine_busy") is not None}
    lasted = all(process.seconds >= 0.9 * hosts.get(process.host, 0) for process in recording.of("process"))
    whole = tiers and throughput and set(seen["hosts"]) == set(hosts) and lasted
    found: Measurement = {
        "schema": SCHEMA,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "url": masked_text(url),
        "load": masked_data({**asdict(load), "users": load.user_count, "description": str(load)}),
        "throughput": round(throughput, 2),
        **{name: masked_data(generator[name]) for name in _TALLIED},
        "failed_checks": {masked_text(name): count for name, count in generator["failed_checks"].items()},
        "cpu_ms": round(sum(tier["cpu_ms"] for tier in tiers.values()), 3) if whole else None,
        "warm_up": _warm_up(seen["warm_up"], recording),
        "series": _series(generator, load.duration),
        "generator": {"cpu": generator["cpu"], "cpus": generator["cpus"]},
        "machine": _machine(meters) if shared_machine else None,
        "tiers": tiers,
        "meters": meters,
        "settings": in_force(checked) if checked else {},
    }
    if load.runs_in_k6:
        found |= {"connections": generator["connections"], "relative_cpu": relative_cpu.of(found)}
    findings = bottlenecks.diagnose(found, recording)
    found["bottlenecks"] = [{**verdict.entry(finding), "rank": finding.rank} for finding in findings]
    found["bottleneck"] = findings[0].name
    notes = (*_notes(found, checked, generator["complaint"]), *_server_errors(recording), *recording.unknown)
    found["notes"] = [masked_text(note) for note in notes]
    return found


def is_steady(found: Measurement) -> bool:
    return bool(found.get("warm_up", {}).get("steady", True))


def _warm_up(warm_up: Mapping[str, Any], recording: Recording) -> dict[str, Any]:
    """A compiler that wakes up again during the measurement overrules the warm-up."""
    cpus = {process.where: process.rate("cpu") or 0 for process in recording.of("process")}
    shares = [
        warming.compiling(busy, jvm.rate("compile_cpu"), jvm.rate("compile_wait"), cpus.get(jvm.where, 1))
        for jvm in recording.of(HEAP)
        if (busy := jvm.rate("compile_seconds")) is not None
    ]
    found = {**warm_up, "compiling": round(max(shares), 3) if shares else None}
    if found["steady"] and max(shares, default=0) > _AWAKE:
        found |= {"steady": False, "why": f"the compiler went back to work, {min(max(shares), 1):.0%} of the time"}
    return found


def _series(generator: Mapping[str, Any], duration: int) -> list[dict[str, Any]]:
    """The load at full strength, second by second or in longer steps. The measurement begins at time 0."""
    start, rows = round(generator["start"]), {row[0]: row for row in generator["by_second"]}
    first = min(min(rows, default=start) + 1, start)
    step, points = max(1, math.ceil((start + duration - first) / _MOST_POINTS)), []
    for begins in range(-((start - first) // step) * step, duration - step + 1, step):
        part = [rows.get(start + begins + offset, (0, 0, 0, None)) for offset in range(step)]
        errors = sum(row[2] for row in part)
        point = {"time": begins, "seconds": step, "throughput": round((sum(row[1] for row in part) - errors) / step, 2)}
        slowest = max((row[3] for row in part if row[1]), default=None)
        points.append({**point, "errors": errors, "p95_ms": slowest})
    return points


def _recording(watches: Mapping[str, Any], cpus: Mapping[str, int | None], checked: Result | None) -> Recording:
    rows = [row for row in checked["settings"] if row["key"]] if checked else []
    recording = Recording(
        settings=settings.of_values(
            (
                row["host"],
                row["instance"] or "",
                row["layer"] or "",
                row["key"] or "",
                row.get("element"),
                row["running"],
            )
            for row in rows
        )
    )
    for host, answer in watches.items():
        recording.extend(from_answer(host, answer))
    settings.add_declared(recording, "cpus", cpus)
    return recording


def _meters(recording: Recording) -> list[dict[str, Any]]:
    """Each service's rates and means, under the kinds and names that stored results have."""
    meters: dict[tuple[str, str], dict[str, Any]] = {}
    for series in recording.series:
        kind = {"web": series.product, "app": "jvm"}.get(series.kind, series.kind)
        blank = {"host": series.host, "kind": kind, "name": series.name, "tier": series.tier, "figures": {}}
        figures = {name: series.rate(name) for sample in series.samples for name in sample.counts}
        figures |= {name: series.mean(name) for sample in series.samples for name in sample.levels}
        figures |= {"gc_pause": figures.pop("pause_seconds", None), "cpus": series.number("cpus")}
        known = {name: round(value, 3) for name, value in figures.items() if value is not None}
        meters.setdefault((kind, series.where), blank)["figures"].update(known)
    return list(meters.values())


def failed_share(found: Measurement) -> float:
    """Requests that failed or never began, of all that were due."""
    due = found["requests"] + found["dropped"]
    return float((found["errors"] + found["dropped"]) / due) if due else 1.0


def meets(found: Measurement, p95_ms: float | None) -> bool:
    return failed_share(found) <= TOLERATED_FAILURES and (p95_ms is None or found["p95_ms"] <= p95_ms)


def _tiers(meters: list[dict[str, Any]], recording: Recording, by_second: list[Any]) -> dict[str, dict[str, float]]:
    """Each process's CPU is divided by the requests of the very seconds in which it was watched."""
    tiers, cpu_ms = {}, dict.fromkeys(TIERS, 0.0)
    for process in recording.of("process"):
        if process.seconds and process.tier in cpu_ms:
            end = process.samples[-1].time
            served, _ = rates_between(by_second, end - process.seconds, end)
            cpu_ms[process.tier] += 1000 * (process.rate("cpu") or 0) / served if served else 0
    for tier in TIERS:
        processes = [meter for meter in meters if (meter["kind"], meter["tier"]) == ("process", tier)]
        if processes:
            hosts = [m for m in meters if m["kind"] == "host" and m["host"] in {one["host"] for one in processes}]
            figures = {name: _total(processes, name) for name in ("cpu", "memory_mb", "major_faults")}
            figures |= {name: _total(hosts, name) for name in ("retransmits", "overflows")}
            tiers[tier] = {**figures, "cpu_ms": round(cpu_ms[tier], 3)}
    return tiers


def _total(meters: list[dict[str, Any]], name: str) -> float:
    return round(float(sum(meter["figures"].get(name, 0) for meter in meters)), 3)


def _machine(meters: list[dict[str, Any]]) -> dict[str, float] | None:
    """Every container sees the same machine, so one's view will do."""
    seen = next((meter["figures"] for meter in meters if "machine_busy" in meter["figures"]), None)
    return {"cpu": seen["machine_busy"], "cpus": seen["machine_cpus"]} if seen else None


def in_force(checked: Result) -> dict[str, dict[str, list[str]]]:
    """LAYER.SETTING -> running value -> where."""
    settings: dict[str, dict[str, list[str]]] = {}
    for row in checked["settings"]:
        if row["key"] and row["running"] is not None:
            place = "/".join(filter(None, (row["host"], row["instance"], row.get("element"))))
            settings.setdefault(f"{row['layer']}.{row['key']}", {}).setdefault(row["running"], []).append(place)
    return settings


def _notes(found: Measurement, checked: Result | None, complaint: str) -> list[str]:
    notes = []
    if checked is None:
        notes.append("no hosts were watched or checked: give -i to learn where the limit is")
    elif unclean := {s: n for s, n in checked["summary"].items() if s not in ("ok", "skipped", "waived")}:
        counts = ", ".join(f"{count} {state}" for state, count in unclean.items())
        notes.append(f"the hosts do not meet their baseline ({counts}); the result records what was running")
    if not is_steady(found):
        notes.append(f"{NOT_STEADY}: {found['warm_up']['why']}; allow a longer --warm-up")
    if (found["errors"] or not found["requests"]) and complaint:
        notes.append(f"the load generator said: {complaint}")
    if (machine := found["machine"]) and found["cpu_ms"] is not None and found["generator"]["cpu"] is not None:
        other = machine["cpu"] - found["generator"]["cpu"] - sum(tier["cpu"] for tier in found["tiers"].values())
        if other > _OTHER_WORK * machine["cpus"]:
            notes.append(f"other work took {other / machine['cpus']:.0%} of this machine, so trust no figure here")
    return notes


def _server_errors(recording: Recording) -> Iterator[str]:
    """An application may answer 200 and still have failed."""
    for series in recording.series:
        for count, what in _ERROR_COUNTS.items():
            if (total := series.total(count) or 0) >= 1:
                yield f"{ERRORS_ROSE} on {series.where}: {total:.0f} {what} during the measurement"
