"""Hosts that tiertune did not build on its own engine: machines that exist, and an engine behind SSH."""

import json
import os
import shlex
import shutil
import socket
import subprocess

import pytest
from live_lab import QUICK

from tiertune import workload
from tiertune.lab import engine, image

THREE_HOSTS = "hosts: {web: {groups: [web]}, app: {groups: [app]}, db: {groups: [db]}}"
# sshd shares the engine's network, so it sees the ports that are published there, as a real login would.
LOGIN = """
ssh-keygen -A && mkdir -p /run/sshd && echo "$KEY" >/run/keys && usermod -p '*' root &&
exec /usr/sbin/sshd -D -e -f /dev/null -o ListenAddress=127.0.0.1:$PORT -o AuthorizedKeysFile=/run/keys
"""


def test_machines_that_exist_are_provisioned_through_their_firewalls(new_lab, tmp_path):
    """Each firewalld has only its own container's network."""
    (tmp_path / "three.yml").write_text(THREE_HOSTS)
    lab = new_lab()
    lab.tiertune("up", tmp_path / "three.yml", QUICK, "--hosts-only")
    tasks = [
        {"include_role": {"name": "tiertune.stack._common", "tasks_from": "packages"}},
        {"systemd_service": {"name": "dbus", "state": "reloaded"}},  # for polkit's user, which the packages made
        {"systemd_service": {"name": "firewalld", "state": "started"}},
    ]
    play = {"hosts": "all", "vars": {"_common_packages": ["firewalld", "netbase"]}, "tasks": tasks}
    (tmp_path / "firewalld.yml").write_text(json.dumps([play]))
    lab.playbook(tmp_path / "firewalld.yml")

    existing = (f"--inventory={lab.inventory}", "--extra-vars=tiertune_firewall=true")
    assert "give --yes" in lab.tiertune("up", *existing, expect=1).stderr
    assert not lab.host("app1").exists("java")
    lab.tiertune("up", *existing, "--sample", "--yes")
    assert workload.make_trade(lab.url).clone == "app1/clone1"
    for name, ports in {"web1": "80/tcp", "app1": "9080/tcp", "db1": "5432/tcp"}.items():
        for when in ("", "--permanent"):
            assert lab.host(name).check_output(f"firewall-cmd --list-ports {when}") == ports


@pytest.fixture
def remote_engine(tmp_path, monkeypatch):
    """This machine's own engine, reached as `ssh://root@engine` through an sshd on loopback."""
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "config").write_text(
        f"Host engine\nHostName 127.0.0.1\nPort {port}\nIdentityFile {tmp_path}/key\nConnectionAttempts 30\n"
        f"UserKnownHostsFile {tmp_path}/known_hosts\nStrictHostKeyChecking accept-new\n"
    )
    wrapper = tmp_path / "bin/ssh"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {shlex.quote(str(tmp_path / "config"))} "$@"\n')
    wrapper.chmod(0o755)
    with engine.using(engine.choose()) as local:
        login = local.run(
            *("run", "--detach", "--network=host", f"--env=PORT={port}"),
            f"--env=KEY={(tmp_path / 'key.pub').read_text().strip()}",
            f"--volume={local.host.removeprefix('unix://')}:/run/docker.sock",
            f"--volume={shutil.which('docker')}:/usr/bin/docker:ro",
            *(image.ensure(local).tag, "sh", "-c", LOGIN),
        ).strip()
        monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)
        monkeypatch.setenv("DOCKER_HOST", "ssh://root@engine")
        yield
        local.run("rm", "--force", login)


def test_a_lab_on_a_remote_engine(remote_engine, new_lab):
    lab = new_lab()
    said = lab.tiertune("up", "single", QUICK).stdout
    assert "ProxyJump=root@engine" in lab.variables("host1")["ansible_ssh_common_args"]
    port = lab.variables("host1")["tiertune_published"]["80"]
    assert f"ssh -N -L {port}:127.0.0.1:{port} ssh://root@engine" in said
    assert workload.make_trade(lab.url).clone == "host1/clone1"
    assert lab.tiertune("ssh", "host1", "hostname").stdout == "host1\n"
    docker, container = lab.engine, lab.container("host1")
    assert container in docker.run("ps", "--format={{.Names}}")
    lab.tiertune("down")
    assert container not in docker.run("ps", "--all", "--format={{.Names}}")
