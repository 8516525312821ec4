"""Database-backed sessions."""

from live_liberty import Clone, eventually

from tiertune.workload.client import Session


def test_sessions_have_a_pool_of_their_own(lab):
    clone = Clone(lab, "app1", 1)
    (store,) = clone.rest("config/httpSessionDatabase")
    assert store["writeContents"] == "ALL_SESSION_ATTRIBUTES"
    assert (clone.pool("sessions")["maxPoolSize"], clone.pool("trade")["maxPoolSize"]) == (5, 20)


def test_a_logged_in_user_survives_the_death_of_their_clone(lab):
    session = Session(lab.url).log_in(7)
    order = session.post("buy", symbol="S1", quantity=3)["order"]
    first = session.clone
    stored = lab.host("db1").check_output(
        "cd / && runuser -u postgres -- psql -XAt trade -c 'SELECT count(*) FROM sessions'"
    )
    assert int(stored) > 0

    clone = Clone(lab, "app1", int(first[-1]))
    pid = clone.pid
    clone.host.check_output(f"kill -KILL {pid}")
    try:
        # A request that reaches a process as it dies is lost, wherever its session is kept.
        eventually(lambda: not clone.host.file(f"/proc/{pid}").exists)
        orders = session.get("portfolio")["orders"]
        assert session.clone != first
        assert order in [listed["id"] for listed in orders]
        assert session.post("sell", symbol="S1", quantity=3)["order"] != order
    finally:
        clone.wait()  # systemd starts it again
