"""How Liberty merges configuration documents and resolves their variables. It reads no files itself."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

# A parsed file and its name.
Document = tuple[Element, str]
# Gives the documents at a resolved location, for the `include` element in the named file.
Includer = Callable[[str, Element, str], Iterable[Document]]

_ONE_OF_A_KIND = re.compile(r"connectionManager|httpOptions|tcpOptions|properties(\..+)?")
_REFERENCE = re.compile(r"\$\{([^${}]+)\}")
_SUM = re.compile(r"([\w.]+)([-+*/])([\w.]+)")
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
# Variables that refer to each other can explode just as entities do.
_MOST_PASSES, _LONGEST_VALUE = 16, 8192


@dataclass
class Node:
    """An element after merging. Liberty takes attribute names in any letter case."""

    tag: str
    id: str | None = None
    attributes: dict[str, tuple[str, str, str]] = field(default_factory=dict)  # lower name -> name, value, file
    children: list[Node] = field(default_factory=list)
    content: str = ""

    def child(self, tag: str) -> Node | None:
        return next((child for child in self.children if child.tag == tag), None)

    def absorb(self, element: Element, source: str) -> None:
        for name, value in element.attrib.items():
            self.attributes[name.lower()] = (name, value, source)
            if name.endswith("Ref"):
                self.children = [child for child in self.children if child.tag != name[:-3]]
        self.content = (element.text or "").strip()
        for inner in element:
            child = self.child(inner.tag) if _ONE_OF_A_KIND.fullmatch(inner.tag) else None
            if child is None:
                child = Node(inner.tag, inner.get("id"))
                self.children.append(child)
            child.absorb(inner, source)


class Config:
    """`outside` has the variables that beat a defaultValue: bootstrap.properties, system properties and the like."""

    def __init__(self, outside: Mapping[str, str], environment: Mapping[str, str]) -> None:
        self.outside, self.environment = outside, environment
        self.files: list[str] = []
        self.unread: list[str] = []  # includes that Liberty can fetch and we cannot
        self._elements: dict[str, list[tuple[Element, str, str]]] = {}
        self._values: dict[str, str] = {}
        self._defaults: dict[str, str] = {}

    def add(self, document: Document, includer: Includer, on_conflict: str = "MERGE") -> None:
        root, source = document
        self.files.append(source)
        for element in root:
            if element.tag == "include":
                mode = element.get("onConflict", on_conflict).upper()
                for included in includer(self.resolve(element.get("location", "")), element, source):
                    self.add(included, includer, mode)
            elif element.tag == "variable":
                for attribute, known in (("value", self._values), ("defaultValue", self._defaults)):
                    name = element.get("name", "")
                    if attribute in element.attrib and not (on_conflict == "IGNORE" and name in known):
                        known[name] = element.attrib[attribute]
            else:
                self._elements.setdefault(element.tag, []).append((element, source, on_conflict))

    @property
    def tags(self) -> list[str]:
        return list(self._elements)

    def one(self, tag: str) -> Node | None:
        """An element of which a server has only one, whatever ids its parts have."""
        return self._merge(tag, lambda _: "").get("")

    def each(self, tag: str) -> dict[str, Node]:
        """By id. Liberty numbers those that have none, and a later element can name that number."""
        numbers = iter(range(len(self._elements.get(tag, ()))))
        return self._merge(tag, lambda element: self.resolve(element.get("id", "")) or f"default-{next(numbers)}")

    def text(self, node: Node | None, attribute: str) -> str | None:
        found = node.attributes.get(attribute.lower()) if node else None
        return self.resolve(found[1]) if found else None

    def features(self) -> list[str]:
        manager = self.one("featureManager")
        return [child.content.lower() for child in manager.children] if manager else []

    def resolve(self, text: str) -> str:
        """A variable that nothing defines stays as it is written."""
        for _ in range(_MOST_PASSES):
            resolved = _REFERENCE.sub(self._substitute, text) if len(text) <= _LONGEST_VALUE else text
            if resolved == text or len(resolved) > _LONGEST_VALUE:
                break
            text = resolved
        return text

    def _merge(self, tag: str, identify: Callable[[Element], str]) -> dict[str, Node]:
        nodes: dict[str, Node] = {}
        owners: dict[str, str] = {}
        for element, source, on_conflict in self._elements.get(tag, ()):
            name = identify(element)
            conflict = name in nodes and owners[name] != source
            if conflict and on_conflict == "IGNORE":
                continue
            if name not in nodes or (conflict and on_conflict == "REPLACE"):
                nodes[name], owners[name] = Node(tag, name or None), source
            nodes[name].absorb(element, source)
        return nodes

    def _substitute(self, match: re.Match[str]) -> str:
        value = self._lookup(match[1])
        if value is None and (parts := _SUM.fullmatch(match[1])):
            left, right = (self._number(operand) for operand in (parts[1], parts[3]))
            if left is not None and right is not None and (right or parts[2] != "/"):
                value = str(_OPERATORS[parts[2]](left, right))
        return match[0] if value is None or len(value) > _LONGEST_VALUE else value

    def _number(self, operand: str) -> int | None:
        for _ in range(_MOST_PASSES):
            if re.fullmatch(r"-?[0-9]{1,18}", operand):
                return int(operand)
            operand = self._lookup(operand.removeprefix("${").removesuffix("}")) or ""
        return None

    def _lookup(self, name: str) -> str | None:
        for known in (self._values, self.outside):
            if name in known:
                return known[name]
        plain = re.sub(r"\W", "_", name)
        for spelling in (name.removeprefix("env."), plain, plain.upper()):
            if spelling in self.environment:
                return self.environment[spelling]
        return self._defaults.get(name)
