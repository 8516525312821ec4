"""A server's WebSphere plug-in, and draining through it as IBM describes: weight 0, and a clone id that nobody has."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ... import files, lock
from ...model import HostError
from . import control, discovery, members
from .plugin_file import Node, PluginFile
from .server import Server

_DRAINED = {"LoadBalanceWeight": "0", "CloneID": "-1"}
# The values to return to are kept in the file itself: they survive a crash, and go if WebSphere writes it anew.
_NOTE = re.compile(rb"<!--drained by tiertune, format 1: (\S*)-->\Z")


def load(server: Server) -> PluginFile | None:
    line = server.config.last("WebSpherePluginConfig")
    if line is None:
        return None
    path = server.config.path(line.value)
    return PluginFile(path, server.read(path))


def drainable(file: PluginFile | None) -> list[dict[str, Any]]:
    """Each transport under both of the names that a clone may go by: its clone id, and its Server's name."""
    if file is None:
        return []
    listed = [member for member in file.members() if member["weighted"]]
    routes = [(_saved(file, _node(file, member)) or {}).get("CloneID", member["route"]) for member in listed]
    return [
        {**member, "route": name}
        for member, route in zip(listed, routes)
        for name in filter(None, (route, member["name"]))
    ]


def drain(server: Server, clone: Mapping[str, Any], allow_last: bool, wait: float) -> bool:
    with lock.exclusive(server.host):
        file = before = load(server)
        mine = members.matching(server.host, drainable(file), clone)
        if file is None or before is None or not mine:
            return False
        for member in mine:
            if _saved(file, _node(file, member)) is None:
                if not (allow_last or _has_healthy_peer(file, member, mine)):
                    raise HostError(f"{member['name']} is the last healthy member of {member['balancer']}")
                file = _drained(file, _node(file, member))
        old = _bring_into_force(server, before, file)

    def finished() -> bool:
        server.host.forget()
        return not old & discovery.children(server.host, server.launch)

    # The plug-in shows no count of requests, but only the processes from before the reload can still have any.
    control.wait_until(finished, wait)
    return True


def readmit(server: Server, clone: Mapping[str, Any]) -> bool:
    with lock.exclusive(server.host):
        file = before = load(server)
        mine = members.matching(server.host, drainable(file), clone)
        if file is None or before is None or not mine:
            return False
        for member in mine:
            node = _node(file, member)
            if (note := _note(file, node)) and (saved := _saved(file, node)) is not None:
                file = file.with_attributes(node, {name: saved.get(name) for name in _DRAINED})
                file = file.spliced(note.start(), note.end(), b"")
        _bring_into_force(server, before, file)
    return True


def _node(file: PluginFile, member: Mapping[str, Any]) -> Node:
    cluster = file.elements("ServerCluster")[member["balancer"] or ""]
    return next(server for server in cluster.all("Server") if server.get("Name") == member["name"])


def _note(file: PluginFile, node: Node) -> re.Match[bytes] | None:
    return _NOTE.search(file.data, max(0, node.offset - 1000), node.offset)


def _saved(file: PluginFile, node: Node) -> dict[str, str] | None:
    note = _note(file, node)
    return dict(parse_qsl(note[1].decode(), keep_blank_values=True)) if note else None


def _drained(file: PluginFile, node: Node) -> PluginFile:
    saved = {name: value for name in _DRAINED if (value := node.get(name)) is not None}
    note = f"<!--drained by tiertune, format 1: {urlencode(saved).replace('-', '%2D')}-->"
    return file.with_attributes(node, _DRAINED).spliced(node.offset, node.offset, note.encode())


def _has_healthy_peer(file: PluginFile, member: Mapping[str, Any], leaving: list[dict[str, Any]]) -> bool:
    cluster = file.elements("ServerCluster")[member["balancer"] or ""]
    # Where a cluster lists its primary and backup servers, no other gets a new session.
    lists = [*cluster.all("PrimaryServers"), *cluster.all("BackupServers")]
    listed = {server.get("Name") for group in lists or [cluster] for server in group.all("Server")}
    return any(
        peer["balancer"] == member["balancer"]
        and peer["name"] in listed - {other["name"] for other in leaving}
        and _node(file, peer).get("LoadBalanceWeight") != "0"
        and members.accepts(peer)
        for peer in file.members()
    )


def _bring_into_force(server: Server, before: PluginFile, after: PluginFile) -> set[int]:
    """Reloads, where the plug-in alone would take up to RefreshInterval. Returns the processes that it retires."""
    path = files.resolve(server.host, after.path)
    if after.text == before.text and not server.is_behind(path):
        return set()
    control.validate(server)
    if after.text != before.text:
        status = os.stat(server.host.real(path))
        files.write(server.host, path, after.data, status.st_mode & 0o7777, status.st_uid, status.st_gid)
    return control.reload(server)
