"""postgresql.conf's syntax, and the order in which a server reads its files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...host import Host
from ...model import HostError

INCLUDES = ("include", "include_if_exists", "include_dir")
AUTO_FILE = "postgresql.auto.conf"
_MAX_DEPTH = 10  # the server's own limit
_LINE = re.compile(
    r"\s*(?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)?)(?:\s*=\s*|\s+|(?='))"
    r"(?:'(?P<quoted>(?:[^'\\]|\\.|'')*)'|(?P<bare>[^\W\d][\w.:/-]*|[+-]?[\d.]+(?:[eE][+-]?\d+|[0-9A-Za-z]*)))"
    r"\s*(?:#.*)?"
)
_ESCAPE = re.compile(r"''|\\([0-7]{1,3})|\\(.)")
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Line:
    name: str  # in lower case
    value: str
    path: str
    number: int


@dataclass
class Configuration:
    """A cluster's assignments and files, each in reading order: a name's last assignment wins."""

    lines: list[Line] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # those of include_dir
    read_by: dict[str, int] = field(default_factory=dict)  # included path -> how many lines are read once it is

    def winners(self) -> dict[str, Line]:
        return {line.name: line for line in self.lines}

    def load(self, host: Host, path: str, required: bool = True, depth: int = 0) -> Configuration:
        text = host.read(path)
        if text is None:
            if required:
                raise HostError(f"{path} is missing, so PostgreSQL would not start")
            return self
        if depth > _MAX_DEPTH:
            raise HostError(f"{path} is included in a circle, so PostgreSQL would not start")
        self.files.append(path)
        for line in parse(text, path):
            if line.name not in INCLUDES:
                self.lines.append(line)
                continue
            target = os.path.normpath(os.path.join(os.path.dirname(path), line.value))
            if line.name == "include_dir":
                self.folders.append(target)
            for included in _folder(host, target) if line.name == "include_dir" else [target]:
                self.load(host, included, line.name != "include_if_exists", depth + 1)
            self.read_by[target] = len(self.lines)
        return self


def parse(text: str, path: str) -> Iterator[Line]:
    for number, raw in enumerate(text.split("\n"), start=1):
        if raw.strip() and not raw.lstrip().startswith("#"):
            found = assignment(raw)
            if found is None:
                raise HostError(f"{path}:{number}: PostgreSQL cannot parse this line")  # which may hold a password
            yield Line(*found, path, number)


def assignment(line: str) -> tuple[str, str] | None:
    match = _LINE.fullmatch(line.rstrip())
    return (match["name"].lower(), match["bare"] or _ESCAPE.sub(_unescape, match["quoted"])) if match else None


def quoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"


def _unescape(match: re.Match[str]) -> str:
    if match[1]:
        return chr(int(match[1], 8))
    return _CONTROLS.get(match[2], match[2]) if match[2] else "'"


def _folder(host: Host, folder: str) -> list[str]:
    if not host.exists(folder):
        raise HostError(f"the included folder {folder} is missing, so PostgreSQL would not start")
    paths = (f"{folder}/{name}" for name in host.names(folder) if name.endswith(".conf") and name[0] != ".")
    return [path for path in paths if not os.path.isdir(host.real(path))]
