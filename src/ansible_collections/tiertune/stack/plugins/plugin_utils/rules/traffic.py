"""Who connects to whom: the pools of a stack, and the gateway or database that each one reaches."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from .model import Value, counted, names, number, total
from .site import Part

POOL_SIZE = {"liberty": "connectionManager.maxPoolSize", "websphere": "ConnectionPool.maxConnections"}
THREADS = {"liberty": ("executor.maxThreads", None), "websphere": ("ThreadPool.maximumSize", "WebContainer")}
POOLS = tuple(f"{layer}.{name}" for layer, name in POOL_SIZE.items())
APP_THREADS = tuple(f"{layer}.{name}" for layer, (name, _) in THREADS.items())
PGBOUNCER_POOL = names("pgbouncer", "default_pool_size", "reserve_pool_size", "max_db_connections")


@dataclass
class Demand:
    """The connections that can arrive somewhere, with the arithmetic."""

    count: float = 0
    terms: list[str] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    pools: list[Value] = field(default_factory=list)  # those that connect directly
    besides: float = 0  # the part of count that is not theirs
    doubt: str | None = None

    def add(self, count: float, term: str, *values: Value) -> None:
        if count:
            self.count += count
            self.besides += count
            self.terms.append(term)
            self.values += values

    def __str__(self) -> str:
        return f"{' + '.join(self.terms)} = {number(self.count)}"

    def or_smaller_pools(self, limit: float) -> str:
        """The other way out, as the end of a fix."""
        pools = sum(pool.part.count for pool in self.pools)
        room = limit - self.besides
        return f", or lower each pool to {int(room // pools)}" if pools and room >= pools else ""


def servers(part: Part) -> list[Part]:
    return [*part.peers("liberty"), *part.peers("websphere")]


def pools_of(server: Part) -> list[Value]:
    return server.each(POOL_SIZE[server.layer])


def threads_of(server: Part) -> Value | None:
    return server.find(*THREADS[server.layer])


def is_gateway(part: Part) -> bool:
    return part.product in ("pgbouncer", "db2_connect")


def gateways(part: Part, postgresql: bool) -> list[Part]:
    layer = "pgbouncer" if postgresql else "db2_dbm"
    return part.machine.site.once(("gateways", part.stacks, layer), lambda: list(filter(is_gateway, part.peers(layer))))


def clients(target: Part) -> Demand:
    """The pools that connect to a gateway or a database themselves."""
    demand = Demand()
    pools = target.machine.site.once(
        ("pools", target.stacks), lambda: [pool for server in servers(target) for pool in pools_of(server)]
    )
    verdicts = [(pool, _reaches(pool, target)) for pool in pools if _direct(pool, target)]
    demand.pools = [pool for pool, verdict in verdicts if verdict is not False]
    demand.add(*total(demand.pools, "clone"), *demand.pools)
    demand.besides = 0
    rivals = [peer for peer in target.peers(target.layer) if is_gateway(peer) == is_gateway(target)]
    if len(rivals) > 1 and any(verdict is None for _, verdict in verdicts):
        demand.doubt = f"every pool may reach this one of {len(rivals)}; tiertune_instances can say which do"
    return demand


def through_gateways(part: Part, postgresql: bool) -> Demand:
    """What the gateways of this instance's stacks open together."""
    demand = Demand()
    by_count: dict[float, list[list[Value]]] = {}
    for gateway in gateways(part, postgresql):
        count, limits = part.machine.site.once(("lent", gateway), partial(_lent_by, gateway))
        by_count.setdefault(count, []).append(limits)
    for each, alike in by_count.items():
        demand.add(each * len(alike), f"{counted(len(alike), 'gateway')} x {number(each)}", *chain(*alike))
    return demand


def arrivals(database: Part) -> Demand:
    """All that connects to a database: pools, gateways, and the clients that the inventory declares."""
    demand, lent = clients(database), through_gateways(database, database.layer == "postgresql")
    demand.add(lent.count, " + ".join(lent.terms), *lent.values)
    if lent.count and len([peer for peer in database.peers(database.layer) if not is_gateway(peer)]) > 1:
        demand.doubt = "every gateway is taken to reach this database, which is one of several"
    others = database.machine.spec.workload.get("other_connections", 0)
    demand.add(others, f"{number(others)} other clients")
    return demand


def _lent_by(gateway: Part) -> tuple[float, list[Value]]:
    """The most connections that a gateway opens: what its clients ask for, up to its own limit."""
    behind = clients(gateway)
    if gateway.layer == "pgbouncer":
        limits = [gateway.get(name.partition(".")[2]) for name in PGBOUNCER_POOL]
        pool, reserve, cap = (value.n for value in limits)
        # PgBouncer keeps a pool for each database and user; each stack is taken to have one of these.
        most = min(cap, pool + reserve if pool else cap) * len(gateway.stacks)
    else:
        limits = [gateway.get("MAX_COORDAGENTS")]
        most = limits[0].n if limits[0].fixed else behind.count
    return (behind.count, behind.values) if behind.values and behind.count <= most else (most, limits)


def _source(pool: Value) -> dict[str, str]:
    """What the live server says of this pool's data source."""
    return dict(pool.part.info.get("data_sources", {}).get(pool.element) or {})


def _direct(pool: Value, target: Part) -> bool:
    """False where the pool is for another kind of database, or goes through a gateway to this one."""
    postgresql = target.product in ("postgresql", "pgbouncer")
    driver = _source(pool).get("driver")
    if driver in ("postgresql", "db2", "ibmi") and (driver == "postgresql") != postgresql:
        return False
    between, host = gateways(pool.part, postgresql), _named_host(pool)
    through = any(gateway.machine.spec.name == host for gateway in between) if host else bool(between)
    return through == is_gateway(target)


def _named_host(pool: Value) -> str | None:
    """The inventory's name for the host that a live data source connects to."""
    site, address = pool.part.machine.site, _source(pool).get("host")
    if not address or address in ("localhost", "127.0.0.1", "::1"):
        return None  # perhaps a tunnel or a local proxy

    def index() -> dict[str | None, str]:
        uses = Counter(machine.spec.address for machine in site.machines.values())
        unique = {one.spec.address: name for name, one in site.machines.items() if uses[one.spec.address] == 1}
        return {**unique, **{name: name for name in site.machines}}

    known = site.once("addresses", index)
    return known.get(address) or known.get(address.partition(".")[0])


def _reaches(pool: Value, target: Part) -> bool | None:
    """None where nothing says."""
    host = target.machine.spec.name
    if (named := _named_host(pool)) and named != host:
        return False
    if is_gateway(target):
        return True if named else None
    declared = pool.part.machine.spec.databases_of(pool.part.name).get(pool.element or "")
    if declared:
        return _is(str(declared), target)
    database = _source(pool).get("database")
    if database and target.layer == "db2_db":
        matching = [peer for peer in target.peers("db2_db") if peer.name.rpartition("/")[2] == database.upper()]
        if matching:  # otherwise it is an alias
            return target in matching and (True if named or len(matching) == 1 else None)
    return True if named and len(target.machine.parts(target.layer)) == 1 else None


def _is(declared: str, target: Part) -> bool | None:
    """Whether HOST, DATABASE or HOST/DATABASE names this one."""
    host, _, database = declared.partition("/")
    if host not in target.machine.site.machines:
        host, database = "", declared
    if host and host != target.machine.spec.name:
        return False
    if database and target.layer == "db2_db" and target.name:
        return database.upper() in (target.name.upper(), target.name.upper().rpartition("/")[2])
    return True if host else None
