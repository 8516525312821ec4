"""What each product says of itself in products/PRODUCT/manifest.yml, and where its controller-side code is.

A manifest's `terms` say what the product calls the things that cross-tier rules compare. All are optional:

    terms:
      pool size: shop.pool.max                # LAYER.NAME
      threads: shop.executor[http].max        # in one element

Kind        Term                  Meaning
balancer    workers               requests that it can pass on at once
            keep-alive            whether it keeps clients' connections; taken as on without the term
            member idle timeout   how long it keeps an idle connection to a clone
            request timeout       how long it waits for a clone's reply
app server  threads, thread minimum
            pool size, pool minimum, pool wait, pool idle timeout, statement cache, cursor holdability
            transaction timeout, session timeout, multi-row sessions, bean cache
gateway     server connections    the most that it opens to the database
            pool size, pool minimum
database    reserved connections, lock timeout
system      mtu
shared      heap
any         connection limit      the most clients that it accepts (a balancer has workers instead)
            idle timeout          how long it keeps a client's idle connection
            listen backlog
            memory                the sizes that it takes from the host's RAM, besides a heap

Where one setting does not say it, the term lists the settings that are read, and a function in the product's rules.py
works it out. Each takes the instance, a `Part`, except the last. Those marked * exist only as functions.

term_connection_limit, term_workers                 a Value
term_request_timeout, term_pool_size                a list of Values
term_member_idle_timeout, term_server_connections   a number, and the Values that it rests on
term_sockets *                                      the connections of one process, the arithmetic, and the Values
term_affinity *                                     why a user's next request may reach another clone, or None
term_shared_sessions *                              whether the clones share their sessions
term_time_wait *                                    the Value, its unit in seconds, and the number of ports
term_memory(machine, budget)                        adds to the host's Budget
"""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NotRequired, TypedDict

import yaml

_PRODUCTS = Path(__file__).with_name("products")


class KnobEntry(TypedDict):
    """A setting that `tune` may turn."""

    setting: str  # LAYER.SETTING; several that move together are joined by +
    ladder: str  # the values to try, from least to most, with spaces between; + joins a value for each setting
    guess: str  # what to try first, if the setting is below it
    bottlenecks: list[str]  # those that point to it; CPU stands for any tier's
    only_if: NotRequired[dict[str, str]]  # LAYER.SETTING -> what must run on its hosts for it to have an effect


class Jdbc(TypedDict):
    """How an application server's data source connects to a database or a gateway."""

    driver: str
    properties: NotRequired[dict[str, str]]
    unless_it_prepares: NotRequired[dict[str, str]]  # more properties, which tiertune_gateway_prepares turns off


@dataclass(frozen=True)
class Manifest:
    name: str
    title: str
    kind: str  # balancer, app server, gateway, database, system, or shared for a layer that products share
    knobs: tuple[KnobEntry, ...] = ()
    jdbc: Jdbc | None = None
    commands: Mapping[str, str] = field(default_factory=dict)  # each commands/NAME.py, with its line of help
    prompts: tuple[str, ...] = ()  # its tools' prompts, which `import` passes over in pasted text
    volatile: tuple[str, ...] = ()  # patterns of LAYER.SETTING that differ by nature, which `diff` leaves out
    per_server: tuple[str, ...] = ()  # patterns that differ by nature between the servers of one host
    vendor_files: tuple[str, ...] = ()  # patterns of the files that a package brings, and that no owner edits
    listed_in_full: tuple[str, ...] = ()  # patterns of the layers that store every setting, set by the owner or not
    workload: Mapping[str, str] = field(default_factory=dict)  # figures that it adds to tiertune_workload
    tier: str | None = None
    usual: bool = False  # a host of its tier is taken to have it, unless tiertune_products says otherwise
    # Where tiertune_products is not set, it is managed "always", only if a baseline has "named" its main layer, or
    # only if it is "alone": on a host of its tier that has no other product of its kind that is always managed.
    undeclared: str = "always"
    sighted_by: str | None = None  # its process's name or a word of its JVM's command, to name it where it is left out
    in_any_tier: bool = False  # its layers also apply under another tier whose hosts run it
    role: str | None = None
    discovered: bool = True  # its package on hosts has `services(host)`
    system: str | None = None  # for an operating system, what `uname -s` prints
    processes: tuple[str, ...] = ()  # it is not running unless one of these is
    ports: tuple[int, ...] = ()  # where it listens by default
    uses: tuple[str, ...] = ()  # the shared layers that its services have
    # What the rules need to know.
    terms: Mapping[str, str | list[str]] = field(default_factory=dict, hash=False)  # see the top of this file
    main_layer: str | None = None  # has one instance for each server or database; by default the product's name
    protocol: str | None = None  # the database product whose drivers it serves; by default itself
    named_databases: bool = False  # each instance of its main layer is one database, named SERVER/DATABASE
    refusal: str | None = None  # the error code with which it refuses one connection too many
    own_files: int = 0  # the logs, jars and listeners that a process has open; without it, open-files passes it by
    pool_elements: tuple[str, ...] = ()  # the kinds of element of which each data source has one
    optional_layers: tuple[str, ...] = ()  # lint assumes these only where the baseline names them
    user_named_layers: tuple[str, ...] = ()  # their settings have whatever names the user gave
    host_instances: tuple[str, ...] = ()  # of a shared layer: what a host has besides one for each service


@cache
def every() -> Mapping[str, Manifest]:
    found = {}
    for path in sorted(_PRODUCTS.glob("*/manifest.yml")):
        data = yaml.load(path.read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        fields = {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
        found[path.parent.name] = Manifest(name=path.parent.name, **fields)  # type: ignore[arg-type]
    return found


def of_kind(kind: str) -> tuple[str, ...]:
    return tuple(name for name, manifest in every().items() if manifest.kind == kind)


def owners_of_shared(layer: str) -> tuple[str, ...]:
    """The products whose roles write a shared layer: those that use it, unless an operating system does so for all."""
    users = tuple(name for name, manifest in every().items() if layer in manifest.uses)
    return tuple(name for name in users if every()[name].system) or users


def discoverable() -> tuple[str, ...]:
    """The products that hosts can look for, and so the names that tiertune_products takes."""
    return tuple(name for name, manifest in every().items() if manifest.discovered)


def tiers_of(products: Iterable[str]) -> tuple[str, ...]:
    """The tiers in which these products run. An operating system is in any, so it names none."""
    found = (every()[product] for product in products)
    return tuple(dict.fromkeys(one.tier for one in found if one.tier and one.kind != "system"))


def usual(tier: str) -> tuple[str, ...]:
    return tuple(name for name, manifest in every().items() if manifest.usual and manifest.tier == tier)


@cache
def modules_in(folder: str) -> Mapping[str, str]:
    """The public modules in one folder of every product's package: each one's name, with its product."""
    return {path.stem: path.parents[1].name for path in sorted(_PRODUCTS.glob(f"*/{folder}/[a-z]*.py"))}


def load(product: str, module: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.products.{product}.{module}")


def has(product: str, module: str) -> bool:
    """Whether the product's package has this module, as a file or as a package."""
    return (_PRODUCTS / product / f"{module}.py").is_file() or (_PRODUCTS / product / module / "__init__.py").is_file()
