"""Compares what the visits read with the baselines, and writes the report."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..plugin_utils import result
from ..plugin_utils.action import Action
from ..plugin_utils.compare import compare
from ..plugin_utils.fleet import Visit


class ActionModule(Action):
    _requires_connection = False

    def perform(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        fleet, options = self.store.get("fleet"), self.store.get("options")
        unvisited = Visit(error="Ansible could not start a visit; run with -v to see why")
        visits = {host: self.store.get("visit", host, unvisited) for host in fleet.selected}
        return self.publish(result.build("check", compare(fleet, visits), options.strict), options)
