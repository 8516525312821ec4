"""A jvm.options file: one argument a line."""

from __future__ import annotations

from ...module_utils.java import options
from .. import catalogue
from ..errors import Origin
from . import Draft, Source, share

TITLE = "jvm.options"
_OPTION = r"-(D[^\s=]|X[A-Za-z]|verbose|javaagent|agent(lib|path)|-add-|ea\b|server\b)"


def recognise(source: Source) -> int:
    return min(90, share(source, _OPTION, "#"))


def read(source: Source, draft: Draft) -> None:
    for number, line in source.lines("#"):
        origin = source.origin(number)
        if options.is_mangled(line):
            draft.warn("has several options on one line, which Liberty passes as one", origin)
        for argument in options.from_variable(line) if options.is_mangled(line) else [line]:
            take(argument, origin, draft)


def take(argument: str, origin: Origin, draft: Draft) -> None:
    found = options.parse(argument)
    if found is None:
        # What follows an agent's name is often a licence key.
        name = argument.split()[0].partition("=")[0] if argument.startswith("-") else f"line {origin.line}"
        draft.leave_out(name, "not a -D, -X, -XX or -verbose option", origin)
    elif found[1] == "" and catalogue.layer("jvm").setting(found[0]).known:
        draft.leave_out(f"jvm.{found[0]}", "has no value", origin)
    else:
        draft.set("jvm", *found, origin)
