"""The connection rule against the real thing: what it rejects is refused by the database, and what it passes is not."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ansible_collections.tiertune.stack.plugins.plugin_utils.errors import TiertuneError
from tiertune.workload import Session

TRADERS = 16  # fewer than one pool holds, so only the database can turn them away
TOO_FEW = "extends: oltp\ndb: {postgresql: {max_connections: 13}}\n"
WAIVER = "waivers: [{rule: db-connections, reason: to see it fail, expires: 2999-01-01}]\n"
# It lets go when told to, since a busy machine may take any time to bring all the traders to the row.
HOLD_THE_ROW = (
    "SELECT FROM quotes WHERE symbol = 'S7' FOR UPDATE; "
    "DO 'BEGIN PERFORM pg_sleep(25); EXCEPTION WHEN query_canceled THEN NULL; END'"
)
HOLDER = "wait_event = 'PgSleep'"


@pytest.fixture
def database(lab):
    return lab.host(lab.group("db")[0])


def refusals_logged(database):
    pattern = "remaining connection slots|too many clients"
    return int(database.check_output("cat /var/log/postgresql/*.log | grep -cE %s || true", pattern))


def failed_trades(lab):
    """All buy one share while its row is locked, so that each needs a connection of its own."""
    lab.wait_for_clones()
    lab.wait_for_answer()
    sessions = [Session(lab.url).log_in(20 + number) for number in range(TRADERS)]

    def fails(session):
        try:
            session.post("buy", symbol="S7", quantity=1)
        except TiertuneError:
            return True
        return False

    def waiting(condition):
        return int(lab.sql(f"SELECT count(*) FROM pg_stat_activity WHERE {condition}"))

    with ThreadPoolExecutor(TRADERS + 1) as threads:
        lock = threads.submit(lab.sql, HOLD_THE_ROW)
        while not lock.done() and not waiting(HOLDER):
            time.sleep(0.1)
        trades = [threads.submit(fails, session) for session in sessions]
        while not lock.done() and sum(trade.done() for trade in trades) + waiting("wait_event_type = 'Lock'") < TRADERS:
            time.sleep(0.1)
        lab.sql(f"SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE {HOLDER}")
        lock.result()
    return sum(trade.result() for trade in trades)


def connection_findings(report):
    return [(found["severity"], found["state"]) for found in report["findings"] if found["id"] == "db-connections"]


def test_a_stack_that_breaks_the_connection_rule_gets_refused_connections(lab, database, tmp_path):
    baseline, limit = tmp_path / "too-few.yml", f"--limit={lab.group('db')[0]}"
    logged = refusals_logged(database)
    assert connection_findings(lab.report("lint")) == []
    assert failed_trades(lab) == 0
    assert refusals_logged(database) == logged

    baseline.write_text(TOO_FEW)
    before = lab.sql("SHOW max_connections")
    assert connection_findings(lab.report("lint", "-b", baseline, expect=2)) == [("error", "broken")]
    stopped = lab.report("apply", "-b", baseline, limit, "--restart=db", "--yes", expect=2)
    assert connection_findings(stopped) == [("error", "broken")]
    assert lab.sql("SHOW max_connections") == before

    baseline.write_text(TOO_FEW + WAIVER)
    try:
        lab.tiertune("apply", "-b", baseline, limit, "--restart=db", "--yes")
        assert lab.sql("SHOW max_connections") == "13"
        failures = failed_trades(lab)
        print(f"{failures} of {TRADERS} trades failed; {refusals_logged(database) - logged} refusals were logged")
        assert failures >= TRADERS - 10
        assert refusals_logged(database) > logged
    finally:
        lab.tiertune("apply", limit, "--restart=db", "--yes")
        lab.wait_for_clones()
