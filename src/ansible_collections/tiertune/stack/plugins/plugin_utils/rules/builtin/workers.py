"""httpd's worker arithmetic, and the funnel from web workers to application threads."""

from __future__ import annotations

import math
from collections.abc import Iterator

from .. import traffic
from ..model import Breach, Moot, Value, counted, names, number, ordered, rule, total
from ..site import Part

_WORKERS = names("httpd", "MaxRequestWorkers", "ThreadsPerChild")


def threads_per_child(httpd: Part) -> Value:
    if httpd.info.get("mpm") == "prefork" or (threads := httpd.find("ThreadsPerChild")) is None:
        raise Moot
    return threads


def processes(httpd: Part) -> int:
    threads = None if httpd.info.get("mpm") == "prefork" else httpd.find("ThreadsPerChild")
    return math.ceil(httpd.get("MaxRequestWorkers").n / (threads.n if threads else 1))


def web_workers(part: Part) -> tuple[float, str, list[Value]]:
    """All the workers in front of a stack's clones."""

    def add_up() -> tuple[float, str, list[Value]]:
        workers = [httpd.get("MaxRequestWorkers") for httpd in part.peers("httpd")]
        return (*total(workers, "web server"), workers)

    return part.machine.site.once(("workers", part.stacks), add_up)


@rule("httpd-worker-cap", "error", "httpd", (*_WORKERS, "httpd.ServerLimit"))
def worker_cap(httpd: Part) -> Iterator[Breach]:
    """httpd lowers MaxRequestWorkers to ServerLimit x ThreadsPerChild, and starts all the same."""
    workers, limit, needed = httpd.get("MaxRequestWorkers"), httpd.get("ServerLimit"), processes(httpd)
    if needed > limit.n:
        threads = [] if httpd.info.get("mpm") == "prefork" else [threads_per_child(httpd)]
        cap = number(limit.n * (threads[0].n if threads else 1))
        arithmetic = f"ServerLimit {limit} x ThreadsPerChild {threads[0]} =" if threads else "ServerLimit is"
        yield Breach(
            f"{arithmetic} {cap}, but MaxRequestWorkers is {workers}: httpd will run {cap}",
            f"raise ServerLimit to {needed}, or lower MaxRequestWorkers to {cap}",
            (workers, limit, *threads),
        )


@rule("httpd-thread-cap", "error", "httpd", names("httpd", "ThreadsPerChild", "ThreadLimit"))
def thread_cap(httpd: Part) -> Iterator[Breach]:
    """httpd lowers ThreadsPerChild to ThreadLimit."""
    yield from ordered(threads_per_child(httpd), httpd.get("ThreadLimit"), "httpd will cap it")


@rule("httpd-worker-multiple", "error", "httpd", _WORKERS)
def worker_multiple(httpd: Part) -> Iterator[Breach]:
    """httpd rounds MaxRequestWorkers to whole processes, so any other figure would never check clean."""
    workers, threads = httpd.get("MaxRequestWorkers"), threads_per_child(httpd)
    if workers.n % threads.n:
        below = workers.n - workers.n % threads.n
        choices = " or ".join(number(count) for count in (below, below + threads.n) if count)
        yield Breach(
            f"MaxRequestWorkers {workers} is no multiple of ThreadsPerChild {threads}: "
            f"httpd will run {number(below or threads.n)}",
            f"set MaxRequestWorkers to {choices}",
            (workers, threads),
        )


@rule(
    "httpd-spare-threads", "warning", "httpd", names("httpd", "MaxSpareThreads", "MinSpareThreads", "ThreadsPerChild")
)
def spare_threads(httpd: Part) -> Iterator[Breach]:
    """httpd raises MaxSpareThreads to MinSpareThreads + ThreadsPerChild."""
    threads, least, most = threads_per_child(httpd), httpd.get("MinSpareThreads"), httpd.get("MaxSpareThreads")
    if most.n < least.n + threads.n:
        needed = number(least.n + threads.n)
        yield Breach(
            f"MinSpareThreads {least} + ThreadsPerChild {threads} = {needed}, but MaxSpareThreads is {most}",
            f"raise MaxSpareThreads to {needed}",
            (most, least, threads),
        )


@rule(
    "thread-order",
    "error",
    "liberty websphere",
    (*traffic.APP_THREADS, "liberty.executor.coreThreads", "websphere.ThreadPool.minimumSize"),
)
def thread_order(server: Part) -> Iterator[Breach]:
    """A thread pool's minimum cannot be above its maximum. Liberty takes such a pair without a word."""
    low = "executor.coreThreads" if server.layer == "liberty" else "ThreadPool.minimumSize"
    for most in server.each(traffic.THREADS[server.layer][0]):
        yield from ordered(server.find(low, most.element), most, "the pool stays at the smaller figure")


@rule("threads-exceed-workers", "warning", "httpd", (*traffic.APP_THREADS, "httpd.MaxRequestWorkers"))
def threads_exceed_workers(httpd: Part) -> Iterator[Breach]:
    """Requests should queue at the web tier, so a stack's fixed application threads should not outnumber its web
    workers."""

    def judge() -> list[Breach]:
        threads = [found for found in map(traffic.threads_of, traffic.servers(httpd)) if found and found.fixed]
        (count, terms), (workers, worker_terms, values) = total(threads, "clone"), web_workers(httpd)
        if count <= workers:
            return []
        clones, servers = sum(found.part.count for found in threads), sum(value.part.count for value in values)
        return [
            Breach(
                f"{terms} = {number(count)} threads, but {worker_terms} = {number(workers)} workers can feed them",
                f"lower each clone's threads to {max(1, int(workers // clones))}, "
                f"or raise MaxRequestWorkers to {math.ceil(count / servers)}",
                (*threads, *values),
            )
        ]

    if httpd is httpd.machine.site.once(("first web", httpd.stacks), lambda: httpd):
        yield from judge()


_ACCEPTS = {"liberty": "tcpOptions.maxOpenConnections", "websphere": "TCPInboundChannel.maxOpenConnections"}


def share_of_workers(server: Part) -> tuple[int, str, list[Value]]:
    """The connections that the web tier holds to one clone when load is even."""
    workers, terms, values = web_workers(server)
    site = server.machine.site
    clones = site.once(("clones", server.stacks), lambda: sum(peer.count for peer in traffic.servers(server))) or 1
    return math.ceil(workers / clones), f"({terms}) / {counted(clones, 'clone')}", values


@rule(
    "app-open-connections",
    "error",
    "liberty websphere",
    ("httpd.MaxRequestWorkers", *(f"{layer}.{name}" for layer, name in _ACCEPTS.items())),
)
def app_open_connections(server: Part) -> Iterator[Breach]:
    """A clone must accept its share of the web workers' connections."""
    share, terms, workers = share_of_workers(server)
    for limit in server.each(_ACCEPTS[server.layer]):
        if share > limit.n:
            message = f"{terms} = {share} connections, but {limit.key} is {limit}: the rest are refused"
            yield Breach(message, f"raise {limit.key} to {share}", (limit, *workers))


@rule("plugin-connections", "warning", "plugin", ("plugin.Server.MaxConnections", *_WORKERS))
def plugin_connections(plugin: Part) -> Iterator[Breach]:
    """The plug-in's MaxConnections counts for each httpd process, so above ThreadsPerChild it limits nothing."""
    httpd = plugin.machine.one("httpd")
    threads = threads_per_child(httpd)
    for limit in plugin.each("Server.MaxConnections"):
        if limit.fixed and limit.n > threads.n:
            count = processes(httpd)
            yield Breach(
                f"{limit.key} is {limit} for each of {count} processes with {threads} threads, so it is never reached",
                f"for {limit} connections from this web server, set it to {max(1, int(limit.n // count))}",
                (limit, threads, httpd.get("MaxRequestWorkers")),
            )
