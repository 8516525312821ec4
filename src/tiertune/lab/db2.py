"""Lab hosts on IBM's Db2 Community image. Pulling it, its licence and its privileges are the user's to decide."""

from __future__ import annotations

import argparse
import hashlib
import os
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune.lab import TERRAFORM, programs
from tiertune.lab import engine as engines
from tiertune.lab.engine import Engine
from tiertune.lab.state import Record

KIND = "db2-community"
IMAGE = "icr.io/db2_community/db2:11.5.9.0"
RECIPE = TERRAFORM / "modules/docker/db2-image"
BOOT_SECONDS = 1200
_CONSENTS = {
    "accept_db2_licence": "you accept IBM's licence for Db2 Community Edition",
    "allow_privileged": "the Db2 host may be a privileged container, which has root's power over this machine",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the db2 topology")
    for name, meaning in _CONSENTS.items():
        variable = f"TIERTUNE_{name.upper()}"
        given = os.environ.get(variable) == "yes"
        group.add_argument(_option(name), action="store_true", default=given, help=f"{meaning} (or {variable}=yes)")
    image = os.environ.get("TIERTUNE_DB2_IMAGE")
    group.add_argument("--db2-image", default=image, metavar="IMAGE", help=f"in place of {IMAGE}")


def used(record: Record) -> bool:
    return any(pool.get("image") == KIND for pool in record.topology["hosts"].values())


def check(record: Record, arguments: argparse.Namespace) -> None:
    """Stops before anything is made. A lab remembers the consent that it was built with."""
    if not used(record):
        return
    if record.provider != "docker":
        raise TiertuneError(f"{KIND} is a container image; on {record.provider}, give the db2 role your own media")
    earlier = record.variables.get("db2", {})
    missing = [name for name in _CONSENTS if not getattr(arguments, name)]
    if missing and not earlier:
        reasons = "".join(f"\n  {_option(name)}: {_CONSENTS[name]}" for name in missing)
        raise TiertuneError(f"this topology runs {arguments.db2_image or IMAGE}, and needs your consent:{reasons}")
    base = arguments.db2_image or earlier.get("base") or IMAGE
    engine = engines.users_engine()
    if engine is None or engine.private or engine.silence() or not engine.run("images", "--quiet", base).strip():
        raise TiertuneError(
            f"the image {base} is not in a Docker engine of yours, and tiertune never pulls it. On an x86-64 machine "
            f"that reaches IBM's registry, run `docker pull {base}` first; or use three-tier, which has PostgreSQL"
        )
    record.variables["db2"] = {**earlier, "base": base, "accept_licence": True, "allow_privileged": True}


def ensure_image(engine: Engine, variables: dict[str, Any]) -> None:
    digest = hashlib.sha256(variables["base"].encode() + (RECIPE / "Dockerfile").read_bytes()).hexdigest()[:12]
    variables["image"] = f"tiertune-db2-host:{digest}"
    if not engine.run("images", "--quiet", variables["image"]).strip():
        programs.stage("Add SSH and Python to the Db2 image (once)")
        options = ("--force-rm", f"--build-arg=BASE={variables['base']}", f"--tag={variables['image']}")
        engine.run("build", *options, RECIPE.resolve())


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"
