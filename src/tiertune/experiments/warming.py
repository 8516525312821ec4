"""Whether a warm-up may end: the compiler is quiet, and throughput and CPU for each request are level."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

QUIET = 0.1  # the compiler's time, as a share of its JVM's CPU, or of one CPU if the JVM uses more
STARVED = 0.5
GAIN, LOSS = 1.05, 1.15  # between two spans; a machine's own speed wanders, and a warm-up only gains
_SPANS = 6  # the longer a JVM has needed, the more slowly it still changes
_LEAST_SPAN, _LEAST_BLIND_SPAN = 3, 10

Totals = Mapping[str, Mapping[str, float]]  # by service: its host's time, and seconds of cpu and of compiling


@dataclass
class Round:
    ended: float  # seconds into the warm-up
    seconds: float
    throughput: float
    errors: float  # a second
    cpu: float | None = None  # CPUs that the application servers used
    compiling: float | None = None  # of the JVM whose compiler was busiest
    light: bool = False
    generator: float | None = None  # CPUs that k6 used, where that tells the machine's speed: see relative_cpu.py


def usage(before: Totals, after: Totals) -> tuple[float | None, float | None]:
    """A round's `cpu` and `compiling`. A total that has fallen is of a JVM that started again."""
    cpus, shares = [], []
    for name, now in after.items():
        then = before.get(name, {})
        grown = {key: now[key] - then[key] if now[key] >= then[key] else now[key] for key in now if key in then}
        if "cpu" in grown:
            cpus.append(grown["cpu"] / grown["time"])
            if "compile_seconds" in grown:
                rates = {key: seconds / grown["time"] for key, seconds in grown.items()}
                ran, waited = rates.get("compile_cpu"), rates.get("compile_wait")
                shares.append(compiling(rates["compile_seconds"], ran, waited, cpus[-1]))
    return sum(cpus) if cpus else None, max(shares, default=None)


def compiling(busy: float, ran: float | None, waited: float | None, cpus: float) -> float:
    """`busy` counts waiting for a CPU. A compiler that is mostly idle is keeping up, so then only its work counts.

    `ran` and `waited` lack the threads that HotSpot adds for a while, so only their proportion is used.
    """
    share = busy / min(max(cpus, 0.05), 1)
    return share * ran / (ran + waited) if ran and waited and share <= STARVED else share


def unsteady(rounds: Sequence[Round]) -> str:
    """What is still changing; empty if nothing is."""
    if not rounds:
        return "there was no warm-up"
    least = _LEAST_BLIND_SPAN if rounds[-1].compiling is None else _LEAST_SPAN
    span = max(least, rounds[-1].ended / _SPANS)
    full = [one for one in rounds if not one.light]
    recent = _last(full, span)
    earlier = _last(full[: len(full) - len(recent)], span)
    if (share := _mean(recent or rounds[-1:], "compiling")) and share > QUIET:
        return f"the compiler was still at work, {min(share, 1):.0%} of the time"
    if not earlier:
        return "it was too short to tell"
    then, now = (_mean(part, "throughput") for part in (earlier, recent))
    if not then or not now:
        return "no request succeeded"
    k6_then, k6_now = (_mean(part, "generator") for part in (earlier, recent))
    faster = (k6_then / then) / (k6_now / now) if k6_then and k6_now else 1  # the machine itself
    if not _level(now / then) and not _level(now / then / faster):
        return f"throughput was still {'rising' if now > then else 'falling'}, from {then:.0f} to {now:.0f} a second"
    cpu_then, cpu_now = (_mean(part, "cpu") for part in (earlier, recent))
    if cpu_then and cpu_now:
        ms_then, ms_now = 1000 * cpu_then / then, 1000 * cpu_now / now * faster
        if not _level(ms_then / ms_now):
            return f"CPU a request was still changing, from {ms_then:.2f} to {ms_now:.2f} ms"
    return ""


def _level(gain: float) -> bool:
    return 1 / LOSS < gain < GAIN


def _last(rounds: Sequence[Round], seconds: float) -> Sequence[Round]:
    """The fewest that cover that time; none if all of them do not."""
    counts = range(1, len(rounds) + 1)
    return next((rounds[-n:] for n in counts if sum(one.seconds for one in rounds[-n:]) >= seconds), ())


def _mean(rounds: Sequence[Round], figure: str) -> float | None:
    known = [one for one in rounds if getattr(one, figure) is not None]
    return fmean([getattr(one, figure) for one in known], [one.seconds for one in known]) if known else None
