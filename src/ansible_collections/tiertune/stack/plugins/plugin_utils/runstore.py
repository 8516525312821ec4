"""What the tasks of one run hand each other. Workers are forks, and hostvars cost too much at fleet size."""

from __future__ import annotations

import os
import pickle
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote


class RunStore:
    """Lives in Ansible's private temporary folder for this run, which Ansible removes on exit."""

    def __init__(self, local_tmp: str) -> None:
        self.folder = Path(local_tmp) / "tiertune"

    def reset(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def put(self, kind: str, value: Any, host: str = "") -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        partial = self.folder / f"partial-{os.getpid()}"
        partial.write_bytes(pickle.dumps(value))
        partial.replace(self._path(kind, host))

    def get(self, kind: str, host: str = "", default: Any = None) -> Any:
        path = self._path(kind, host)
        return pickle.loads(path.read_bytes()) if path.exists() else default

    def _path(self, kind: str, host: str) -> Path:
        return self.folder / f"{kind}-{quote(host, safe='')}"
