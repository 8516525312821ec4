"""Keeps values that look like secrets out of reports, plans and snapshots; the fixed collector masks on the host."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from .secret_names import SECRET, SECRET_NAME

MASK = "********"
_ASSIGNMENT = re.compile(rf"((?:{SECRET})[\w.-]{{0,64}}\s{{0,8}}=\s*)(?:'[^']*'|\"[^\"]*\"|[^\s;&]+)", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(://[^/\s:@]{1,256}:|jdbc:oracle:\w{1,16}:[^/\s@]{1,256}/)\S{1,256}(?=@)")
_ENCODED = re.compile(r"(\{(?:xor|aes|hash)\})[\w+/=]+")
_NO_SECRET = re.compile(r"(httpd\.)?ServerTokens|(sysctl\.)?net\.bridge\.[\w-]+", re.IGNORECASE)
_HARMLESS = re.compile(r"true|false|on|off|yes|no|md5|scram-sha-256", re.IGNORECASE)


def is_secret(key: str, value: str) -> bool:
    return masked(key, value) != value


@lru_cache(maxsize=8192)
def masked(key: str, value: str) -> str:
    secret = SECRET_NAME.search(key) and not _NO_SECRET.fullmatch(key)
    return MASK if secret and value and not _HARMLESS.fullmatch(value) else masked_text(value)


def masked_text(text: str) -> str:
    for sign, pattern in (("=", _ASSIGNMENT), ("@", _URL_PASSWORD), ("{", _ENCODED)):
        if sign in text:
            text = pattern.sub(rf"\1{MASK}", text)
    return text


def masked_data(value: Any, by_name: bool = False, name: str = "") -> Any:
    """JSON data with its text masked; `by_name` also masks whatever stands under a name such as `password`."""
    if isinstance(value, dict):
        return {key: masked_data(child, by_name, str(key) if by_name else "") for key, child in value.items()}
    if isinstance(value, (list, tuple)):
        return [masked_data(item, by_name, name) for item in value]
    if isinstance(value, str):
        return masked(name, value)
    return MASK if type(value) in (int, float) and SECRET_NAME.search(name) else value


def masked_reading(reading: dict[str, Any]) -> dict[str, Any]:
    """A host's reading, fit to be kept. A masked value counts as unread, so it is never compared."""
    result: dict[str, Any] = masked_data(reading)
    for layer, instances in reading["layers"].items():
        for name, instance in instances.items():
            for key, seen in instance.get("settings", {}).items():
                _mask_observation(key, seen, result["layers"][layer][name]["settings"][key])
    return result


def _mask_observation(key: str, seen: dict[str, Any], copy: dict[str, Any]) -> None:
    for side in ("stored", "running"):
        if isinstance(seen.get(side), str) and is_secret(key, seen[side]):
            copy[side], copy[f"{side}_error"] = masked(key, seen[side]), "it looks like a secret, so it was not kept"
    for element, child in seen.get("elements", {}).items():
        _mask_observation(key, child, copy["elements"][element])
