"""The web tier, observed through its sockets, processes and pages."""

import re

import pytest
from live_lab import rows
from web_tools import by_key, fetch, member_states, published, session, states, steady_load, worker_slots

ONLY = "--limit=web1"
DROP_IN = "/etc/apache2/conf-enabled/zz-tiertune.conf"
LATER = "/etc/apache2/sites-enabled/zz-owner.conf"


@pytest.fixture
def web(lab):
    return lab.host("web1")


def tuned(web):
    return dict(line.split(None, 1) for line in web.file(DROP_IN).content_string.splitlines()[1:])


def parent(web):
    return int(web.file("/run/apache2/apache2.pid").content_string)


def backlog(web):
    return int(web.check_output("ss -Hltn 'sport = :80'").split()[2])


def keep_alive(web):
    return web.check_output("curl -sSI -X OPTIONS --request-target '*' -H 'Connection: keep-alive' localhost")


def test_the_baseline_is_in_force(web):
    written = tuned(web)
    assert worker_slots(web) >= int(written["MaxRequestWorkers"]) > 150
    assert backlog(web) == int(written["ListenBacklog"])
    assert f"max={written['MaxKeepAliveRequests']}" in keep_alive(web)
    # apachectl would have lowered it to 8192.
    assert int(re.search(r"Max open files +(\d+)", web.file(f"/proc/{parent(web)}/limits").content_string)[1]) > 8192


def test_only_the_parent_is_root(web):
    assert set(web.check_output(f"ps -o user= --ppid {parent(web)}").split()) == {"www-data"}


@pytest.mark.parametrize("page", ["server-status", "server-info", "balancer-manager"])
def test_admin_pages_are_on_loopback_only(lab, web, page):
    assert web.check_output("ss -Hltn 'sport = :8081'").split()[3::5] == ["127.0.0.1:8081"]
    assert web.run(f"curl -fsS http://127.0.0.1:8081/{page}").succeeded
    assert fetch(published(lab, "web1"), f"/{page}").status == 403


def test_sessions_are_spread_over_every_clone_and_stay_there(lab, web):
    port = published(lab, "web1")
    sessions = [session(fetch(port, "/trade/login", body="name=trader1&password=trader1")) for _ in range(8)]
    routes = [cookie["Cookie"].rpartition(":")[2] for cookie in sessions]
    assert set(routes) == set(member_states(web)) == {f"app{a}_clone{c}" for a in (1, 2) for c in (1, 2)}
    clones = {fetch(port, "/trade/portfolio", sessions[0]).getheader("X-Clone") for _ in range(6)}
    assert clones == {routes[0].replace("_", "/")}


def test_planted_faults_are_named_and_mended_with_no_failed_request(lab, web):
    written, old = tuned(web), parent(web)
    # One value is wrong only in memory, and a later include wins over two others.
    web.check_output(f"printf 'MaxKeepAliveRequests 7\\nMaxClients 50\\nMinSpareThreads 9\\n' >{LATER}")
    try:
        web.check_output(f"systemctl reload apache2 && sleep 1 && sed -i /MinSpare/d {LATER}")
        report = lab.report("check", ONLY, expect=2)
        assert states(report) == dict.fromkeys(
            ["MaxKeepAliveRequests", "MaxRequestWorkers", "MinSpareThreads"], "drift"
        )
        found = by_key(report)
        assert (found["MaxRequestWorkers"]["running"], found["MaxRequestWorkers"]["source"]) == ("50", LATER)
        assert (found["MinSpareThreads"]["stored"], found["MinSpareThreads"]["running"]) == (
            written["MinSpareThreads"],
            "9",
        )
        with steady_load(published(lab, "web1"), "/trade/health", users=2) as outcomes:
            lab.tiertune("apply", "--yes", ONLY)
        assert set(outcomes) == {200}
        assert f"max={written['MaxKeepAliveRequests']}" in keep_alive(web)
        assert (tuned(web), parent(web)) == (written, old)
        lab.tiertune("rollback", "--yes", ONLY)
        assert web.file(LATER).content_string == "MaxKeepAliveRequests 7\nMaxClients 50\n"
    finally:
        web.check_output(f"rm {LATER} && systemctl reload apache2")


def test_what_a_reload_ignores_or_caps_waits_for_a_restart(lab, web, tmp_path):
    written, old = tuned(web), parent(web)
    (tmp_path / "bigger.yml").write_text(
        "extends: oltp\n"
        "web: {httpd: {ThreadsPerChild: 100, MaxRequestWorkers: 300, ListenBacklog: 2000, ThreadLimit: null}}\n"
    )
    wish = f"--baseline={tmp_path / 'bigger.yml'}"
    change = f"--change=bigger-{old}"
    try:
        waiting = lab.report("apply", "--yes", ONLY, wish, change, expect=None)
        pending = ["ThreadLimit", "ThreadsPerChild", "MaxRequestWorkers", "ListenBacklog"]
        assert states(waiting) == dict.fromkeys(pending, "pending_restart")
        assert rows(waiting, key="ThreadsPerChild")[0]["running"] == "64"
        assert (backlog(web), parent(web)) == (int(written["ListenBacklog"]), old)
        assert list(tuned(web)).index("ThreadLimit") < list(tuned(web)).index("ThreadsPerChild")

        lab.tiertune("apply", "--yes", "--restart=web", ONLY, wish)
        assert (worker_slots(web), backlog(web)) == (300, 2000)
    finally:
        lab.tiertune("rollback", "--yes", "--restart=web", ONLY, change)
    assert (tuned(web), backlog(web)) == (written, int(written["ListenBacklog"]))
