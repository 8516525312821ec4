"""IBM HTTP Server's layout over a real Apache. The plug-in's file is real in form; nothing routes by it."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from web_tools import at_balancer, baseline, by_key, checksums, states

SCENARIO = Path(__file__).parents[1]
WISH = f"--baseline={SCENARIO / 'baseline.yml'}"
TUNED = yaml.safe_load((SCENARIO / "baseline.yml").read_text())["web"]
CONF = "/opt/IBM/HTTPServer/conf"
PLUGIN = f"{CONF}/plugin-cfg.xml"


@pytest.fixture
def web(lab):
    return lab.host("web1")


def servers(web):
    root = ElementTree.fromstring(web.file(PLUGIN).content)
    return {server.get("Name"): server.attrib for server in root.findall("ServerCluster/Server")}


def parent(web):
    return web.file("/opt/IBM/HTTPServer/logs/httpd.pid").content_string


def keep_alive(web):
    return web.check_output("curl -sSI -H 'Connection: keep-alive' localhost/ | grep -o 'timeout=[0-9]*'")


def test_the_settings_are_in_force(lab, web):
    assert keep_alive(web) == "timeout=4"
    assert [(found["MaxConnections"], found["LoadBalanceWeight"]) for found in servers(web).values()] == [
        ("20", "2"),
        ("20", "5"),
    ]
    assert {row["instance"] for row in lab.report("check", WISH)["settings"]} == {"ihs"}


def test_drift_is_named_check_mode_leaves_it_and_the_role_mends_it(lab, web):
    web.check_output(f"echo 'KeepAliveTimeout 9' >>{CONF}/httpd.conf")
    web.check_output(f'sed -i \'s/RetryInterval="30"/RetryInterval="90"/\' {PLUGIN} && kill -USR1 {parent(web)}')
    found = lab.report("check", WISH, expect=2)
    assert states(found) == {"KeepAliveTimeout": "drift", "ServerCluster.RetryInterval": "drift"}
    assert by_key(found)["KeepAliveTimeout"]["source"] == f"{CONF}/httpd.conf"

    before = checksums(web, CONF)
    assert "changed=1" in lab.playbook(SCENARIO / "tune.yml", "--check").stdout
    assert checksums(web, CONF) == before
    lab.playbook(SCENARIO / "tune.yml")
    assert keep_alive(web) == "timeout=4"
    lab.tiertune("check", WISH)
    # Back to the planted files, and then to the converged ones, for the tests that follow.
    lab.tiertune("rollback", "--yes")
    assert checksums(web, CONF) == before
    web.check_output(f"sed -i '$d' {CONF}/httpd.conf")
    web.check_output(f'sed -i \'s/RetryInterval="90"/RetryInterval="30"/\' {PLUGIN} && kill -USR1 {parent(web)}')


def test_more_workers_than_the_limits_allow_wait_for_a_restart(lab, web, tmp_path):
    wish = baseline(tmp_path, httpd={**TUNED["httpd"], "MaxRequestWorkers": 200}, plugin=TUNED["plugin"])
    old = parent(web)
    lab.tiertune("apply", "--yes", wish, expect=None)
    found = lab.report("check", wish, expect=2)
    assert states(found) == {"MaxRequestWorkers": "pending_restart", "ServerLimit": "pending_restart"}
    assert (by_key(found)["MaxRequestWorkers"]["running"], parent(web)) == ("100", old)

    lab.tiertune("apply", "--yes", "--restart=web", wish)
    assert parent(web) != old
    lab.tiertune("check", wish)
    lab.tiertune("rollback", "--yes", "--restart=web")
    lab.tiertune("check", WISH)


def test_a_value_that_the_server_rejects_changes_nothing(lab, web, tmp_path):
    before = checksums(web, CONF)
    wish = baseline(tmp_path, httpd={"ServerTokens": "Loud"}, plugin={"Server.MaxConnections": 7})
    failed = lab.tiertune("apply", "--yes", wish, expect=1)
    assert "ServerTokens takes" in failed.stdout + failed.stderr
    assert checksums(web, CONF) == before


def test_a_clone_is_drained_by_weight_and_clone_id_and_comes_back(lab, web):
    first, second = ({"route": f"node1_clone{n}", "port": 9079 + n, "addresses": ["127.0.0.1"]} for n in (1, 2))
    before = web.file(PLUGIN).content
    assert at_balancer(lab, "web1", "drain", member=first, wait=10) == {"result": True}
    drained = servers(web)["node1_clone1"]
    assert (drained["LoadBalanceWeight"], drained["CloneID"]) == ("0", "-1")
    assert "last healthy member" in at_balancer(lab, "web1", "drain", member=second, wait=1)["error"]
    assert at_balancer(lab, "web1", "readmit", member=first) == {"result": True}
    assert web.file(PLUGIN).content == before


def test_rollback_returns_to_the_installed_files(lab, web):
    lab.tiertune("rollback", "--yes")
    try:
        assert web.check_output(f"ls {CONF}").split() == ["httpd.conf", "plugin-cfg.xml"]
        web.check_output(f"cmp /root/ihs/httpd.conf {CONF}/httpd.conf && cmp /root/ihs/plugin-cfg.xml {PLUGIN}")
        assert keep_alive(web) == "timeout=10"
    finally:
        lab.playbook(SCENARIO / "tune.yml")
