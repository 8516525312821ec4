"""Each tier must outwait the one behind it, and close an idle connection before that one does."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping

from .. import traffic
from ..model import Breach, Moot, Value, names, number, rule
from ..site import Part

PROXY_TTL = 4  # seconds for which the httpd role keeps an idle connection to a member

_KEEP_ALIVE = {"liberty": "httpOptions.persistTimeout", "websphere": "HTTPInboundChannel.persistentTimeout"}
_POOL_WAIT = {"liberty": "connectionManager.connectionTimeout", "websphere": "ConnectionPool.connectionTimeout"}
_POOL_IDLE = {"liberty": "connectionManager.maxIdleTime", "websphere": "ConnectionPool.unusedTimeout"}
_TRANSACTION = {
    "liberty": "transaction.totalTranLifetimeTimeout",
    "websphere": "TransactionService.totalTranLifetimeTimeout",
}
_LOCK_WAIT = {"postgresql": "lock_timeout", "db2_db": "LOCKTIMEOUT"}
_SERVER_IDLE = {"postgresql": "idle_session_timeout", "pgbouncer": "client_idle_timeout"}


def _all(*tables: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{layer}.{name}" for table in tables for layer, name in table.items())


def _extreme(pick: Callable[..., Value | None], part: Part, table: Mapping[str, str]) -> Value:
    """The shortest or longest of a setting over the stack's clones."""

    def find() -> Value | None:
        found = (value for server in traffic.servers(part) for value in server.each(table[server.layer]))
        return pick(found, key=lambda value: value.n, default=None)

    if (value := part.machine.site.once((pick, part.stacks, *table.values()), find)) is None:
        raise Moot
    return value


@rule("keepalive-order", "error", "httpd", ("httpd.KeepAliveTimeout", *_all(_KEEP_ALIVE)))
def keepalive_order(httpd: Part) -> Iterator[Breach]:
    """The proxy must close an idle connection before the clone does, or a request sent just then fails with 502."""
    members = httpd.info.get("members", ()) if httpd.machine.read else [{"ttl": PROXY_TTL}]
    # Without a ttl the proxy keeps connections for ever, and no timeout of the clone's is long enough.
    ttls = [float(member["ttl"]) for member in members if member.get("ttl")]
    if not ttls or httpd.machine.parts("plugin"):
        raise Moot
    shortest = _extreme(min, httpd, _KEEP_ALIVE)
    if shortest.n <= max(ttls):
        yield Breach(
            f"the proxy reuses connections that were idle for {number(max(ttls))} s, but {shortest.key} is {shortest}",
            f"raise {shortest.key} to {number(max(ttls) + 1)} s or more",
            (shortest,),
        )


@rule("keepalive-client", "warning", "httpd", ("httpd.KeepAlive", "httpd.KeepAliveTimeout", *_all(_KEEP_ALIVE)))
def keepalive_client(httpd: Part) -> Iterator[Breach]:
    """A client that is kept alive for longer than the clone keeps the connection behind it gains nothing on its next
    request, and with the plug-in or a proxy without a ttl it meets a closed connection."""
    front, shortest = httpd.get("KeepAliveTimeout"), _extreme(min, httpd, _KEEP_ALIVE)
    if httpd.get("KeepAlive").n and front.n > shortest.n:
        yield Breach(
            f"KeepAliveTimeout is {front}, but behind it {shortest.key} is {shortest}",
            f"lower KeepAliveTimeout to {shortest}, or raise {shortest.key} to {front}",
            (front, shortest),
        )


def _web_waits(web: Part) -> Iterable[Value]:
    if web.layer == "plugin":
        return web.each("Server.ServerIOTimeout")
    return [] if web.machine.parts("plugin") else [web.find("ProxyTimeout") or web.get("Timeout")]


@rule(
    "timeout-order",
    "warning",
    "httpd plugin",
    (*names("httpd", "ProxyTimeout", "Timeout"), "plugin.Server.ServerIOTimeout", *_all(_POOL_WAIT)),
)
def timeout_order(web: Part) -> Iterator[Breach]:
    """The web tier must wait longer than a clone waits for a connection, or clones work for users who have gone."""
    longest = _extreme(max, web, _POOL_WAIT)
    for wait in _web_waits(web):
        if math.inf > abs(wait.n) <= longest.n:
            yield Breach(
                f"{wait.key} is {wait}, but behind it {longest.key} is {longest if longest.fixed else 'for ever'}",
                f"lower {longest.key} to {number(abs(wait.n) // 2)} s",
                (wait, longest),
            )


@rule("lock-timeout-order", "warning", "postgresql db2_db", _all(_LOCK_WAIT, _TRANSACTION))
def lock_timeout_order(database: Part) -> Iterator[Breach]:
    """A lock wait should end before the transaction around it times out, which cannot interrupt it."""
    wait, shortest = database.get(_LOCK_WAIT[database.layer]), _extreme(min, database, _TRANSACTION)
    if wait.fixed and wait.n >= shortest.n:
        message = f"{wait.key} is {wait}, but {shortest.key} is {shortest}"
        yield Breach(message, f"lower {wait.key} to {number(shortest.n // 2)} s", (wait, shortest))


@rule("idle-order", "warning", "postgresql pgbouncer", _all(_SERVER_IDLE, _POOL_IDLE))
def idle_order(server: Part) -> Iterator[Breach]:
    """A pool must drop an idle connection before the server does, or it hands out dead ones."""
    limit = server.find(_SERVER_IDLE[server.layer])
    if not limit or not limit.n or (server.layer == "postgresql" and server.peers("pgbouncer")):
        return
    longest = _extreme(max, server, _POOL_IDLE)
    if limit.n <= longest.n:
        yield Breach(
            f"{limit.key} is {limit}, but {longest.key} is {longest if longest.fixed else 'for ever'}",
            f"lower {longest.key} to {number(limit.n // 2)} s, or set {limit.key} to 0",
            (limit, longest),
        )


@rule("pool-wait-zero", "warning", "liberty", (f"liberty.{_POOL_WAIT['liberty']}",))
def pool_wait_zero(server: Part) -> Iterator[Breach]:
    """A connectionTimeout of 0 means "for ever" in traditional WebSphere, but "not at all" in Liberty."""
    for wait in server.each(_POOL_WAIT["liberty"]):
        if wait.n == 0:
            yield Breach(
                f"{wait.key} is 0: in Liberty a request fails at once when the pool is busy, "
                "whereas in traditional WebSphere 0 waits for ever",
                "set it to 10s; Liberty's word for no limit is -1",
                (wait,),
            )


@rule("pool-reaper", "warning", "websphere", names("websphere.ConnectionPool", "reapTime", "unusedTimeout"))
def pool_reaper(server: Part) -> Iterator[Breach]:
    """Idle connections are dropped only when the pool's reaper runs, so it must run more often than they expire."""
    for idle in server.each("ConnectionPool.unusedTimeout"):
        reap = server.get("ConnectionPool.reapTime", idle.element)
        if idle.fixed and not 0 < reap.n <= idle.n:
            message = f"{idle.key} is {idle}, but {reap.key} is {reap if reap.n else '0, which is never'}"
            yield Breach(message, f"set {reap.key} to {number(max(1, idle.n // 2))}", (idle, reap))
