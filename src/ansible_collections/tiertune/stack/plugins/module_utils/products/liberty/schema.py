"""What this installation says about its own attributes, from the metatype files in its bundles.

Liberty accepts any misspelt name in silence, and its REST API repeats it, so only this can tell.
"""

from __future__ import annotations

import re
import zipfile
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from ...host import Host
from ...model import HostError

_IBM = "{http://www.ibm.com/xmlns/appservers/osgi/metatype/v1.0.0}"
# Where to look first; searching every bundle takes about a second.
BUNDLES = {
    "executor": "threading",
    "httpEndpoint": "transport.http",
    "httpOptions": "transport.http",
    "tcpOptions": "channelfw",
    "connectionManager": "jca.cm",
    "dataSource": "jdbc.metatype",
    "properties": "jdbc.metatype",
    "httpSession": "session",
    "httpSessionDatabase": "session.db",
    "transaction": "transaction",
    "ejbContainer": "ejbcontainer",
    "authCache": "security.authentication.builtin",
    "applicationMonitor": "app.manager",
    "applicationManager": "app.manager",
    "config": "config",
    "webContainer": "webcontainer",
    "logging": "logging.osgi",
}
_MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str  # integer, boolean, duration, enum, string or password
    default: str | None = None
    unit: str = "ms"
    choices: tuple[str, ...] = ()

    def canonical(self, text: str) -> str | None:
        """One spelling for each meaning; None for what Liberty would reject."""
        if self.type == "integer":
            return str(int(text)) if re.fullmatch(r"[+-]?[0-9]{1,19}", text) else None
        if self.type == "boolean":
            return text.lower() if text.lower() in ("true", "false") else None
        if self.type == "enum":
            return next((choice for choice in self.choices if choice.lower() == text.lower()), None)
        if self.type != "duration":
            return text
        if re.fullmatch(r"-?[0-9]{1,19}", text):
            count = int(text)
        elif re.fullmatch(r"([0-9]{1,19}\s*(ms|[dhms])\s*)+", text.lower()):
            parts = re.findall(r"(\d+)\s*(ms|[dhms])", text.lower())
            count = sum(int(number) * _MILLISECONDS[unit] for number, unit in parts) // _MILLISECONDS[self.unit]
        else:
            return None
        return f"{count}{self.unit}" if count > 0 else str(count)

    @property
    def traits(self) -> dict[str, Any]:
        """Enough for the controller to compare by meaning, even where the catalogue lacks the attribute."""
        if self.type == "duration":
            return {"type": "duration", "unit": self.unit}
        return {"type": "boolean"} if self.type == "boolean" else {}


@dataclass
class Definition:
    attributes: dict[str, Attribute]
    repeats: bool  # a server can have several of this element


def definition(host: Host, install: str, tag: str) -> Definition | None:
    """None if no bundle defines the element."""
    jars = host.once(f"liberty jars {install}", lambda: [n for n in host.names(f"{install}/lib") if n.endswith(".jar")])
    if not jars:
        raise HostError(f"{install}/lib has no bundles, so names cannot be checked against Liberty's schema")
    hint = BUNDLES.get(tag.partition(".")[0])
    likely = [jar for jar in jars if jar.startswith(f"com.ibm.ws.{hint}_")]
    # The last of a bundle's versions has the latest fixes.
    for jar in reversed(likely or jars):
        if found := _in_bundle(host, f"{install}/lib/{jar}").get(tag):
            return found
    return None


def _in_bundle(host: Host, path: str) -> dict[str, Definition]:
    def read() -> dict[str, Definition]:
        try:
            with zipfile.ZipFile(host.real(path)) as bundle:
                names = [name for name in bundle.namelist() if re.fullmatch(r"OSGI-INF/metatype/[^/]+\.xml", name)]
                roots = [ElementTree.fromstring(bundle.read(name)) for name in names]
        except (OSError, zipfile.BadZipFile, ElementTree.ParseError) as error:
            raise HostError(f"cannot read Liberty's schema in {path}: {error}") from error
        return {tag: found for root in roots for tag, found in _definitions(root).items()}

    return host.once(f"liberty schema {path}", read)


def _definitions(root: ElementTree.Element) -> dict[str, Definition]:
    factories = {inner.get("ocdref") for one in root.findall("{*}Designate[@factoryPid]") for inner in one}
    found = {}
    for element in root.findall("{*}OCD"):
        tag, extension = element.get(f"{_IBM}alias"), element.get(f"{_IBM}extendsAlias")
        if extension and ".dataSource.properties" in element.get("id", ""):
            tag = "properties" if extension.startswith("!") else f"properties.{extension}"
        if tag:
            public = [one for one in element.findall("{*}AD") if one.get("name") != "internal"]
            attributes = {one.attrib["id"]: _attribute(one) for one in public if one.get(f"{_IBM}type") != "pid"}
            found[tag] = Definition(attributes, element.get("id") in factories)
    return found


def _attribute(element: ElementTree.Element) -> Attribute:
    name, default, special = element.attrib["id"], element.get("default"), element.get(f"{_IBM}type", "")
    choices = tuple(option.attrib["value"] for option in element.findall("{*}Option"))
    if special.startswith("duration"):
        return Attribute(name, "duration", default, special[len("duration") :].strip("()") or "ms")
    if special.startswith("password") or name.upper() == "URL":
        return Attribute(name, "password")
    kinds = {"Integer": "integer", "Long": "integer", "Short": "integer", "Boolean": "boolean"}
    return Attribute(name, "enum" if choices else kinds.get(element.get("type", ""), "string"), default, "ms", choices)
