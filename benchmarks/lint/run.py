"""Times `tiertune lint` on static inventories, beside `ansible-inventory --list`, which only reads them.

Usage: .venv/bin/python benchmarks/lint/run.py [ROUNDS]
"""

from __future__ import annotations

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

# Hosts, and hosts a stack. Every host has a size of its own, so that little sizing can be shared.
SHAPES = ((10, 10), (1000, 10), (1000, 1000))


def inventory(hosts: int, in_stack: int) -> str:
    groups: dict[str, dict[str, dict[str, object]]] = {tier: {"hosts": {}} for tier in ("web", "app", "db")}
    for number in range(hosts):
        tier = ("db", "web", "web", *["app"] * 7)[number % 10]
        groups[tier]["hosts"][f"{tier}{number}"] = {
            "tiertune_stack": f"stack{number // in_stack}",
            "tiertune_memory_mb": 131072 + number,
            "tiertune_cpus": 2 + number % 31,
            "tiertune_clones": 2,
        }
    return yaml.safe_dump({"all": {"children": groups}})


def seconds(*arguments: str) -> tuple[float, float]:
    """On the clock, and of CPU."""
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True, stdin=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - began, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(repeats: int) -> None:
    print("hosts  stacks  lint s  lint CPU s  ansible-inventory CPU s  ratio")
    for hosts, in_stack in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "inventory.yml")
            path.write_text(inventory(hosts, in_stack))
            lint = ("tiertune", "lint", "-i", str(path), "-b", "oltp")
            rounds = [
                (*seconds(*lint), seconds("ansible.cli.inventory", "-i", str(path), "--list")[1])
                for _ in range(repeats)
            ]
        clock, cpu, reading = map(statistics.median, zip(*rounds, strict=True))
        print(f"{hosts:5}  {hosts // in_stack:6}  {clock:6.1f}  {cpu:10.1f}  {reading:23.1f}  {cpu / reading:5.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
