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


@pytest.fixture
def extended(lab, tmp_path):
    """Writes a baseline that adds some text to the lab's own, and gives the option that names it."""

    def write(text):
        (tmp_path / "extended.yml").write_text(f"extends: {lab.state.record().baseline}\n{text}\n")
        return f"--baseline={tmp_path}/extended.yml"

    return write
