"""Pools against the gateways and databases behind them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from .. import traffic
from ..model import Breach, Moot, Value, names, number, ordered, rule
from ..site import Part
from ..traffic import PGBOUNCER_POOL, POOLS, Demand

DB2_ADMINISTRATION = 4  # connections kept free for tools
AGENTS = names("db2_dbm", "MAX_CONNECTIONS", "MAX_COORDAGENTS")
_SENDERS = (*POOLS, *PGBOUNCER_POOL, "db2_dbm.MAX_COORDAGENTS")


def exceeds(demand: Demand, limit: Value, consequence: str) -> Iterator[Breach]:
    if not demand.values:
        raise Moot
    if demand.count > limit.n:
        fix = f"raise {limit.key} to {number(demand.count)}" if demand.count < math.inf else "give every pool a limit"
        yield Breach(
            f"{demand}, but {limit.key} is {limit}: {consequence}",
            fix + demand.or_smaller_pools(limit.n),
            (*demand.values, limit),
            demand.doubt,
        )


def connection_limit(instance: Part) -> Value:
    """-1 for MAX_CONNECTIONS means the same as MAX_COORDAGENTS."""
    limit = instance.get("MAX_CONNECTIONS")
    limit = instance.get("MAX_COORDAGENTS") if limit.n < 0 else limit
    if limit.n < 0:
        raise Moot
    return limit


@rule(
    "db-connections",
    "error",
    "postgresql db2_db",
    (*names("postgresql", "max_connections", "superuser_reserved_connections"), "db2_db.MAXAPPLS", *_SENDERS),
)
def db_connections(database: Part) -> Iterator[Breach]:
    """A database must take all its pools and gateways at their largest, over every stack that shares it, with its
    reserved connections and the workload's `other_connections`."""
    postgresql = database.layer == "postgresql"
    limit = database.get("max_connections" if postgresql else "MAXAPPLS")
    demand = traffic.arrivals(database)
    if postgresql and demand.values:
        reserved = database.get("superuser_reserved_connections")
        demand.add(reserved.n, f"{reserved} reserved", reserved)
    yield from exceeds(demand, limit, "connections will be refused" + ("" if postgresql else " with SQL1040N"))


@rule("db2-instance-connections", "error", "db2_dbm", (*AGENTS, *POOLS))
def db2_instance_connections(instance: Part) -> Iterator[Breach]:
    """A Db2 instance must take the pools of all its databases, and four connections for administration."""
    if traffic.is_gateway(instance):
        raise Moot
    demand = traffic.arrivals(instance)
    demand.add(DB2_ADMINISTRATION, f"{DB2_ADMINISTRATION} for administration")
    yield from exceeds(demand, connection_limit(instance), "connections will be refused with SQL1226N")


@rule("gateway-connections", "error", "pgbouncer db2_dbm", ("pgbouncer.max_client_conn", *AGENTS, *POOLS))
def gateway_connections(gateway: Part) -> Iterator[Breach]:
    """A gateway must take all the pools in front of it at their largest."""
    if not traffic.is_gateway(gateway):
        raise Moot
    limit = gateway.get("max_client_conn") if gateway.layer == "pgbouncer" else connection_limit(gateway)
    yield from exceeds(traffic.clients(gateway), limit, "the gateway will refuse connections")


@rule("gateway-session-pool", "error", "pgbouncer", (*names("pgbouncer", "pool_mode", "default_pool_size"), *POOLS))
def gateway_session_pool(gateway: Part) -> Iterator[Breach]:
    """In session mode a pooled client never gives its server connection back, so PgBouncer needs one for each."""
    mode, size = gateway.get("pool_mode"), gateway.get("default_pool_size")
    if mode.means("session") and size.n and len(gateway.stacks) == 1:
        for breach in exceeds(traffic.clients(gateway), size, "in session mode the rest wait until they time out"):
            doubt = "the pgbouncer role sets transaction mode" if mode.assumed and not gateway.machine.read else None
            fix = f"set pool_mode to transaction, or {breach.fix}"
            yield Breach(breach.message, fix, (*breach.values, mode), breach.doubt or doubt)


@rule("gateway-statement-mode", "error", "pgbouncer", ("pgbouncer.pool_mode",))
def gateway_statement_mode(gateway: Part) -> Iterator[Breach]:
    """PgBouncer's statement mode refuses transactions, which application servers use."""
    if (mode := gateway.get("pool_mode")).means("statement") and traffic.servers(gateway):
        yield Breach("pool_mode is statement, so every transaction fails", "set pool_mode to transaction", (mode,))


_POOL_PAIRS = {
    "liberty": ("connectionManager.minPoolSize", "connectionManager.maxPoolSize"),
    "websphere": ("ConnectionPool.minConnections", "ConnectionPool.maxConnections"),
    "pgbouncer": ("min_pool_size", "default_pool_size"),
}


@rule("pool-order", "error", " ".join(_POOL_PAIRS), [f"{k}.{name}" for k, pair in _POOL_PAIRS.items() for name in pair])
def pool_order(part: Part) -> Iterator[Breach]:
    """A pool's minimum cannot be above its maximum."""
    low, high = _POOL_PAIRS[part.layer]
    for largest in part.each(high):
        if largest.n:
            yield from ordered(part.find(low, largest.element), largest, "the pool cannot hold its minimum")


@rule("pool-exceeds-threads", "warning", "liberty websphere", (*POOLS, *traffic.APP_THREADS))
def pool_exceeds_threads(server: Part) -> Iterator[Breach]:
    """A pool larger than its server's threads claims database connections that no request can use."""
    threads = traffic.threads_of(server)
    for pool in traffic.pools_of(server):
        yield from ordered(pool, threads, "no request can use the extra connections")


@rule(
    "reserved-connections",
    "error",
    "postgresql",
    names("postgresql", "superuser_reserved_connections", "max_connections"),
)
def reserved_connections(database: Part) -> Iterator[Breach]:
    """PostgreSQL does not start unless its reserved connections are fewer than all."""
    reserved, limit = database.get("superuser_reserved_connections"), database.get("max_connections")
    if reserved.n >= limit.n:
        message = f"{reserved} connections are reserved, of {limit} in all: PostgreSQL will not start"
        yield Breach(message, f"raise max_connections above {reserved}", (reserved, limit))


_STATEMENTS = {"liberty": "dataSource.statementCacheSize", "websphere": "DataSource.statementCacheSize"}


@rule("statement-cache", "warning", "liberty websphere", [f"{layer}.{name}" for layer, name in _STATEMENTS.items()])
def statement_cache(server: Part) -> Iterator[Breach]:
    """Each connection's cache should hold the workload's distinct `statements`, and should not be off."""
    needed = server.machine.spec.workload.get("statements")
    for cache in server.each(_STATEMENTS[server.layer]):
        if cache.n < (needed or 1):
            against = f", but the application has {number(needed)} statements" if needed else ""
            message = f"{cache.key} is {cache}{against}: statements are prepared again and again"
            yield Breach(message, f"raise {cache.key} to {number(needed or 60)}", (cache,))
