"""Samples meters for a bounded time."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .. import facts, registry
from ..host import Host
from ..model import HostError, Service
from .meter import Figures, Meter

SAMPLES = 20
MOST_SECONDS = 3600
_MOST_FAILURES = 3  # in a row; a server that is struggling may miss an answer, and is the one to be watched
_MAX_SKEW = 10
_WARMING = ("cpu", "compile_seconds", "compile_cpu", "compile_wait")
_GOLDEN = 0.618  # moves each sample within its period, so that samples do not fall in step with a periodic job
_FAILURES = (HostError, OSError, ValueError, LookupError)  # the last two from output in a form that we do not know


def skew(sent: float) -> float:
    """Hosts start together by the clock, unless this one's is plainly wrong."""
    ahead = time.time() - sent
    return ahead if abs(ahead) > _MAX_SKEW else 0


def on_our_clock(answer: dict[str, Any], ahead: float) -> dict[str, Any]:
    for series in answer.get("series", ()):
        for sample in series["samples"]:
            sample["time"] -= ahead
    return answer


def totals(host: Host) -> dict[str, Any]:
    """The seconds of CPU that each service has used since it started, and those that its compiler has taken."""
    found: dict[str, Figures] = {}
    for track in [_Track(meter) for meter in _meters(host, []) if meter.kind in ("process", "jvm")]:
        track.attempt(_Track.count)
        track.meter.close()
        wanted = {name: total for name, total in track.totals.items() if name in _WARMING}
        found.setdefault(track.meter.name, {"time": time.time()}).update(wanted)
    return {"services": found}


def watch(host: Host, start: float, seconds: float, **how: Any) -> dict[str, Any]:
    """The operating system, and every running service of the products in the host's options."""
    problems: list[str] = []
    answer = record(list(_meters(host, problems)), start, seconds, **how)
    return {**answer, "problems": [*problems, *answer["problems"]]}


def record(
    meters: Iterable[Meter],
    start: float,
    seconds: float,
    samples: int = SAMPLES,
    wait: Callable[[float], bool] | None = None,
    overrun: bool = False,
) -> dict[str, Any]:
    """`wait` takes the place of sleeping until a time, and ends the watch early by returning False.

    Meters that start late still watch, because a slow host is the one to be watched. A load waits for them. With
    `overrun` nothing does, so they watch for the rest of the time, or for half of it if that is longer.
    """
    tracks, late = [_Track(meter) for meter in meters], []
    if not overrun:
        start = max(start, time.time())
    elif (behind := time.time() - start) > seconds / 2:
        start, seconds = time.time(), seconds / 2
        late = [f"its watch began {behind:.0f} s late, and so covers other seconds than the rest"]
    wait = wait or _sleep_until
    count = max(1, min(samples, int(seconds)))
    period = seconds / count

    def each(step: Callable[[_Track], None]) -> None:
        for track in tracks:
            track.attempt(step)

    try:
        if wait(start):
            each(_Track.count)
            for number in range(count):
                begins = start + number * period
                if number < count - 1 and time.time() > begins + period:
                    continue  # behind: skip a sample rather than outlast the others
                if not wait(begins + period * (0.1 + 0.6 * (number * _GOLDEN % 1))):
                    break
                each(_Track.gauge)
                wait(begins + period)
                each(_Track.count)
            each(_Track.finish)
    finally:
        for track in tracks:
            track.meter.close()
    problems = [*late, *(problem for track in tracks for problem in track.problems())]
    return {"series": [track.series for track in tracks if track.series["samples"]], "problems": problems}


def _sleep_until(moment: float) -> bool:
    time.sleep(max(0, moment - time.time()))
    return True


class _Track:
    """One meter's series, as it grows."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.series: dict[str, Any] = {name: getattr(meter, name) for name in ("kind", "name", "product", "tier")}
        self.series["samples"] = []
        self.totals: Figures = {}
        self.levels: Figures = {}
        self.counted: float | None = None
        self.failures: dict[object, int] = {}
        self.complaint = ""

    def attempt(self, step: Callable[[_Track], None]) -> None:
        if self.failures.get(step, 0) >= _MOST_FAILURES:
            return
        try:
            step(self)
            self.failures[step] = 0
        except _FAILURES as error:
            self.failures[step] = self.failures.get(step, 0) + 1
            said = str(error) if isinstance(error, (HostError, OSError)) else f"its answer is not understood: {error!r}"
            self.complaint = self.complaint or said

    def gauge(self) -> None:
        self.levels = self.meter.gauges()

    def count(self) -> None:
        levels, self.levels = _rounded(self.levels), {}
        sample: dict[str, Any] = {"time": round(time.time(), 3), "seconds": 0, "counts": {}, "levels": levels}
        try:
            totals, now = self.meter.counters(), time.monotonic()
            if self.counted is not None:
                grown = {name: total - self.totals[name] for name, total in totals.items() if name in self.totals}
                # A total that fell was reset, and what happened meanwhile is unknown.
                sample["counts"] = _rounded({name: count for name, count in grown.items() if count >= 0})
                sample["seconds"] = round(now - self.counted, 3)
            self.totals, self.counted = dict(totals), now
        finally:
            if sample["counts"] or levels:
                self.series["samples"].append(sample)

    def finish(self) -> None:
        if self.series["samples"]:
            self.series["facts"] = {name: fact for name, fact in self.meter.facts().items() if fact is not None}
            self.series["tables"] = {name: rows for name, rows in self.meter.tables().items() if rows}

    def problems(self) -> list[str]:
        label = f"{self.meter.kind} {self.meter.name}".strip()
        return [f"{label}: {text}" for text in dict.fromkeys((self.complaint, *self.meter.unknown)) if text]


def _rounded(figures: Figures) -> Figures:
    return {name: round(value, 4) for name, value in figures.items()}


def _meters(host: Host, problems: list[str]) -> Iterator[Meter]:
    """A product's meter.py has `meters(host, service)`. A system_meter.py may too, and has `system_meters(host)`."""
    systems = (registry.load(name) for name in registry.modules() if name.endswith(".system_meter"))
    system = next((module for module in systems if facts.system(host) == module.SYSTEM), None)
    if system:
        yield from system.system_meters(host)
    else:
        problems.append(f"host: CPU and memory are not measured on {facts.system(host)}")
    for product in host.options.get("products", ()):
        services: list[Service] = []
        try:
            services = registry.services(host, product)
        except (HostError, OSError) as error:
            problems.append(f"{product}: {error}")
        own = registry.optional(product, "meter") if services else None
        for service in services:
            if own and not service.pid:
                problems.append(f"{product} {service.name}: it is stopped")
            for module in (system, own):
                try:
                    if service.pid and module and hasattr(module, "meters"):
                        yield from module.meters(host, service)
                except _FAILURES as error:
                    problems.append(f"{product} {service.name}: {error}")
