"""Tests that build labs of their own. They take minutes each, so `make test-all` runs them."""

import pytest
from live_lab import LiveLab


@pytest.fixture
def new_lab(tmp_path, monkeypatch):
    """Gives a lab that does not exist yet, and takes it down afterwards."""
    monkeypatch.setenv("TIERTUNE_HOME", str(tmp_path / "a folder"))
    labs = []

    def named(name="lab"):
        labs.append(LiveLab(name))
        return labs[-1]

    yield named
    for lab in labs:
        lab.tiertune("down")
