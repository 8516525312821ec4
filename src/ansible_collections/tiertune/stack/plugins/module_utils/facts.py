"""The few facts that sizing needs, read without Ansible's fact gathering."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .host import Host

_FAMILIES = {"debian": "Debian", "rhel": "RedHat", "fedora": "RedHat", "suse": "Suse", "sles": "Suse"}


def gather(host: Host) -> dict[str, Any]:
    return {
        "system": system(host),
        "architecture": os.uname().machine,
        "kernel": os.uname().release,
        "os_family": os_family(host),
        "container": in_container(host),
        "privileged": os.geteuid() == 0,
        "memory_mb": _memory_mb(host),
        "memory_shared": _shares_memory(host),
        "cpus": _cpus(host),
    }


def system(host: Host) -> str:
    """What `uname -s` prints; the `system` option overrides it."""
    return str(host.options.get("system") or os.uname().sysname)


def os_family(host: Host) -> str | None:
    for line in (host.read("/etc/os-release") or "").splitlines():
        name, _, value = line.partition("=")
        if name in ("ID", "ID_LIKE"):
            for word in value.strip("\"'").split():
                if word in _FAMILIES:
                    return _FAMILIES[word]
    return None


def in_container(host: Host) -> bool:
    if any(map(host.exists, ("/.dockerenv", "/run/.containerenv", "/run/systemd/container"))):
        return True
    # Only the first PID namespace shows the kernel's own threads, and it has this fixed inode.
    namespace = host.real("/proc/self/ns/pid")
    return os.path.islink(namespace) and os.readlink(namespace) != "pid:[4026531836]"


def addresses(host: Host) -> list[str]:
    """Names and addresses by which a balancer may know this host."""
    local = re.findall(r"([\d.]+)\s+/32 host LOCAL", host.read("/proc/net/fib_trie") or "")
    name = os.uname().nodename
    return sorted({name, name.partition(".")[0], *(address for address in local if not address.startswith("127."))})


def resolved(name: str) -> set[str]:
    """The addresses that a name has for this host."""
    import socket  # a check need not load it

    try:
        return {str(found[4][0]) for found in socket.getaddrinfo(name, None)}
    except (OSError, UnicodeError):  # a name that does not resolve is no clone's address
        return set()


def _memory_mb(host: Host) -> int | None:
    sizes = [int(line.split()[1]) * 1024 for line in _lines(host, "/proc/meminfo") if line.startswith("MemTotal:")]
    if not sizes and "SC_PHYS_PAGES" in os.sysconf_names:
        with suppress(OSError):  # a system can know the name and have no answer, or answer -1
            pages = os.sysconf("SC_PHYS_PAGES")
            sizes = [pages * os.sysconf("SC_PAGE_SIZE")] if pages > 0 else []
    for limit in _cgroup_values(host, "memory.max", "memory/memory.limit_in_bytes"):
        if limit.isdigit():
            sizes.append(int(limit))
    return min(sizes) // 2**20 if sizes else None


def _shares_memory(host: Host) -> bool:
    """A container with no limit in sight sees the whole machine's memory, of which its share is not known."""
    if not in_container(host) or any(" /proc/meminfo fuse.lxcfs " in line for line in _lines(host, "/proc/mounts")):
        return False
    totals = [int(line.split()[1]) * 1024 for line in _lines(host, "/proc/meminfo") if line.startswith("MemTotal:")]
    limits = _cgroup_values(host, "memory.max", "memory/memory.limit_in_bytes")
    return not any(limit.isdigit() and int(limit) < min(totals, default=2**62) for limit in limits)


def _cpus(host: Host) -> int | None:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quota = " ".join(_cgroup_values(host, "cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")).split()
    if count and len(quota) >= 2 and quota[0].isdigit():
        return min(count, math.ceil(int(quota[0]) / int(quota[1])))
    return count


def _cgroup_values(host: Host, *names: str) -> Iterator[str]:
    """A container sees its own limits at the top of the tree; a whole machine has none there."""
    for name in names:
        yield from _lines(host, f"/sys/fs/cgroup/{name}")


def _lines(host: Host, path: str) -> list[str]:
    return (host.read(path) or "").splitlines()
