"""The settings that `tune` may turn, the values that it tries, and which bottleneck points to which."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ansible_collections.tiertune.stack.plugins.plugin_utils import manifests
from ansible_collections.tiertune.stack.plugins.plugin_utils.baselines import baseline, catalogue, values, variants
from ansible_collections.tiertune.stack.plugins.plugin_utils.baselines.catalogue import WAITING, Setting
from ansible_collections.tiertune.stack.plugins.plugin_utils.baselines.wanted import same
from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune.experiments.definition import Arm

CPU = ("machine", "web CPU", "app CPU", "gateway CPU", "db CPU")
LOWERING = ("memory", "database locks")  # the bottlenecks that less of something may ease
# Where one bottleneck points to several knobs, they are tried in this order.
_KINDS = ("shared", "app server", "balancer", "gateway", "database", "system")


@dataclass(frozen=True)
class Knob:
    name: str  # LAYER.SETTING; several that move together are joined by +
    ladder: tuple[str, ...]  # from least to most; + joins a rung's values, where the settings each have their own
    guess: str  # what to try first, if the setting is below it
    limits: tuple[str, ...] = ()  # the bottlenecks that point to it; results files hold this name
    only_if: tuple[tuple[str, str], ...] = ()  # other settings, and what must run for this one to have an effect

    @property
    def settings(self) -> list[str]:
        return self.name.split("+")

    @property
    def layer(self) -> str:
        return variants.split(self.settings[0])[0].partition("[")[0]

    def identity(self) -> dict[str, object]:
        """What a results file knows it by."""
        return {"name": self.name, "ladder": self.ladder, "guess": self.guess, "limits": self.limits}

    def applies(self, running: Mapping[str, Mapping[str, Sequence[str]]]) -> bool:
        """`running` gives each setting's values, and for each the places, as HOST or HOST/INSTANCE."""
        places = [place for group in running.get(self.settings[0], {}).values() for place in group]
        hosts = {place.partition("/")[0] for place in places}
        return bool(hosts) and all(hosts <= set(running.get(name, {}).get(value, ())) for name, value in self.only_if)

    def at(self, rung: int) -> dict[str, str]:
        parts = self.ladder[rung].split("+")
        if len(parts) != len(self.settings):
            parts = [self.ladder[rung]] * len(self.settings)
        return dict(zip(self.settings, parts, strict=True))

    def rung(self, now: Mapping[str, str | None]) -> int:
        """Where some values lie on the ladder: their own rung, or else the nearest to the first of them."""
        rungs = [self.at(rung) for rung in range(len(self.ladder))]
        for place, rung in enumerate(rungs):
            if all(equal(name, value, now[name]) for name, value in rung.items()):
                return place
        first = self.settings[0]
        here, numbers = _number(first, now[first]), [_number(first, rung[first]) for rung in rungs]
        if here == math.inf:
            return len(rungs) - 1
        known = {n: abs(number - here) for n, number in enumerate(numbers) if number is not None and here is not None}
        return min(known, key=known.__getitem__, default=0)


def described(name: str) -> Setting:
    heading, key = variants.split(name)
    layer = catalogue.layer(heading.partition("[")[0])
    return layer.setting(layer.split(key)[0])


def equal(name: str, value: str, other: str | None) -> bool:
    return same(described(name), value, other)


def interrupts(name: str, old: str | None, new: str | None) -> bool:
    setting, lowered = described(name), (_number(name, new) or 0) < (_number(name, old) or 0)
    return new != old and (setting.lowering_needs if lowered and setting.lowering_needs else setting.needs) in WAITING


def _number(name: str, text: str | None) -> float | None:
    try:
        meaning = None if text is None else values.meaning(described(name), text)
    except values.BadValue:
        return None
    return float(meaning) if isinstance(meaning, Fraction | float) else None


def pointed_to_by(bottleneck: str) -> set[str]:
    """A host of several tiers has a bottleneck such as `web+app CPU`."""
    tiers = bottleneck.removesuffix(" CPU").split("+") if bottleneck.endswith(" CPU") else []
    return {bottleneck, *(f"{tier} CPU" for tier in tiers)}


def _knob(entry: manifests.KnobEntry) -> Knob:
    bottlenecks = (one for name in entry["bottlenecks"] for one in (CPU if name == "CPU" else (name,)))
    only_if = tuple(entry.get("only_if", {}).items())
    return Knob(entry["setting"], tuple(entry["ladder"].split()), entry["guess"], tuple(bottlenecks), only_if)


USUAL = tuple(
    _knob(entry) for kind in _KINDS for name in manifests.of_kind(kind) for entry in manifests.every()[name].knobs
)


def usual(products: set[str]) -> list[Knob]:
    return [knob for knob in USUAL if products & set(catalogue.layer(knob.layer).products)]


def to_survey(knobs: Sequence[Knob]) -> dict[str, str]:
    """A baseline of these has a check read all that the search must know."""
    guesses = (pair for knob in knobs for pair in (*knob.only_if, *knob.at(knob.ladder.index(knob.guess)).items()))
    return dict(guesses)


def chosen(requests: Sequence[str]) -> list[Knob]:
    """From --search: LAYER.SETTING=A,B,C, or the name alone of one of the usual ones."""
    knobs = []
    for request in requests:
        name, _, listed = request.partition("=")
        usual = next((knob for knob in USUAL if name == knob.name or name in knob.settings), None)
        if not listed and usual is None:
            raise TiertuneError(f"give the values to try, from least to most: --search {name}=A,B,C")
        ladder = tuple(value.strip() for value in listed.split(","))
        spelled = [Arm().changed(name, value).settings for value in ladder] if listed else []
        if listed and not spelled[0]:
            raise TiertuneError(f"tune searches settings, and {name} is not LAYER.SETTING")
        knobs.append(Knob("+".join(spelled[0]), ladder, ladder[0]) if spelled or usual is None else usual)
        setting = described(knobs[-1].settings[0])
        if setting.risk and any(
            not setting.risky or any(same(setting, v, bad) for bad in setting.risky) for v in ladder
        ):
            raise TiertuneError(f"tune never tries {name}, which needs an opt-in: {setting.risk} Use sweep for it")
    return knobs


def pinned(base: str) -> dict[str, str]:
    """The usual knobs that a shipped baseline gives as a minimum, at that minimum.

    Trials follow each other with no rollback, and a minimum would keep the higher value of the trial before.
    """
    names = {name for knob in USUAL for name in knob.settings}
    last = {f"{entry.layer}.{entry.key}": entry for entry in baseline.load(base).entries if not entry.selector}
    return {
        name: entry.min
        for name, entry in last.items()
        if name in names and entry.min and not entry.max and Path(entry.origin.file).is_relative_to(baseline.SHIPPED)
    }


def ranges(base: str) -> set[str]:
    """The other settings that a baseline gives as a range."""
    last = {f"{entry.layer}.{entry.key}": entry for entry in baseline.load(base).entries if not entry.selector}
    return {name for name, entry in last.items() if entry.min or entry.max} - set(pinned(base))
