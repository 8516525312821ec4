"""One load test from start to end: load begins, the stack warms up, and then it is measured with no break between."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ansible_collections.tiertune.stack.plugins.module_utils.meters.generator import Generator
from ansible_collections.tiertune.stack.plugins.module_utils.model import HostError
from ansible_collections.tiertune.stack.plugins.plugin_utils import manifests
from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune.experiments import relative_cpu, warming
from tiertune.experiments.load import Load
from tiertune.experiments.relay import OnDriver, Relay
from tiertune.lab.programs import stage

# What is known of the servers: just restarted, nothing, and steady under this load a moment ago.
COLD, UNKNOWN, WARM = 3, 2, 0
FEW_USERS = 2
_LEAD_SECONDS = 1.5  # for every host's meters to start
_FIRST_ANSWER_SECONDS = 70  # k6 allows a script's setup a minute
_LIGHT_SHARE = 0.6  # of the warm-up, at most
_NEWS_SECONDS = 30

Source = Generator | OnDriver


@dataclass
class Conductor:
    load: Load
    generator: Callable[[Load], Source]
    relay: Relay | None = None  # None: no host is watched
    products: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by host
    shared_machine: bool = False  # by the hosts and the generator
    rounds: list[warming.Round] = field(default_factory=list)

    def run(self, state: int) -> dict[str, Any]:
        """Gives `warm_up`, the generator's `load`, and the `hosts`' watches."""
        self._began = self._told = time.time()
        # A full load starves Java's compiler, which then takes three times as long and looks finished meanwhile.
        may_lighten = self.load.runs_in_k6 and self.load.user_count > FEW_USERS and self.load.warm_up >= 20
        may_lighten = may_lighten and not self.load.rate and not self.load.think and self.relay is not None
        try:
            if state == COLD and may_lighten:
                self._warm_lightly()
            elif state == UNKNOWN and may_lighten:
                with self._loaded(self.load) as source:
                    if self._warm(source, unless_starved=True):
                        return self._measure(source, state)
                self._warm_lightly()
            with self._loaded(self.load) as source:
                if state != WARM:
                    self._warm(source)
                return self._measure(source, state)
        except HostError as error:
            raise TiertuneError(str(error)) from error

    @contextmanager
    def _loaded(self, load: Load) -> Iterator[Source]:
        source = self.generator(load)
        source.begin()
        try:
            deadline = time.time() + _FIRST_ANSWER_SECONDS + load.duration
            while not source.progress()["seconds"] and time.time() < deadline:
                self._sleep(0.5)
            yield source
        finally:
            source.close()

    def _warm_lightly(self) -> None:
        with self._loaded(replace(self.load, users=FEW_USERS)) as source:
            for one in self._rounds(source, _LIGHT_SHARE * self.load.warm_up, light=True):
                if not one.throughput or (one.compiling or 0) < warming.QUIET:
                    return

    def _warm(self, source: Source, unless_starved: bool = False) -> bool:
        for one in self._rounds(source, self.load.warm_up):
            if unless_starved and len(self.rounds) <= 2 and one.throughput and (one.compiling or 0) > warming.STARVED:
                return False
            failing = len(self.rounds) > 1 and all(last.errors and not last.throughput for last in self.rounds[-2:])
            if failing or not warming.unsteady(self.rounds):
                break
        return True

    def _rounds(self, source: Source, limit: float, light: bool = False) -> Iterator[warming.Round]:
        if time.time() >= self._began + limit:
            return
        totals, since = self._totals(), time.time()
        used = self._usage(source)
        while (left := self._began + limit - time.time()) > 0:
            self._sleep(min(left, since + (4 if since < self._began + 30 else 8) - time.time()))
            before, totals, now = totals, self._totals(), time.time()
            used_before, used = used, self._usage(source)
            self._sleep(int(now) + 1.7 - time.time())
            while (progress := source.progress())["until"] < now:
                self._sleep(0.5)
            rates = rates_between(progress["seconds"], since, now)
            usage = warming.usage(before, totals)
            generator = relative_cpu.yardstick(used_before, used)
            self.rounds.append(warming.Round(now - self._began, now - since, *rates, *usage, light, generator))
            since = now
            if now > self._told + _NEWS_SECONDS and (why := warming.unsteady(self.rounds)):
                self._told = now
                stage(f"Still warming up, at {rates[0]:.0f} a second{' from two users' if light else ''}: {why}")
            yield self.rounds[-1]

    def _measure(self, source: Source, state: int) -> dict[str, Any]:
        why = "" if state == WARM else warming.unsteady(self.rounds)
        warm_up = {"seconds": round(time.time() - self._began), "steady": not why, "why": why}
        warm_up["rounds"] = [{name: _rounded(value) for name, value in asdict(one).items()} for one in self.rounds]
        start = time.time() + _LEAD_SECONDS * (2 if isinstance(source, OnDriver) else 1)
        source.measure(start, self.load.duration)
        watches = self._ask({"phase": "measure", "start": start, "seconds": self.load.duration}, self.products)
        self._sleep(start + self.load.duration - time.time())
        return {"began": self._began, "warm_up": warm_up, "load": source.result(), "hosts": watches}

    def _usage(self, source: Source) -> Mapping[str, float]:
        return source.usage() if self.shared_machine and self.load.runs_in_k6 else {}

    def _totals(self) -> warming.Totals:
        servers = set(manifests.of_kind("app server"))
        found = {host: [name for name in products if name in servers] for host, products in self.products.items()}
        answers = self._ask({"phase": "totals"}, {host: products for host, products in found.items() if products})
        return {f"{host}/{name}": one for host, answer in answers.items() for name, one in answer["services"].items()}

    def _ask(self, request: Mapping[str, Any], products: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        requests = {host: {**request, "products": list(own)} for host, own in products.items()}
        return self.relay.ask(requests) if self.relay else {}

    def _sleep(self, seconds: float) -> None:
        (self.relay.sleep if self.relay else time.sleep)(max(0, seconds))


def rates_between(seconds: Sequence[Sequence[float]], start: float, end: float) -> tuple[float, float]:
    """Successes and errors a second, from each second's time, requests and errors."""
    parts = [(max(0, min(end, row[0] + 1) - max(start, row[0])), row) for row in seconds]
    successes = sum(part * (row[1] - row[2]) for part, row in parts)
    return successes / (end - start), sum(part * row[2] for part, row in parts) / (end - start)


def _rounded(value: float | None) -> float | None:
    return round(value, 3) if isinstance(value, float) else value
