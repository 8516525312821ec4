"""The back ends that a web server balances over, and which of them is a given clone."""

from __future__ import annotations

import re
import socket
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlsplit

from ... import facts, probing
from ...host import Host
from .config import Config

Member = TypeVar("Member", bound=Mapping[str, Any])
DEFAULT_PORTS = {"http": 80, "https": 443, "ajp": 8009, "ws": 80, "wss": 443, "h2c": 80, "h2": 443}
_VARIABLE = re.compile(r"[$%](?:\d|\{(?:[^{}]|\{[^{}]*\})*\})")


def balanced(config: Config) -> list[dict[str, Any]]:
    """Each BalancerMember. Its URL is left out, as it may hold a password."""
    sticky = {
        _balancer(line.words, line.within("<proxy"))
        for name in ("ProxySet", "ProxyPass", "ProxyPassMatch", "<Proxy")
        for line in config.every(name)
        if "stickysession=" in line.text.lower()
    }
    found = []
    for line in config.every("BalancerMember"):
        words = [word for word in line.words if not word.lower().startswith("balancer://")]
        options = {name.lower(): value for name, _, value in (word.partition("=") for word in words[1:])}
        if not (words and (address := _address(words[0]))):
            continue
        url = urlsplit(words[0])
        balancer = _balancer(line.words, line.within("<proxy"))
        check = options.get("hcuri") or _template_uri(config, options.get("hctemplate"))
        found.append(
            {"balancer": balancer, "route": options.get("route"), **address}
            | {"ttl": options.get("ttl"), "sticky": balancer in sticky}
            | ({"check": f"{url.path.rstrip('/')}/{check.lstrip('/')}"} if check else {})
        )
    return found


def direct(config: Config) -> list[dict[str, Any]]:
    """The back ends that a line proxies to with no balancer in between. A part that each request fills in is *."""
    words = [word for name in ("ProxyPass", "ProxyPassMatch") for line in config.every(name) for word in line.words]
    words += [line.value[6:] for line in config.every("SetHandler") if line.value.lower().startswith("proxy:")]
    urls = [word for word in words if "://" in word]
    rules = (line.words for line in config.every("RewriteRule"))
    urls += [rule[1] for rule in rules if len(rule) > 2 and {"p", "proxy"} & set(re.split(r"[][,\s]", rule[2].lower()))]
    return list(filter(None, (_target(url) for url in urls if not url.lower().startswith("balancer://"))))


def matching(host: Host, members: Iterable[Member], clone: Mapping[str, Any]) -> list[Member]:
    """By address with port or route; failing that by route with port, for a clone behind address translation."""
    addresses = {str(address).lower() for address in clone.get("addresses", ())}
    if addresses & set(facts.addresses(host)):
        addresses |= {"localhost", "127.0.0.1", "::1"}

    def same(member: Member, *names: str) -> bool:
        return any(clone.get(name) and str(member.get(name)) == str(clone[name]) for name in names)

    members = [member for member in members if same(member, "port", "route")]
    here = [member for member in members if member["host"].lower() in addresses]
    here = here or [member for member in members if addresses & facts.resolved(member["host"])]
    return here or [member for member in members if same(member, "route") and same(member, "port")]


def can_replace(peer: Mapping[str, Any], leaving: Mapping[str, Any], paths: Iterable[str]) -> bool:
    """Whether it answers wherever the leaving member does. A balancer's own word is not enough: it learns of a dead
    member only from a request, and takes one that answers 500 for sound."""
    try:
        socket.create_connection((peer["host"], peer["port"]), timeout=3).close()
    except OSError:
        return False
    for path in paths if {peer["scheme"], leaving["scheme"]} <= {"http", "https"} else ():
        status = _status(leaving, path)
        worst = 399 if status < 400 else 499
        if 0 < status < 500 and not any(0 < _status(peer, path) <= worst for _ in range(2)):
            return False
    return True


def _address(url: str) -> dict[str, Any] | None:
    try:
        parts = urlsplit(url)
        return {"host": parts.hostname, "port": parts.port or DEFAULT_PORTS.get(parts.scheme)}
    except ValueError:  # httpd's own check reports a malformed URL
        return None


def _target(url: str) -> dict[str, Any] | None:
    url = _VARIABLE.sub("*", url).partition("?")[0]
    scheme, is_absolute, rest = url.partition("://")
    if not is_absolute:
        return {"host": "*", "port": "*"} if url.startswith("*") else None
    # A group that ends the URL is its path, as in http://app1:9080$1.
    place = re.sub(r"(?<=\w)\*+$", "", rest).partition("/")[0].rpartition("@")[2]
    if "*" not in scheme + place:
        return _address(f"{scheme}://{place}")
    name, _, port = place.partition(":")
    return {"host": "*" if "*" in name else name.lower(), "port": int(port) if port.isdecimal() else "*"}


def _status(member: Mapping[str, Any], path: str) -> int:
    return probing.ask(probing.Page(member["host"], member["port"], path, member["scheme"] == "https"))[0]


def _template_uri(config: Config, name: str | None) -> str | None:
    words = [word for line in config.every("ProxyHCTemplate") if line.words[:1] == [name] for word in line.words]
    return next((word[6:] for word in words if word.lower().startswith("hcuri=")), None)


def _balancer(words: list[str], section: Any) -> str:
    names = [word for word in (*words, *(section.words if section else ())) if word.lower().startswith("balancer://")]
    return names[0].split("/")[2].lower() if names else ""
