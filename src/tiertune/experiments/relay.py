"""Talks to the hosts during a load test, through a playbook that waits for requests: see action/measure.py."""

from __future__ import annotations

import json
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError

Answer = dict[str, Any]


class Ended(TiertuneError):
    """The playbook has ended, or was interrupted, and its own words say why."""


class Relay:
    def __init__(self, folder: Path, hosts: Sequence[str]) -> None:
        self.folder, self.hosts = folder, list(hosts)
        self.ended = threading.Event()
        self._asked: Counter[str] = Counter()
        (folder / "hosts.json").write_text(json.dumps(self.hosts), encoding="utf-8")

    def await_hosts(self) -> None:
        for place in range(len(self.hosts)):
            self._await(self.folder / f"{place}.ready")

    def ask(self, requests: Mapping[str, Mapping[str, Any]]) -> dict[str, Answer]:
        """All hosts at once."""
        files = {host: self.folder / f"{self.hosts.index(host)}-{self._asked[host]}.answer" for host in requests}
        self._asked.update(list(requests))
        for host, file in files.items():
            file.with_suffix(".new").write_text(json.dumps({"products": [], **requests[host]}), encoding="utf-8")
            file.with_suffix(".new").rename(file.with_suffix(".request"))
        answers = {host: json.loads(self._await(file).read_bytes()) for host, file in files.items()}
        for host, answer in answers.items():
            if "failure" in answer:
                raise TiertuneError(f"{host}: {answer['failure']}")
        return answers

    def sleep(self, seconds: float) -> None:
        if self.ended.wait(max(0, seconds)):
            raise Ended("the playbook ended before the load test")

    def release(self) -> None:
        (self.folder / "hosts.json").unlink()

    def _await(self, file: Path) -> Path:
        while not file.exists():
            self.sleep(0.05)
        return file


class OnDriver:
    """Stands for a generator that runs on a driver host."""

    def __init__(self, relay: Relay, host: str, job: Mapping[str, Any], lease: float) -> None:
        self.relay, self.host, self.job, self.lease = relay, host, job, lease

    def begin(self) -> None:
        self._folder = self._send({"phase": "start load", "job": self.job, "lease": self.lease})["folder"]

    def progress(self) -> Answer:
        return dict(self._call("progress"))

    def usage(self) -> Answer:
        return dict(self._call("usage"))

    def measure(self, start: float, seconds: float) -> None:
        self._call("measure", start, seconds)

    def result(self) -> Answer:
        return dict(self._call("result"))

    def close(self) -> None:
        self._call("close")

    def _call(self, method: str, *arguments: float) -> Any:
        request = {"phase": "ask load", "folder": self._folder, "method": method, "arguments": arguments}
        return self._send(request)["value"]

    def _send(self, request: Mapping[str, Any]) -> Answer:
        return self.relay.ask({self.host: request})[self.host]
