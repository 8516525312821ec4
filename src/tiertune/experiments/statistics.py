"""Confidence intervals. Noise on a shared machine multiplies, so they are worked out on logarithms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

CONFIDENCE = 0.95
SMALLEST_EFFECT = 0.02  # below this, a difference is not worth a change even if it is real
MIN_PAIRS = 3
NO_DIFFERENCE = "no measurable difference"


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    def verdict(self, higher_is_better: bool, smallest: float = SMALLEST_EFFECT) -> str:
        """Of a ratio."""
        if self.low <= 1 <= self.high or abs(self.value - 1) < smallest:
            return NO_DIFFERENCE
        return "better" if (self.value > 1) == higher_is_better else "worse"

    def __str__(self) -> str:
        return f"{self.value:.2f}x ({self.low:.2f} to {self.high:.2f})"


def typical(values: Sequence[float]) -> float:
    return math.exp(fmean(map(math.log, values)))


def mean(values: Sequence[float], comparisons: int = 1) -> Interval:
    """The geometric mean of two or more values. Among several comparisons, each interval widens (Bonferroni)."""
    logs = [math.log(value) for value in values]
    return _interval(fmean(logs), variance(logs) / len(logs), len(logs) - 1, comparisons)


def paired_ratio(pairs: Sequence[tuple[float, float]], comparisons: int = 1) -> Interval:
    """Second over first, from trials that ran side by side."""
    return mean([after / before for before, after in pairs], comparisons)


def ratios_to_first(rounds: Sequence[Sequence[float]]) -> list[Interval]:
    """Each later arm over the first, from rounds that measured every arm; all of them tell how large the noise is."""
    logs = [[math.log(value) for value in row] for row in rounds]
    centred = [[value - fmean(row) for value in row] for row in logs]
    arms = list(zip(*centred, strict=True))
    others = len(arms) - 1
    noise = sum(map(variance, arms)) / others  # the residual mean square of a block design
    spread, freedom = 2 * noise / len(rounds), (len(rounds) - 1) * others
    return [_interval(fmean(arm) - fmean(arms[0]), spread, freedom, others) for arm in arms[1:]]


def ratio(before: Sequence[float], after: Sequence[float], comparisons: int = 1) -> Interval:
    """After over before, from separate runs (Welch)."""
    logs = [[math.log(value) for value in values] for values in (before, after)]
    parts = [(variance(one) / len(one), len(one) - 1) for one in logs]
    total = sum(part for part, _ in parts)
    freedom = total**2 / sum(part**2 / count for part, count in parts) if total else 1
    return _interval(fmean(logs[1]) - fmean(logs[0]), total, freedom, comparisons)


def _interval(centre: float, spread: float, freedom: float, comparisons: int) -> Interval:
    from scipy.special import stdtrit  # Student's t; slow to import

    margin = float(stdtrit(freedom, 1 - (1 - CONFIDENCE) / (2 * comparisons))) * math.sqrt(spread)
    return Interval(math.exp(centre), math.exp(centre - margin), math.exp(min(centre + margin, 700)))
