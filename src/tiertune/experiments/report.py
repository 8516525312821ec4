"""One self-contained HTML file for a bench, a sweep, a comparison or a tuning run."""

from __future__ import annotations

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils import pages
from ansible_collections.tiertune.stack.plugins.plugin_utils.layout import Block, Table, Text, table
from ansible_collections.tiertune.stack.plugins.plugin_utils.terminal import some
from tiertune.experiments import analysis, outcome, plots, regression, store, text, tuning
from tiertune.experiments.definition import OBJECTIVES
from tiertune.experiments.measurement import is_steady

Document = Mapping[str, Any]


@dataclass
class Section:
    title: str
    above: Sequence[Block] = ()
    plots: Mapping[str, bytes] = field(default_factory=dict)  # by title
    below: Sequence[Block] = ()

    def images(self) -> Iterator[tuple[str, str]]:
        for title, plot in self.plots.items():
            yield title, f"data:image/svg+xml;base64,{base64.b64encode(plot).decode()}"


def render(document: Document) -> str:
    bench = document["command"] == "bench"
    runs = document.get("steps", [document]) if bench else _measurements(document["results"])
    times = sorted(run["time"] for run in runs if run.get("time"))
    return pages.render(
        Path(__file__).with_name("report.html.j2"),
        command=document["command"],
        when=pages.moment(times[-1]) if times else "",
        title=document.get("title", "Load test"),
        verdict=_verdict(document),
        facts=_facts(document, runs),
        figures=_figures(document) if bench else {},
        notes=text.notes(document.get("notes", ())),
        sections=_bench(document) if bench else _trials(document),
    )


def _measurements(results: str) -> list[Document]:
    return [record["measurement"] for record in store.read(Path(results)) if record.get("measurement")]


def _verdict(found: Document) -> list[str]:
    if "regressions" in found:
        return [regression.conclusion(found)]
    if "steps" in found:
        rate = f"{found['highest_rate']} a second is the highest rate" if found["highest_rate"] else "No rate was"
        return [f"{rate} within a p95 of {found['p95_objective_ms']:g} ms."]
    return [found["verdict"]] if "verdict" in found else []


def _facts(found: Document, runs: Sequence[Document]) -> dict[str, str]:
    """What was measured, and how."""
    facts = {
        "URL": some(dict.fromkeys(run["url"] for run in runs if run.get("url"))),
        "Load": "; ".join(dict.fromkeys(run.get("load", {}).get("description", "") for run in runs)),
    }
    if found["command"] != "bench":
        facts |= {"Trials": str(len(runs)), "Results": Path(found["results"]).name}
        return {name: value for name, value in facts.items() if value}
    facts["Load"] = found["load"]["description"]
    facts["Warm-up"] = f"{found['warm_up']['seconds']} s, {'steady' if is_steady(dict(found)) else 'not steady'}"
    return facts | ({"Objective": f"p95 within {p95:g} ms"} if (p95 := found["p95_objective_ms"]) else {})


def _figures(found: Document) -> dict[str, str]:
    figures = {"Requests a second": f"{found['throughput']:.1f}"}
    figures |= {"Median": f"{found['p50_ms']:.1f} ms", "p95": f"{found['p95_ms']:.1f} ms"}
    figures["Failed or dropped"] = str(found["errors"] + found["dropped"])
    return figures | ({"CPU a request": f"{found['cpu_ms']:.2f} ms"} if found["cpu_ms"] else {})


def _bench(found: Document) -> Iterator[Section]:
    if "steps" in found:
        curves = plots.load_curve(found["steps"], found["p95_objective_ms"], found["highest_rate"])
        rows = [["Rate", "Result"], *([str(step["load"]["rate"]), text.brief(step)] for step in found["steps"])]
        yield Section("Load curve", ["The knee is the highest rate that met the objective."], curves, [table(rows)])
    limits = [
        Text(f"{limit['evidence']}. {limit.get('advice') or ''}", label=f"{_limit(limit, number)}: ")
        for number, limit in enumerate(found["bottlenecks"])
    ]
    yield Section("At the knee" if found.get("highest_rate") else "Result", [*text.headline(dict(found)), *limits])
    if found["series"]:
        words = ["The measurement begins at 0 s. The warm-up before it is shaded."]
        yield Section("Over time", words, plots.over_time(found["series"]))
    if found.get("urls"):
        yield Section("By URL", [table(text.url_rows(dict(found)))])
    if found["tiers"]:
        steps = found.get("steps", [found])
        bars = {f"{one['throughput']:.0f}/s": {t: f["cpu_ms"] for t, f in one["tiers"].items()} for one in steps}
        yield Section("By tier", (), plots.cpu_by_tier(bars), [table(text.tier_rows(dict(found)))])
        yield Section("Queues", [table([["Service", "On average"], *text.product_rows(dict(found))])])
    if settings := found["settings"]:
        rows = [
            [name, value, ", ".join(places)] for name in sorted(settings) for value, places in settings[name].items()
        ]
        yield Section("Settings in force", [table([["Setting", "Running", "Where"], *rows])])


def _limit(limit: Document, number: int) -> str:
    place = f" on {limit['where']}" if limit.get("where") else ""
    return f"{'Also' if number else 'Bottleneck'}: {limit['name']}{place}"


def _trials(found: Document) -> Iterator[Section]:
    if "regressions" in found:
        yield Section("Before and after", [block for block in regression.blocks(found) if isinstance(block, Table)])
    if "changes" in found:
        rows = [[name, str(one["from"]), one["to"], one["reason"]] for name, one in found["changes"].items()]
        changes = table([["Setting", "From", "To", "Why it was tried"], *rows]) if rows else "Nothing was changed."
        yield Section("Changes", [changes, *outcome.lines(found)[len(rows) :]])
    if "arms" in found:
        words = ["Bars and brackets are 95% confidence intervals. Grey dots are single trials."]
        words += [f"Ratios are of {analysis.TITLES[OBJECTIVES[found['objective']]]} to the first arm's."]
        failed = [f"{arm['name']} failed: {why}" for arm in found["arms"] for why in dict.fromkeys(arm["failures"])]
        figures = plots.arms_with_intervals(found["arms"])
        below: list[Block] = [table(analysis.rows(found)), *analysis.corrected(found["arms"])]
        below += [Text(failure, "bad") for failure in failed]
        yield Section("Result", [" ".join(words)], figures, below)
        if any(arm["cpu_by_tier"] for arm in found["arms"]):
            yield Section("By tier", (), plots.cpu_by_tier({arm["name"]: arm["cpu_by_tier"] for arm in found["arms"]}))
    if "search" in found:
        name = OBJECTIVES[found["objective"]]
        rows = [
            [str(number), tuning.describe(one["point"]), _figure(one, name), one["bottleneck"] or one["failure"]]
            for number, one in enumerate(found["search"], start=1)
        ]
        heading = ["Trial", "Changes", analysis.TITLES[name], "Limit"]
        yield Section("The search", (), plots.search_history(found["search"], name), [table([heading, *rows])])
    if found.get("published"):
        yield Section("The published result", [found["published"]])


def _figure(trial: Document, name: str) -> str:
    return f"{round(trial[name] or 0, 2) or '-'}{'' if trial['steady'] else ' (not steady)'}"
