"""Keeps values that look like secrets out of reports and plans."""

from __future__ import annotations

import re

MASK = "********"
_SECRET = r"passw(?:or)?d|passphrase|pwd|secret|token|credential|(?:api|access|private)[_.-]?key"
_SECRET_NAME = re.compile(_SECRET, re.IGNORECASE)
_ASSIGNMENT = re.compile(rf"((?:{_SECRET})\w*\s*=\s*)(?:'[^']*'|\"[^\"]*\"|[^\s;&]+)", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(://[^/\s:@]+:|jdbc:oracle:\w+:[^/\s@]+/)[^\s@]+(?=@)")
_HARMLESS = re.compile(r"true|false|on|off|yes|no|md5|scram-sha-256|prod|productonly", re.IGNORECASE)


def is_secret(key: str, value: str) -> bool:
    return masked(key, value) != value


def masked(key: str, value: str) -> str:
    return MASK if _SECRET_NAME.search(key) and value and not _HARMLESS.fullmatch(value) else masked_text(value)


def masked_text(text: str) -> str:
    return _URL_PASSWORD.sub(rf"\1{MASK}", _ASSIGNMENT.sub(rf"\1{MASK}", text))
