"""The edits that make our JVM options win. Liberty's file names are fixed, so ours is a block in a shared file."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping

from ...host import Host
from ...java import options
from ...model import FileEdit, HostError
from . import launch
from .server import Server

_BEGIN = "# Managed by tiertune from here: change the baseline, not these lines."
_END = "# End of tiertune's lines."
_BLOCK = re.compile(rf"^{re.escape(_BEGIN)}\r?\n.*?(^{re.escape(_END)}\r?\n?|\Z)", re.MULTILINE | re.DOTALL)
_SET_ASIDE = "#tiertune-set-aside#"


def owners_text(host: Host, path: str) -> str | None:
    """A file as it would be without tiertune; None if all of it is ours."""
    text = host.read(path)
    if text is None:
        return None
    rest = _BLOCK.sub("", text).replace(_SET_ASIDE, "")
    return None if text and not rest else rest


def edits(host: Host, server: Server, settings: Mapping[str, str]) -> list[FileEdit]:
    ours, env_file = f"{server.overrides}/jvm.options", f"{server.config_dir}/server.env"
    own_files = [path for path in launch.option_files(server) if path.startswith(f"{server.config_dir}/")]
    texts = {path: owners_text(host, path) for path in (*own_files, env_file)}

    def read(path: str) -> str | None:
        return texts[path] if path in texts else host.read(path)

    lines = options.spell_all(settings)
    if settings and all(read(path) is None for path in launch.option_files(server)):
        # Once our file exists, Liberty stops reading the installation's.
        inherited = launch.option_lines(read(launch.fallback_option_file(server)) or "")
        lines = [*(line for line in inherited if not _obstructs(line, settings)), *lines]
    overriding = _overriding_variables(server, read, settings)
    for path in own_files:
        if text := texts[path]:
            marked = (_SET_ASIDE + line if _obstructs(line, settings) else line for line in text.split("\n"))
            texts[path] = "\n".join(marked)
    if settings:
        texts[ours] = _with_block(texts[ours], lines)
    if overriding:
        texts[env_file] = _with_block(texts[env_file], overriding)
    for argument, source in launch.arguments(server, read, None):
        if _obstructs(argument, settings):
            raise HostError(f"{options.key_of(argument)} must be mended in {source}, which other servers may use too")
    return [_edit(host, server, path, text) for path, text in texts.items()]


def _obstructs(line: str, settings: Mapping[str, str]) -> bool:
    """No later argument can turn a plain switch off, or save the JVM from a spoilt option."""
    key = options.key_of(line)
    if key is None or key not in settings or key.startswith("D"):
        return False
    return options.spell(key, settings[key]) is None or options.is_mangled(line.removesuffix("\r"))


def _overriding_variables(server: Server, read: launch.Reader, settings: Mapping[str, str]) -> list[str]:
    """These two beat every jvm.options, so the server's own server.env sets them again without our keys."""
    environment = launch.environment(server, read)
    expands = "enable_variable_expansion" in (read(f"{server.config_dir}/server.env") or "").lower()
    lines = []
    for name in ("JVM_ARGS", "_JAVA_OPTIONS"):
        arguments = options.from_variable(environment.get(name, ("",))[0])
        kept = [argument for argument in arguments if options.key_of(argument) not in settings]
        if kept != arguments:
            lines.append(f"{name}={shlex.quote(shlex.join(kept)) if expands else shlex.join(kept)}")
    return lines


def _with_block(text: str | None, lines: list[str]) -> str:
    before = text + "\n" if text and not text.endswith("\n") else text or ""
    return before + "".join(f"{line}\n" for line in (_BEGIN, *lines, _END))


def _edit(host: Host, server: Server, path: str, text: str | None) -> FileEdit:
    if text is None or host.exists(path):
        return FileEdit(path, text)
    like = os.stat(host.real(f"{server.config_dir}/server.xml"))
    uid, gid = (like.st_uid, like.st_gid) if os.geteuid() == 0 else (None, None)
    return FileEdit(path, text, uid, gid, like.st_mode & 0o666)
