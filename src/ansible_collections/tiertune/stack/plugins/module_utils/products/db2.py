"""Db2 server instances, and the operations that the db2 role calls."""

from __future__ import annotations

from collections.abc import Iterator

from ..db2 import observe
from ..db2.provision import advise, collect_statistics, create, listen, start
from ..host import Host
from ..model import Service

__all__ = ["advise", "collect_statistics", "create", "listen", "services", "start"]


def services(host: Host) -> Iterator[Service]:
    return observe.services(host, observe.SERVER)
