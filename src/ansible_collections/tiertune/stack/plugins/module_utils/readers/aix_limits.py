"""AIX's user limits. A bare layer name is the `default` stanza; aix_limits[USER] is one user."""

from __future__ import annotations

from .. import facts
from ..aix import stanzas
from ..host import Host
from ..model import HostError, Instance, Observation

FILE = "/etc/security/limits"
DEFAULT = "default"


def read(host: Host, keys: list[str], everything: bool) -> dict[str, Instance]:
    if facts.system(host) != "AIX":
        return {}
    found = load(host)
    users = [line.partition(":")[0] for line in (host.read("/etc/passwd") or "").splitlines() if ":" in line]
    return {
        name: {
            "product": "aix",
            "by_selector_only": name != DEFAULT,
            "settings": {
                key: _observe(found, name, key) for key in {*keys, *(found.get(name, ()) if everything else ())}
            },
        }
        for name in dict.fromkeys([DEFAULT, *found, *users])
    }


def load(host: Host) -> stanzas.Stanzas:
    text = host.read(FILE)
    if text is None:
        raise HostError(f"there is no {FILE}")
    return stanzas.parse(text)


def _observe(found: stanzas.Stanzas, user: str, key: str) -> Observation:
    for stanza in (user, DEFAULT):
        if key in found.get(stanza, ()):
            value = found[stanza][key][0]
            evidence = "stored, and given to each new login; processes that are running keep their own"
            return {"stored": value, "running": value, "source": f"{FILE}, stanza {stanza}", "evidence": evidence}
    return {"stored": None, "running": None}
