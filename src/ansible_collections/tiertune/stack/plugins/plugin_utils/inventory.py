"""What the inventory says about each host, as plain validated data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .baseline import Entry
from .catalogue import TIERS
from .errors import Origin, TiertuneError, nearest
from .literals import literal_entries, plain

DEFAULT_STACK = "default"
DEFAULT_PRODUCTS = {"web": "httpd", "app": "liberty", "gateway": "pgbouncer", "db": "postgresql"}
VARIABLES = tuple(
    f"tiertune_{name}"
    for name in ("baseline", "products", "clones", "stack", "instances", "memory_mb", "cpus", "overrides", "options")
)


@dataclass(frozen=True)
class HostSpec:
    name: str
    groups: tuple[str, ...] = ()
    baseline: str | None = None
    folder: str = "."  # a relative baseline path that the working folder lacks is looked for here
    products: tuple[str, ...] | None = None  # None: discover them
    clones: int | None = None
    stacks: tuple[str, ...] = (DEFAULT_STACK,)
    instances: Mapping[str, Any] = field(default_factory=dict, hash=False)
    memory_mb: int | None = None
    cpus: int | None = None
    overrides: tuple[Entry, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)
    address: str | None = None  # as the other tiers reach it
    drains_itself: bool = False  # it has tiertune_drain_tasks

    @property
    def tiers(self) -> tuple[str, ...]:
        return tuple(tier for tier in TIERS if tier in self.groups)

    @property
    def assumed_products(self) -> tuple[str, ...]:
        """For provisioning and lint, which cannot discover anything."""
        if self.products is not None:
            return self.products
        return tuple(DEFAULT_PRODUCTS[tier] for tier in self.tiers if tier in DEFAULT_PRODUCTS)

    def stacks_of(self, instance: str) -> tuple[str, ...]:
        """tiertune_instances maps an instance's name to its stack, or to a mapping with `stack` in it."""
        declared = self.instances.get(instance)
        stack = declared.get("stack") if isinstance(declared, Mapping) else declared
        return (str(stack),) if stack else self.stacks


def host_spec(name: str, variables: Mapping[str, Any]) -> HostSpec:
    """`variables` are the host's Ansible variables; only ours are evaluated."""
    ours = {key.removeprefix("tiertune_"): plain(variables[key]) for key in VARIABLES if key in variables}
    ours = {key: value for key, value in ours.items() if value is not None}

    def origin(key: str) -> Origin:
        return Origin(f"inventory, host {name}, tiertune_{key}")

    for key in ("instances", "overrides", "options"):
        if not isinstance(ours.get(key, {}), dict):
            raise TiertuneError("must be a mapping", origin(key))
    products = _words(ours["products"]) if "products" in ours else None
    for product in products or ():
        if product not in known_products():
            raise TiertuneError(f"unknown product {product}{nearest(product, known_products())}", origin("products"))
    return HostSpec(
        name=str(name),
        groups=tuple(map(str, variables.get("group_names", ()))),
        baseline=ours.get("baseline"),
        folder=str(variables.get("inventory_dir") or "."),
        products=products,
        clones=_count(ours.get("clones"), origin("clones")),
        stacks=_words(ours.get("stack", DEFAULT_STACK)),
        instances=ours.get("instances", {}),
        memory_mb=_count(ours.get("memory_mb"), origin("memory_mb")),
        cpus=_count(ours.get("cpus"), origin("cpus")),
        overrides=literal_entries(variables.get("tiertune_overrides") or {}, origin("overrides")),
        options=ours.get("options", {}),
        address=plain(variables.get("tiertune_address") or variables.get("ansible_host")),
        drains_itself="tiertune_drain_tasks" in variables,
    )


def known_products() -> tuple[str, ...]:
    """Those that hosts can discover: one module each in module_utils/products."""
    folder = Path(__file__).parents[1] / "module_utils" / "products"
    return tuple(sorted(path.stem for path in folder.iterdir() if not path.name.startswith(("_", "."))))


def stack_data(specs: Iterable[HostSpec], clones: Mapping[str, int]) -> dict[tuple[str, ...], dict[str, int]]:
    """What expressions see as `stack`, for each combination of stacks that some host serves."""
    specs = list(specs)
    members: dict[str, list[HostSpec]] = {}
    for spec in specs:
        for stack in spec.stacks:
            members.setdefault(stack, []).append(spec)
    data = {}
    for stacks in {spec.stacks for spec in specs}:
        peers = {spec.name: spec for stack in stacks for spec in members[stack]}.values()
        data[stacks] = {f"{tier}_hosts": sum(tier in peer.groups for peer in peers) for tier in TIERS}
        data[stacks]["clones"] = sum(
            _clones_in(peer, stacks, clones[peer.name]) for peer in peers if "app" in peer.groups
        )
    return data


def _clones_in(spec: HostSpec, stacks: tuple[str, ...], clones: int) -> int:
    elsewhere = sum(not set(spec.stacks_of(name)) & set(stacks) for name in spec.instances)
    return max(0, clones - elsewhere)


def _words(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else str(value).split(",")
    return tuple(str(item).strip() for item in items if str(item).strip())


def _count(value: Any, origin: Origin) -> int | None:
    if value is None:
        return None
    if not str(value).strip().isdecimal() or int(value) < 1:
        raise TiertuneError(f"must be a whole number, 1 or more, not {value!r}", origin)
    return int(value)
