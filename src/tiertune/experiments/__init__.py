"""Load tests and what is built on them: bench, sweep, tune and compare. docs/experiments.md describes them."""

from __future__ import annotations

from importlib.util import find_spec

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError


def require(*libraries: str) -> None:
    """Before any load runs, so that an hour's trials do not end in an ImportError."""
    if missing := [name for name in libraries if find_spec(name) is None]:
        raise TiertuneError(f"this needs {', '.join(missing)}: install tiertune[experiments]")
