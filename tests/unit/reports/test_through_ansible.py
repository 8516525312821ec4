"""Real Ansible runs that only read: this machine, and loopback ports that stand for dead and hanging hosts."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tiertune import playbooks

OSTYPE = "all: {sysctl: {kernel.ostype: Linux}}"


def test_sigterm_stops_ansible_and_its_workers(tmp_path):
    (tmp_path / "b.yml").write_text(OSTYPE)
    with socket.create_server(("127.0.0.1", 0)) as hanging:
        hanging.settimeout(60)
        words = ["-i", "127.0.0.1,", "-b", "b.yml", f"-eansible_port={hanging.getsockname()[1]} ansible_timeout=600"]
        process = subprocess.Popen(
            [sys.executable, "-m", "tiertune", "check", *words],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        with hanging.accept()[0] as attempt:
            process.terminate()
            attempt.settimeout(60)
            while attempt.recv(4096):  # ends only because the ssh is gone
                pass
    assert process.communicate()[1].endswith("tiertune: interrupted\n")
    assert process.returncode == 1


def test_dead_and_hanging_hosts_cost_one_attempt_and_spoil_nothing(tiertune_check, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as hanging, socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        hosts = {
            name: {"ansible_host": "127.0.0.1", "ansible_port": server.getsockname()[1], "ansible_timeout": 600}
            for name, server in (("hanging", hanging), ("dead", dead))
        }
        hosts["here"] = {"ansible_connection": "local"}
        (tmp_path / "hosts.yml").write_text(yaml.dump({"all": {"hosts": hosts}}))
        (tmp_path / "b.yml").write_text(OSTYPE)
        report = tiertune_check(tmp_path / "b.yml", "--timeout=6", inventory=tmp_path / "hosts.yml")

        hanging.settimeout(10)
        with hanging.accept()[0] as attempt:
            attempt.settimeout(10)
            while attempt.recv(4096):  # ends only because the ssh is gone
                pass
        hanging.setblocking(False)
        with pytest.raises(BlockingIOError):
            hanging.accept()
    failures = {row["host"]: row["detail"] for row in report.result["settings"] if row["state"] == "unreachable"}
    assert failures["hanging"] == "no answer within 6 s"
    assert "refused" in failures["dead"]
    assert [(row["host"], row["running"]) for row in report.settings("sysctl.kernel.ostype")] == [("here", "Linux")]
    with pytest.raises(pytest.fail.Exception, match="no answer within"):
        report.assert_clean()
    with pytest.raises(pytest.fail.Exception, match="was not compared"):
        report.settings("sysctl.kernel.ostype", "dead")


def test_the_verify_role_fails_its_play_and_writes_reports(tmp_path):
    (tmp_path / "b.yml").write_text(OSTYPE.replace("Linux", "Plan9"))
    given = {"verify_baseline": "b.yml", "tiertune_reports": ["r.csv"]}
    play = {"hosts": "all", "gather_facts": False, "vars": given, "roles": ["tiertune.stack.verify"]}
    (tmp_path / "verify.yml").write_text(yaml.dump([play]))
    done = subprocess.run(
        [sys.executable, "-m", "ansible.cli.playbook", "-i", "here,", "-c", "local", "verify.yml"],
        cwd=tmp_path,
        env={**playbooks.environment(), "ANSIBLE_SHOW_CUSTOM_STATS": "true"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, "Plan9" in done.stdout) == (2, True)
    assert '"command": "check"' in done.stdout.partition("CUSTOM STATS")[2]
    assert "here,,,sysctl,kernel.ostype,Plan9,,Linux," in (tmp_path / "r.csv").read_text()


def test_ansible_builder_takes_the_execution_environment(tmp_path):
    definition = (Path(__file__).parents[3] / "examples/awx/execution-environment.yml").read_text()
    galaxy = yaml.safe_load((playbooks.COLLECTION / "galaxy.yml").read_text())
    tarball = "{namespace}-{name}-{version}.tar.gz".format(**galaxy)
    (tmp_path / "execution-environment.yml").write_text(definition)
    (tmp_path / tarball).touch()
    subprocess.run([Path(sys.executable).with_name("ansible-builder"), "create"], cwd=tmp_path, check=True)
    (wanted,) = yaml.safe_load((tmp_path / "context/_build/requirements.yml").read_text())["collections"]
    assert (tmp_path / "context/_build" / wanted["name"]).is_file()
