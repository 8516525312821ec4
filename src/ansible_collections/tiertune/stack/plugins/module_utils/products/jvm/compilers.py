"""How long a JVM's JIT compiler has run, and waited for a CPU, as Linux counts it."""

from __future__ import annotations

from ...host import Host

_NAMES = ("C1 CompilerThre", "C2 CompilerThre", "JIT Compilation")  # HotSpot's and OpenJ9's, cut to 15 characters


def threads(host: Host, pid: int) -> list[str]:
    tasks = (f"/proc/{pid}/task/{task}" for task in host.names(f"/proc/{pid}/task"))
    return [task for task in tasks if (host.read(f"{task}/comm") or "").startswith(_NAMES)]


def seconds(host: Host, tasks: list[str]) -> dict[str, float]:
    rows = [row for task in tasks if (row := (host.read(f"{task}/schedstat") or "").split())]
    ran, waited = (sum(int(row[place]) for row in rows) / 1e9 for place in (0, 1))
    return {"compile_cpu": ran, "compile_wait": waited, "compile_seconds": ran + waited} if ran else {}
