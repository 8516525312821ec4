"""A lab with one clone, and users that tiertune is not told about."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from ansible_collections.tiertune.stack.plugins.plugin_utils.baselines import variants
from tiertune.lab import tools
from tiertune.lab.state import Lab

HERE = Path(__file__).parent
MOST_SECONDS = 1800


@dataclass
class Rig:
    lab: Lab
    folder: Path
    base: str
    duration: int
    users: int
    warm_up: int

    @property
    def url(self) -> str:
        return self.lab.url_file.read_text(encoding="utf-8").strip().rstrip("/")

    def tiertune(self, command: str, *words: object) -> Any:
        argv = [sys.executable, "-m", "tiertune", command, f"--name={self.lab.name}", "--format=json", *map(str, words)]
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode == 1:
            sys.exit(f"failed: {shlex.join(argv)}\n{done.stderr}{done.stdout}")
        return json.loads(done.stdout)

    def apply(self, baseline: object) -> None:
        self.tiertune("apply", f"-b{baseline}", "--yes", "--restart=all", "--allow-outage", "-etiertune_soak=0")

    def plant(self, settings: Mapping[str, str]) -> Path:
        file = self.folder / "planted.yml"
        text = variants.text(self.base, settings)
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            file.write_text(text, encoding="utf-8")
            self.apply(file)
        return file

    def run(self, host: str, command: str, data: bytes = b"") -> str:
        argv = [*self.lab.ssh_command(host), shlex.join(["sudo", "sh", "-c", f"cd /; {command}"])]
        return subprocess.run(argv, input=data, stdout=subprocess.PIPE, check=True).stdout.decode()

    def sql(self, script: str) -> None:
        self.run("db1", "runuser -u postgres -- psql -Xq -v ON_ERROR_STOP=1 trade", script.encode())

    @contextmanager
    def load(self, users: int, think: float = 0, page: str = "") -> Iterator[Client]:
        with tempfile.TemporaryDirectory() as folder:
            for script in (HERE / "users.js", HERE.parents[1] / "workload/load.js"):
                shutil.copy(script, folder)
            settings = {"url": self.url, "mix": "trading", "traded_shares": 1000}
            Path(folder, "settings.json").write_text(json.dumps(settings), encoding="utf-8")
            with socket.create_server(("127.0.0.1", 0)) as free:
                address = f"127.0.0.1:{free.getsockname()[1]}"
            argv = [
                str(tools.program("k6")),
                "run",
                "--quiet",
                "--no-usage-report",
                "--no-summary",
                "--log-output=none",
            ]
            argv += [f"--vus={users}", f"--duration={MOST_SECONDS}s", f"-eTHINK={think}", f"-ePAGE={page}"]
            argv += [f"--address={address}", "users.js"]
            with subprocess.Popen(argv, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as k6:
                try:
                    time.sleep(1)
                    yield Client(address, k6.pid)
                finally:
                    k6.send_signal(signal.SIGINT)


@dataclass
class Client:
    """A running k6."""

    address: str
    pid: int
    counts: list[tuple[float, float]] = field(default_factory=list)
    cpu_seconds: list[tuple[float, float]] = field(default_factory=list)

    def count_while(self, going: Callable[[], bool]) -> None:
        while going():
            answered = self._metric("http_reqs")["count"] * (1 - self._metric("http_req_failed")["rate"])
            self.counts.append((time.time(), answered))
            ticks = Path(f"/proc/{self.pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()[11:13]
            self.cpu_seconds.append((time.time(), sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")))
            time.sleep(1)

    def throughput(self, start: float, end: float) -> float:
        return _rate(self.counts, start, end)

    def cpu(self, start: float, end: float) -> float:
        """Each request is the same work for k6, so this follows throughput, but not the machine's own speed."""
        return _rate(self.cpu_seconds, start, end)

    def _metric(self, name: str) -> Any:
        with closing(HTTPConnection(self.address, timeout=10)) as k6:
            k6.request("GET", f"/v1/metrics/{name}")
            return json.load(k6.getresponse())["data"]["attributes"]["sample"]


def _rate(totals: list[tuple[float, float]], start: float, end: float) -> float:
    (first, before), *_, (last, after) = (total for total in totals if start <= total[0] <= end)
    return (after - before) / (last - first)
