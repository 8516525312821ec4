"""Searches within a time budget, then confirms the winner against the start in fresh pairs."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune.experiments import knobs, text, trials
from tiertune.experiments.costs import Costs
from tiertune.experiments.knobs import Knob
from tiertune.experiments.load import Load
from tiertune.experiments.search import Point, Proposal, Search, settings_of
from tiertune.experiments.statistics import MIN_PAIRS
from tiertune.experiments.store import Record, Store
from tiertune.lab.programs import stage

START, TUNED = "start", "tuned"
MAX_PAIRS = 8
_WARM_UPS = 10  # that a budget must hold: the start, a few candidates, and four for the pairs


@dataclass
class Goal:
    baseline: str
    load: Load
    seconds: float
    objective: str
    p95_ms: float | None
    knobs: Sequence[Knob]  # empty: those that the diagnosis points to


class Tuner:
    def __init__(self, goal: Goal, runner: trials.Trials, results: Store) -> None:
        self.goal, self.runner, self.results = goal, runner, results
        self.load = replace(goal.load, warm_up=min(goal.load.warm_up, int(goal.seconds / _WARM_UPS)))
        self._deadline = time.monotonic() + goal.seconds - sum(one.get("seconds", 0) for one in results.records)
        self._allowed: dict[str, bool] = {}

    def run(self) -> None:
        if objections := self.runner.stack.objections(self._file({})):
            raise TiertuneError(f"lint rejects the starting baseline: {objections[0]}")
        if not self.searched():
            self._measure_the_start()
        if not self._recorded("survey") and not self.confirmations():
            began, probe = time.monotonic(), self.runner.baseline(self.goal.baseline, knobs.to_survey(self._knobs))
            running = self.runner.stack.running(probe)
            self.results.add("survey", settings=running, seconds=round(time.monotonic() - began, 1))
        while not self._recorded("stopped") and not self.confirmations():
            if proposal := next(filter(self._fits, self.search().proposals()), None):
                self._try(proposal.point, phase="search", move=proposal.move, why=proposal.why)
            else:
                self.results.add("stopped", why=self._why_stop())
        if contender := self.contender():
            self._confirm(settings_of(contender["point"]))

    def search(self) -> Search:
        seen = self.searched()[0]["measurement"]["settings"]
        seen = {**seen, **(self._recorded("survey") or {}).get("settings", {})}
        start = {name: max(places, key=lambda value: len(places[value])) for name, places in seen.items()}
        goal = self.goal
        found = goal.knobs or [knob for knob in self._knobs if knob.applies(seen)]
        return Search(found, self.searched(), start, goal.objective, goal.p95_ms, self._allows, bool(goal.knobs))

    def contender(self) -> Record | None:
        """Once the pairs have begun, it is the one that they are of."""
        points = [trial["point"] for trial in self.confirmations() if trial["arm"] == TUNED]
        found = next((one for one in self.searched() if one["point"] in points), None) or self.search().contender()
        return dict(found) if found else None

    def searched(self) -> list[Record]:
        """From the first measurement of the starting point."""
        found = [trial for trial in self.results.trials if trial["phase"] == "search"]
        return [trial for trial in found if trial["point"] or trial["measurement"]]

    def confirmations(self) -> list[Record]:
        return [trial for trial in self.results.trials if trial["phase"] == "confirm"]

    def stopped(self) -> str:
        return str((self._recorded("stopped") or {}).get("why", ""))

    def costs(self) -> Costs:
        return Costs(self.results.trials, self.load.warm_up, self.search().start)

    @cached_property
    def _knobs(self) -> Sequence[Knob]:
        specs = self.runner.stack.fleet.specs.values()
        return self.goal.knobs or knobs.usual({product for spec in specs for product in spec.assumed_products})

    def _measure_the_start(self) -> None:
        trial = self._try({}, phase="search")
        if not trial["measurement"]:
            raise TiertuneError(f"the starting point could not be measured: {trial['failure']}")

    def _fits(self, proposal: Proposal) -> bool:
        """Time is kept for the pairs, for as long as there is something to confirm and they can still be run."""
        costs, contender = self.costs(), self.search().contender()
        left = self._left() - costs.putting_back() - costs.trial(proposal.point)
        if contender is None or self._left() < costs.putting_back() + costs.pairs(settings_of(contender["point"])):
            return left >= 0
        return left >= max(costs.pairs(point) for point in (proposal.point, settings_of(contender["point"])))

    def _why_stop(self) -> str:
        search = self.search()
        if untried := [describe(proposal.move) for proposal in search.proposals()]:
            return f"the budget had no room for more; next would have been {'; '.join(dict.fromkeys(untried[:4]))}"
        found = search.best()["measurement"]
        if found["bottleneck"] == "unknown":
            return f"no host could be watched ({'; '.join(found['notes'])})"
        limit = f"{found['bottleneck']} ({found['bottlenecks'][0]['evidence']})"
        if found["bottleneck"] == "none" and self.goal.objective == "throughput" and not self.goal.knobs:
            return "the load filled nothing; raise --users, or give --objective cpu"
        if len(search.trials) == 1:
            return f"no setting that lint allows bears on the limit, which is {limit}"
        return f"it had tried all that bears on the limit, which is {limit}"

    def _confirm(self, winner: Point) -> None:
        done = {(trial["round"], trial["arm"]) for trial in self.confirmations()}
        if not done and self._left() - self.costs().putting_back() < 0.8 * self.costs().pairs(winner):
            return
        for turn in range(MAX_PAIRS):
            pair = [(START, {}), (TUNED, winner)][:: -1 if turn % 2 else 1]
            pair = [(arm, point) for arm, point in pair if (turn, arm) not in done]
            for place, (arm, point) in enumerate(pair):
                ahead = [point for _, point in pair[place : place + 1 if turn < MIN_PAIRS else None]]
                if self._left() < self.costs().putting_back() + self.costs().trials(ahead):
                    return
                self._try(point, phase="confirm", round=turn, arm=arm)

    def _try(self, point: Point, **labels: Any) -> Record:
        outcome = self.runner.run(self._file(point), self.load, point)
        trial = self.results.add("trial", point=point, **labels, **outcome)
        said = text.brief(trial["measurement"]) if trial["measurement"] else f"failed: {trial['failure']}"
        what = f"confirm {labels['arm']}" if "arm" in labels else describe(point)
        stage(f"{what}: {said} ({trials.time_left(self._left())})")
        return trial

    def _file(self, point: Point) -> str:
        """A range in the baseline would keep an earlier trial's value, so the start's own takes its place."""
        touched = {name for trial in self.results.trials for name in settings_of(trial["point"])}
        start = self.search().start if touched else {}
        kept = {name: start[name] for name in touched & self._ranges if name in start}
        return self.runner.baseline(self.goal.baseline, dict(sorted({**kept, **point}.items())))

    @cached_property
    def _ranges(self) -> set[str]:
        return knobs.ranges(self.goal.baseline)

    def _allows(self, point: Point) -> bool:
        file = self._file(point)
        if file not in self._allowed:
            self._allowed[file] = not self.runner.stack.objections(file)
        return self._allowed[file]

    def _recorded(self, kind: str) -> Record | None:
        return next((record for record in self.results.records if record["record"] == kind), None)

    def _left(self) -> float:
        return self._deadline - time.monotonic()


def describe(point: Point) -> str:
    named = (f"{name.rpartition('.')[2]}={value}" for name, value in settings_of(point).items())
    return ", ".join(named) or "the starting point"
