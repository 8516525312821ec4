"""Checks `tiertune advise`: `python benchmarks/advise causes|cure|cost|scale`.

All but `scale` need a quiet machine, after `tiertune up experiments/topologies/one-clone.yml`. A missed target exits 2.
"""

from __future__ import annotations

import argparse
import copy
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from plants import PLANTS, page_url
from rig import HERE, Rig

from ansible_collections.tiertune.stack.plugins.plugin_utils.advising import verdict
from ansible_collections.tiertune.stack.plugins.plugin_utils.observing import recording as recordings
from ansible_collections.tiertune.stack.plugins.plugin_utils.observing.diagnosis import diagnose
from tiertune.experiments import statistics
from tiertune.lab.state import Lab

ROOT = HERE.parents[1]
ROUNDS = 3


def causes(rig: Rig, arguments: argparse.Namespace) -> bool:
    """Each cause is named first in 4 of 5 watches, and a healthy stack gets no change in 9 of 10."""
    met = True
    try:
        for name in arguments.only or PLANTS:
            plant, right = PLANTS[name], 0
            watches = arguments.watches * (1 if plant.expected else 2)
            file = rig.plant(plant.settings)
            with plant.fault(rig), rig.load(rig.users, plant.think, page_url(rig, plant.page)):
                time.sleep(rig.warm_up)
                for number in range(1, watches + 1):
                    saved = (arguments.keep or rig.folder) / f"{name}-{number}.json.gz"
                    found = rig.tiertune("advise", f"-b{file}", f"--duration={rig.duration}", f"--save={saved}")
                    names = [finding["name"] for finding in found["findings"]]
                    changes = [finding["changes"] for finding in found["findings"] if finding["changes"]]
                    right += names[:1] == [plant.expected] if plant.expected else not changes
                    print(f"{name}: {', '.join(names) or 'nothing'} {changes or ''}", flush=True)
            print(f"{name}: right in {right} of {watches}", flush=True)
            met &= right >= (0.8 if plant.expected else 0.9) * watches
    finally:
        if not arguments.leave:
            rig.plant({})
    return met


def cure(rig: Rig, arguments: argparse.Namespace) -> bool:
    """From the starved baseline, three rounds reach 95% of the throughput of oltp."""
    current = ROOT / "experiments/baselines/starved.yml"
    for number in range(1, ROUNDS + 1):
        rig.apply(current)
        advised = rig.folder / f"advised-{number}.yml"
        with rig.load(rig.users):
            time.sleep(rig.warm_up)
            found = rig.tiertune("advise", f"-b{current}", f"--duration={rig.duration}", f"--output={advised}")
        changes = {name: value for finding in found["findings"] for name, value in finding["changes"].items()}
        print(f"round {number}: {changes or 'no change'}", flush=True)
        if not changes:
            break
        current = advised
    compared = rig.tiertune("compare", "oltp", current, "--side-by-side", "--repeats=30", "--duration=3")
    share = statistics.Interval(**compared["figures"]["throughput"]["ratio"])
    print(f"advised against oltp: {share}", *compared["notes"], sep="\n")
    return share.value >= 0.95


def cost(rig: Rig, arguments: argparse.Namespace) -> bool:
    """A watch costs under 3% of throughput, and of one core on each host.

    The machine's speed drifts, so each watch is paired with the time just before and after it, under one load.
    """
    rig.plant({})
    saved, watches, cores = rig.folder / "cost.json", [], []

    def watch_with_pauses() -> list[tuple[float, float]]:
        pauses = []
        for number in range(2 * arguments.watches + 1):
            if number:
                rig.tiertune("advise", f"--duration={rig.duration}", f"--save={saved}")
                hosts = recordings.load(str(saved)).of("host")
                end = min(host.samples[-1].time for host in hosts)
                watches.append((end - rig.duration, end))
                cores.append({host.host: host.rate("watch_cpu") or 0 for host in hosts})
            pauses.append((time.time(), time.time() + rig.duration / 2))
            time.sleep(rig.duration / 2)
        return pauses

    with rig.load(rig.users) as client, ThreadPoolExecutor() as beside:
        time.sleep(rig.warm_up)
        watching = beside.submit(watch_with_pauses)
        client.count_while(lambda: not watching.done())

    def watched_against_not(title: str, rate: Callable[[float, float], float]) -> statistics.Interval:
        around = map(fmean, pairwise(rate(*pause) for pause in watching.result()))
        pairs = [(unwatched, rate(*watch)) for unwatched, watch in zip(around, watches, strict=True)]
        ratio = statistics.paired_ratio(pairs)
        print(f"{title}, unwatched and watched:", ", ".join(f"{one:.4g} {other:.4g}" for one, other in pairs))
        print(f"watched against not: {ratio.value:.3f} ({ratio.low:.3f} to {ratio.high:.3f})")
        return ratio

    share = watched_against_not("requests a second", client.throughput)
    watched_against_not("cores that the client used", client.cpu)
    shares = {host: fmean(one[host] for one in cores) for host in cores[0]}
    print("of one core:", ", ".join(f"{host} {part:.1%}" for host, part in shares.items()))
    return share.value >= 0.97 and max(shares.values()) < 0.03


def scale(rig: Rig, arguments: argparse.Namespace) -> bool:
    """Ten times the length, or 100 hosts, take no more than their share of time and memory."""
    usual = recordings.load(str(ROOT / "tests/recordings/pool.json.gz"))
    long, wide = copy.deepcopy(usual), recordings.Recording()
    for series in long.series:
        series.samples = [replace(one, time=one.time + 60 * n) for n in range(10) for one in series.samples]
    for number in range(34):
        settings = {f"s{number}{place}": values for place, values in usual.settings.items()}
        wide.extend(recordings.Recording([replace(one, host=f"s{number}{one.host}") for one in usual.series], settings))
    base, met = _effort(usual, rig.folder), True
    for title, recording, factor in (("10 times as long", long, 10), ("102 hosts, not 3", wide, 34)):
        seconds, memory = (new / old for new, old in zip(_effort(recording, rig.folder), base, strict=True))
        print(f"{title}: {seconds:.1f} times the CPU, and {memory:.1f} times the memory")
        met &= max(seconds, memory) <= 1.5 * factor
    return met


def _effort(recording: recordings.Recording, folder: Path) -> tuple[float, int]:
    path = str(folder / f"{id(recording)}.json")
    recordings.save(recording, path)

    def work() -> float:
        began, loaded = time.process_time(), recordings.load(path)
        verdict.build(loaded, diagnose(loaded))
        return time.process_time() - began

    seconds = min(work() for _ in range(5))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main() -> int:
    checks = {check.__name__: check for check in (causes, cure, cost, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--name", default="lab")
    parser.add_argument("--base", default="oltp", help="the baseline in which causes are planted")
    parser.add_argument("--only", action="append", choices=PLANTS, help="plant only these")
    parser.add_argument("--watches", type=int, default=5, help="for each cause; health and cost get twice as many")
    parser.add_argument("--duration", type=int, default=60)
    parser.add_argument("--warm-up", type=int, default=60)
    parser.add_argument("--users", type=int, default=16)
    parser.add_argument("--keep", type=Path, help="a folder for the recordings")
    parser.add_argument("--leave", action="store_true", help="leave the last cause's settings in the lab")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Lab.named(given.name), Path(folder), given.base, given.duration, given.users, given.warm_up)
        return 0 if checks[given.check](rig, given) else 2


if __name__ == "__main__":
    sys.exit(main())
