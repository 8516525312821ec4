"""A JVM's heap, and its request threads, for whichever application server runs in it."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Iterator
from typing import Any

from ... import processes
from ...host import Host
from ...meters.meter import Figures, Meter, Tables
from ...model import Service
from . import attach, compilers, perfdata, threads

_MB = 2**20
_EARLY_DUMPS, _LATER_GAP = 20, 30
_DUMPS_SHARE = 0.01  # of the time; a dump stops the application, and one of 2,000 threads takes long


def meters(host: Host, service: Service, threads_meter: type[ThreadsMeter] | None = None) -> Iterator[Meter]:
    if is_openj9(host, service.pid or 0):
        from . import openj9

        yield openj9.HeapMeter(host, service)
    else:
        yield HeapMeter(host, service)
    yield (threads_meter or ThreadsMeter)(host, service)


def is_openj9(host: Host, pid: int) -> bool:
    with attach.as_owner(host, pid):
        return "/libj9vm" in (host.read(f"/proc/{pid}/maps") or "")


class HeapMeter(Meter):
    """From HotSpot's own counters. Collector 0 is the young one, 1 the full one, and 2 a concurrent one's pauses."""

    kind = "jvm"

    def __init__(self, host: Host, service: Service) -> None:
        super().__init__(host, service)
        self.now: dict[str, int] = {}
        self.allocated = self.live = self.full = 0.0
        self.seen = -1.0
        self.compilers = compilers.threads(host, self.pid)  # once, as a JVM may have thousands of threads

    def counters(self) -> Figures:
        before, self.now = self.now, perfdata.counters(self.host, self.pid)
        young, eden = "sun.gc.collector.0.invocations", "sun.gc.generation.0.space.0"
        figures = {
            "pause_seconds": _sum(self.now, r"collector\.\d\.time") / self.now["sun.os.hrt.frequency"],
            "collections": _sum(self.now, r"collector\.[01]\.invocations"),
            "full_collections": _sum(self.now, r"collector\.1\.invocations"),
        }
        figures.update(compilers.seconds(self.host, self.compilers))
        if "java.ci.totalTime" in self.now:  # this also counts the compiler's threads that have come and gone
            figures["compile_seconds"] = self.now["java.ci.totalTime"] / self.now["sun.os.hrt.frequency"]
        if young not in self.now or f"{eden}.used" not in self.now:  # ZGC has no generations
            return figures
        if before:  # each young collection empties a full eden
            emptied = (self.now[young] - before[young]) * self.now[f"{eden}.capacity"]
            self.allocated += max(0, emptied + self.now[f"{eden}.used"] - before[f"{eden}.used"]) / _MB
        return {**figures, "allocated_mb": self.allocated}

    def gauges(self) -> Figures:
        now = perfdata.counters(self.host, self.pid)
        used = _sum(now, r"generation\.[01]\.space\.\d\.used") / _MB
        figures = {"heap_mb": used}
        collections, full = (_sum(now, rf"collector\.{which}\.invocations") for which in ("[01]", "1"))
        if "sun.gc.generation.0.space.0.used" in now:
            # What is outside eden has outlived a collection, so its least since a full one bounds what is live.
            survived = used - now["sun.gc.generation.0.space.0.used"] / _MB
            self.live = survived if self.seen < 0 or full != self.full else min(self.live, survived)
            figures["live_heap_mb"] = self.live
        if collections != self.seen >= 0:
            last = [
                (now[f"{name[:-4]}lastExitTime"], now[f"{name[:-4]}lastEntryTime"])
                for name in now
                if re.fullmatch(r"sun\.gc\.collector\.\d\.time", name)
            ]
            left, entered = max(last)
            figures["pause_max"] = max(0, left - entered) / now["sun.os.hrt.frequency"]
        self.seen, self.full = collections, full
        return figures

    def facts(self) -> dict[str, Any]:
        young, old = (self.now.get(f"sun.gc.generation.{number}.maxCapacity", 0) / _MB for number in (0, 1))
        # G1 lets either generation have the whole heap.
        return {"max_heap_mb": round(old if young > 0.9 * old else young + old) or None}


def _sum(counters: dict[str, int], pattern: str) -> float:
    return sum(value for name, value in counters.items() if re.fullmatch(rf"sun\.gc\.{pattern}", name))


class ThreadsMeter(Meter):
    """Threads' stacks show the pool's queue on any server, with no monitoring feature to slow it down."""

    kind = "app"

    def __init__(self, host: Host, service: Service) -> None:
        super().__init__(host, service)
        self.tally, self.next_dump = threads.Tally(), -math.inf
        self.openj9 = is_openj9(host, self.pid)

    def gauges(self) -> Figures:
        began = time.monotonic()
        if began < self.next_dump:
            return {}
        if self.openj9:
            from . import openj9

            dump, gap = openj9.thread_dump(self.host, self.pid), float(openj9.DUMP_GAP)
        else:
            arguments = processes.argv(self.host, self.pid)
            (dump,) = attach.ask(self.host, self.pid, arguments, ("jcmd", "Thread.print"))
            gap = len(dump) / 20e6 / _DUMPS_SHARE  # HotSpot writes about 20 MB of stacks a second
        self.next_dump = began + max(gap, _LATER_GAP if self.tally.dumps >= _EARLY_DUMPS else 0)
        return self.tally.add(threads.parse(dump))

    def tables(self) -> Tables:
        return self.tally.tables()
