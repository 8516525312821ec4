"""Liberty and its JVM in the lab."""

import pytest
from live_lab import rows
from live_liberty import Clone, eventually, put

ONLY_HERE = "--limit=app2"


@pytest.fixture(scope="module")
def clone(lab):
    return Clone(lab, "app2", 2)


def differences(report):
    found = [row for row in rows(report) if row["layer"] in ("jvm", "liberty") and row["state"] != "ok"]
    assert [row for row in found if not row["instance"].startswith("clone2")] == []
    return {row["key"].rpartition(".")[2]: row for row in found}


def baseline(folder, text):
    (folder / "baseline.yml").write_text(f"extends: oltp\napp:\n{text}")
    return f"--baseline={folder / 'baseline.yml'}"


def test_the_baseline_is_in_force(clone):
    flags = clone.jcmd("VM.flags").split()
    assert {f"-XX:MaxHeapSize={608 * 2**20}", "-XX:+ExitOnOutOfMemoryError"} <= set(flags)
    source = clone.rest("config/dataSource/trade")
    assert (source["statementCacheSize"], source["connectionManagerRef"]["maxPoolSize"]) == (60, 20)
    assert clone.rest("validation/dataSource/trade")["successful"] is True


def test_clones_are_unprivileged_and_keep_their_secrets(lab, clone):
    host = clone.host
    assert [process.user for process in host.process.filter(comm="java")] == ["liberty", "liberty"]
    assert host.check_output("ss -Hltn 'sport = :9444'").split()[3] in ("127.0.0.1:9444", "[::ffff:127.0.0.1]:9444")
    assert host.check_output("curl -so /dev/null -w '%{http_code}' http://127.0.0.1:9081/ibm/api/config/") == "404"
    assert host.file("/opt/wlp/usr/shared/config/clones.xml").mode == 0o640
    visible = host.check_output(f"ps -eww -o args; cat {clone.folder}/logs/messages.log")
    variables = lab.variables("app2")
    assert not any(variables[f"tiertune_{name}_password"] in visible for name in ("db", "admin"))


def test_each_way_that_another_source_wins_is_named_and_mended(lab, clone):
    host, folder, pid = clone.host, clone.folder, clone.pid
    first_heap = int(clone.jcmd("VM.flags").partition("-XX:InitialHeapSize=")[2].split()[0])
    late = f"{folder}/configDropins/overrides/ZZZ-late.xml"
    host.check_output(f"cp -p {folder}/server.env /root/server.env.kept")
    try:
        host.check_output(f"echo 'JVM_ARGS=-Xmx300m -Downer=yes' >> {folder}/server.env")
        put(host, f"{folder}/jvm.options", "-Xms64m \n")
        pool = '<connectionManager maxPoolSiz="7" connectionTimeout="3s"/>'
        put(host, late, f'<server><dataSource id="trade" statementCacheSize="abc">{pool}</dataSource></server>')
        eventually(lambda: clone.pool()["connectionTimeout"] == 3)

        found = differences(lab.report("check", ONLY_HERE, expect=2))
        assert {key: (row["state"], row["running"], row["source"]) for key, row in found.items()} == {
            "Xmx": ("not_persistent", "608m", f"{folder}/server.env"),
            "Xms": ("not_persistent", f"{first_heap // 2**20}m", f"{folder}/jvm.options"),
            "statementCacheSize": ("drift", "10", late),
            "connectionTimeout": ("drift", "3s", late),
        }

        lab.tiertune("apply", ONLY_HERE, "--yes")
        assert clone.rest("config/dataSource/trade")["statementCacheSize"] == 60
        assert clone.pool()["connectionTimeout"] == 10
        assert host.check_output(f"grep ^JVM_ARGS {folder}/server.env | tail -1") == "JVM_ARGS=-Downer=yes"
        assert not host.file(f"{folder}/jvm.options").contains("^-Xms")
        lab.tiertune("rollback", ONLY_HERE, "--yes")
        assert clone.pool()["connectionTimeout"] == 3
    finally:
        host.check_output(f"rm -f {late} {folder}/jvm.options; mv /root/server.env.kept {folder}/server.env")
    eventually(lambda: clone.pool()["connectionTimeout"] == 10)
    assert (clone.pid, clone.interruptions()) == (pid, [])


def test_misspelt_names_do_not_pass(lab, tmp_path):
    text = "  jvm: {'XX:UseG1GCC': true}\n  liberty: {connectionManager.maxPoolSiz: 7}\n"
    errors = " ".join(lab.report("check", ONLY_HERE, baseline(tmp_path, text), expect=1)["errors"])
    assert "XX:UseG1GC?" in errors
    assert "connectionManager.maxPoolSize?" in errors


def test_what_would_interrupt_waits_for_any_restart_and_so_does_its_undoing(lab, clone, tmp_path):
    changed = baseline(
        tmp_path,
        """
  jvm[clone2]: {Dtime: "3:20 PM"}
  liberty[clone2]:
    connectionManager.maxPoolSize: 22
    transaction.totalTranLifetimeTimeout: 45s
    httpOptions.readTimeout: 50s
""",
    )

    def live():
        options = clone.rest("config/httpEndpoint/defaultHttpEndpoint")["httpOptionsRef"]
        timeout = clone.rest("config/transaction")[0]["totalTranLifetimeTimeout"]
        return clone.pool()["maxPoolSize"], timeout, options["readTimeout"]

    waiting = differences(lab.report("apply", ONLY_HERE, "--yes", changed, expect=None))
    try:
        assert {key: row["state"] for key, row in waiting.items()} == dict.fromkeys(
            ("Dtime", "totalTranLifetimeTimeout", "readTimeout"), "pending_restart"
        )
        assert (live(), clone.interruptions()) == ((22, 60, 60), [])
        clone.restart()
        assert live() == (22, 45, 50)
        assert r"time=3\:20 PM" in clone.jcmd("VM.system_properties").splitlines()
        lab.tiertune("rollback", ONLY_HERE, "--yes", expect=None)
        assert (live(), clone.interruptions()) == ((22, 45, 50), [])
    finally:
        lab.tiertune("apply", ONLY_HERE, "--yes", "--restart=app")
    assert live() == (20, 60, 60)
    assert clone.host.file(f"{clone.folder}/configDropins/overrides").listdir() == ["jvm.options", "zz-tiertune.xml"]
