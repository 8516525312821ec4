"""What the db2_connect role sets up: the way to each host database, and the utilities' packages there."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from .. import notes
from ..host import Host
from ..model import HostError
from . import clp, instances, state, text
from .clp import Session
from .provision import Outcome

BIND_LISTS = {"zos": "ddcsmvs.lst", "ibmi": "ddcs400.lst"}
DRDA_PORT = 446
# Each directory: how to list it, and how to remove an entry.
_DIRECTORIES = {"node": ("NODE", "NODE"), "dcs": ("DCS", "DCS DATABASE"), "database": ("DB", "DATABASE")}


def catalog(host: Host, instance: str, databases: Sequence[Mapping[str, Any]], check: bool) -> Outcome:
    """Makes each database's node, DCS and database entries as given. Other entries are left alone."""
    found = instances.named(host, instance)
    with clp.session(host, found) as session:
        listed = {kind: _directory(session, names[0]) for kind, names in _DIRECTORIES.items()}
        commands = [command for wanted in databases for command in _catalog_commands(wanted, listed)]
        for command in () if check else commands:
            session.db2(command)
    replaced = found.pid and any(command.startswith("UNCATALOG") for command in commands)
    said = [f"{instance} may use its cached directory entries until it is restarted"] if replaced else []
    return {"done": commands, "notes": said}


def bind(host: Host, instance: str, databases: Sequence[Mapping[str, Any]], check: bool) -> Outcome:
    """Binds the utilities once for each host database and level of Db2 Connect, where a user is given."""
    found = instances.named(host, instance)
    done = []
    with clp.session(host, found) as session:
        level = state.read(host, session).manager.stored.get("CUR_EFF_CODE_LVL")
        for wanted in (database for database in databases if database.get("bind_user")):
            alias = clp.short_name(wanted["alias"])
            note = f"db2-bound-{instance}-{alias}"
            bound = [level, wanted["host"], wanted.get("port") or DRDA_PORT, wanted["location"]]
            if notes.load(host, note).get("bound") != bound:
                done.append(f"bind the utilities to {alias}")
                if not check:
                    _bind(session, alias, wanted)
                    notes.save(host, note, bound=bound)
    return {"done": done}


def limits(host: Host, instance: str, check: bool) -> Outcome:
    """The stored figures that the host database must allow for."""
    with clp.session(host, instances.named(host, instance)) as session:
        return {"done": [], "agents": state.read(host, session).manager.stored["MAX_COORDAGENTS"]}


def _directory(session: Session, name: str) -> dict[str, list[str]]:
    listing = session.db2(f"LIST {name} DIRECTORY", allow=state.NO_DIRECTORY).out
    return {entry[0]: [value.upper() for value in entry[1:]] for entry in text.entries(listing)}


def _catalog_commands(wanted: Mapping[str, Any], listed: dict[str, dict[str, list[str]]]) -> list[str]:
    alias = clp.short_name(wanted["alias"])
    node = clp.short_name(wanted.get("node") or alias)
    address, port = clp.word(wanted["host"]), str(int(wanted.get("port") or DRDA_PORT))
    location = clp.identifier(wanted["location"])
    authentication = clp.identifier(wanted.get("authentication") or "SERVER").upper()
    existing = listed["database"].get(alias)
    if existing and existing[1].startswith("/"):
        raise HostError(f"{alias} is a local database here; give the host database another alias")
    # What each entry must hold at which place, after its name, and the command that makes it so.
    needed = [
        ("node", node, {3: address.upper(), 4: port}, f"CATALOG TCPIP NODE {node} REMOTE {address} SERVER {port}"),
        ("dcs", alias, {0: location.upper()}, f"CATALOG DCS DATABASE {alias} AS {location}"),
        (
            "database",
            alias,
            {0: alias, 1: node, 5: authentication},
            f"CATALOG DATABASE {alias} AS {alias} AT NODE {node} AUTHENTICATION {authentication}",
        ),
    ]
    commands = []
    for kind, name, values, command in needed:
        entry = listed[kind].get(name)
        if entry is None or any(entry[place : place + 1] != [value] for place, value in values.items()):
            commands += [command] if entry is None else [f"UNCATALOG {_DIRECTORIES[kind][1]} {name}", command]
            listed[kind][name] = [values.get(place, "") for place in range(max(values) + 1)]
    return commands


def _bind(session: Session, alias: str, wanted: Mapping[str, Any]) -> None:
    password = str(wanted.get("bind_password") or "")
    if not password or not password.isprintable() or "'" in password:
        raise HostError(f"the bind_password of {alias} is missing, or has a single quote or a control character")
    bind_list = clp.word(f"{session.instance.sqllib}/bnd/@{BIND_LISTS[wanted.get('platform') or 'zos']}")
    reply = session.batch(
        [
            f"CONNECT TO {alias} USER {clp.identifier(wanted['bind_user'])} USING '{password}'",
            f"BIND {bind_list} BLOCKING ALL SQLERROR CONTINUE GRANT PUBLIC",
            "CONNECT RESET",
        ]
    )
    # Warnings are normal here. Only the closing message's first figure, the count of errors, says how it went.
    closing = next((body for name, body in reply.messages.items() if name.startswith("SQL0091")), "")
    errors = re.search(r"\d+", closing)
    if not errors or int(errors[0]):
        failures = " ".join(f"{name} {body}" for name, body in reply.messages.items() if name[-1] in "NCE")
        raise HostError(
            f"binding to {alias} failed: {(failures or reply.complaint).replace(password, '********')[:600]}"
        )
