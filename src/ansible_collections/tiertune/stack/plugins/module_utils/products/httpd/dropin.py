"""Where our file goes, and the edits to the owner's files that make it count."""

from __future__ import annotations

import os
import re
from collections.abc import Collection

from ... import files
from ...model import Destination, FileEdit, HostError
from . import directives
from .config import Directive, key_of
from .server import COMMAND_LINE, Server

_FOLDERS = ("conf-enabled", "conf.d")
_OVERRIDDEN = "# overridden by tiertune: "
_OVERRIDDEN_LINE = re.compile(rf"^{_OVERRIDDEN}(\s*(\w+)(?:.*\\\r?\n)*.*)", re.MULTILINE)


def destination(server: Server) -> Destination:
    place = _folder(server)
    if place is None:
        return {"path": f"{os.path.dirname(server.launch.config)}/tiertune.conf"}
    names = server.host.names(place[0])
    ours = [f"{place[0]}/{name}" for name in names if files.is_ours(name, ".conf")]
    return {"path": f"{place[0]}/{files.last_name(names, '.conf')}", "replaces": ours}


def owner_edits(server: Server, held: Collection[str]) -> list[FileEdit]:
    """Comments out each line that would beat ours, restores those that no longer would, and includes our file."""
    before = {path: server.host.read(path) or "" for path in server.watched if os.path.isfile(server.host.real(path))}
    after = dict(before)
    for line in _rivals(server, held):
        if line.file == COMMAND_LINE:
            raise HostError(f"{line.name} is set on httpd's command line with -c, which beats every file")
        rows = after[line.file].split("\n")
        # A comment continues over a backslash too, so its first line is enough.
        rows[line.line - 1] = _OVERRIDDEN + rows[line.line - 1]
        after[line.file] = "\n".join(rows)
    keys = set(map(key_of, held))
    for path, text in after.items():
        after[path] = _OVERRIDDEN_LINE.sub(lambda found: found[0] if key_of(found[2]) in keys else found[1], text)
    if _folder(server) is None:
        after[server.launch.config] = _including(after[server.launch.config], destination(server)["path"], bool(held))
    return [FileEdit(path, text) for path, text in after.items() if text != before[path]]


def _folder(server: Server) -> tuple[str, int] | None:
    """The server's own folder of drop-ins, and how many directives come before its end."""
    for pattern, end in reversed(server.config.includes):
        folder, name = os.path.split(os.path.normpath(pattern))
        if name == "*.conf" and os.path.basename(folder) in _FOLDERS:
            return folder, end
    return None


def _rivals(server: Server, held: Collection[str]) -> set[Directive]:
    config, place = server.config, _folder(server)
    # Without a folder our Include goes last in the main file, so only -c can follow it.
    own_lines = [index for index, line in enumerate(config.directives) if line.file != COMMAND_LINE]
    later = config.directives[place[1] if place else max(own_lines, default=0) + 1 :]
    rivals = {line for line in later if not line.scope and line.key in set(map(key_of, held))}
    for name in held:
        winner = directives.winner(config, name)
        if winner and winner.scope:
            rivals.update(directives.overrides(config, name).values())
    # A macro's line is met once for each use.
    return set({(line.file, line.line): line for line in rivals}.values())


def _including(text: str, path: str, wanted: bool) -> str:
    end = "\r\n" if "\r\n" in text else "\n"
    line = f'Include "{path}"'
    text = re.sub(rf"^{re.escape(line)}(\r?\n|\Z)", "", text, flags=re.MULTILINE)
    return text + ("" if text.endswith("\n") else end) + line + end if wanted else text
