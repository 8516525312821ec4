"""A host that has run out of CPU, memory, disk or network."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from .. import usage
from ..finding import CPU, STALL, Finding
from ..recording import Recording, Series
from ..sizing import machine_is_full
from ..usage import FULL

_NO_SETTING = "No setting cures a full CPU: add CPUs or hosts, or make the work cheaper."
_TIERS = {"web": "web", "app": "app", "jvm": "app", "gateway": "gateway", "database": "db"}


def findings(recording: Recording) -> Iterator[Finding]:
    services, machines = defaultdict(list), defaultdict(list)
    for series in recording.series:
        services[series.host].append(series)
    for host in recording.of("host"):
        machines[host.facts.get("machine") or id(host)].append(host)
    for hosts in machines.values():
        for host in hosts:
            yield from _memory(host)
            yield from _cpu(host, services[host.host], [other for other in hosts if other is not host])
            yield from _network(host)
        yield from _disk(hosts[0])
        if "machine" in hosts[0].facts and machine_is_full(hosts[0]):
            yield _machine(hosts)


def _memory(host: Series) -> Iterator[Finding]:
    advice = "Add memory, or make the heaps and buffer pools on this host smaller."
    swapped = host.rate("swapped_pages") or host.mean("swapped_pages") or 0
    if swapped > 100:
        yield Finding("memory", host.where, f"{swapped:.0f} pages a second were swapped", advice, rank=STALL + 1)
    elif (stalled := host.mean("pressure_memory") or 0) >= 0.2:
        yield Finding("memory", host.where, f"work waited for memory {stalled:.0%} of the time", advice, rank=STALL + 1)
    elif (faults := host.mean("machine_pool_faults") or 0) > 10:
        evidence = f"the machine pool had {faults:.0f} faults a second, and should have under 10"
        yield Finding("memory", host.where, evidence, "Give the machine pool more memory.", rank=STALL + 1)


def _cpu(host: Series, services: list[Series], neighbours: list[Series]) -> Iterator[Finding]:
    tiers = dict.fromkeys(one.tier or _TIERS.get(one.kind) for one in services if one.kind != "host")
    name = f"{'+'.join(filter(None, tiers))} CPU".strip()
    use, entitled = usage.cpu(host), host.mean("entitlement_used") or 0
    throttled = max(one.rate("throttled") or 0 for one in services)
    delayed = sum(one.rate("cpu_wait") or 0 for one in services)
    frames = [row for one in services for row in one.tables.get("frames", [])[:1] if float(row["share"]) >= 0.3]
    hint = f" Threads were most often in {frames[0]['frame']}." if frames else ""
    if entitled >= 0.95 and host.number("capped"):
        evidence = f"it used {entitled:.0%} of its entitlement, and is capped"
        yield Finding("entitlement", host.where, evidence, "Raise the entitlement, or uncap it.", {}, "sure", CPU - 4)
    elif entitled >= 1.2:
        evidence = f"it used {entitled:.0%} of its entitlement, so it ran on CPU that other partitions can take back"
        advice = "Raise the entitlement to what it uses" + (f", about {use.used:.1f} cores." if use else ".")
        yield Finding("entitlement", host.where, evidence, advice, rank=CPU)
    elif throttled >= 0.2:
        evidence = f"a CPU quota held it back for {throttled:.1f} seconds in each second"
        yield Finding(name, host.where, evidence, "Raise the quota of its container or unit.", {}, "sure", CPU - 4)
    elif use and use.limit and use.used >= FULL * use.limit:
        evidence = f"it used {use.used:.1f} of its {use.limit:.0f} CPUs"
        yield Finding(name, host.where, evidence, _NO_SETTING + hint, {}, "sure", CPU)
    elif use and delayed >= max(1, 4 * use.used) and (sign := _sign_of_a_quota(host, neighbours)):
        evidence = f"{delayed:.1f} threads were ready and not run while {sign}; it got {use.used:.2f} CPUs"
        advice = "A quota outside the host seems to hold it back. Raise its container's CPU limit."
        yield Finding(name, host.where, evidence, advice, rank=CPU - 4)
    elif "machine" not in host.facts and (stolen := host.rate("steal") or 0) >= 0.2 * (host.number("cpus") or 1):
        evidence = f"the hypervisor gave {stolen:.1f} of its CPUs to others"
        yield Finding(name, host.where, evidence, "Move it to a less crowded machine, or reserve its CPUs.", rank=CPU)


def _sign_of_a_quota(host: Series, neighbours: list[Series]) -> str:
    """For one that cannot be read from inside. A full machine makes all wait, and gives each a share that varies."""
    if (idle := (host.rate("machine_cpus") or 0) - (host.rate("machine_busy") or 0)) >= 0.5:
        return f"{idle:.1f} CPUs were idle"
    # The largest user of a full machine gets what the rest leave, which is as steady as a quota.
    if (host.rate("cpu") or 0) >= max(_users([host, *neighbours]).values()):
        return ""
    got, pressure = [rate for _, rate in host.values("cpu")], host.mean("pressure_cpu") or 0
    others = [other.mean("pressure_cpu") for other in neighbours]
    if len(got) < 10 or pressure < 0.7 or not others or any(one is None or one > 0.6 * pressure for one in others):
        return ""
    usual = median(got)
    fixed = median(abs(rate - usual) for rate in got) <= 0.03 * usual
    return "its share stayed the same and the other containers waited much less" if fixed else ""


def _users(hosts: list[Series]) -> dict[str, float]:
    """Of one machine's CPUs."""
    users = {host.host: host.rate("cpu") or 0 for host in hosts}
    return {**users, "other work": max(0, (hosts[0].rate("machine_busy") or 0) - sum(users.values()))}


def _machine(hosts: list[Series]) -> Finding:
    cpus, users = hosts[0].rate("machine_cpus") or 1, _users(hosts)
    shares = ", ".join(f"{name} {users[name] / cpus:.0%}" for name in sorted(users, key=lambda name: -users[name])[:5])
    evidence = f"the {cpus:.0f} CPUs of the machine under these containers were full: {shares}"
    return Finding("machine", hosts[0].where, evidence, _NO_SETTING, {}, "sure", CPU + 1)


def _disk(host: Series) -> Iterator[Finding]:
    busy, wait = host.mean("disk_busy") or 0, host.mean("disk_wait_ms")
    # A device that works on many requests at once can be always busy and still quick.
    if busy >= FULL and (wait is None or wait >= 10):
        name = "".join(f" ({row['name']})" for row in host.tables.get("disks", [])[:1])
        evidence = f"the busiest disk{name} was at work {busy:.0%} of the time"
        evidence += f", and a request took {wait:.0f} ms" if wait else ""
        yield Finding(
            "disk", host.where, evidence, "Spread its files over more disks, or use faster ones.", rank=CPU - 1
        )


def _network(host: Series) -> Iterator[Finding]:
    # A peer that is only slow to answer gets segments twice, and says so. None of those was lost.
    again = (host.rate("retransmits") or 0) - (host.rate("needless_retransmits") or 0)
    sent, used = host.rate("segments"), host.peak("ports_used")
    if sent and again >= 10 and again >= 0.02 * sent:
        evidence = f"{again / sent:.1%} of TCP segments had to be sent again"
        yield Finding("network", host.where, evidence, "Look for a full or faulty link, or a wrong MTU.", rank=CPU - 1)
    if used and (ports := host.number("ports")) and used >= FULL * ports:
        evidence = f"{used:.0f} sockets were open or closing, against {ports:.0f} local ports"
        advice = "Keep connections open between the tiers, or widen the range of ports."
        yield Finding("network", host.where, evidence, advice, sure="possible", rank=CPU - 1)
