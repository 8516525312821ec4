"""The system under test: reading it, changing it, putting load on it, and putting it back."""

from __future__ import annotations

import argparse
import platform
import sys
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ansible_collections.tiertune.stack.plugins.module_utils.meters.generator import K6
from ansible_collections.tiertune.stack.plugins.plugin_utils import manifests
from ansible_collections.tiertune.stack.plugins.plugin_utils.comparing import result
from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from ansible_collections.tiertune.stack.plugins.plugin_utils.hosts import fleet
from ansible_collections.tiertune.stack.plugins.plugin_utils.rules.lint import lint
from tiertune import fleet_options, offline, playbooks
from tiertune.experiments import measurement, own_load
from tiertune.experiments.conducting import Conductor, Source
from tiertune.experiments.load import PAGE, Load
from tiertune.experiments.measurement import Measurement
from tiertune.experiments.relay import Ended, OnDriver, Relay
from tiertune.lab import conditions, sample, tools
from tiertune.lab.state import Lab

DRIVERS_K6 = "/usr/local/bin/tiertune-k6"
_LEASE = 90  # seconds of silence, beyond a measurement, after which a driver stops its load
_NEEDS_A_LINK = "--db-delay and --db-mbits need a lab whose one database has a host of its own"
_AT_ONCE = {"tiertune_restart": "all", "tiertune_rolling": False}


class Stack:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.lab = None if arguments.inventory else Lab.named(arguments.name)
        if arguments.url:
            checked_url(arguments.url)
        elif self.lab is None:
            raise TiertuneError("load goes only to a lab or to a URL that you name: with -i, give --url")

    @cached_property
    def fleet(self) -> fleet.Fleet:
        return offline.load_fleet(self.arguments)

    def require_test_system(self) -> None:
        unmarked = [
            host for host in self.fleet.selected if self.fleet.specs[host].options.get("test_system") is not True
        ]
        if self.lab is None and unmarked:
            raise TiertuneError(
                "this restarts servers without draining and resets their data, so it runs only on labs and test "
                f"systems; if {', '.join(unmarked[:5])} may be treated so, set `test_system: true` in tiertune_options"
            )

    def own_baseline(self) -> str:
        """The one that -b or the inventory names, as a shipped name or a full path."""
        found = {
            self.fleet.baselines[host].files[-1]: host for host in self.fleet.selected if host in self.fleet.baselines
        }
        if len(found) != 1:
            raise TiertuneError("these hosts do not share one baseline; give the starting one with -b")
        ((file, host),) = found.items()
        name = self.fleet.baselines[host].name
        return str(Path(file).absolute()) if name.endswith((".yml", ".yaml")) or Path(name).is_file() else name

    def objections(self, baseline: str) -> list[str]:
        """Why `lint` rejects a baseline for these hosts."""
        specs = [replace(spec, baseline=baseline) for spec in self.fleet.specs.values()]
        verdict = lint(fleet.assemble(specs, self.fleet.selected))
        return [*verdict["errors"], *(one["message"] for one in verdict["findings"] if one["severity"] == "error")]

    def check(self) -> result.Result:
        given = {"tiertune_baseline": self.arguments.baseline} if self.arguments.baseline else {}
        return self._expect_result("check", given)

    def apply(self, baseline: str, change: str, revive: bool = False) -> result.Result:
        given = {"tiertune_baseline": baseline, "tiertune_change": change, "tiertune_revive": revive}
        outcome = self._expect_result("apply", {**_AT_ONCE, **given})
        if outcome["exit_code"] == result.ERROR or "refused" in outcome.get("plan", {}):
            raise TiertuneError(f"the baseline could not be applied: {_complaints(outcome)}")
        return outcome

    def roll_back(self, change: str, revive: bool = False) -> None:
        outcome = self._expect_result("rollback", {**_AT_ONCE, "tiertune_change": change, "tiertune_revive": revive})
        if outcome["exit_code"] == result.ERROR and "no host has" not in _complaints(outcome):
            raise TiertuneError(f"`tiertune rollback --change {change} --restart all` failed: {_complaints(outcome)}")

    def running(self, baseline: str) -> dict[str, dict[str, list[str]]]:
        """The running values of the settings that a baseline names."""
        return measurement.in_force(self._expect_result("check", {"tiertune_baseline": baseline}))

    def fitted(self, load: Load) -> Load:
        """A lab that lacks the sample application has a load of its own, or else its front page."""
        record = self.lab.record() if self.lab and not self.arguments.url else None
        if record is None or sample.wanted(record.topology) or not load.is_of_the_sample or load.mix != Load.mix:
            return load
        script = sample.other_script(record.topology)
        return replace(load, script=str(script)) if script else replace(load, mix=PAGE)

    def measure(self, load: Load, checked: result.Result, state: int, reset: str = "") -> Measurement:
        """`reset` is `sample`, a file of Ansible tasks for the database hosts, or nothing."""
        load, specs = self.fitted(load), {host: self.fleet.specs[host] for host in self.fleet.selected}
        driver = next((host for host, spec in specs.items() if "driver" in spec.tiers and load.runs_in_k6), None)
        program, source = self._drivers_k6(driver) if driver else ("", "")
        url, self_signed = self._url(load, bool(driver)), self.lab is not None and not self.arguments.url
        with (
            self._slowed(load),
            tempfile.TemporaryDirectory(prefix="tiertune-") as folder,
            ThreadPoolExecutor(1) as pool,
        ):
            relay = Relay(Path(folder), list(specs))

            def generator(load: Load) -> Source:
                if driver is None:
                    return _local(load, url, self_signed)
                return OnDriver(relay, driver, load.job(url, program, False, self_signed), load.duration + _LEASE)

            def conduct() -> dict[str, Any]:
                try:
                    relay.await_hosts()
                    products = {host: self._products(host) for host in specs}
                    return Conductor(load, generator, relay, products, self._shares_a_machine()).run(state)
                finally:
                    relay.release()

            given = {"job": folder, "reset": "" if reset == "sample" and not load.is_of_the_sample else reset}
            given |= {"generator": driver or "", "k6_source": source, "k6_destination": program}
            conducted = pool.submit(conduct)
            try:
                _, said = self._run("measure", {f"tiertune_{name}": value for name, value in given.items() if value})
            finally:
                relay.ended.set()
            try:
                seen = conducted.result()
            except Ended as error:
                raise TiertuneError(f"the load test failed: {said}") from error
        limits = {host: spec.cpus for host, spec in specs.items()}
        return measurement.build(load, url, seen, limits, checked, shared_machine=self._shares_a_machine())

    def _slowed(self, load: Load) -> AbstractContextManager[None]:
        if not load.db_delay and not load.db_mbits:
            return nullcontext()
        tiers = {host: set(spec.tiers) for host, spec in self.fleet.specs.items()}
        databases = [host for host in tiers if "db" in tiers[host]]
        clients = [host for host in tiers if tiers[host] & {"app", "gateway"} and host not in databases]
        if self.lab is None or len(databases) != 1 or not clients:
            raise TiertuneError(_NEEDS_A_LINK)
        return conditions.slowed(self.lab, databases[0], clients, load.db_delay, load.db_mbits)

    def _products(self, host: str) -> list[str]:
        spec = self.fleet.specs[host]
        return list(spec.assumed_products if self.lab else spec.products or manifests.discoverable())

    def _shares_a_machine(self) -> bool:
        record = self.lab.record() if self.lab else None
        return record is not None and record.provider == "docker"

    def _drivers_k6(self, driver: str) -> tuple[str, str]:
        """The program there, and the file to copy to it, if any."""
        if own := self.fleet.specs[driver].options.get("k6_path"):
            return str(own), ""
        if sys.platform != "linux":
            raise TiertuneError(f"k6 for {platform.system()} cannot run on {driver}: install it there, and set k6_path")
        return DRIVERS_K6, str(tools.program("k6"))

    def _url(self, load: Load, from_inside: bool) -> str:
        if self.arguments.url or self.lab is None:
            return str(self.arguments.url)
        if not self.lab.url_file.exists():
            raise TiertuneError(f"the lab {self.lab.name} has no front door; give --url")
        door = urlsplit(self.lab.url_file.read_text(encoding="utf-8").strip())
        if not from_inside and not load.tls:
            return door.geturl()
        hosts = self.lab.hosts()
        front = next((one for one in hosts.values() if door.port in one.get("tiertune_published", {}).values()), None)
        front = front or next((one for one in hosts.values() if one["ansible_host"] == door.hostname), None)
        ports = {int(inner): outer for inner, outer in (front or {}).get("tiertune_published", {}).items()}
        if front is None or (load.tls and 443 not in ports):
            raise TiertuneError(f"the lab {self.lab.name} publishes no such port; TLS needs tiertune_tls and port 443")
        inner = 443 if load.tls else next((port for port, outer in ports.items() if outer == door.port), 80)
        place = f"{front['tiertune_address']}:{inner}" if from_inside else f"{door.hostname}:{ports[443]}"
        return door._replace(scheme="https" if load.tls else "http", netloc=place).geturl()

    def _expect_result(self, playbook: str, variables: Mapping[str, Any]) -> result.Result:
        outcome, said = self._run(playbook, variables)
        if outcome is None:
            raise TiertuneError(f"{playbook} failed: {said}")
        return outcome

    def _run(self, playbook: str, variables: Mapping[str, Any]) -> tuple[result.Result | None, str]:
        """With Ansible's last words, which are otherwise not shown."""
        # Every host must be watched at the same time.
        words = [*fleet_options.ansible_arguments(self.arguments), f"--forks={len(self.fleet.selected) + 1}"]
        if self.arguments.verbose:
            return playbooks.run(playbook, words, variables, self.arguments.verbose), "see above"
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            outcome = playbooks.run(playbook, words, variables, log=log)
            log.seek(0)
            lines = [line.strip() for line in log if line.strip() and not line.startswith("[ ")]
            return outcome, " ".join(lines[-3:])


def measure_url(url: str, load: Load, state: int) -> Measurement:
    """With no hosts to watch."""
    if load.db_delay or load.db_mbits:
        raise TiertuneError(_NEEDS_A_LINK)
    seen = Conductor(load, partial(_local, url=checked_url(url))).run(state)
    return measurement.build(load, url, seen, {}, None, shared_machine=False)


def _local(load: Load, url: str, self_signed: bool = False) -> Source:
    load.vet()
    if not load.runs_in_k6:
        return own_load.generator(load, url)
    return K6(load.job(url, str(tools.program("k6")), True, self_signed))


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise TiertuneError(f"--url must be like http://host:port/path, not {url}")
    return url


def _complaints(outcome: result.Result) -> str:
    unread = [f"{row['host']}: {row.get('detail')}" for row in outcome["settings"] if row["state"].startswith("unrea")]
    broken = [finding["message"] for finding in outcome["findings"] if finding["severity"] == "error"]
    return "; ".join([*outcome["errors"], *unread, *broken][:3]) or str(outcome.get("plan", {}).get("refused"))
