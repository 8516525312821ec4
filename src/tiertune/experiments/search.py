"""Chooses what `tune` tries next. It keeps no state but the trials, so a resumed run goes on where it was.

A budget holds about ten trials, too few for a model of the settings to learn from. So the diagnosis leads: first its
advice and the usual values, then one setting at a time from the best so far, and last the near misses together.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils.observing.finding import MINOR, SYMPTOM
from tiertune.experiments import knobs, relative_cpu
from tiertune.experiments.knobs import Knob
from tiertune.experiments.measurement import Measurement, failed_share, is_steady, meets
from tiertune.experiments.statistics import SMALLEST_EFFECT

Point = dict[str, str]  # LAYER.SETTING -> value, for those that differ from the start
Trial = Mapping[str, Any]

MARGIN = 1.05  # a challenger must win by this much, or noise would fill the result with idle changes
ASKED = "you asked for it to be searched"


@dataclass
class Proposal:
    point: Point
    move: Point  # how it differs from the best so far
    why: dict[str, str]  # for each setting of the point


@dataclass
class Search:
    candidates: Sequence[Knob]
    trials: Sequence[Trial]  # the first is of the starting point
    start: Mapping[str, str]  # its running values
    objective: str
    p95_ms: float | None
    allowed: Callable[[Point], bool]
    chosen: bool = False  # by the user

    def gain(self, trial: Trial, over: Trial) -> float:
        """Above 1 is better. Any trial within the objective beats any that is not."""
        new, old = trial["measurement"], over["measurement"]
        if new is None:
            return 0
        levels = [meets(one, None) + meets(one, self.p95_ms) for one in (new, old)]
        if levels[0] != levels[1]:
            return math.inf if levels[0] > levels[1] else 0
        if levels[0] < 2:
            return float(old["p95_ms"] / new["p95_ms"]) if levels[0] else failed_share(old) / failed_share(new)
        # Where CPU is the limit, CPU for each request tells what throughput does, and with less noise.
        if (self.objective == "cpu" or (lacks_cpu(new) and lacks_cpu(old))) and new["cpu_ms"] and old["cpu_ms"]:
            figure = "relative_cpu" if relative_cpu.compares([old, new]) else "cpu_ms"
            return float(old[figure] / new[figure])
        return 0 if self.objective == "cpu" else float(new["throughput"] / old["throughput"])

    def best(self) -> Trial:
        best = self.trials[0]
        for trial in self.trials[1:]:
            best = trial if self.gain(trial, best) > MARGIN else best
        return best

    def near_misses(self) -> list[tuple[Trial, float]]:
        """Ahead of the best, but by too little to replace it; the nearest first."""
        best = self.best()
        gains = [(trial, self.gain(trial, best)) for trial in self.trials[1:] if trial is not best]
        return sorted((pair for pair in gains if 1 < pair[1] <= MARGIN), key=lambda pair: -pair[1])

    def contender(self) -> Trial | None:
        """What is worth fresh pairs. One that was measured cold lost unfairly, and in pairs both sides start alike."""
        if (best := self.best())["point"]:
            return best
        near = [trial for trial, gain in self.near_misses() if gain > 1 + SMALLEST_EFFECT]
        cold = [trial for trial in self.trials[1:] if self.gain(trial, best) and not is_steady(trial["measurement"])]
        return max(near or cold, key=lambda trial: self.gain(trial, best), default=None)

    def proposals(self) -> Iterator[Proposal]:
        best = self.best()
        for move, why in self._moves():
            move = {name: value for name, value in move.items() if not knobs.equal(name, value, self._now(name))}
            point = self._moved(move)
            tried = any(point == settings_of(trial["point"]) or move == trial.get("move") for trial in self.trials)
            if move and not tried and self.allowed(point):
                reasons = {**best.get("why", {}), **{name: why[name] for name in move}}
                yield Proposal(point, move, {name: reasons.get(name, ASKED) for name in point})

    def _moves(self) -> Iterator[tuple[Point, dict[str, str]]]:
        advice, why = self._advice()
        reasons = self._reasons()
        if not any(knobs.interrupts(name, self._now(name), value) for name, value in advice.items()):
            yield advice, why  # while the servers are still warm
        yield self._with_usual_values(advice, why, reasons)
        yield advice, why
        steps = [[(move, dict.fromkeys(move, reasons[knob])) for move in self._steps(knob)] for knob in reasons]
        yield from (step for turn in zip_longest(*steps) for step in turn if step)
        near = [trial for trial, _ in reversed(self.near_misses()) if "move" in trial]
        together = {name: value for trial in near for name, value in trial["move"].items()}
        yield (
            together,
            dict.fromkeys(together, "it was a near miss")
            | {name: reason for trial in near for name, reason in trial["why"].items()},
        )

    def _findings(self) -> list[Mapping[str, Any]]:
        """Without the queues that something deeper has filled."""
        found = self.best()["measurement"]["bottlenecks"]
        return [one for one in found if not SYMPTOM <= one.get("rank", 0) < MINOR]

    def _advice(self) -> tuple[Point, dict[str, str]]:
        advice: Point = {}
        why: dict[str, str] = {}
        for finding in () if self.chosen else self._findings():
            changes = finding.get("changes", {})
            doubtful = finding.get("rank", 0) >= MINOR and finding["sure"] == "possible"
            if not doubtful and self.allowed(self._moved({**changes, **advice})):
                why |= {name: _because(finding) for name in changes if name not in advice}
                advice = {**changes, **advice}
        return advice, why

    def _reasons(self) -> dict[Knob, str]:
        """The knobs in play, each with what brought it in."""
        if self.chosen:
            return dict.fromkeys(self.candidates, ASKED)
        pointers = [(knobs.pointed_to_by(finding["name"]), _because(finding)) for finding in self._findings()]
        pointers += [(set(knobs.CPU), "it may save CPU")] if self.objective == "cpu" else []
        found: dict[Knob, str] = {}
        for names, reason in pointers:
            found |= {knob: reason for knob in self.candidates if names & set(knob.limits) and knob not in found}
        return found

    def _with_usual_values(
        self, advice: Point, why: dict[str, str], reasons: Mapping[Knob, str]
    ) -> tuple[Point, dict[str, str]]:
        """A restart and a warm-up take minutes, so the first such trial has all that is likely to help."""
        move, why = dict(advice), dict(why)
        touched = {*advice, *(name for trial in self.trials for name in settings_of(trial["point"]))}
        for knob in (knob for knob in reasons if not self.chosen and not touched & set(knob.settings)):
            usual = next((one for one in self._usual(knob) if self.allowed(self._moved({**move, **one}))), {})
            move, why = move | usual, why | dict.fromkeys(usual, reasons[knob])
        return move, why

    def _usual(self, knob: Knob) -> Iterator[Point]:
        """From the usual value down, as lint may insist; then the knob's settings made equal."""
        yield from map(knob.at, range(knob.ladder.index(knob.guess), knob.rung(self._values(knob)), -1))
        if "+" not in knob.guess and (first := self._now(knob.settings[0])):
            yield dict.fromkeys(knob.settings, first)

    def _steps(self, knob: Knob) -> list[Point]:
        here = knob.rung(self._values(knob))
        if self.chosen:
            return [knob.at(rung) for rung in (*range(here + 1, len(knob.ladder)), *range(here, -1, -1))]
        # A ladder rises towards less CPU and shorter queues, so few findings ask for less than the start has.
        lowers = any(one["name"] in knobs.LOWERING and one["name"] in knob.limits for one in self._findings())
        lowest = 0 if lowers else knob.rung({name: self.start.get(name) for name in knob.settings}) + 1
        steps = [] if lowers else list(self._usual(knob))[:1]
        rungs = (here - 1, here + 1) if lowers else (here + 1, here - 1)
        return steps + [knob.at(rung) for rung in rungs if lowest <= rung < len(knob.ladder)]

    def _values(self, knob: Knob) -> dict[str, str | None]:
        return {name: self._now(name) for name in knob.settings}

    def _now(self, name: str) -> str | None:
        return settings_of(self.best()["point"]).get(name, self.start.get(name))

    def _moved(self, move: Point) -> Point:
        point = {**settings_of(self.best()["point"]), **move}
        return {name: value for name, value in point.items() if not knobs.equal(name, value, self.start.get(name))}


def lacks_cpu(found: Measurement) -> bool:
    return bool(knobs.pointed_to_by(found["bottleneck"]) & set(knobs.CPU))


def settings_of(point: Point) -> Point:
    """A stored point may name several settings at once, joined by +."""
    return {setting: value for name, value in point.items() for setting in name.split("+")}


def _because(finding: Mapping[str, Any]) -> str:
    return f"the limit was {finding['name']}: {finding['evidence']}"
