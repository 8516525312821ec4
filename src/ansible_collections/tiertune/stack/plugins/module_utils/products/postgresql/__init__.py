"""PostgreSQL: each cluster is one service."""

from __future__ import annotations

from ...host import Host
from ...model import Service
from .clusters import discovered


def services(host: Host) -> list[Service]:
    found = []
    for cluster in discovered(host):
        service = Service("postgresql", cluster.name, "db", unit=cluster.unit, user=cluster.owner(host))
        if cluster.process:
            service.pid, service.started = cluster.process.pid, cluster.process.started
        if host.exists(f"{cluster.data}/patroni.dynamic.json"):
            service.protected = "Patroni manages this cluster"
        service.info["standby"] = host.exists(f"{cluster.data}/standby.signal")
        found.append(service)
    return found
