"""What a tuning run has shown: a gain, that there is none to be had, or that it could not tell."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import Any

from tiertune.experiments import analysis
from tiertune.experiments.definition import OBJECTIVES
from tiertune.experiments.measurement import is_steady, meets
from tiertune.experiments.search import ASKED, MARGIN, Search, Trial, lacks_cpu, settings_of
from tiertune.experiments.statistics import MIN_PAIRS, Interval
from tiertune.experiments.tuning import START, TUNED, Tuner, describe

_WORTH_KNOWING = 1.1  # pairs that cannot rule out a gain of this size have not shown that there is none


def of(tuner: Tuner) -> dict[str, Any]:
    search, contender, goal = tuner.search(), tuner.contender(), tuner.goal
    found: dict[str, Any] = {"search": [_brief(trial) for trial in search.trials], "objective": goal.objective}
    found["stopped"] = tuner.stopped()
    gained = ""
    if tuner.confirmations():
        found |= analysis.summarise([START, TUNED], tuner.confirmations(), goal.objective)
        gained = _gained(tuner, found["arms"][1])
    doubt = "" if gained else _doubt(tuner, found)
    found |= {"improved": bool(gained), "conclusive": not doubt, "changes": {}}
    passed = [(trial, search.gain(trial, search.trials[0])) for trial in search.trials[1:]]
    if gained and contender:
        found["changes"] = {name: _change(search, contender, name) for name in settings_of(contender["point"])}
        passed = [(trial, gain) for trial, gain in search.near_misses() if trial != contender]
    found["near_misses"] = [
        {"point": trial["point"], "gain": round(gain, 3) if math.isfinite(gain) else None}
        for trial, gain in sorted(passed, key=lambda pair: -pair[1])
        if gain > 1
    ]
    nothing = f"Nothing was measurably better than the starting point, in {len(search.trials)} trials."
    unknown = f"It could not tell whether anything is better: {doubt}."
    return {**found, "verdict": gained or (unknown if doubt else nothing)}


def lines(found: Mapping[str, Any]) -> list[str]:
    """What stands before the verdict."""
    said = [f"{name}: {one['from']} -> {one['to']}, as {one['reason']}" for name, one in found["changes"].items()]
    against = "the winner" if found["improved"] else "the start"
    for miss in found["near_misses"][:5]:
        lead = f"was {miss['gain'] - 1:.0%} ahead of" if miss["gain"] else "met the objective, unlike"
        said.append(f"Not confirmed: {describe(miss['point'])} {lead} {against} in one trial.")
    return said + ([f"The search stopped because {found['stopped']}."] if found["stopped"] else [])


def _gained(tuner: Tuner, tuned: dict[str, Any]) -> str:
    """A start that misses the objective is beaten by a winner that meets it, even at some cost."""
    goal, figure = tuner.goal, OBJECTIVES[tuner.goal.objective]
    sides = {arm: [t["measurement"] for t in tuner.confirmations() if t["arm"] == arm] for arm in (START, TUNED)}
    met = {arm: [bool(one) and meets(one, goal.p95_ms) for one in side] for arm, side in sides.items()}
    if tuned["verdict"] in (analysis.TOO_FEW, analysis.FAILING) or fmean(met[TUNED]) <= 0.5:
        return ""
    ratios = {name: Interval(**ratio) for name, ratio in tuned["ratios"].items()}
    cost = ratios.get(analysis.RELATIVE) or ratios.get("cpu_ms")
    saves = cost is not None and cost.verdict(False) == "better"
    saves = saves and tuned["verdict"] != "worse" and _start_lacks_cpu(tuner)
    if not (tuned["verdict"] == "better" or saves or (all(met[TUNED]) and not any(met[START]))):
        return ""
    shown = (name for name in dict.fromkeys((figure, "cpu_ms")) if name in ratios)
    gave = " and ".join(f"{ratios[name]} the {analysis.TITLES[name]}" for name in shown)
    if analysis.RELATIVE in ratios:
        gave += f", or {cost} the CPU when corrected for the machine's changing speed"
    within = f", with p95 within {goal.p95_ms:g} ms" if goal.p95_ms else ""
    cold = sum(bool(one) and not is_steady(one) for side in sides.values() for one in side)
    caution = f" {cold} of those trials were not steady." if cold else ""
    load = tuner.runner.stack.fitted(goal.load)
    return f"Together these changes gave {gave}{within}, in {tuned['trials']} fresh pairs of trials ({load}).{caution}"


def _start_lacks_cpu(tuner: Tuner) -> bool:
    """Then a saving of CPU is the gain to look for."""
    starts = [trial["measurement"] for trial in tuner.confirmations() if trial["arm"] == START]
    return all(one and lacks_cpu(one) for one in starts)


def _doubt(tuner: Tuner, found: dict[str, Any]) -> str:
    search, figure = tuner.search(), OBJECTIVES[tuner.goal.objective]
    start, *candidates = search.trials
    measured = [trial["measurement"] for trial in candidates if trial["measurement"]]
    if not measured:
        failure = f"every candidate failed ({candidates[-1]['failure']})" if candidates else ""
        return failure or f"no candidate was tried, because {tuner.stopped() or 'none was found'}"
    if not all(one[figure] for one in (start["measurement"], *measured)):
        return "some hosts' CPU was not measured"
    ratio = found["arms"][1]["ratios"].get(figure) if "arms" in found else None
    if ratio is None and search.gain(search.best(), start) > MARGIN:
        if failures := [trial["failure"] for trial in tuner.confirmations() if not trial["measurement"]]:
            return f"the pairs failed ({failures[0]})"
        minutes = math.ceil(tuner.costs().pairs(settings_of(search.best()["point"])) / 60)
        lead = describe(search.best()["point"])
        return f"{lead} led, and {MIN_PAIRS} pairs to confirm it need up to {minutes} minutes more of --budget"
    first = next(replace(search, trials=[start]).proposals(), None) if tuner.stopped() else None
    if first and first.point not in [trial["point"] for trial in candidates]:
        return f"the likeliest change, {describe(first.point)}, did not fit in the time; raise --budget"
    every = [one["measurement"] for one in (*search.trials, *tuner.confirmations()) if one["measurement"]]
    if cold := sum(not is_steady(one) for one in every):
        return f"{cold} of {len(every)} trials were not steady; raise --warm-up, and --budget to ten times that"
    what = ""
    if ratio and _start_lacks_cpu(tuner) and (relative := found["arms"][1]["ratios"].get(analysis.RELATIVE)):
        ratio, figure, what = relative, analysis.RELATIVE, " the corrected CPU a request"
    if ratio and (ratio["high"] if figure == "throughput" else 1 / ratio["low"]) > _WORTH_KNOWING:
        return f"the pairs gave {Interval(**ratio)}{what}, which leaves room for a gain; raise --budget or --duration"
    return ""


def _change(search: Search, winner: Trial, name: str) -> dict[str, Any]:
    value, sides = settings_of(winner["point"])[name], []
    figure = OBJECTIVES[search.objective]
    for wanted, words in ((value, "with it"), (None, "at the starting value")):
        there = [t for t in search.trials if t["measurement"] and settings_of(t["point"]).get(name) == wanted]
        mean = fmean(trial["measurement"][figure] or 0 for trial in there)
        sides.append(f"{mean:.4g} {words} ({len(there)} of {len(search.trials)} trials)")
    said = f"mean {analysis.TITLES[figure]} in the search, where other settings varied too: {', '.join(sides)}"
    reason = winner.get("why", {}).get(name, ASKED)
    return {"from": search.start.get(name), "to": value, "reason": reason, "search": said}


def _brief(trial: Trial) -> dict[str, Any]:
    found = trial["measurement"] or {}
    figures = {name: found.get(name) for name in (*analysis.TITLES, "bottleneck")}
    return {"point": trial["point"], "failure": trial.get("failure"), "steady": is_steady(found), **figures}
