"""HTTP sessions across clones, the caches of a server, and TLS at the web tier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from .. import traffic
from ..model import Breach, Moot, names, number, rule
from ..site import Part

SINGLE_ROW_KB = 2048
_MULTI_ROW = {"liberty": "httpSessionDatabase.useMultiRowSchema", "websphere": "TuningParams.usingMultiRowSchema"}
_EJB_CACHE = {"liberty": "ejbContainer.cacheSize", "websphere": "EJBCache.cacheSize"}
_PERSISTENCE = "SessionManager.sessionPersistenceMode"


def _shares_sessions(server: Part) -> bool:
    if server.layer == "liberty":
        return bool(server.info.get("session_database"))
    return not server.get(_PERSISTENCE).means("NONE")


def _web_addresses(web: Part) -> set[str]:
    specs = (machine.spec for machine in web.machine.site.machines.values())
    only_web = [spec for spec in specs if "web" in spec.groups and "app" not in spec.groups]
    return {name for spec in only_web for name in (spec.name, spec.address) if name}


def _without_affinity(web: Part) -> str | None:
    """Why this web server may send a user's next request to another clone."""
    if not web.machine.read:
        if web.layer == "plugin":
            return "every server gets the same CloneID" if web.find("Server.CloneID") else None
        return None if web.machine.spec.affinity else "tiertune_affinity is off"
    # A front balancer's members are web servers, which keep the affinity themselves.
    webs = web.machine.site.once(("web addresses",), lambda: _web_addresses(web))
    members = [member for member in web.info.get("members", ()) if member.get("host") not in webs]
    if web.layer == "httpd" and len(members) > 1 and not all(member.get("sticky") for member in members):
        return "the balancer has no stickysession"
    routes = [member.get("route") and (member.get("balancer"), member["route"]) for member in members]
    if len(routes) > 1 and not all(routes):
        return "a member has no route or CloneID"
    return "members share a route or CloneID" if routes and max(Counter(routes).values()) > 1 else None


_AFFINITY = (f"websphere.{_PERSISTENCE}", "liberty.httpSession.invalidationTimeout", "httpd.KeepAlive")


@rule("session-affinity", "error", "httpd plugin", (*_AFFINITY, *names("plugin.Server", "CloneID")))
def session_affinity(web: Part) -> Iterator[Breach]:
    """Several clones need affinity at the balancer, or users lose their sessions. With shared sessions its lack is a
    warning: each clone caches them, and can serve a stale one."""
    if not (reason := _without_affinity(web)):
        return
    servers = traffic.servers(web)
    if (clones := sum(server.count for server in servers)) > 1:
        shared = all(map(_shares_sessions, servers))
        outcome = "a clone can serve a stale copy of a session" if shared else "users will lose their sessions"
        yield Breach(
            f"{clones} clones, but {reason}: {outcome}",
            "make the balancer sticky on JSESSIONID, with a route of its own for each clone",
            doubt="sessions are shared" if shared else None,
        )


@rule("session-row-size", "error", "liberty websphere", (*_AFFINITY[:1], *(f"{k}.{v}" for k, v in _MULTI_ROW.items())))
def session_row_size(server: Part) -> Iterator[Breach]:
    """A session that is stored in one row can have 2 MB at most; the workload's `session_kb` is the largest."""
    if not _shares_sessions(server):
        raise Moot
    largest, rows = server.machine.workload("session_kb"), server.get(_MULTI_ROW[server.layer])
    if not rows.n and largest > SINGLE_ROW_KB:
        message = f"sessions reach {number(largest)} kB, but a single row holds {SINGLE_ROW_KB} kB"
        yield Breach(message, f"set {rows.key} to true", (rows,))


@rule("ejb-cache", "warning", "liberty websphere", [f"{layer}.{name}" for layer, name in _EJB_CACHE.items()])
def ejb_cache(server: Part) -> Iterator[Breach]:
    """The EJB cache should hold the workload's `active_beans`: transactions at once x beans in each."""
    beans, cache = server.machine.workload("active_beans"), server.get(_EJB_CACHE[server.layer])
    if beans > cache.n:
        message = f"{number(beans)} beans are in use at once, but {cache.key} is {cache}"
        yield Breach(message, f"raise {cache.key} to {number(beans)}", (cache,))


@rule("tls-reuse", "warning", "httpd", names("httpd", "KeepAlive", "SSLSessionCache", "SSLSessionTickets"))
def tls_reuse(httpd: Part) -> Iterator[Breach]:
    """A full handshake costs many times a request, so TLS needs keep-alive and a way to resume sessions."""
    if not (httpd.machine.spec.tls or httpd.info.get("tls") or any(name.startswith("SSL") for name, _ in httpd.wants)):
        raise Moot
    alive, cache, tickets = httpd.get("KeepAlive"), httpd.find("SSLSessionCache"), httpd.find("SSLSessionTickets")
    if not alive.n:
        yield Breach("KeepAlive is off, so every request pays for a handshake", "set KeepAlive to On", (alive,))
    if cache and tickets and cache.text.lower() == "none" and not tickets.n:
        message = "there is no session cache and tickets are off, so no session can be resumed"
        yield Breach(message, "set SSLSessionCache to shmcb:PATH(512000)", (cache, tickets))


@rule(
    "plugin-replays-posts", "warning", "plugin", names("plugin.ServerCluster", "ServerIOTimeoutRetry", "PostBufferSize")
)
def plugin_replays_posts(plugin: Part) -> Iterator[Breach]:
    """A plug-in that retries after a timeout, and buffers request bodies, can place an order twice."""
    for retry in plugin.each("ServerCluster.ServerIOTimeoutRetry"):
        buffer = plugin.get("ServerCluster.PostBufferSize", retry.element)
        if retry.n and buffer.n:
            message = f"{retry.key} is {retry} and {buffer.key} is {buffer}: a POST that timed out is sent again"
            yield Breach(message, f"set {buffer.key} to 0", (retry, buffer))
