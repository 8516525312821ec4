"""Counts a load generator's requests as they end: all of them by the second, and the measured ones in detail."""

from __future__ import annotations

import math
import re
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from . import scrub

_STEPS = 200  # of a histogram for each factor of e, so a percentile is right to within half a percent
_MOST_NAMES = 50
_OTHERS = "(others)"
_ORIGIN = re.compile(r"\bhttps?://[^/]*")
_IDENTIFIER = re.compile(r"(?<=/)(?:\d+|(?=[^/]*\d)[\w-]{16,})(?=/|$)")


@dataclass
class Request:
    ended: float
    ms: float
    name: str
    status: str
    failed: bool


@dataclass
class Group:
    requests: int = 0
    errors: int = 0
    ms: float = 0
    most: float = 0
    histogram: Counter[int] = field(default_factory=Counter)

    def add(self, request: Request) -> None:
        self.requests += 1
        self.errors += request.failed
        self.ms += request.ms
        self.most = max(self.most, request.ms)
        self.histogram[round(_STEPS * math.log(max(request.ms, 0.01)))] += 1

    def percentile(self, rank: int) -> float:
        seen = 0
        for step, count in sorted(self.histogram.items()):
            seen += count
            if 100 * seen >= rank * self.requests:
                return round(min(math.exp(step / _STEPS), self.most), 2)
        return 0

    def figures(self) -> dict[str, float]:
        times = {"mean_ms": round(self.ms / max(self.requests, 1), 2), "max_ms": round(self.most, 2)}
        ranks = {f"p{rank}_ms": self.percentile(rank) for rank in (50, 95, 99)}
        return {"requests": self.requests, "errors": self.errors, **ranks, **times}


class Tally:
    """One thread adds, and another asks."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.start = self.end = math.inf  # of the measured period
        self.by_second: dict[int, Group] = defaultdict(Group)
        self.measured = Group()
        self.by_name: dict[str, Group] = defaultdict(Group)
        self.statuses: Counter[str] = Counter()
        self.failed_checks: Counter[str] = Counter()
        self.sums: dict[str, float] = defaultdict(float)

    def measure(self, start: float, seconds: float) -> None:
        self.end, self.start = start + seconds, start

    def add(self, request: Request) -> None:
        with self.lock:
            for group in self._groups(request):
                group.add(request)
            if self._counts(request.ended):
                self.statuses[request.status] += 1

    def fail(self, request: Request | None, check: str, moment: float) -> None:
        """A check of a response has failed. The request fails once, however many of its checks do."""
        with self.lock:
            if self._counts(moment):
                self.failed_checks[_capped(check[:200], self.failed_checks)] += 1
            if request and not request.failed:
                request.failed = True
                for group in self._groups(request):
                    group.errors += 1

    def count(self, name: str, amount: float, moment: float) -> None:
        if self._counts(moment):
            self.sums[name] += amount

    def seconds(self) -> list[list[float]]:
        """Each second in which a request ended: its time, requests and errors."""
        with self.lock:
            return [[second, group.requests, group.errors] for second, group in sorted(self.by_second.items())]

    def summary(self) -> dict[str, Any]:
        with self.lock:
            slowest_first = sorted(self.by_name.items(), key=lambda pair: -pair[1].ms)
            return {
                **self.measured.figures(),
                "start": self.start,
                "dropped": round(self.sums["dropped"]),
                "connections": round(self.sums["connections"]),
                "connect_ms": round(self.sums["connect_ms"] / max(self.measured.requests, 1), 2),
                "statuses": dict(self.statuses.most_common()),
                "failed_checks": dict(self.failed_checks.most_common()),
                "urls": [{"name": name, **group.figures()} for name, group in slowest_first],
                "by_second": [
                    [second, group.requests, group.errors, group.percentile(95)]
                    for second, group in sorted(self.by_second.items())
                ],
            }

    def _counts(self, moment: float) -> bool:
        return self.start <= moment < self.end

    def _groups(self, request: Request) -> list[Group]:
        groups = [self.by_second[int(request.ended)]]
        if self._counts(request.ended):
            name = _IDENTIFIER.sub("*", scrub.url(_ORIGIN.sub("", request.name)))
            groups += [self.measured, self.by_name[_capped(name, self.by_name)]]
        return groups


def _capped(name: str, known: dict[str, Any]) -> str:
    return name if name in known or len(known) < _MOST_NAMES else _OTHERS
