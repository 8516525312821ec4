"""AIX's and IBM i's own limits against the network, the heaps and the workload."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..model import MB, Breach, Moot, Unknown, names, number, rule
from ..site import Part
from .memory import HEAP, heaps

_AIX_TIME_WAIT_UNIT = 15  # seconds
_IBMI_PORTS = 60000
_SMALL_REPLY_KB, _LARGEST_BUFFER = 10, 8 * MB


@rule("aix-transmit-queue", "warning", "aix_no", ("aix_no.tcp_sendspace", *names("aix_device", "tx_que_sz", "mtu")))
def aix_transmit_queue(network: Part) -> Iterator[Breach]:
    """One connection's send buffer must fit in the adapter's transmit queue, or a burst overflows it."""
    devices, buffer = network.machine.parts("aix_device"), network.get("tcp_sendspace")
    for adapter in devices:
        if queue := adapter.find("tx_que_sz"):
            interface = adapter.name.replace("ent", "en", 1)
            mtus = [mtu for device in devices if device.name == interface and (mtu := device.find("mtu"))]
            frame = mtus[0].n if mtus else 1500
            if buffer.n > queue.n * frame:
                yield Breach(
                    f"tx_que_sz {queue} x MTU {frame} = {number(queue.n * frame)}, but tcp_sendspace is {buffer}",
                    f"raise tx_que_sz to {math.ceil(buffer.n / frame)} or more",
                    (queue, buffer, *mtus),
                )


@rule(
    "time-wait-ports",
    "warning",
    "aix_no ibmi_tcp",
    (*names("aix_no", "tcp_timewait", "tcp_ephemeral_low", "tcp_ephemeral_high"), "ibmi_tcp.TCPCLOTIMO"),
)
def time_wait_ports(network: Part) -> Iterator[Breach]:
    """On AIX and IBM i, each of the workload's `connections_per_second` holds a port for the time in TIME_WAIT."""
    rate = network.machine.workload("connections_per_second")
    if network.layer == "aix_no":
        wait, unit = network.get("tcp_timewait"), _AIX_TIME_WAIT_UNIT
        ports = network.get("tcp_ephemeral_high").n - network.get("tcp_ephemeral_low").n + 1
    else:
        wait, unit, ports = network.get("TCPCLOTIMO"), 1, _IBMI_PORTS
    if (held := rate * wait.n * unit) > ports:
        shorter = f"lower {wait.key} to {fits}, or " if (fits := int(ports / rate / unit)) else ""
        message = f"{number(rate)} connections/s x {number(wait.n * unit)} s = {number(held)}, of {ports} ports"
        yield Breach(message, f"{shorter}keep connections alive", (wait,))


@rule("ibmi-tcp-buffers", "warning", "ibmi_tcp", names("ibmi_tcp", "TCPRCVBUF", "TCPSNDBUF"))
def ibmi_tcp_buffers(network: Part) -> Iterator[Breach]:
    """IBM i's largest TCP buffers can slow replies of up to 10 KB; the workload's `reply_kb` is their size."""
    for buffer in map(network.get, ("TCPRCVBUF", "TCPSNDBUF")):
        if buffer.n >= _LARGEST_BUFFER and (reply := network.machine.workload("reply_kb")) <= _SMALL_REPLY_KB:
            message = f"{buffer.key} is {buffer}, for replies of {number(reply)} kB"
            yield Breach(message, f"lower {buffer.key} to 1MB or less", (buffer,))


@rule("ibmi-heap-pool", "error", "jvm", ("ibmi_pool.SIZE", *HEAP))
def ibmi_heap_pool(jvm: Part) -> Iterator[Breach]:
    """On IBM i a host's heaps must fit in their memory pool, which the option `jvm_pool` names, or collections page."""
    machine = jvm.machine
    if not (name := str(machine.spec.options.get("jvm_pool", "")).lstrip("*").upper()):
        raise Moot
    pools = [pool for pool in machine.parts("ibmi_pool") if pool.name.upper() == name]
    if not pools:
        raise Unknown(f"the baseline does not size ibmi_pool[{name}]")
    size, (heap, _, terms, values) = pools[0].get("SIZE"), heaps(machine)
    if heap * MB >= size.n:
        message = f"heaps of {terms} = {number(heap)} MB, but the pool {name} has {number(size.n / MB)} MB"
        yield Breach(message, f"raise the pool's SIZE above {number(heap)}MB, or lower Xmx", (size, *values))
