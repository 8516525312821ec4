import json
import shlex
import subprocess
import sys

import pytest
from host_state import files, heap, jvms

HOSTS = ("debian1", "redhat1")
SQL = "cd /; runuser -u postgres -- /usr/lib/postgresql/15/bin/psql -Atc 'SHOW %s'"
NOFILE = "awk '/open files/ {print $4}' /proc/$(pgrep -o -x '%s')/limits"
# How each value is observed, and what the baseline makes of it.
TUNED = {
    "sysctl -n net.ipv4.tcp_fin_timeout": "20",
    "sysctl -n net.ipv4.tcp_keepalive_time": "300",
    "su -s /bin/sh nobody -c 'ulimit -Sn'": "20000",
    NOFILE % "apache2|httpd": "20000",
    NOFILE % "postgres": "20000",
    "curl -sI -H 'Connection: keep-alive' localhost | grep -o 'timeout=.*[0-9]'": "timeout=3, max=500",
    "ss -Hltn 'sport = 80' | awk '{print $3}'": "700",
    SQL % "work_mem": "6MB",
    SQL % "max_connections": "80",
}
EVERYTHING = ("--yes", "--restart=all", "--allow-outage")


def running(host):
    return {command: host.check_output("sh -c %s", command) for command in TUNED}


def heaps(host):
    return {name: heap(arguments) for name, (_, arguments) in jvms(host).items()}


@pytest.fixture(scope="module")
def as_operator(lab, tmp_path_factory):
    """Options for an unprivileged user with a vaulted sudo password, who reaches redhat1 only through debian1."""
    folder = tmp_path_factory.mktemp("operator")
    jump, target = lab.variables("debian1"), lab.variables("redhat1")
    proxy = shlex.join([*lab.state.ssh_command("debian1")[:-1], "-W", "%h:%p", "tuner@127.0.0.1"])
    through = {
        "ansible_host": target["tiertune_address"],
        "ansible_port": 22,
        "ansible_ssh_common_args": f"{jump['ansible_ssh_common_args']} -o {shlex.quote(f'ProxyCommand={proxy}')}",
    }
    (folder / "hosts.json").write_text(json.dumps({"all": {"hosts": {"debian1": {}, "redhat1": through}}}))
    (folder / "secret.yml").write_text("ansible_user: tuner\nansible_become_password: only-for-this-test\n")
    (folder / "vault").write_text("vault-password")
    vault = f"--vault-password-file={folder}/vault"
    encrypt = [sys.executable, "-m", "ansible.cli.vault", "encrypt", vault, folder / "secret.yml"]
    subprocess.run(encrypt, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    return (f"-i{lab.inventory}", f"-i{folder}/hosts.json", f"-e@{folder}/secret.yml", vault)


def test_check_and_plan_leave_nothing_on_a_host_that_we_never_touched(lab, as_operator):
    def traces():
        places = "/etc /var/lib/tiertune /run/tiertune* /srv/was/wlp/usr"
        places += " /tmp/.attach* /tmp/ansible* /home/tuner/.ansible/tmp/*"
        return {name: files(lab.host(name), places) for name in HOSTS}

    before = traces()
    report = lab.report("check", *as_operator, expect=2)
    lab.tiertune("plan", *as_operator, "--restart=all", expect=2)
    assert traces() == before
    assert set(report["summary"]) <= {"ok", "drift", "not_persistent"}
    sources = {(row["host"], row["key"]): row["source"] for row in report["settings"]}
    assert sources["debian1", "max_connections"].endswith("postgresql.auto.conf")
    assert sources["redhat1", "KeepAliveTimeout"].startswith("/etc/httpd/conf/httpd.conf")
    assert sources["redhat1", "executor.maxThreads"].endswith("threads.xml")


def test_without_become_check_reads_what_it_can_and_says_the_rest(lab):
    report = lab.report("check", "-e", "ansible_become=false", "--limit=debian1", expect=1)
    by_key = {row["key"]: row for row in report["settings"]}
    assert (by_key["net.ipv4.tcp_fin_timeout"]["running"], by_key["KeepAliveTimeout"]["stored"]) == ("45", "9")
    assert (by_key["work_mem"]["state"], by_key["work_mem"]["running"]) == ("unreadable", None)


def test_apply_then_rollback_leaves_every_file_and_running_value_as_it_was(lab, as_operator):
    def state():
        return {name: (files(lab.host(name)), running(lab.host(name)), heaps(lab.host(name))) for name in HOSTS}

    before = state()
    assert "give --allow-outage" in lab.report("apply", *as_operator, "--yes", "--restart=all", expect=1)["errors"][0]
    assert state() == before
    lab.tiertune("apply", *as_operator, *EVERYTHING)
    assert [running(lab.host(name)) for name in HOSTS] == [TUNED, TUNED]
    assert heaps(lab.host("redhat1")) == {"billing": "-Xmx300m", "orders": "-Xmx300m"}
    lab.tiertune("rollback", *EVERYTHING)
    assert state() == before


def test_a_change_to_one_applications_jvm_leaves_the_others_files_and_process_alone(lab, tmp_path):
    host = lab.host("redhat1")
    (tmp_path / "b.yml").write_text(
        "app:\n  jvm[billing]: {Xmx: 320m}\n  liberty[billing]: {executor.maxThreads: 45}\n"
    )
    on_disk, process = files(host), jvms(host)["orders"]
    lab.tiertune("apply", f"--baseline={tmp_path}/b.yml", "--limit=redhat1", *EVERYTHING)
    touched = [path for path, found in files(host).items() if on_disk.get(path) != found]
    assert touched
    assert [path for path in touched if "/servers/billing/" not in path] == []
    assert (heaps(host)["billing"], jvms(host)["orders"]) == ("-Xmx320m", process)
    lab.tiertune("rollback", "--limit=redhat1", *EVERYTHING)
