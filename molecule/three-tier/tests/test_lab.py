"""The lab as a whole: what Terraform built, that nothing is left to do, and that it survives a restart."""

import json
import stat

import pytest

from tiertune import workload
from tiertune.lab import hosts
from tiertune.lab.terraform import Terraform

HOSTS = ["web1", "app1", "app2", "db1"]
MAIN_PROCESSES = (
    "systemctl show --property=Id,MainPID,ExecMainStartTimestampMonotonic --type=service --state=running '*'"
)


def container(lab, host):
    return json.loads(lab.engine.run("inspect", lab.container(host)))[0]


def test_a_trade_goes_through_every_tier(lab):
    trade = workload.make_trade(lab.url)
    stored = lab.host("db1").check_output(
        "runuser -u postgres -- psql -At trade -c %s", f"select symbol, quantity from orders where id = {trade.order}"
    )
    assert stored == f"{trade.symbol}|{trade.quantity}"


@pytest.mark.parametrize("host", HOSTS)
def test_hosts_are_unprivileged_limited_and_published_on_loopback(lab, host):
    built, declared = container(lab, host)["HostConfig"], lab.variables(host)
    assert built["Privileged"] is False
    assert built["Memory"] == declared["tiertune_memory_mb"] * 2**20
    assert built["CpuQuota"] == declared["tiertune_cpus"] * built["CpuPeriod"]
    assert {binding["HostIp"] for bindings in built["PortBindings"].values() for binding in bindings} == {"127.0.0.1"}


@pytest.mark.parametrize("host", HOSTS)
def test_passwords_are_in_no_process_list_or_log(lab, host):
    seen = lab.host(host).check_output(
        "ps -eww -o args; journalctl --no-pager; find /var/log -name '*.log' -exec cat {} +"
    )
    assert "sshd" in seen
    assert [name for name, password in lab.state.passwords().items() if password in seen] == []


def test_only_the_owner_can_read_the_labs_secrets(lab):
    passwords = [password.encode() for password in lab.state.passwords().values()]
    files = [path for path in lab.folder.rglob("*") if path.is_file() and ".terraform" not in path.parts]
    secret = [path for path in files if any(text in path.read_bytes() for text in (*passwords, b"PRIVATE KEY"))]
    assert {path.name: stat.S_IMODE(path.stat().st_mode) for path in secret} == dict.fromkeys(
        ["inventory.yml", "passwords.json", "id_ed25519"], 0o600
    )


def test_a_second_terraform_plan_is_empty(lab):
    assert "No changes." in Terraform(lab.state, lab.state.record()).run("plan")


def test_a_second_apply_changes_and_restarts_nothing(lab):
    before = {host: lab.host(host).check_output(MAIN_PROCESSES) for host in HOSTS}
    assert all("MainPID=" in listing for listing in before.values())
    report = lab.report("apply", "--yes", "--restart=all")
    assert not report.get("steps")
    assert {host: lab.host(host).check_output(MAIN_PROCESSES) for host in HOSTS} == before
    assert not any(password in json.dumps(report) for password in lab.state.passwords().values())


def test_the_stack_comes_back_clean_after_a_restart_of_every_host(lab):
    started = {host: container(lab, host)["State"]["StartedAt"] for host in HOSTS}
    lab.engine.run("stop", *map(lab.container, HOSTS))
    lab.engine.run("start", *map(lab.container, HOSTS))  # the database last, which is the hardest order
    hosts.wait_for_boot(lab.state)
    lab.wait_for_clones()
    lab.wait_for_answer()

    assert all(container(lab, host)["State"]["StartedAt"] != started[host] for host in HOSTS)
    for host in HOSTS:
        assert lab.host(host).check_output("hostname -I").split() == [lab.variables(host)["tiertune_address"]]
        assert lab.host(host).check_output("systemctl is-system-running --wait") == "running"
    assert workload.make_trade(lab.url).order > 0
    summary = lab.report("check")["summary"]
    assert summary["ok"] >= 40
