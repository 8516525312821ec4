"""Makes the role's drop-in win, has httpd check it, and reloads gracefully."""

from __future__ import annotations

import os
import re

from ..host import Host
from ..model import FileEdit, HostError, Service, Target
from ..products.httpd import control, directives, dropin
from ..products.httpd.live import Live
from ..products.httpd.server import Server, named
from ..writer import Writer


class HttpdWriter(Writer):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._died: dict[str, Server] = {}

    def edits(self, targets: list[Target]) -> list[FileEdit]:
        edits = []
        for target in targets:
            server = named(self.host, target.instance)
            if server.launch.pid and (changed := Live(server).changed):
                self.notes.append(f"{changed} had changed since {server.name} loaded it, and is loaded now too")
            edits += dropin.owner_edits(server, target.hold)
        return edits

    def validate(self, targets: list[Target]) -> None:
        for server in self._servers(targets):
            control.validate(server)
            _check_session_cache(server)
        for target in () if self.may_interrupt else targets:
            if "ThreadsPerChild" in (*target.change, *target.drop):
                _check_capacity(named(self.host, target.instance), target.info["workers"]["MaxRequestWorkers"])

    def activate(self, targets: list[Target]) -> None:
        # This is the undo of a reload that stopped the server.
        while self._died:
            control.start(self._died.popitem()[1])
        for server in self._servers(targets):
            if server.launch.pid:
                control.validate(server)
            try:
                control.reload(server)
            except control.Died:
                self._died[server.name] = server
                raise

    def restart(self, service: Service, needs: str) -> None:
        control.restart(named(self.host, service.name))

    def unhealthy(self, service: Service) -> str | None:
        return control.unhealthy(named(self.host, service.name))

    def _servers(self, targets: list[Target]) -> list[Server]:
        return [named(self.host, name) for name in sorted({target.instance for target in targets})]


def _check_session_cache(server: Server) -> None:
    """`httpd -t` passes a cache in a missing folder, and the server then exits when it reloads."""
    cache = re.match(r"dbm:(/[^(]+)|shmcb:(/[^(]+)", directives.written(server.config, "SSLSessionCache") or "")
    folder = os.path.dirname(cache[1] or cache[2]) if cache else "/"
    if server.launch.pid and not server.host.exists(folder):
        raise HostError(f"SSLSessionCache names the folder {folder}, which does not exist")


def _check_capacity(server: Server, before: int) -> None:
    """Fewer threads a process, under the old ServerLimit, can be fewer workers than either before or after."""
    limits = Live(server).limits if server.launch.pid else None
    between = directives.workers(server.config, limits)["MaxRequestWorkers"]
    if between < min(before, directives.workers(server.config)["MaxRequestWorkers"]):
        raise HostError(
            f"until {server.name} restarts with its new limits it would have only {between} workers; "
            "apply this with --restart web"
        )


WRITER = HttpdWriter
