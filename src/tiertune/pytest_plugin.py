"""The fixture `tiertune_check`, for asserting a baseline in your own tests. pytest loads this at every start."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest


@dataclass
class Report:
    result: dict[str, Any] = field(repr=False)  # as `check --format json` gives it
    table: str = field(repr=False)

    def assert_clean(self) -> None:
        if self.result["exit_code"] != 0:
            pytest.fail(f"the hosts do not meet the baseline:\n{self.table}", pytrace=False)

    def settings(self, name: str, host: str | None = None) -> list[dict[str, Any]]:
        """The rows of LAYER.KEY. Having none is a failure, so that a loop over them cannot pass by being empty."""
        rows = [row for row in self.result["settings"] if f"{row['layer']}.{row['key']}" == name]
        rows = [row for row in rows if host in (None, row["host"])]
        if not rows:
            pytest.fail(f"{name} was not compared on {host or 'any host'}:\n{self.table}", pytrace=False)
        return rows


@pytest.fixture(scope="session")
def tiertune_check(pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Report]:
    """Runs `tiertune check` with these options. The inventory is testinfra's or Molecule's unless one is given."""
    usual = pytestconfig.getoption("ansible_inventory", None) or os.environ.get("MOLECULE_INVENTORY_FILE")

    def check(baseline: str | Path | None = None, *options: str, inventory: str | Path | None = usual) -> Report:
        path = tmp_path_factory.mktemp("tiertune") / "result.json"
        given = [f"--{name}={value}" for name, value in (("baseline", baseline), ("inventory", inventory)) if value]
        command = [sys.executable, "-m", "tiertune", "check", f"--report={path}", *given, *options]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
        if not path.exists():
            pytest.fail(f"tiertune check did not run:\n{done.stderr}", pytrace=False)
        result = json.loads(path.read_bytes())
        return Report(result, done.stdout + (done.stderr if result["errors"] else ""))

    return check
