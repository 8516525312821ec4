"""One module a format, each with `render(result) -> str` over the result document."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

from ..errors import TiertuneError, nearest


def formats() -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))


def render(result: dict[str, Any], name: str) -> str:
    if name not in formats():
        raise TiertuneError(f"unknown format {name}{nearest(name, formats())}")
    text: str = importlib.import_module(f"{__name__}.{name}").render(result)
    return text
