"""A plan names each edit to an owner's file, and a rollback takes out ours and keeps theirs."""

import stat

import pytest
from fake_host import FakeSite
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.tiertune.stack.plugins.module_utils.reverting import without_our_edit
from ansible_collections.tiertune.stack.plugins.plugin_utils.rollout.text import account, plan_lines

MAIN = "/etc/httpd/conf/httpd.conf"
WANTED = "web: {httpd: {KeepAliveTimeout: 4}}"


@pytest.fixture
def site(redhat, tmp_path):
    redhat.put(MAIN, f"{redhat.get(MAIN)}\nKeepAliveTimeout 30\nServerName shop\n")
    return FakeSite(tmp_path, web1=redhat)


def test_the_plan_names_the_edit_and_makes_none(site, redhat):
    before = redhat.configuration()
    plan = site.apply(WANTED, check_mode=True)["plan"]
    assert f"On web1 it also edits {MAIN}: comments out line 4 (KeepAliveTimeout)" in plan_lines(plan)
    assert redhat.configuration() == before


@pytest.mark.parametrize("force", [False, True])
def test_a_line_that_the_owner_added_beside_ours_survives(site, redhat, force):
    expected = redhat.get(MAIN).replace("ServerName", "ServerAdmin me\nServerName")
    site.apply(WANTED)
    redhat.put(MAIN, redhat.get(MAIN).replace("ServerName", "ServerAdmin me\nServerName"))
    (redhat.root / MAIN[1:]).chmod(0o600)
    report = site.rollback(force=force)
    assert "keeps what was edited there since" in " ".join(plan_lines(report["plan"]))
    assert (report["errors"], redhat.get(MAIN)) == ([], expected)
    assert stat.S_IMODE((redhat.root / MAIN[1:]).stat().st_mode) == 0o600


def test_an_edit_of_our_own_line_takes_force_which_keeps_a_copy(site, redhat):
    before = redhat.get(MAIN)
    site.apply(WANTED)
    theirs = redhat.get(MAIN).replace("Timeout 30", "Timeout 45")
    redhat.put(MAIN, theirs)
    assert "--force overwrites it, and keeps a copy" in site.rollback()["errors"][0]
    assert redhat.get(MAIN) == theirs
    copy = account(site.rollback(force=True)["steps"])[-1].text.rpartition("its copy is ")[2]
    assert (redhat.get(MAIN), redhat.get(copy)) == (before, theirs)
    assert stat.S_IMODE((redhat.root / copy[1:]).stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("before", "written", "now", "expected"),
    [
        (b"a\n", b"a\nours\n", b"a\nours\nnew\n", b"a\nnew\n"),
        (b"a", b"a\nours\n", b"a\nours\nnew\n", b"a\nnew\n"),
        (b"a\r\nb\r\n", b"#a\r\nb\r\n", b"\xff\r\n#a\r\n", b"\xff\r\na\r\n"),
        (b"a\nb\nc\n", b"a\nc\n", b"0\na\nc\n", b"0\na\nb\nc\n"),
        (b"a\nb\nc\n", b"a\nc\n", b"a\nnew\nc\n", None),
        (b"a\n", b"#a\n", b"#a2\n", None),
    ],
)
def test_our_lines_alone_are_undone(before, written, now, expected):
    assert without_our_edit(before, written, now) == expected


@given(st.sets(st.integers(0, 7)), st.sets(st.integers(0, 7)))
def test_no_added_line_is_ever_lost(commented, added):
    def text(commented, added):
        lines = (f"{'#' * (n in commented)}line {n}\n" + f"new {n}\n" * (n in added) for n in range(8))
        return "".join(lines).encode()

    assert without_our_edit(text((), ()), text(commented, ()), text(commented, added)) in (text((), added), None)


def test_a_balancer_that_cannot_drain_says_what_to_add(redhat):
    redhat.put("/etc/httpd/conf.d/b.conf", "<Proxy balancer://b>\nBalancerMember http://app1:9080\n</Proxy>\n")
    info = redhat.services()[0]["info"]
    assert "SetHandler balancer-manager" in info["to_drain"]
    assert [(member["host"], member["port"]) for member in info["undrainable"]] == [("app1", 9080)]


@pytest.mark.parametrize(
    ("line", "ports"),
    [
        ("ProxyPass /shop http://user:secret@app1:9080/shop timeout=2", [9080]),
        ("<Location /shop>\nProxyPass ajp://app1/shop\n</Location>", [8009]),
        ('ProxyPassMatch "^(/.*)$" "http://app1:9080$1"', [9080]),
        ("ProxyPass /shop balancer://b/shop", []),
        ("ProxyPass /static !", []),
    ],
)
def test_a_back_end_that_is_named_without_a_balancer_cannot_be_drained(redhat, line, ports):
    redhat.put("/etc/httpd/conf.d/b.conf", f"{line}\n")
    assert redhat.services()[0]["info"]["undrainable"] == [{"host": "app1", "port": port} for port in ports]


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("RewriteRule ^/(.*) ws://app1:9080/$1 [P,L]", [("app1", 9080)]),
        ('RewriteRule ^ "http://app1:9080%{REQUEST_URI}?a=b" "[nc,Proxy]"', [("app1", 9080)]),
        ("RewriteRule ^(/.*) http://app1$1 [p]", [("app1", 80)]),
        ("RewriteRule ^/(a|b)/(.*) http://$1.example:9080/$2 [P]", [("*", 9080)]),
        ("RewriteRule ^/(.)/(.*) http://app1:908$1/$2 [P]", [("app1", "*")]),
        ("RewriteRule ^/(.*) http://${clones:%{HTTP_HOST}|a}/$1 [P]", [("*", "*")]),
        ("RewriteRule ^/(.*) ${places:$1} [P]", [("*", "*")]),
        ('SetHandler "proxy:http://app1:9080"', [("app1", 9080)]),
        ("RewriteRule ^/(.*) balancer://b/$1 [P]", []),
        ("RewriteRule ^/(.*) http://app1:9080/$1 [R,PT]", []),
        ("RewriteRule ^/(.*) http://app1:9080/$1", []),
        ("RewriteRule ^/old /new [P]", []),
    ],
)
def test_other_lines_that_proxy_past_the_balancer_are_seen(redhat, line, found):
    redhat.put("/etc/httpd/conf.d/b.conf", f"{line}\n")
    assert [(one["host"], one["port"]) for one in redhat.services()[0]["info"]["undrainable"]] == found


@pytest.mark.parametrize(("asked", "is_resolved"), [({"journal": True}, True), ({"resolve": True}, True), ({}, False)])
def test_only_a_plan_looks_up_the_names_of_back_ends(redhat, asked, is_resolved):
    redhat.put("/etc/httpd/conf.d/b.conf", "ProxyPass / http://localhost:9080/\n")
    request = {"op": "read", "layers": {}, "options": {**redhat.options, "products": ["httpd"]}, **asked}
    (member,) = redhat.call(request)["services"][0]["info"]["undrainable"]
    assert ("127.0.0.1" in member.get("addresses", ())) == is_resolved
