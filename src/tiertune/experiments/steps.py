"""A stepped load: the highest arrival rate that stays within a latency objective."""

from __future__ import annotations

from collections.abc import Callable

from tiertune.experiments.measurement import Measurement, meets

GROWTH = 1.5
MAX_STEPS = 16
MAX_RATE = 100_000
_CLOSE_ENOUGH = 1.12


def climb(measure: Callable[[int], Measurement], rate: int, p95_ms: float) -> list[Measurement]:
    """Raises the rate until the objective is missed, then halves the gap. Every step is returned, by rate."""
    steps: list[Measurement] = []
    good, bad = 0, None
    while len(steps) < MAX_STEPS:
        steps.append(measure(rate))
        good, bad = (rate, bad) if meets(steps[-1], p95_ms) else (good, rate)
        rate = min(MAX_RATE, max(rate + 1, int(rate * GROWTH))) if bad is None else (good + bad) // 2
        if rate == good or (bad is not None and bad <= good * _CLOSE_ENOUGH):
            break
    return sorted(steps, key=lambda step: int(step["load"]["rate"]))


def knee(steps: list[Measurement], p95_ms: float) -> Measurement | None:
    return next((step for step in reversed(steps) if meets(step, p95_ms)), None)
