"""One set-up step of the db2 or db2_connect role, carried out by the host's agent in one CLP session."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..module_utils.products import db2, db2_connect
from ..plugin_utils.action import Action
from ..plugin_utils.errors import TiertuneError, nearest
from ..plugin_utils.literals import plain

_STEPS = {
    name: module.__name__.rpartition(".")[2]
    for module in (db2, db2_connect)
    for name in module.__all__
    if name != "services"
}


class ActionModule(Action):
    def perform(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        given = {name: plain(value) for name, value in arguments.items()}
        step = given.pop("do")
        if step not in _STEPS:
            raise TiertuneError(f"unknown step {step}{nearest(step, list(_STEPS))}")
        request = {
            "op": "call",
            "module": _STEPS[step],
            "function": step,
            "arguments": {**given, "check": bool(self._task.check_mode)},
            "options": self.variable("tiertune_options") or {},
        }
        outcome = self.call(request)["result"]
        for note in outcome.pop("notes", ()):
            self._display.warning(f"{self.host}: {note}")
        return {"changed": bool(outcome["done"]), **outcome}
