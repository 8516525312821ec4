"""Db2 server instances."""

from __future__ import annotations

from ...db2.instances import instances
from ...host import Host
from ...model import Service


def services(host: Host, product: str = "db2") -> list[Service]:
    if not instances(host):
        return []
    from ...db2 import observe  # only now, since every visit to every host runs this module

    return list(observe.services(host, product))
