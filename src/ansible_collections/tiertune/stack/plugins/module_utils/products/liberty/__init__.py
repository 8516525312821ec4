"""Open Liberty and WebSphere Liberty servers."""

from __future__ import annotations

from typing import Any

from ...host import Host
from ...model import HostError, Service
from . import configuration, discovery, places


def services(host: Host) -> list[Service]:
    found = []
    for server in discovery.servers(host):
        service = Service("liberty", server.label, "app", server.pid, server.unit, server.user, server.started)
        service.protected = server.protected
        try:
            service.info = identity(configuration.stored(host, server))
        except HostError as error:  # the readers report it; the JVM and its limits can still be read
            service.info = {"route": None, "port": None, "error": str(error)}
        found.append(service)
    return found


def identity(config: configuration.Config) -> dict[str, Any]:
    return {"route": config.text(config.one("httpSession"), "cloneId"), "port": places.http_port(config)}
