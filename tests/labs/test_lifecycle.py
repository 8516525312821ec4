"""Interruptions, labs side by side, OpenTofu, and what `down` leaves."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from live_lab import QUICK

from tiertune import workload
from tiertune.lab import engine
from tiertune.lab.terraform import Terraform


@pytest.fixture
def bare(tmp_path):
    def written(hosts="{db: {groups: [db], count: 2, memory_mb: 256}}"):
        (tmp_path / "bare.yml").write_text(f"hosts: {hosts}")
        return tmp_path / "bare.yml"

    return written


def owned(docker, name):
    with engine.using(docker):
        label = f"--filter=label=tiertune.lab={name}"
        return docker.run("ps", "-aq", label).split() + docker.run("network", "ls", "-q", label).split()


def interrupt_up(lab, words, when, how):
    command = [sys.executable, "-m", "tiertune", "up", f"--name={lab.name}", *map(str, words)]
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    )
    while not when():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.1)
    os.killpg(process.pid, how)
    said = process.communicate()[1]
    assert process.returncode != 0
    assert "Traceback" not in said
    return said


def has_a_container(lab):
    record = lab.state.record()
    return record and lab.engine.run("ps", "-aq", f"--filter=label=tiertune.lab={record.variables['name']}")


def test_two_labs_side_by_side_one_with_opentofu(new_lab, bare):
    one, two, path = new_lab("one"), new_lab("two"), bare()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda lab, more: lab.tiertune("up", path, "--hosts-only", *more), [one, two], [[], ["--tofu"]]))
    assert one.state.passwords() != two.state.passwords()
    for lab in (one, two):
        assert lab.host("db1").check_output("getent hosts db2").split()[0] == lab.variables("db2")["tiertune_address"]
        assert "No changes." in Terraform(lab.state, lab.state.record()).run("plan")
    assert "registry.opentofu.org" in (Terraform(two.state, two.state.record()).root / "terraform.tfstate").read_text()

    docker, name = one.engine, one.state.record().variables["name"]
    assert len(owned(docker, name)) == 3
    one.tiertune("down")
    assert owned(docker, name) == []
    assert not one.folder.exists()
    assert two.host("db2").check_output("hostname") == "db2"


def test_hosts_keep_their_files_when_others_come_or_after_a_stop(new_lab, bare):
    lab = new_lab()
    lab.tiertune("up", bare(), "--hosts-only")
    lab.host("db2").check_output("echo kept >/root/note")
    lab.engine.run("stop", lab.container("db2"))
    lab.tiertune("up", bare("{a: {groups: [driver]}, db: {groups: [db], count: 3, memory_mb: 256}}"), "--hosts-only")
    assert sorted(lab.state.hosts()) == ["a1", "db1", "db2", "db3"]
    assert lab.tiertune("ssh", "db2", "cat /root/note").stdout == "kept\n"


@pytest.mark.parametrize("then", ["up", "down"])
def test_an_interrupted_terraform_can_be_run_again_or_taken_down(new_lab, bare, then):
    lab = new_lab()
    assert "interrupted" in interrupt_up(lab, [bare(), "--hosts-only"], lambda: has_a_container(lab), signal.SIGINT)
    docker, name = lab.engine, lab.state.record().variables["name"]
    # As if Terraform had been killed before it wrote anything down.
    (Terraform(lab.state, lab.state.record()).root / "terraform.tfstate").unlink(missing_ok=True)
    lab.tiertune(then, *(["--hosts-only"] if then == "up" else []))
    assert len(owned(docker, name)) == {"up": 3, "down": 0}[then]


def test_an_up_that_was_killed_while_installing_can_be_run_again(new_lab):
    lab = new_lab()
    lab.tiertune("up", "single", QUICK, "--hosts-only")
    interrupt_up(lab, [], lambda: lab.host("host1").run("pgrep -x dpkg").succeeded, signal.SIGKILL)
    lab.tiertune("up")
    assert workload.make_trade(lab.url).clone == "host1/clone1"


def test_a_failed_installation_is_not_followed_by_a_clean_check(new_lab, bare):
    lab = new_lab()
    lab.tiertune("up", bare("{db: {groups: [db]}, driver: {groups: [driver]}}"), "--hosts-only")
    lab.host("db1").check_output("ln -sf /bin/false /usr/bin/apt-get")
    said = lab.tiertune("up", expect=1).stderr
    assert "Installation failed on db1" in said
