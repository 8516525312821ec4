"""The guides' commands. Without a lab, those that only read run on this machine's kernel and the rest are parsed."""

import re
import shlex
import shutil
import subprocess
from itertools import islice
from pathlib import Path

import pytest
from fake_fleet import FakeFleet

from tiertune import cli, playbooks, workload

GUIDES = Path(__file__).parents[2] / "docs/guides"
SHOP = Path(__file__).with_name("shop")
READ_ONLY = {"init", "snapshot", "diff", "import", "check", "explain", "lint", "plan"}
# An odd limit differs on any machine, even in a container, where most of the kernel is skipped.
UNMET = "all: {limits: {nofile: 1237}}\n"
MET = UNMET + "waivers: [{setting: limits.nofile, reason: agreed, expires: 2999-01-01}]"
INVENTORY = """
app:
  hosts: {app1: {}, app2: {}}
  vars: {ansible_connection: local, tiertune_baseline: baseline.yml, tiertune_products: []}
"""


def blocks(guide, language):
    return re.findall(rf"```{language}\n(.*?)```", (GUIDES / f"{guide}.md").read_text(), re.DOTALL)


def follow(guide, runnable=READ_ONLY):
    """Yields each command as it is run, with its exit code."""
    for program, *words in (shlex.split(line) for block in blocks(guide, "sh") for line in block.splitlines()):
        if program == "git":
            subprocess.run([program, *words], check=True)
        elif words[0] in runnable:
            yield words[0], cli.main(words)
        else:
            cli.build_parser(words[:1]).parse_args(words)


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inventory.yml").write_text(INVENTORY)
    return tmp_path


def test_existing_fleet(site):
    steps = follow("existing-fleet")
    assert list(islice(steps, 3)) == [("init", 0), ("snapshot", 0), ("diff", 0)]
    # In a container, this machine has nothing that could be imported.
    real = (site / "before.json.gz").read_bytes()
    FakeFleet(site, app1="app", app2="app").snapshot("before.json.gz")
    assert next(steps) == ("import", 0)
    assert "net.core.somaxconn: 4096" in (site / "baseline.yml").read_text()
    (site / "before.json.gz").write_bytes(real)
    (site / "baseline.yml").write_text(MET)
    assert next(steps) == ("check", 0)
    assert list(islice(steps, 2)) == [("check", 2), ("explain", 0)]
    (site / "baseline.yml").write_text(UNMET)
    assert list(steps) == [("lint", 0), ("plan", 2)]


def test_pull_request_gate(site):
    """The agreed baseline holds, and the pull request changes it."""
    (site / "baseline.yml").write_text(MET)
    for step in ("init -q", "add .", "commit -qm Start", "update-ref refs/remotes/origin/main HEAD"):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *step.split()], check=True)
    steps = follow("pull-request-gate")
    assert next(steps) == ("snapshot", 0)
    (site / "baseline.yml").write_text(UNMET)
    assert list(steps) == [("lint", 0), ("check", 2), ("check", 0)]
    assert "limits.nofile" in (site / "drift.md").read_text()


def test_pool_size(site, new_lab):
    """On a lab, with an application that is not the sample and that waits for its database."""
    new_lab()
    (site / "shop.yml").write_text(*blocks("pool-size", "yaml"))
    (site / "shop.js").write_text(*blocks("pool-size", "js"))
    shutil.copy(workload.build_war(SHOP), site / "shop.war")
    shutil.copy(SHOP / "shop.sql", site)
    cli.main(["init", "starter"])
    (site / "starter/inventory.yml").replace(site / "inventory.yml")
    (site / "baseline.yml").write_text("app: {liberty: {connectionManager.maxPoolSize: 20}}")
    said = {}
    for line in "".join(blocks("pool-size", "sh")).splitlines():
        command = line.split()[1]
        briefly = {"bench": " --duration=5 --warm-up=20", "sweep": " --duration=3 --warm-up=1 --repeats=3"}
        done = subprocess.run(
            line + briefly.get(command, ""), shell=True, env=playbooks.environment(), capture_output=True, text=True
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        said[command] = done.stdout
    assert "Bottleneck: pool" in said["bench"]
    assert re.search(r"^5 +3 .* pool +0\.[23]\dx .* worse$", said["sweep"], re.MULTILINE), said["sweep"]
    assert "data:image/svg" in (site / "pool.html").read_text()
