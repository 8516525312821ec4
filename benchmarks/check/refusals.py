"""Input that must be refused at once, however much work it asks for."""

from __future__ import annotations

from collections.abc import Iterator

from fleet import BIN, write
from timing import Contender

SECONDS = 1
_LEVELS = range(1, 10)
_ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in _LEVELS)
_ENTITIES = '<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in _LEVELS)
# What it is, its text, and the words of the refusal.
_BASELINES = (
    ("over 1 MB", "# padding\n" * 110_000, "larger than 1 MB"),
    ("nested 100,000 deep", "all: " + "[" * 100_000 + "]" * 100_000, "nest"),
    ("of exploding aliases", _ALIASES, "aliases expand"),
)
_IMPORTS = (
    ("over 20 MB", "vm.swappiness = 1\n" * 1_200_000, "larger than 20 MB"),
    ("nested 100,000 deep", "<server>" + "<a>" * 100_000, "nested more than 32"),
    ("of exploding entities", f"<!DOCTYPE server [{_ENTITIES}]><server>&e9;</server>", "XML entities"),
)


def contenders() -> Iterator[Contender]:
    hosts = write("unvisited.yml", {"app": {"hosts": {"app1": {"ansible_connection": "local"}}}})
    for number, (what, text, words) in enumerate(_BASELINES):
        for command in ("lint", "check"):
            options = ["-i", str(hosts), "-b", str(write(f"refused-{number}.yml", text))]
            yield _refusing(f"{command}, a baseline {what}", words, command, *options)
    for number, (what, text, words) in enumerate(_IMPORTS):
        yield _refusing(f"import, a file {what}", words, "import", str(write(f"refused-{number}.conf", text)))


def _refusing(name: str, words: str, *arguments: str) -> Contender:
    return Contender(name, [BIN / "tiertune", *arguments], lambda code, *said: code == 1 and words in "".join(said))
