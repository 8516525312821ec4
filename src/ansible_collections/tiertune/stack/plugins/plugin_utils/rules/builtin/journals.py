"""Db2 for i journals, and the disks under them."""

from __future__ import annotations

from collections.abc import Iterator

from ..model import Breach, Unknown, names, number, rule
from ..site import Part

SMALL_RECEIVER_KB = 1_919_999
SYSTEM_ASP = 1


def _large(journal: Part) -> bool:
    return "*MAXOPT" in journal.get("RCVSIZOPT").text.upper()


@rule("journal-capacity", "error", "ibmi_journal", names("ibmi_journal", "THRESHOLD", "RCVSIZOPT"))
def journal_capacity(journal: Part) -> Iterator[Breach]:
    """A receiver can pass about 2 GB only with one of the *MAXOPT size options."""
    threshold = journal.get("THRESHOLD")
    if threshold.n > SMALL_RECEIVER_KB * 1024 and not _large(journal):
        message = f"THRESHOLD is {threshold}, above the {SMALL_RECEIVER_KB} kB that a receiver holds without *MAXOPT"
        yield Breach(message, "add *MAXOPT3 to RCVSIZOPT", (threshold, journal.get("RCVSIZOPT")))


@rule("journal-disks", "warning", "ibmi_journal", names("ibmi_journal", "RCVSIZOPT"))
def journal_disks(journal: Part) -> Iterator[Breach]:
    """A journal writes best alone in its disk pool, over 3 to 15 arms (100 with *MAXOPT), on spinning disks."""
    if "disks_error" in journal.info:
        raise Unknown(journal.info["disks_error"])
    arms = journal.info["arms"] if "arms" in journal.info else journal.machine.workload("journal_arms")
    options, most = journal.get("RCVSIZOPT"), 100 if _large(journal) else 15
    dedicated = journal.info.get("asp") != SYSTEM_ASP
    if arms < 3:
        needed = ", which *RMVINTENT needs" if "*RMVINTENT" in options.text.upper() else ""
        message = f"the receiver's disk pool has {number(arms)} arms, fewer than 3{needed}"
        yield Breach(message, "add disk units to that pool, unless they are flash or on a SAN", (options,))
    elif arms > most and dedicated:
        message = f"the receiver's disk pool has {number(arms)} arms, and a journal with these options uses {most}"
        yield Breach(message, "use *MAXOPT3, or give the spare units to another pool", (options,))
    if dedicated and journal.info.get("receivers", 1) > 1:
        message = f"{journal.info['receivers']} attached receivers share disk pool {journal.info['asp']}"
        yield Breach(message, "give each busy journal a user disk pool of its own", (options,))
