"""AIX's schedo tunables."""

from __future__ import annotations

from ..aix import tunables
from ..host import Host
from ..model import Instance


def read(host: Host, keys: list[str], everything: bool) -> dict[str, Instance]:
    return tunables.read(host, "schedo", keys, everything)
