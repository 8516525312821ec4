"""Fixtures for every scenario. Outside Molecule, `pytest molecule/SCENARIO/tests` uses the lab in TIERTUNE_LAB."""

import os
from pathlib import Path

import pytest
from live_lab import LiveLab


@pytest.fixture(scope="session")
def lab():
    live = LiveLab(os.environ.get("TIERTUNE_LAB", "lab"))
    assert live.inventory.exists(), f"there is no lab in {live.folder}"
    Path("~/.ansible/cp").expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
    return live
