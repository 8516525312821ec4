"""A password as server.xml can hold it."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable


def liberty_password(password: object) -> str:
    """{xor} protects nothing, but keeps Liberty from reading ${...} as a variable. An encoded one stays as it is."""
    text = str(password)
    if not text or re.match(r"\{(xor|aes|hash|custom[^}]*)\}", text):
        return text
    return "{xor}" + base64.b64encode(bytes(byte ^ 0x5F for byte in text.encode())).decode()


class FilterModule:
    def filters(self) -> dict[str, Callable[[object], str]]:
        return {"liberty_password": liberty_password}
