"""What each host's products may take, against its RAM."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from .. import traffic
from ..model import MB, Breach, Moot, Unknown, Value, counted, names, number, rule
from ..site import Machine, Part
from .workers import processes

# Estimates, in MB; docs/rules.md gives their grounds.
SYSTEM, SYSTEM_SHARE = 64, 0.02
JVM_NATIVE, JVM_NATIVE_SHARE = 128, 0.08
HTTPD_PROCESS, HTTPD_WORKER = 4, 0.15
CONNECTION = 2
HEAP_SHARE = 0.75

HEAP = names("jvm", "Xmx", "XX:MaxRAMPercentage")
_DB2_HEAPS = ("LOCKLIST", "PCKCACHESZ", "SHEAPTHRES_SHR", "DBHEAP")


@dataclass
class _Budget:
    terms: list[tuple[int, str]] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)

    def add(self, megabytes: float, what: str, *values: Value) -> None:
        if megabytes:
            self.terms.append((math.ceil(megabytes), what))
            self.values += values

    @property
    def total(self) -> int:
        return sum(megabytes for megabytes, _ in self.terms)

    def __str__(self) -> str:
        return " + ".join(f"{megabytes} {what}" for megabytes, what in self.terms) + f" = {self.total} MB"


def heap_of(jvm: Part) -> tuple[float, Value]:
    """The largest heap in MB, and the setting that decides it."""
    if heap := jvm.find("Xmx"):
        return heap.n / MB, heap
    share = jvm.get("XX:MaxRAMPercentage")
    return jvm.machine.fact("memory_mb") * share.n / 100, share


def heaps(machine: Machine) -> tuple[float, int, str, list[Value]]:
    """Their sum in MB, how many there are, the arithmetic, and the settings."""
    found = [(heap_of(jvm), jvm.count) for jvm in machine.parts("jvm") if jvm.count]
    counts: dict[int, int] = {}
    for (megabytes, _), count in found:
        counts[math.ceil(megabytes)] = counts.get(math.ceil(megabytes), 0) + count
    terms = " + ".join(f"{count} x {megabytes}" for megabytes, count in counts.items())
    return sum(a * b for a, b in counts.items()), sum(counts.values()), terms, [value for (_, value), _ in found]


def _fixed_db2_memory(database: Part) -> list[Value]:
    """The parts of a database's memory that have a figure; Db2 fits the AUTOMATIC ones into what is free."""
    pools = [pool for pool in database.machine.parts("db2_bufferpool") if pool.name in (database.name, "")]
    sizes = [pool.find(name) for pool in pools[:1] for name in {"IBMDEFAULTBP", *(name for name, _ in pool.wants)}]
    found = [*sizes, *map(database.find, _DB2_HEAPS)]
    return sorted((value for value in found if value and value.fixed), key=lambda value: value.name)


def _instance_limit(instance: Part) -> tuple[float, Value] | None:
    """INSTANCE_MEMORY in MB; 1 to 100 is a percentage of RAM."""
    limit = instance.get("INSTANCE_MEMORY")
    if not limit.fixed or not limit.n:
        return None
    pages = limit.n / 4096
    return (instance.machine.fact("memory_mb") * pages / 100 if pages <= 100 else limit.n / MB), limit


def _database_needs(database: Part) -> list[Value]:
    whole = database.get("DATABASE_MEMORY")
    return [whole] if whole.fixed and whole.n else _fixed_db2_memory(database)


def _add_databases(budget: _Budget, machine: Machine) -> None:
    for cluster in machine.parts("postgresql"):
        buffers, limit = cluster.get("shared_buffers"), cluster.get("max_connections")
        budget.add(buffers.n / MB, "shared_buffers", buffers)
        budget.add(limit.n * CONNECTION, f"for {limit} connections", limit)
    for instance in machine.parts("db2_dbm"):
        if capped := _instance_limit(instance):
            budget.add(capped[0], "INSTANCE_MEMORY", capped[1])
        else:
            fixed = [value for database in instance.siblings("db2_db") for value in _database_needs(database)]
            budget.add(sum(value.n for value in fixed) / MB, "in Db2's fixed pools and heaps", *fixed)


_DB2 = (*names("db2_db", "DATABASE_MEMORY", *_DB2_HEAPS), "db2_dbm.INSTANCE_MEMORY", "db2_bufferpool.IBMDEFAULTBP")


@rule(
    "host-memory",
    "error",
    "host",
    (
        *HEAP,
        *names("postgresql", "shared_buffers", "max_connections"),
        *_DB2,
        *names("httpd", "MaxRequestWorkers", "ThreadsPerChild"),
    ),
)
def host_memory(machine: Machine) -> Iterator[Breach]:
    """Heaps, the JVMs' native memory, database memory, httpd and the system must fit in the host's RAM."""
    budget = _Budget()
    heap, jvms, terms, values = heaps(machine)
    budget.add(heap, f"heap ({terms})", *values)
    budget.add(jvms * JVM_NATIVE + heap * JVM_NATIVE_SHARE, "native")
    _add_databases(budget, machine)
    for httpd in machine.parts("httpd"):
        workers = httpd.get("MaxRequestWorkers")
        budget.add(processes(httpd) * HTTPD_PROCESS + workers.n * HTTPD_WORKER, "httpd", workers)
    if not budget.values:
        raise Moot
    memory = machine.fact("memory_mb")
    budget.add(SYSTEM + memory * SYSTEM_SHARE, "system")
    if (over := budget.total - memory) > 0:
        each = math.floor((heap - (over + 1) / (1 + JVM_NATIVE_SHARE)) / jvms) if jvms else 0
        first = f"lower Xmx to {each}m" if each >= 64 else f"take {over} MB from these settings"
        more = math.ceil(memory + (over + 1) / (1 - SYSTEM_SHARE))
        yield Breach(f"{budget}, but the host has {memory} MB", f"{first}, or give the host {more} MB", budget.values)


@rule("heap-share", "warning", "host", HEAP)
def heap_share(machine: Machine) -> Iterator[Breach]:
    """Heaps above 75% of RAM leave too little for the file cache, and cost more CPU a request rather than less."""
    heap, jvms, terms, values = heaps(machine)
    if not jvms:
        raise Moot
    memory = machine.fact("memory_mb")
    if heap > memory * HEAP_SHARE:
        message = f"heaps of {terms} = {number(heap)} MB are {heap / memory:.1%} of the host's {memory} MB"
        yield Breach(message, f"lower Xmx to {int(memory * HEAP_SHARE / jvms)}m", values)


@rule("work-memory", "warning", "postgresql", names("postgresql", "work_mem", "max_connections", "shared_buffers"))
def work_memory(cluster: Part) -> Iterator[Breach]:
    """Every connection can take work_mem for a sort, and all of them at once should fit in RAM."""
    work, limit, buffers = (cluster.get(name) for name in ("work_mem", "max_connections", "shared_buffers"))
    memory, needed = cluster.machine.fact("memory_mb"), math.ceil((work.n * limit.n + buffers.n) / MB)
    if needed > memory:
        fits = max(64, int((memory * MB - buffers.n) / limit.n / 1024))
        yield Breach(
            f"{limit} connections x {work} + {buffers} shared_buffers = {needed} MB, but the host has {memory} MB",
            f"lower work_mem to {fits}kB",
            (work, limit, buffers),
        )


@rule("db2-memory", "error", "db2_db", _DB2)
def db2_memory(database: Part) -> Iterator[Breach]:
    """Buffer pools and heaps of fixed size must fit in DATABASE_MEMORY, and that in INSTANCE_MEMORY."""
    whole, ceiling = database.get("DATABASE_MEMORY"), _instance_limit(database.sibling("db2_dbm"))
    limits = [(_fixed_db2_memory(database), whole.n / MB, whole)] if whole.fixed and whole.n else []
    for parts, megabytes, limit in [*limits, *([(_database_needs(database), *ceiling)] if ceiling else [])]:
        needed = math.ceil(sum(value.n for value in parts) / MB)
        if needed > megabytes:
            yield Breach(
                f"{' + '.join(f'{value.key} {value}' for value in parts)} = {needed} MB, "
                f"but {limit.key} allows {int(megabytes)} MB",
                f"raise {limit.key} above {needed}MB, or make these AUTOMATIC",
                (*parts, limit),
            )


@rule("huge-pages", "error", "sysctl", ("sysctl.vm.nr_hugepages",))
def huge_pages(kernel: Part) -> Iterator[Breach]:
    """Nothing else can use huge pages, so they must leave a tenth of RAM. A page is taken as 2 MB (1 MB on Z)."""
    pages = kernel.get("vm.nr_hugepages")
    if not pages.n or kernel.machine.scope["host"]["container"]:
        return
    each = 1 if kernel.machine.scope["host"]["architecture"] == "s390x" else 2
    memory = kernel.machine.fact("memory_mb")
    if pages.n * each > memory * 0.9:
        message = f"{pages} huge pages x {each} MB = {number(pages.n * each)} MB of the host's {memory} MB"
        yield Breach(message, f"lower vm.nr_hugepages to {int(memory * 0.9 / each)}", (pages,))


@rule("gateway-size", "warning", "db2_dbm", ("db2_dbm.MAX_COORDAGENTS", *traffic.POOLS))
def gateway_size(gateway: Part) -> Iterator[Breach]:
    """A Db2 Connect gateway needs 512 MB for each 400 clients, and from 400 agents up 1 GB and two CPUs."""
    if not traffic.is_gateway(gateway):
        raise Moot
    demand, limit = traffic.clients(gateway), gateway.get("MAX_COORDAGENTS")
    if demand.count == math.inf:
        raise Unknown("a pool has no limit")
    agents = limit.n if limit.fixed else demand.count
    needed = max(math.ceil(512 * demand.count / 400), 1024 if agents >= 400 else 0), 2 if agents >= 400 else 1
    memory, cpus = gateway.machine.fact("memory_mb"), gateway.machine.fact("cpus")
    if memory < needed[0] or cpus < needed[1]:
        wants = f"{needed[0]} MB and {counted(needed[1], 'CPU')}"
        yield Breach(
            f"{number(demand.count)} clients and {number(agents)} agents need {wants}, "
            f"but the gateway has {memory} MB and {counted(cpus, 'CPU')}",
            f"give the gateway {wants}",
            (*demand.values, limit),
        )
