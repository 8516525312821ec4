"""Finds readers, products and writers by their file names, so that adding one edits no list."""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from .host import Host
from .model import HostError, Service

if TYPE_CHECKING:
    from .writer import Writer


def load(kind: str, name: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.{kind}.{name}")


def writer(host: Host, product: str) -> Writer:
    found: Writer = load("writers", product).WRITER(host)
    return found


def services(host: Host, product: str) -> list[Service]:
    """What `products/PRODUCT` discovers here, running or stopped."""
    return host.once(f"services:{product}", lambda: list(load("products", product).services(host)))


def all_services(host: Host) -> list[Service]:
    """The services of every product that the controller asked about."""
    return [found for product in host.options.get("products", ()) for found in services(host, product)]


def service(host: Host, product: str, name: str) -> Service:
    for found in services(host, product):
        if found.name == name:
            return found
    raise HostError(f"there is no {product} service named {name} here")
