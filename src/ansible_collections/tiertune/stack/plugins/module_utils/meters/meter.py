"""One source of figures during a load test."""

from __future__ import annotations

from ..host import Host
from ..model import Service

Figures = dict[str, float]


class Meter:
    kind = ""

    def __init__(self, host: Host, service: Service | None = None) -> None:
        self.host = host
        self.name, self.tier, self.pid = (service.name, service.tier, service.pid or 0) if service else ("", "", 0)

    def counters(self) -> Figures:
        """Totals that only grow, read at the start and the end."""
        return {}

    def gauges(self) -> Figures:
        """Levels of the moment, sampled in between."""
        return {}
