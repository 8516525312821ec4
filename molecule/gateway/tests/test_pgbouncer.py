"""PgBouncer, observed through its console."""

import pytest
from live_lab import rows

CONFIG = "/etc/pgbouncer/pgbouncer.ini"
ONLY_HERE = "--limit=gw1"


@pytest.fixture(scope="module")
def gateway(lab):
    return lab.host("gw1")


def console(gateway, command):
    return gateway.check_output("cd / && runuser -u postgres -- psql -XAt -p 6432 -U pgbouncer -c %s", command)


def running(gateway):
    return dict(line.split("|")[:2] for line in console(gateway, "SHOW CONFIG").splitlines())


def test_it_pools_by_transaction_without_root(gateway):
    assert running(gateway)["pool_mode"] == "transaction"
    assert gateway.process.get(comm="pgbouncer").user == "postgres"
    assert gateway.file("/etc/pgbouncer/userlist.txt").mode == 0o600


def test_a_live_change_and_a_later_line_are_named_and_mended(lab, gateway):
    wanted = running(gateway)
    gateway.check_output(f"cp -p {CONFIG} /root/pgbouncer.ini.kept")
    try:
        console(gateway, "SET query_wait_timeout = 7")
        gateway.check_output(f"echo 'default_pool_size = 77' >> {CONFIG}")
        report = lab.report("check", ONLY_HERE, expect=2)
        found = {row["key"]: row["state"] for row in rows(report, layer="pgbouncer") if row["state"] != "ok"}
        assert found == {"query_wait_timeout": "drift", "default_pool_size": "not_persistent"}
        lab.tiertune("apply", ONLY_HERE, "--yes")
        console(gateway, "RELOAD")
        assert running(gateway) == wanted
    finally:
        gateway.check_output(f"mv /root/pgbouncer.ini.kept {CONFIG}")


def test_a_value_that_pgbouncer_refuses_is_put_back(lab, gateway, tmp_path):
    baseline = tmp_path / "bad.yml"
    baseline.write_text(f"extends: {lab.state.record().baseline}\ngateway: {{pgbouncer: {{tcp_keepcnt: many}}}}\n")
    before = running(gateway), gateway.check_output("cat /etc/pgbouncer/*.ini")
    done = lab.tiertune("apply", ONLY_HERE, "--yes", f"--baseline={baseline}", expect=1)
    assert "tcp_keepcnt" in done.stdout + done.stderr
    assert (running(gateway), gateway.check_output("cat /etc/pgbouncer/*.ini")) == before
