"""postgresql.conf or postgresql.auto.conf, with the includes that were saved beside it."""

from __future__ import annotations

from ...module_utils.products.postgresql.conf import INCLUDES, BadLine, parse
from ...module_utils.readers.postgresql import SECRET, SYNONYMS
from .. import catalogue
from ..errors import TiertuneError
from . import Draft, Source, share

TITLE = "postgresql.conf"
# One server's identity: copied to another, these would point it at the wrong files.
LOCATIONS = ("data_directory", "config_file", "hba_file", "ident_file", "external_pid_file")
_HEADINGS = ("# PostgreSQL configuration file", "overwritten by the ALTER SYSTEM command")


def recognise(source: Source) -> int:
    if any(heading in source.text[:2000] for heading in _HEADINGS):
        return 100
    names = "|".join((*catalogue.layer("postgresql").settings, *LOCATIONS))
    return min(90, share(source, rf"(?i)(?:{names})(?:\s*=|\s+[\w'-])", "#"))


def read(source: Source, draft: Draft) -> None:
    try:
        lines = list(parse(source.text, source.name))
    except BadLine as error:
        raise TiertuneError("PostgreSQL cannot parse this line", source.origin(error.number)) from error
    for line in lines:
        origin, setting = source.origin(line.number), catalogue.layer("postgresql").setting(line.name)
        if line.name in INCLUDES:
            for included in source.include(line.value, line.number, optional=line.name == "include_if_exists"):
                if line.name != "include_dir" or included.path.match("[!.]*.conf"):
                    read(included, draft)
        elif line.name in LOCATIONS:
            draft.leave_out(line.name, "where one server keeps its files", origin)
        elif line.name in SECRET:
            draft.leave_out(line.name, "may hold a secret", origin)
        elif setting.obsolete:
            draft.leave_out(line.name, setting.obsolete, origin)
        else:
            draft.set("postgresql", line.name, SYNONYMS.get(line.name, {}).get(line.value.lower(), line.value), origin)
