"""Reading the lab in the other ways: import, snapshots, sliced jobs and the fixed collector. No tuning changes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tiertune import playbooks

# A rule that no one slice can decide, and that is broken whatever the values are.
ACROSS_TIERS = """
app: {liberty: {connectionManager.maxPoolSize: {min: 1}}}
db: {postgresql: {max_connections: {min: 1}}}
rules:
  - id: across-tiers
    values: {pools: {sum: liberty.connectionManager.maxPoolSize}, room: {max: postgresql.max_connections}}
    require: value.pools + value.room < 0
    message: "{{ value.pools }} pooled, {{ value.room }} allowed"
"""


def values(report):
    fields = ("host", "instance", "element", "layer", "key", "wanted", "stored", "running", "state")
    return sorted(tuple(str(row.get(name)) for name in fields) for row in report["settings"])


def test_a_baseline_imported_from_the_lab_checks_clean(lab, tmp_path):
    lab.tiertune("import", "--hosts=all", "-o", tmp_path / "b.yml")
    live = lab.report("check", "-b", tmp_path / "b.yml", "--save-snapshot", tmp_path / "s.json")
    assert list(live["summary"]) == ["ok"]
    assert {"sysctl", "limits", "httpd", "jvm", "liberty", "postgresql"} <= {row["layer"] for row in live["settings"]}
    assert values(lab.report("check", "--snapshot", tmp_path / "s.json")) == values(live)
    for secret in ("tiertune_db_password", "tiertune_admin_password"):
        assert lab.variables("db1")[secret] not in (tmp_path / "b.yml").read_text() + (tmp_path / "s.json").read_text()


def run_on_a_worker(folder, inventory, playbook, variables, baseline):
    """ansible-runner's three stages, as AWX chains them; gives the job's set_stats data."""
    for name, text in {
        "project/job.yml": yaml.dump([{"ansible.builtin.import_playbook": f"tiertune.stack.{playbook}"}]),
        "project/baseline.yml": baseline,
        "inventory/hosts.yml": yaml.dump(inventory),
        "env/extravars": json.dumps({"tiertune_baseline": "baseline.yml", **variables}),
    }.items():
        (folder / "controller" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "controller" / name).write_text(text)
    stream = b""
    for stage in (
        ["transmit", folder / "controller", "--playbook=job.yml"],
        ["worker", f"--private-data-dir={folder / 'worker'}"],
        ["process", folder / "controller"],
    ):
        command = [Path(sys.executable).with_name("ansible-runner"), *stage]
        stream = subprocess.run(command, input=stream, env=playbooks.environment(), capture_output=True).stdout
    events = [json.loads(path.read_text()) for path in (folder / "controller/artifacts").rglob("job_events/*.json")]
    (stats,) = (event["event_data"] for event in events if event["event"] == "playbook_on_stats")
    return stats["artifact_data"]


def sliced(inventory, names):
    """AWX gives a slice an inventory of its own hosts only."""
    groups = {
        group: {"hosts": {name: {} for name in members["hosts"] if name in names}}
        for group, members in inventory["all"]["children"].items()
    }
    hosts = {name: inventory["all"]["hosts"][name] for name in names}
    return {"all": {"vars": inventory["all"]["vars"], "children": groups, "hosts": hosts}}


def test_slices_on_two_workers_merge_into_the_findings_of_one_run(lab, tmp_path):
    inventory = yaml.safe_load(lab.inventory.read_text())
    artifacts = {}
    for names in (("web1", "app1"), ("app2", "db1")):
        part = sliced(inventory, names)
        artifacts |= run_on_a_worker(tmp_path / names[0], part, "check", {"tiertune_slice": True}, ACROSS_TIERS)
    given = {**artifacts, "tiertune_slices": 2, "tiertune_reports": [str(tmp_path / "merged.json")]}
    assert run_on_a_worker(tmp_path / "merge", {}, "merge", given, ACROSS_TIERS)["tiertune"]["exit_code"] == 2

    (tmp_path / "baseline.yml").write_text(ACROSS_TIERS)
    single = lab.report("check", "-b", tmp_path / "baseline.yml", expect=2)
    merged = json.loads((tmp_path / "merged.json").read_text())
    found = [
        sorted((one["id"], one["state"], one["message"], sorted(one["hosts"])) for one in report["findings"])
        for report in (merged, single)
    ]
    assert found[0] == found[1]
    assert ("across-tiers", "broken") in [one[:2] for one in found[0]]
    assert values(merged) == values(single)


@pytest.fixture
def monitor(lab):
    """An account on every host that has the lab's key, and no sudo."""
    hosts = [lab.host(name) for name in lab.state.hosts()]
    for host in hosts:
        host.check_output("useradd -m -p '*' monitor && cd /etc/ssh/authorized_keys && cp ansible monitor")
    yield "-e", "ansible_user=monitor", "-e", "ansible_become=false"
    for host in hosts:
        host.run("rm -f /usr/local/sbin/tiertune-collect /etc/sudoers.d/tiertune-collect")
        host.run("rm /etc/ssh/authorized_keys/monitor; userdel -rf monitor")


def test_the_collector_gives_an_unprivileged_account_what_root_reads(lab, monitor):
    lab.playbook("tiertune.stack.collector", "-e", "collector_account=monitor")
    as_root = lab.report("check")
    host = lab.host("web1")
    # A process of the account's own, named as a web server, must not be discovered.
    start = "cp /bin/sleep ~/httpd; setsid ~/httpd 300 </dev/null >/dev/null 2>&1 & echo $!"
    decoy = host.check_output("runuser -u monitor -- sh -c %s", start)
    try:
        assert values(lab.report("check", "--collector", *monitor)) == values(as_root)
    finally:
        host.check_output("kill %s", decoy)
    for command in ("/usr/local/sbin/tiertune-collect x", "X=1 /usr/local/sbin/tiertune-collect", "id"):
        refused = host.run(f"runuser -u monitor -- sudo -n {command}")
        assert (refused.failed, refused.stdout, refused.stderr[:5]) == (True, "", "sudo:")
