"""The fixed collector: one reading, settled at installation, made as root for an account that is not trusted."""

from __future__ import annotations

import os
import pwd
import stat
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import survey
from .host import Completed, Host
from .model import HostError

_MOST_LINKS = 40


class GuardedHost(Host):
    """Discovery follows processes and folders, so it must not see those that the caller could have made."""

    def __init__(self, options: Mapping[str, Any], caller: int, root: str = "") -> None:
        super().__init__(options, root)
        self.caller = caller

    def names(self, folder: str) -> list[str]:
        names = super().names(folder)
        return [name for name in names if not name.isdigit() or self._trusts(name)] if folder == "/proc" else names

    def glob(self, pattern: str) -> list[str]:
        return [path for path in super().glob(pattern) if not self._is_callers(path)]

    def read(self, path: str) -> str | None:
        self._refuse_callers(path)
        return super().read(path)

    def run(self, argv: Sequence[str], **how: Any) -> Completed:
        for word in argv:
            if word.startswith("/"):
                self._refuse_callers(word)
        return super().run(argv, **how)

    def _refuse_callers(self, path: str) -> None:
        if self._is_callers(path):
            raise HostError(f"the collector does not use {path}: it belongs to the account that calls it")

    def _is_callers(self, path: str, links: int = 0) -> bool:
        """Whether the caller owns it, a folder above it, or a link on the way."""
        reached = ""
        for part in filter(None, path.split("/")):
            folder, reached = reached, f"{reached}/{part}"
            try:
                found = os.lstat(self.real(reached))
                target = os.readlink(self.real(reached)) if stat.S_ISLNK(found.st_mode) else None
            except OSError:  # whoever reads it will meet the same, and say so
                return False
            if found.st_uid == self.caller or links > _MOST_LINKS:
                return True
            if target and self._is_callers(os.path.join(folder or "/", target), links + 1):
                return True
        return False

    def _trusts(self, pid: str) -> bool:
        status = dict(line.partition(":")[::2] for line in (super().read(f"/proc/{pid}/status") or "").split("\n"))
        login = super().read(f"/proc/{pid}/loginuid") if status else None
        if str(self.caller) in (*status.get("Uid", "").split(), login):
            return False
        program = self.real(f"/proc/{pid}/exe")
        try:
            # A set-user-id program started through a link has root's ids, and the name and arguments of one's choice.
            disguised = not os.path.basename(os.readlink(program)).startswith(status.get("Name", "").strip())
            return not (disguised and os.stat(program).st_mode & stat.S_ISUID)
        except OSError:  # a kernel thread, or it has ended
            return True


def collect(request: Mapping[str, Any], account: str, mask: Callable[[dict[str, Any]], Any]) -> dict[str, Any]:
    if sys.argv[1:]:
        sys.exit("tiertune-collect takes no arguments: what it reads was fixed when it was installed")
    try:
        host = GuardedHost(request["options"], pwd.getpwnam(account).pw_uid)
    except KeyError:
        return {"error": f"the collector was installed for the account {account}, which does not exist"}
    try:
        return {**mask(survey.read(host, request)), "collector": request["version"]}
    except (HostError, OSError) as error:
        return {"error": str(error)}
