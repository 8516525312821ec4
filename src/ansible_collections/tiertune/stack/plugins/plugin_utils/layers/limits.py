"""limits.conf counts kilobytes and says unlimited; systemd counts bytes and says infinity."""

from __future__ import annotations

from typing import Any

from ...module_utils.model import Target
from .. import catalogue


def context(target: Target) -> dict[str, Any]:
    directives = []
    for key, value in target.hold.items():
        suffix = "K" if catalogue.layer("limits").setting(key).type == "size" else ""
        directives.append((f"Limit{key.upper()}", "infinity" if value == "unlimited" else value + suffix))
        if key in target.info.get("environment", {}):
            directives.append(("Environment", target.info["environment"][key]))
    return {"directives": directives}
