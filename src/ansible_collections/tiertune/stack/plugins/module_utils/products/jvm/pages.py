"""Which pages OpenJ9's heap got. When it cannot have those that Xlp asks for, it takes smaller ones in silence."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...host import Host
from ...model import HostError, Observation
from . import attach, options

_MAPPING = re.compile(r"^[\da-f]+-[\da-f]+ ..(.).*?^KernelPageSize: +(\d+) kB", re.MULTILINE | re.DOTALL)
_LOGGED = re.compile(rb'<attribute name="pageSize" value="(0x[\da-f]+)"')
_LARGE_ON_AIX = 16 * 1024**2  # what Xlp without a size asks for there
_FELL_BACK = "the JVM did not get the pages that it asked for; reserve them, and then restart it"
_METADATA = "-Xlp:gcmetadata"


def requested(seen: Observation) -> bool:
    """For the heap, that is: -Xlp:codecache asks nothing of it."""
    return seen.get("running") == "true" or bool(options.heap_page_size(seen.get("running") or ""))


def heed_mappings(host: Host, pid: int, arguments: Iterable[str], seen: Observation) -> None:
    """On Linux. The code cache gets pages apart from the heap, so executable memory does not count."""
    try:
        with attach.as_owner(host, pid):
            mappings = host.read(f"/proc/{pid}/smaps") or ""
    except HostError as error:
        _unseen(seen, f"{error}; run as root or as the server's user")
        return
    sizes = {int(kb) * 1024 for executable, kb in _MAPPING.findall(mappings) if executable != "x"}
    asked = options.heap_page_size(str(seen["running"]))
    if not sizes:
        _unseen(seen, f"/proc/{pid}/smaps does not give it")
    elif not (asked in sizes if asked else len(sizes) > 1):
        seen.update({"running": options.size_text(max(sizes)) if len(sizes) > 1 else "false", "detail": _FELL_BACK})
    elif any(argument.startswith(_METADATA) for argument in arguments):
        _unseen(seen, f"its large pages may be those of {_METADATA} alone")


def heed_logs(host: Host, paths: Iterable[str], seen: Observation) -> None:
    """On AIX. `paths` are the running JVM's own verbose GC logs."""
    try:
        size = next(filter(None, (_logged(host, path) for path in paths)), None)
    except OSError as error:
        _unseen(seen, f"its verbose GC log cannot be read ({error.strerror}); run as root or as the server's user")
        return
    if not size:
        cure = "set `Xverbosegclog: verbosegc.%pid.log` and restart"
        _unseen(seen, f"no verbose GC log with its process id in the name gives it; {cure}")
    else:
        seen["evidence"] = "the pageSize in its verbose GC log"
        if size != (options.heap_page_size(str(seen["running"])) or _LARGE_ON_AIX):
            seen.update({"running": options.size_text(size), "detail": _FELL_BACK})


def _logged(host: Host, path: str) -> int | None:
    with open(host.real(path), "rb") as log:
        return next((int(found[1], 16) for line in log if (found := _LOGGED.search(line))), None)


def _unseen(seen: Observation, why: str) -> None:
    """The request still tells whether a restart is due."""
    seen.pop("evidence", None)
    seen["stale"] = seen.pop("running") != seen.get("stored")
    seen.update({"running_error": f"the heap's page size is not known: {why}", "outcome_unseen": True})
