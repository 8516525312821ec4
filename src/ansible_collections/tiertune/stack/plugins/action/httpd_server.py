"""The httpd role's steps on the server itself: `site` and `path` publish a site; with neither, it is started."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..plugin_utils.action import Action
from ..plugin_utils.literals import plain


class ActionModule(Action):
    def perform(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        site = {"path": plain(arguments["path"]), "content": plain(arguments["site"])} if "site" in arguments else {}
        request = {
            "op": "call",
            "module": "httpd",
            "function": "publish_site" if site else "start",
            "arguments": {**site, "check": bool(self._task.check_mode)},
            "options": self.variable("tiertune_options") or {},
        }
        return {"changed": self.call(request)["result"]}
