"""A server with no unit and no REST connector, in a folder of its owner's choosing."""

import pytest
from live_lab import rows
from live_liberty import put

FOLDER = "/srv/billing/servers/billing"
AS_OWNER = "cd / && runuser -u nobody -- env WLP_USER_DIR=/srv/billing FROM_SHELL=kept /opt/wlp/bin/server"
SERVER_XML = """<server>
    <featureManager><feature>servlet-6.0</feature><feature>jdbc-4.3</feature></featureManager>
    <httpEndpoint id="defaultHttpEndpoint" httpPort="${port}"/>
    <executor maxThreads="${threads}"/>
    <dataSource jndiName="jdbc/ledger"><properties/></dataSource>
</server>
"""
CONFIGURATION = f"cd {FOLDER} && find . \\( -name logs -o -name workarea -o -name tranlog \\) -prune -o -print | sort"


@pytest.fixture(scope="module")
def host(lab):
    host = lab.host("app1")
    put(host, f"{FOLDER}/server.xml", SERVER_XML)
    put(host, f"{FOLDER}/bootstrap.properties", "port=9200\nthreads=40\n")
    put(host, f"{FOLDER}/jvm.options", "-Xmx100m\r\n-XX:TieredStopAtLevel=1\r\n-Xnoclassgc\r\n-Ddb.password=hush")
    put(host, f"{FOLDER}/server.env", "JAVA_HOME=/usr/lib/jvm/default-java\n")
    host.check_output(f"chown -R nobody /srv/billing && {AS_OWNER} start billing")
    yield host
    host.check_output(f"{AS_OWNER} stop billing; rm -r /srv/billing")


def pid(host):
    return host.check_output("pgrep -u nobody -x java")


def files(host):
    return host.check_output(f"{CONFIGURATION} && sha256sum server.xml server.env jvm.options")


def baseline(folder, jvm, liberty="{executor.maxThreads: 40}"):
    (folder / "b.yml").write_text(f"app:\n  jvm[billing]: {jvm}\n  liberty[billing]: {liberty}\n")
    return f"--baseline={folder / 'b.yml'}"


def test_check_reads_it_and_says_how(lab, host, tmp_path):
    before = files(host)
    report = lab.report("check", baseline(tmp_path, "{Xmx: 100m}"))
    (heap,), (threads,) = rows(report, key="Xmx"), rows(report, key="executor.maxThreads")
    assert (heap["running"], heap["source"], heap.get("evidence")) == ("100m", f"{FOLDER}/jvm.options", None)
    assert threads["running"] == "40"
    assert "unchanged since it started" in threads["evidence"]
    assert "restConnector-2.0" in threads["evidence"]
    assert files(host) == before
    lab.tiertune("snapshot", f"--output={tmp_path / 'all.json'}")
    assert "hush" not in (tmp_path / "all.json").read_text()


def test_apply_restarts_it_as_its_owner_did_and_rollback_leaves_no_trace(lab, host, tmp_path):
    before, first = files(host), pid(host)
    only = ("--only=jvm[billing].*", "--only=liberty[billing].*", "--yes")
    settings = "{executor.maxThreads: 60, connectionManager.maxPoolSize: 70}"
    changed = baseline(tmp_path, "{Xmx: 131m, Xnoclassgc: false}", settings)

    report = lab.report("apply", changed, *only, expect=None)
    assert {row["key"]: row["state"] for row in rows(report)} == {
        "Xmx": "pending_restart",
        "Xnoclassgc": "pending_restart",
        "executor.maxThreads": "ok",
        "connectionManager.maxPoolSize": "pending_restart",  # a first connectionManager restarts applications
    }
    assert pid(host) == first

    lab.tiertune("apply", changed, *only, "--restart=app", "--allow-outage")
    arguments = host.check_output(f"ps -ww -o args= {pid(host)}").split()
    assert "-Xmx131m" in arguments
    assert "-Xnoclassgc" not in arguments
    assert "FROM_SHELL=kept" in host.check_output(f"runuser -u nobody -- cat /proc/{pid(host)}/environ")
    lab.tiertune("check", changed)

    lab.tiertune("rollback", "--yes", "--restart=app", "--allow-outage")
    assert files(host) == before
    assert "-Xmx131m" not in host.check_output(f"ps -ww -o args= {pid(host)}")


@pytest.mark.parametrize(
    ("jvm", "cause", "restarted"),
    [
        ("{XX:UseG1GC: true, XX:ParallelGCThreads: 1, XX:ConcGCThreads: 9}", "java refuses", False),
        ("{Djava.security.manager: nope}", "server start billing failed", True),
    ],
)
def test_an_option_that_stops_it_is_put_back(lab, host, tmp_path, jvm, cause, restarted):
    before, first = files(host), pid(host)
    words = (baseline(tmp_path, jvm), "--only=jvm[billing].*", "--yes", "--restart=app", "--allow-outage")
    done = lab.tiertune("apply", *words, expect=1)
    assert cause in " ".join((done.stdout + done.stderr).split())
    assert (files(host), pid(host) != first) == (before, restarted)
    assert host.socket("tcp://127.0.0.1:9200").is_listening
