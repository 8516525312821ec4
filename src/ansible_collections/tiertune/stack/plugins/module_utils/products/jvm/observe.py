"""Stored and running values of one JVM's options, whichever product starts it."""

from __future__ import annotations

import os
import re
from difflib import get_close_matches
from typing import Any

from ...host import Host
from ...model import Observation
from . import options, pages, relations, runtime
from .live import Flag, Live, ask, program_of
from .options import Argument

OPENJ9_ONLY = re.compile(
    r"X(gc\w*|mn[sx]|mo[sx]?|mso|mcrs|iss|codecache\w*|scmx|shareclasses|verbosegclog|tune|lp|(no)?compressedrefs"
    r"|(dis|en)ableexplicitgc|classgc|quickstart|dump|trace|jit|aot)"
)
# OpenJ9 starts with these, and does nothing about them.
HOTSPOT_ONLY = re.compile(
    r"XX:(Use(G1|Parallel|Serial|Z|Shenandoah|ConcMarkSweep)GC|G1\w+|MaxGCPauseMillis|InitiatingHeap\w+|NewRatio"
    r"|SurvivorRatio|(Max)?MetaspaceSize|MaxPermSize|ReservedCodeCacheSize|Tiered\w+|UseLargePages|UseStringDedup\w+"
    r"|UseTransparentHugePages|ExplicitGCInvokesConcurrent|NativeMemoryTracking|ThreadStackSize|(Max)?NewSize"
    r"|MinRAMPercentage)"
)
_YOUNG = ("NewSize", "MaxNewSize")
_FLAG_OF = {"Xmx": "MaxHeapSize", "Xms": "InitialHeapSize", "Xmn": "NewSize", "Xss": "ThreadStackSize"}
_ALIGNED = re.compile(r"Xm[snx]|XX:((Max)?(Metaspace|New)Size|ReservedCodeCacheSize|CompressedClassSpaceSize)")
_LEAST_ALIGNMENT = 2 * 1024**2


def observe(
    host: Host, pid: int | None, stored: list[Argument], keys: list[str], everything: bool, java: str | None = None
) -> tuple[dict[str, Observation], dict[str, Any]]:
    """`stored` is what the next start will pass, in order; `java` is its program. Gives settings and info."""
    info = runtime.describe(host, (program_of(host, pid) if pid else None) or java)
    live = ask(host, pid, **info) if pid and (keys or everything) else None
    values = options.in_force(stored, info["vm"])
    if everything:
        both = {**(live.given if live else {}), **values}
        # One name is enough for what an argument sets under several.
        implied = {"XX:ThreadStackSize", "Xnocompressedrefs", "Xclassgc", "Xenableexplicitgc"}
        keys = sorted({*keys, *(set(both) - implied - set(relations.YOUNG if "Xmn" in both else ()))})
    unlocking = any(key.startswith("XX:Unlock") for key in keys)
    settings: dict[str, Observation] = {}
    for key in keys:
        settings[key] = _unsupported(key, info["vm"], live, unlocking) or {
            **_stored(key, stored, values, live),
            **(_running(key, live) if live else {"running_error": "the JVM is not running"}),
        }
        if "status" not in settings[key]:
            _relate(key, settings[key], values, live)
            _heed_policy(key, settings[key], values, live)
    if info["vm"] == "openj9" and (logs := settings.get("Xlog", {}).get("running")):
        legacy = values.get("XX:LegacyXlogOption", ("",))[0] == "true"  # -Xlog then means -Xsyslog
        heeded = [] if legacy else list(filter(relations.logs_collections, options.parts("Xlog", logs)))
        settings["Xlog"]["running"] = relations.AND.join(heeded) or None
        if settings["Xlog"]["running"] != logs == settings["Xlog"].get("stored"):
            settings["Xlog"].update({"futile": "stored", "detail": "OpenJ9 takes only the forms that log collections"})
    if pid and live and pages.requested(settings.get("Xlp", {})):
        pages.heed_mappings(host, pid, live.arguments, settings["Xlp"])
    return settings, info


def adjusted(key: str, given: str, flags: dict[str, Flag]) -> str | None:
    """What HotSpot made of a value, if that is another one."""
    actual = _running(key, Live({key: (given, "")}, flags)).get("running")
    if actual is None or not _flag_name(key) or _alike(given, actual):
        return None
    return options.size_text(int(actual)) if actual.isdigit() and given[-1:] in "kmg" else actual


def _alike(one: str, other: str) -> bool:
    if re.fullmatch(r"[\d.]+", one) and re.fullmatch(r"\d+\.\d+", other):
        return abs(float(one) - float(other)) < 1e-6
    sizes = options.size_in_bytes(one), options.size_in_bytes(other)
    return one.lower() == other.lower() if None in sizes else sizes[0] == sizes[1]


def _relate(key: str, seen: Observation, values: dict[str, tuple[str, str]], live: Live | None) -> None:
    """Says why a value that is stored will not be in effect, however often the JVM is restarted."""
    rivals = relations.CANCELLED_BY.get(key, ())
    if live and "running" in seen and (rival := next((name for name in rivals if name in live.given), None)):
        seen.update({"running": None, "detail": f"the JVM was started with {rival}, and so ignores this"})
    if rival := next((name for name in rivals if name in values), None):
        seen["cancelled_by"] = rival
        seen["detail"] = f"{rival}, from {values[rival][1]}, makes the JVM ignore this; take one of the two out"
    elif live and live.flags and key in values and values[key][0] == live.given.get(key, ("",))[0]:
        running, flag = seen.get("running"), _flag(key, live)
        if flag and not flag.manageable and not rivals and running is not None and not _alike(values[key][0], running):
            seen["futile"] = "stored"
            seen["detail"] = "the JVM was started with the stored value and changed it, as it would after a restart"


def _heed_policy(key: str, seen: Observation, values: dict[str, tuple[str, str]], live: Live | None) -> None:
    """Some of OpenJ9's collectors ignore some of the heap's sizes."""
    if live and "running" in seen and (policy := _ignoring_policy(key, live.given)):
        seen.update({"running": None, "detail": f"the JVM was started with the {policy} policy, and so ignores this"})
    if policy := _ignoring_policy(key, values):
        seen["cancelled_by"] = "Xgcpolicy"
        seen["detail"] = f"the {policy} policy, from {values['Xgcpolicy'][1]}, makes the JVM ignore this"


def _ignoring_policy(key: str, values: dict[str, tuple[str, str]]) -> str | None:
    policy = values.get("Xgcpolicy", ("gencon",))[0]
    if key == "Xms" and policy == "metronome" and key in values:  # its heap starts at full size
        return None if _alike(values[key][0], values.get("Xmx", ("",))[0]) else policy
    return policy if relations.ignored_by_policy(key, policy) else None


def _flag_name(key: str) -> str | None:
    return key[3:] if key.startswith("XX:") else _FLAG_OF.get(key)


def _flag(key: str, live: Live) -> Flag | None:
    flags = live.flags or {}
    # Xmn fixes the young generation. One that is free to grow has no such size, and its NewSize is only a floor.
    if key == "Xmn" and key not in live.given and len({flags[name].value for name in _YOUNG if name in flags}) > 1:
        return None
    return flags.get(_flag_name(key) or "")


def _unsupported(key: str, vm: str | None, live: Live | None, unlocking: bool) -> Observation | None:
    if vm == "hotspot" and OPENJ9_ONLY.fullmatch(key):
        return {"status": "unsupported", "detail": "an OpenJ9 option; this JVM is HotSpot, and would not start"}
    if vm == "openj9" and HOTSPOT_ONLY.fullmatch(key):
        return {"status": "unsupported", "detail": "a HotSpot option; this JVM is OpenJ9, which ignores it"}
    if live and live.flags and key.startswith("XX:") and key[3:] not in live.flags and not unlocking:
        return {
            "status": "unsupported",
            "detail": "this JVM has no such flag, or hides it until XX:UnlockExperimentalVMOptions or "
            "XX:UnlockDiagnosticVMOptions is set",
            "similar": [f"XX:{name}" for name in get_close_matches(key[3:], live.flags)],
        }
    return None


def _stored(key: str, arguments: list[Argument], values: dict[str, tuple[str, str]], live: Live | None) -> Observation:
    # A spoilt -X option stops the JVM wherever it stands, but a later -D replaces an earlier one.
    own = [(argument, source) for argument, source in arguments if options.key_of(argument) == key]
    for argument, source in own[-1:] if key.startswith("D") else own:
        if options.is_mangled(argument):
            detail = "this line reaches the JVM as one argument, blanks and all"
            return {"stored": f'"{argument}"', "source": source, "detail": detail}
    if key in values:
        return {"stored": values[key][0], "source": values[key][1]}
    if default := options.switch_default(key, values):
        return {"stored": default, "source": "the JVM's default"}
    flag = _flag(key, live) if live and key not in live.given else None
    if flag and flag.is_default:
        return {"stored": _flag_text(key, flag), "source": "the JVM's default"}
    if flag and not flag.manageable:
        return {"stored": None, "source": options.OWN_CHOICE}
    return {"stored": None}


def _running(key: str, live: Live) -> Observation:
    given, where = live.given.get(key, (options.switch_default(key, live.given), "its command line"))
    if key.startswith("D") and live.properties is not None:
        value = live.properties.get(key[1:])
        return {"running": value if value is None or value == value.strip() else f'"{value}"'}
    name = _flag_name(key)
    if live.changed_file:
        return {"running_error": f"{live.changed_file} has changed since the JVM read it", "stale": True}
    if live.hidden and key not in live.given:
        return {"running_error": f"it is not on the command line, and {live.why_not_asked}"}
    if not name or live.flags is None:
        reason = f"; {live.why_not_asked}" if live.why_not_asked else ""
        return {"running": given, "evidence": f"read from {where}{reason}"}
    if (flag := _flag(key, live)) is None:
        return {"running": None}
    actual = _flag_text(key, flag)
    if key == "Xms" and given is None and flag.value == live.flags["MaxHeapSize"].value:
        given = live.given.get("Xmx", (None,))[0]  # Xmx capped it, so it must not look larger than Xmx
    asked, got = options.size_in_bytes(given or ""), options.size_in_bytes(actual)
    if asked and got and asked != got and _ALIGNED.fullmatch(key) and abs(got - asked) < _alignment(live.flags):
        return {"running": given, "evidence": f"the JVM aligned it to {actual}"}
    return {"running": actual}


def _flag_text(key: str, flag: Flag) -> str:
    if not flag.value.isdigit() or not (key in _FLAG_OF or _ALIGNED.fullmatch(key)):
        return flag.value
    return options.size_text(int(flag.value) * (1024 if key == "Xss" else 1))


def _alignment(flags: dict[str, Flag]) -> int:
    """Heaps are whole regions, and whole pages of the card table, each of which covers 512 pages of heap."""
    region = flags.get("G1HeapRegionSize", Flag("0", True)).value
    return max(_LEAST_ALIGNMENT, int(region), 512 * os.sysconf("SC_PAGE_SIZE"))
