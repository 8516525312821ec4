"""Db2 Connect gateways: instances with DCS entries and no database of their own. Also what their role calls."""

from __future__ import annotations

from collections.abc import Iterator

from ..db2 import observe
from ..db2.gateway import bind, catalog, limits
from ..host import Host
from ..model import Service

__all__ = ["bind", "catalog", "limits", "services"]


def services(host: Host) -> Iterator[Service]:
    return observe.services(host, observe.GATEWAY)
