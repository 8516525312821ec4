"""The stack's CPU time as a multiple of the load generator's.

A virtual machine's speed wanders by a fifth or more, and the CPU time of a request with it. Few settings change k6's
work for a request, so on the same CPUs it slows down as the servers do, and the quotient stays put. That holds only on
a full machine: with idle time between requests, waking up is much of what k6 pays for.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from ansible_collections.tiertune.stack.plugins.plugin_utils.observing.usage import FULL

_FAILURES = 0.001  # of the requests; a failure is other work than an answer
# For each request. Opening one costs k6 about as much as a request, and several times that with TLS.
_MORE_CONNECTIONS = {"http": 0.01, "https": 0.002}


def yardstick(before: Mapping[str, float], after: Mapping[str, float]) -> float | None:
    """The CPUs that k6 used between two readings of its usage."""
    grown = {name: after[name] - before[name] for name in before if name in after}
    return grown["cpu"] / grown["time"] if grown and grown["idle"] < (1 - FULL) * grown["machine"] else None


def of(found: Mapping[str, Any]) -> float | None:
    machine, generator = found["machine"], found["generator"]["cpu"]
    if not (machine and generator and found["cpu_ms"]) or machine["cpu"] < FULL * machine["cpus"]:
        return None
    return round(float(sum(tier["cpu"] for tier in found["tiers"].values()) / generator), 3)


def compares(measurements: Sequence[Mapping[str, Any]]) -> bool:
    """Whether k6 did the same work for each request in all of them."""
    usable = [one.get("relative_cpu") and one["errors"] <= _FAILURES * one["requests"] for one in measurements]
    if not usable or not all(usable):
        return False
    opened = [one["connections"] / one["requests"] for one in measurements]
    same_load = all(one["load"] == measurements[0]["load"] for one in measurements)
    return same_load and max(opened) - min(opened) <= _MORE_CONNECTIONS[urlsplit(measurements[0]["url"]).scheme]
