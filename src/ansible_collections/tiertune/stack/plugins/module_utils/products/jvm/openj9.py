"""OpenJ9 and IBM Java publish no counters: the heap comes from the verbose GC log, and threads from their own jcmd."""

from __future__ import annotations

import os
import re
from typing import Any

from ... import processes
from ...host import Host
from ...meters.meter import Figures, Meter
from ...model import HostError, Service
from . import attach, compilers
from .live import program_of

DUMP_GAP = 20  # seconds; jcmd is a JVM of its own, and costs most of a second of CPU
_MB = 2**20
_MOST_READ = 8 * _MB
# Up to where a pattern or further fields begin. OpenJ9 writes the same log under HotSpot's two options.
_NAMES_A_LOG = re.compile(r'-X(?:verbosegclog|loggc|log:[^:]*):(?:file=)?"?([^%#,:"]*)')
_ELEMENT = re.compile(r"<(exclusive-end|gc-end|allocation-stats|mem-info) ([^>]*)>")


def thread_dump(host: Host, pid: int) -> str:
    folder = os.path.dirname(program_of(host, pid) or "/")
    jcmd = next(filter(host.visible, (f"{folder}/jcmd", os.path.normpath(f"{folder}/../../bin/jcmd"))), None)
    if jcmd is None:
        raise HostError("this Java has no jcmd, so its threads are not seen; take javacores, and give them to advise")
    argv = [host.real(jcmd), "-J-Xmx64m", str(pid), "Thread.print"]
    done = host.run(argv, user=processes.owner(host, pid), timeout=20)
    if " Id=" not in done.out:
        raise HostError(f"jcmd gave no threads: {done.complaint}")
    return done.out


class HeapMeter(Meter):
    kind = "jvm"

    def __init__(self, host: Host, service: Service) -> None:
        super().__init__(host, service)
        self.totals = dict.fromkeys(("collections", "full_collections", "pause_seconds", "allocated_mb"), 0.0)
        self.levels: Figures = {}
        self.places: dict[str, int] = {}  # how far each log has been read
        self.ended = ""  # the kind of collection whose figures come next
        self.max_heap_mb: int | None = None
        self.after_global = False
        self.started = False

    def counters(self) -> Figures:
        with attach.as_owner(self.host, self.pid):
            # One that was rotated away has its last collections still to give.
            for path in dict.fromkeys((*filter(self.host.visible, self.places), *self._logs())):
                self._follow(path)
        if not self.places:
            raise HostError("it writes no verbose GC log, so its heap is not seen; add -Xverbosegclog")
        self.started = True
        return {**self.totals, **compilers.seconds(self.host, compilers.threads(self.host, self.pid))}

    def gauges(self) -> Figures:
        levels, self.levels = self.levels, {}
        return levels

    def facts(self) -> dict[str, Any]:
        return {"max_heap_mb": self.max_heap_mb}

    def _logs(self) -> list[str]:
        """The one that it has open, whatever pattern names it."""
        words = processes.argv(self.host, self.pid)
        named = [found[1] for found in map(_NAMES_A_LOG.match, words) if found]
        starts = ("verbosegc", "native_stderr", *filter(None, map(os.path.basename, named)))
        links = (processes.link(self.host, self.pid, f"fd/{n}") for n in self.host.names(f"/proc/{self.pid}/fd"))
        return [link for link in links if link and os.path.basename(link).startswith(starts)]

    def _follow(self, path: str) -> None:
        if not os.path.isfile(self.host.real(path)):
            return
        with open(self.host.real(path), "rb") as log:
            size = os.fstat(log.fileno()).st_size
            if path not in self.places:
                head = log.read(1 << 16)
                if b"<verbosegc" not in head and b"<gc-" not in head and not self.started:
                    return
                if largest := re.search(rb'name="maxHeapSize" value="(0x\w+)"', head):
                    self.max_heap_mb = int(largest[1], 16) // _MB
                self.places[path] = 0 if self.started else size
            place = self.places[path] if self.places[path] <= size else 0
            log.seek(place)
            lines = log.read(_MOST_READ).rpartition(b"\n")[0]
        self.places[path] = place + len(lines)
        for tag, text in _ELEMENT.findall(lines.decode("utf-8", "replace")):
            self._note(tag, dict(re.findall(r'(\w+)="([^"]*)"', text)))

    def _note(self, tag: str, said: dict[str, str]) -> None:
        if tag == "exclusive-end":
            pause = float(said["durationms"].replace(",", ".")) / 1000
            self.totals["pause_seconds"] += pause
            self.levels["pause_max"] = max(pause, self.levels.get("pause_max", 0))
        elif tag == "allocation-stats":
            self.totals["allocated_mb"] += int(said["totalBytes"]) / _MB
        elif tag == "gc-end":
            self.ended = said["type"]
            self.totals["collections"] += 1
            self.totals["full_collections"] += self.ended in ("global", "global garbage collect")
        elif self.ended:
            self.levels["heap_mb"] = (int(said["total"]) - int(said["free"])) / _MB
            whole, self.ended = self.ended in ("global", "global garbage collect"), ""
            if whole or not self.after_global:
                self.levels["live_heap_mb"] = self.levels["heap_mb"]
            self.after_global |= whole
