"""Kernel limits against what the products ask of them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from .. import traffic
from ..model import Breach, Moot, Value, names, number, ordered, rule
from ..site import Machine, Part
from .workers import share_of_workers, threads_per_child

TIME_WAIT = 60  # seconds; Linux has no setting for it
_BACKLOGS = {"httpd": "ListenBacklog", "pgbouncer": "listen_backlog"}
_OWN_FILES = {"httpd": 64, "pgbouncer": 32, "liberty": 512, "websphere": 512}  # logs, jars, listeners
_MTU = {"link": "mtu", "aix_device": "mtu"}


@rule(
    "listen-backlog",
    "error",
    "httpd pgbouncer",
    ("sysctl.net.core.somaxconn", *(f"{layer}.{name}" for layer, name in _BACKLOGS.items())),
)
def listen_backlog(server: Part) -> Iterator[Breach]:
    """The kernel cuts a listen backlog down to somaxconn, without a word."""
    limit = server.machine.one("sysctl").get("net.core.somaxconn")
    yield from ordered(server.get(_BACKLOGS[server.layer]), limit, "the kernel will cap it")


def _sockets(server: Part) -> tuple[float, str, list[Value]]:
    """The connections that one process of a server can have open."""
    if server.layer == "httpd":
        threads, factor = threads_per_child(server), server.find("AsyncRequestWorkerFactor")
        each = 2 + (factor.n if factor else 0)  # a client, a member, and the idle clients that a thread may add
        return threads.n * each, f"{threads} threads x {number(each)} connections", [threads]
    if server.layer == "pgbouncer":
        clients, pool = server.get("max_client_conn"), server.get("default_pool_size")
        return clients.n + pool.n, f"{clients} clients + {pool} server connections", [clients, pool]
    share, _, workers = share_of_workers(server)
    pools = [pool for pool in traffic.pools_of(server) if pool.fixed]
    pooled = sum(pool.n for pool in pools)
    return share + pooled, f"{share} web connections + {number(pooled)} pooled", [*pools, *workers]


@rule(
    "open-files",
    "error",
    " ".join(_OWN_FILES),
    (
        "limits.nofile",
        *names("httpd", "MaxRequestWorkers", "ThreadsPerChild", "AsyncRequestWorkerFactor"),
        *names("pgbouncer", "max_client_conn", "default_pool_size"),
        *traffic.POOLS,
    ),
)
def open_files(server: Part) -> Iterator[Breach]:
    """Each process needs an open file for every connection, besides its own logs and jars."""
    limit = server.sibling("limits").get("nofile")
    count, terms, values = _sockets(server)
    needed = math.ceil(count + _OWN_FILES[server.layer])
    if needed > limit.n:
        yield Breach(
            f"{terms} + {_OWN_FILES[server.layer]} other files = {needed}, but nofile is {limit}",
            f"raise nofile to {needed} or more",
            (limit, *values),
            "its unit or start script may raise the limit" if limit.assumed else None,
        )


@rule("open-files-ceiling", "error", "limits", ("limits.nofile", "sysctl.fs.nr_open"))
def open_files_ceiling(limits: Part) -> Iterator[Breach]:
    """No process can have a nofile above fs.nr_open: logins fail, and services get less."""
    ceiling = limits.machine.one("sysctl").get("fs.nr_open")
    yield from ordered(limits.get("nofile"), ceiling, "the kernel refuses such a limit")


def _mtus(machine: Machine) -> list[Value]:
    return [mtu for layer, name in _MTU.items() for link in machine.parts(layer) if (mtu := link.find(name))]


@rule("path-mtu", "error", "host", [f"{layer}.{name}" for layer, name in _MTU.items()])
def path_mtu(machine: Machine) -> Iterator[Breach]:
    """The hosts of a stack need an MTU in common: a frame that is too large for the receiver is lost."""
    site = machine.site

    def smallest() -> Value | None:
        """The largest MTU of the host that has the smallest."""
        peers = (peer for peer in site.members(machine.spec.stacks) if set(peer.spec.tiers) - {"driver"})
        best = (max(found, key=lambda mtu: mtu.n) for peer in peers if (found := _mtus(peer)))
        return min(best, key=lambda mtu: mtu.n, default=None)

    ours = min(_mtus(machine), key=lambda mtu: mtu.n, default=None)
    if not ours or not set(machine.spec.tiers) - {"driver"}:
        raise Moot
    least = site.once(("mtu", machine.spec.stacks), smallest)
    if least and ours.n > least.n:
        yield Breach(
            f"the MTU is {ours} here, but {least} on {least.part.machine.spec.name}",
            f"set it to {least}, or to {ours} on every host and switch between them",
            (ours, least),
        )


_TCP_BUFFERS = ("net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem")


@rule("tcp-buffer-order", "error", "sysctl", names("sysctl", *_TCP_BUFFERS))
def tcp_buffer_order(kernel: Part) -> Iterator[Breach]:
    """A TCP buffer's three figures are its least, first and largest size."""
    for buffer in filter(None, map(kernel.find, _TCP_BUFFERS)):
        if buffer.numbers != sorted(buffer.numbers):
            fix = f"set it to {' '.join(map(str, sorted(buffer.numbers)))}"
            yield Breach(f"{buffer.key} is {buffer}, which does not rise from least to largest", fix, (buffer,))


@rule("tcp-window-scaling", "warning", "sysctl", names("sysctl", "net.ipv4.tcp_window_scaling", _TCP_BUFFERS[0]))
def tcp_window_scaling(kernel: Part) -> Iterator[Breach]:
    """Without window scaling no connection can use a buffer above 64 KB."""
    scaling, buffer = kernel.get("net.ipv4.tcp_window_scaling"), kernel.get(_TCP_BUFFERS[0])
    if not scaling.n and buffer.numbers[-1] > 65536:
        message = f"{buffer.key} reaches {buffer.numbers[-1]}, but without window scaling a window ends at 65535"
        yield Breach(message, f"set {scaling.key} to 1", (scaling, buffer))


@rule("ephemeral-ports", "warning", "sysctl", names("sysctl.net.ipv4", "ip_local_port_range", "tcp_tw_reuse"))
def ephemeral_ports(kernel: Part) -> Iterator[Breach]:
    """A closed connection holds its port for 60 s, so the workload's `connections_per_second` need 60 ports each."""
    rate = kernel.machine.workload("connections_per_second")
    ports, reuse = kernel.get("net.ipv4.ip_local_port_range"), kernel.get("net.ipv4.tcp_tw_reuse")
    count = ports.numbers[1] - ports.numbers[0] + 1
    if reuse.n != 1 and rate * TIME_WAIT > count:
        message = f"{number(rate)} connections/s x {TIME_WAIT} s = {number(rate * TIME_WAIT)}, of {count} ports"
        yield Breach(message, f"set {reuse.key} to 1, or keep connections alive", (ports, reuse))


@rule("dirty-ratio-order", "warning", "sysctl", names("sysctl.vm", "dirty_background_ratio", "dirty_ratio"))
def dirty_ratio_order(kernel: Part) -> Iterator[Breach]:
    """Flushing must start before writers are stopped; otherwise the kernel picks its own threshold."""
    start, stop = kernel.get("vm.dirty_background_ratio"), kernel.get("vm.dirty_ratio")
    if 0 < stop.n <= start.n:
        message = f"{start.key} is {start}, not below {stop.key} at {stop}"
        yield Breach(message, f"lower {start.key} to {int(stop.n // 2)}", (start, stop))
