"""The kernel's pitfalls, planted on web1 for one check and one apply, and observed through /proc."""

from types import SimpleNamespace

import pytest
from live_lab import rows

RIVAL = "/usr/lib/sysctl.d/zzz-vendor.conf"
EXTRA = """
extends: oltp
web:
  sysctl:
    kernel.sem: 250 32000 100 256
    net.ipv4.tcp_retries2: 9
  limits: {nofile: %d}
  link: {txqueuelen: 2000}
"""


def sysctl(host, key):
    return host.check_output("cat %s", "/proc/sys/" + key.replace(".", "/")).split()


def open_files(host):
    limits = host.check_output("grep 'open files' /proc/$(systemctl show -P MainPID apache2)/limits")
    return int(limits.split()[3])


def state(report, key, **more):
    (row,) = rows(report, key=key, **more)
    return row["state"]


@pytest.fixture(scope="module")
def web(lab):
    return lab.host("web1")


@pytest.fixture(scope="module")
def story(lab, web, tmp_path_factory):
    """Plants faults, checks, applies a wider baseline, and goes back to the lab's own; keeps what it saw."""
    extra = tmp_path_factory.mktemp("kernel") / "extra.yml"
    nofile = open_files(web) + 100
    extra.write_text(EXTRA % nofile)
    wider = ("--limit=web1", f"--baseline={extra}")
    keys = ("kernel.sem", "net.ipv4.tcp_retries2", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_time")

    def look():
        queue = web.check_output("cat /sys/class/net/eth0/tx_queue_len")
        return {"nofile": open_files(web), "queue": queue, **{key: sysctl(web, key) for key in keys}}

    seen = SimpleNamespace(at_first=look(), nofile=nofile)
    try:
        web.check_output("sysctl -w net.ipv4.tcp_fin_timeout=77")
        web.check_output("echo 'net.ipv4.tcp_keepalive_time = 7000' >%s", RIVAL)
        web.check_output(f"echo '* - nofile {nofile}' >/etc/security/limits.d/by-hand.conf")
        seen.planted = lab.report("check", *wider, expect=2)
        seen.applied = lab.report("apply", *wider, "--yes", "--restart=web", "--allow-outage")
        web.check_output("systemctl restart systemd-sysctl")  # what a boot would do
        seen.wider = look()
        seen.login = web.check_output("runuser -u nobody -- sh -c 'ulimit -n'")
    finally:
        web.check_output("rm -f %s /etc/security/limits.d/by-hand.conf", RIVAL)
        lab.tiertune("apply", "--limit=web1", "--yes", "--restart=web", "--allow-outage")
    seen.at_last = look()
    seen.files = web.check_output("cat /etc/sysctl.d/*tiertune*")
    return seen


def test_a_value_changed_by_hand_is_drift_and_is_mended(story):
    assert state(story.planted, "net.ipv4.tcp_fin_timeout") == "drift"
    assert story.wider["net.ipv4.tcp_fin_timeout"] == ["30"]


def test_a_later_file_is_named_and_then_loses(story):
    (row,) = rows(story.planted, key="net.ipv4.tcp_keepalive_time")
    assert (row["state"], row["stored"], row["source"].split(":")[0]) == ("not_persistent", "7000", RIVAL)
    assert story.wider["net.ipv4.tcp_keepalive_time"] == ["300"]


def test_tabs_in_the_kernels_answer_are_no_difference(story):
    assert story.wider["kernel.sem"] == ["250", "32000", "100", "256"]
    assert state(story.applied, "kernel.sem") == "ok"


def test_a_limit_for_logins_does_not_count_for_the_service(story):
    services = [row for row in rows(story.planted, key="nofile") if row["instance"] != "login"]
    assert [row["state"] for row in services] == ["drift"]
    assert (story.wider["nofile"], story.login) == (story.nofile, str(story.nofile))


def test_an_interfaces_queue_is_set(story):
    assert story.wider["queue"] == "2000"


def test_settings_that_leave_the_baseline_get_their_earlier_values_back(story):
    for key in ("kernel.sem", "net.ipv4.tcp_retries2", "queue"):
        assert story.at_last[key] == story.at_first[key] != story.wider[key]
    assert "tcp_fin_timeout" in story.files
    assert "tcp_retries2" not in story.files


def test_machine_wide_keys_are_skipped_and_never_written(story):
    assert state(story.applied, "vm.swappiness") == "skipped"
    assert "swappiness" not in story.files


def test_a_key_that_this_kernel_lacks_is_never_a_pass(lab, tmp_path):
    (tmp_path / "old.yml").write_text("all: {sysctl: {net.ipv4.tcp_tw_recycle: 0}}")
    report = lab.report("check", "--limit=web1", f"--baseline={tmp_path}/old.yml", expect=2)
    assert state(report, "net.ipv4.tcp_tw_recycle") == "unsupported"
