"""Small facts that must outlive one visit, kept beside the journal."""

from __future__ import annotations

import json
from typing import Any

from . import files
from .host import Host
from .model import HostError

NOTE_FORMAT = 1


def load(host: Host, name: str) -> dict[str, Any]:
    """Empty if there is no such note."""
    note = host.read_record(_path(host, name)) or {}
    if note.get("format", NOTE_FORMAT) != NOTE_FORMAT:
        raise HostError(f"{_path(host, name)} was written by a newer tiertune")
    return note


def save(host: Host, name: str, **content: object) -> None:
    path = _path(host, name)
    for folder in files.missing_folders(host, [path]):
        files.make_folder(host, folder)
    files.write(host, path, json.dumps({"format": NOTE_FORMAT, **content}).encode(), 0o600)


def remove(host: Host, name: str) -> None:
    files.remove(host, _path(host, name))


def _path(host: Host, name: str) -> str:
    return f"{host.state_dir}/{name}.json"
