"""Restarts one service and waits until it is fit for work."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any

from . import registry
from .host import Host
from .model import HostError


def restart(host: Host, request: Mapping[str, Any]) -> dict[str, Any]:
    product, name = request["service"]
    service = registry.service(host, product, name)
    if service.protected:
        raise HostError(f"{name} is never restarted by tiertune: {service.protected}")
    writer = registry.writer(host, product)
    writer.may_interrupt = True
    writer.restart(service, request["needs"])
    await_health(host, request)
    return {"notes": writer.notes}


def await_health(host: Host, request: Mapping[str, Any]) -> dict[str, Any]:
    product, name = request["service"]
    deadline = time.monotonic() + request["health_timeout"]
    while True:
        host.forget()
        problem = registry.writer(host, product).unhealthy(registry.service(host, product, name))
        if problem is None:
            return {}
        if time.monotonic() > deadline:
            raise HostError(f"{name} was not healthy after {request['health_timeout']} s: {problem}")
        time.sleep(0.5)
