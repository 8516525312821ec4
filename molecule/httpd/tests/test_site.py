"""What the role's site does for requests: front balancing, affinity, TLS, compression, caching and draining."""

import gzip
import json
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from web_tools import at_balancer, baseline, fetch, member_states, published, session, steady_load

CONVERGE = Path(__file__).parents[1] / "converge.yml"


@pytest.fixture
def port(lab):
    return published(lab, "web1")


def clone(lab, number):
    return {
        "route": f"app1_clone{number}",
        "port": 9079 + number,
        "addresses": [lab.variables("app1")["tiertune_address"]],
    }


def route(reply):
    return reply.data.split()[0].decode()


def test_the_front_balancer_reaches_every_clone_and_sessions_stay_on_theirs(lab):
    front = published(lab, "lb1")
    first = [fetch(front, "/trade/") for _ in range(4)]
    assert {route(reply) for reply in first} == {"app1_clone1", "app1_clone2"}
    assert {route(fetch(front, "/trade/", session(first[0]))) for _ in range(6)} == {route(first[0])}


def test_a_client_cannot_speak_for_the_web_server(port):
    assert fetch(port, "/trade/", {"$WSRA": "10.0.0.1"}).data.split()[2] == b"None"


def test_text_is_compressed(port):
    reply = fetch(port, "/trade/", {"Accept-Encoding": "gzip"})
    assert gzip.decompress(reply.data).startswith(b"app1_clone")


def test_static_files_are_cached_without_their_cookie_and_pages_are_not(port):
    first, second = (fetch(port, f"/trade/{name}.css") for name in [time.time_ns()] * 2)
    assert (second.data, second.getheader("Set-Cookie")) == (first.data, None)
    assert second.getheader("X-Cache").startswith("HIT")
    assert second.getheader("Cache-Control") == "max-age=3600"
    assert fetch(port, "/trade/").data != fetch(port, "/trade/").data


def test_tls_serves_the_application_and_keeps_redirects_on_tls(lab):
    secure = published(lab, "web1", 443)
    assert fetch(secure, "/trade/away", tls=True).getheader("Location") == f"https://127.0.0.1:{secure}/here"
    assert lab.host("web1").file("/etc/ssl/tiertune-self-signed.key").mode == 0o600


def test_tls_sessions_resume_from_the_shared_cache(lab):
    shown = lab.host("web1").check_output("openssl s_client -connect 127.0.0.1:443 -tls1_2 -reconnect </dev/null")
    assert shown.count("Reused, ") == 5


def test_reloads_fail_no_request_through_the_front(lab, tmp_path):
    with steady_load(published(lab, "lb1"), "/trade/", "a=1") as outcomes:
        lab.tiertune("apply", "--yes", "--limit=lb1,web1", baseline(tmp_path, httpd={"Timeout": 41}))
        lab.tiertune("rollback", "--yes", "--limit=lb1,web1")
    assert set(outcomes) == {200}


def test_drained_clones_restart_with_no_failed_sticky_post(lab, port):
    with steady_load(port, "/trade/", "a=1") as outcomes:
        for number in (1, 2):
            assert at_balancer(lab, "web1", "drain", member=clone(lab, number), wait=10) == {"result": True}
            lab.host("app1").check_output(f"systemctl restart standin-clone@{number} && sleep 2")
            assert at_balancer(lab, "web1", "readmit", member=clone(lab, number)) == {"result": True}
    assert set(outcomes) == {200}


def test_a_drain_waits_for_requests_and_spares_the_last_member(lab, port):
    cookie = {"Cookie": "JSESSIONID=0000x:app1_clone1"}
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(fetch, port, "/trade/slow", cookie)
        drain = pool.submit(at_balancer, lab, "web1", "drain", member=clone(lab, 1), wait=40)
        while member_states(lab.host("web1"))["app1_clone1"] == "Ok":
            assert not drain.done()
        assert not wait([drain, slow], timeout=3).done
        lab.host("app1").check_output("curl -sf http://localhost:9080/release")
        assert (drain.result(), route(slow.result())) == ({"result": True}, "app1_clone1")
    try:
        assert route(fetch(port, "/trade/", cookie)) == "app1_clone2"
        assert at_balancer(lab, "web1", "drain", member=clone(lab, 1), wait=1) == {"result": True}
        assert "last healthy member" in at_balancer(lab, "web1", "drain", member=clone(lab, 2), wait=1)["error"]
        assert at_balancer(lab, "web1", "drain", member=clone(lab, 7), wait=1) == {"result": False}
    finally:
        at_balancer(lab, "web1", "readmit", member=clone(lab, 1))
    assert member_states(lab.host("web1")) == {"app1_clone1": "Ok", "app1_clone2": "Ok"}


def test_a_dead_member_is_no_spare_and_its_error_is_cleared_on_return(lab, port):
    lab.host("app1").check_output("systemctl stop standin-clone@2")
    try:
        assert member_states(lab.host("web1"))["app1_clone2"] == "Ok", "no request has told the balancer yet"
        assert "last healthy member" in at_balancer(lab, "web1", "drain", member=clone(lab, 1), wait=1)["error"]
        assert route(fetch(port, "/trade/", {"Cookie": "JSESSIONID=0000x:app1_clone2"})) == "app1_clone1"
        assert member_states(lab.host("web1"))["app1_clone2"] == "Err"
    finally:
        lab.host("app1").check_output("systemctl start standin-clone@2 && sleep 1")
    assert at_balancer(lab, "web1", "readmit", member=clone(lab, 2)) == {"result": True}
    assert member_states(lab.host("web1"))["app1_clone2"] == "Ok"


def test_the_site_follows_its_variables_without_a_restart(lab, port):
    web = lab.host("web1")
    parent = web.file("/run/apache2/apache2.pid").content_string
    lab.playbook(CONVERGE, "--limit=web1", "-e", json.dumps({"tiertune_clones": 1, "httpd_compression": False}))
    try:
        assert member_states(web) == {"app1_clone1": "Ok"}
        assert fetch(port, "/trade/", {"Accept-Encoding": "gzip"}).data.startswith(b"app1_clone1")
        site = web.file("/etc/apache2/conf-enabled/00-tiertune-site.conf").content_string
        refused = lab.playbook(CONVERGE, "--limit=web1", "-e", "httpd_member_options=colour=red", expect=2)
        assert "refuses the configuration" in refused.stdout
        assert web.file("/etc/apache2/conf-enabled/00-tiertune-site.conf").content_string == site
    finally:
        lab.playbook(CONVERGE, "--limit=web1")
    assert member_states(web) == {"app1_clone1": "Ok", "app1_clone2": "Ok"}
    assert web.file("/run/apache2/apache2.pid").content_string == parent
