"""A second cluster that its owner made by hand, laid out as on Red Hat: tuned, then put back byte for byte."""

import pytest

DATA = "/var/lib/pgsql/data"
BIN = "/usr/lib/postgresql/15/bin"
UNIT = "/etc/systemd/system/postgresql-owner.service"
UNIT_TEXT = f"""[Service]
Type=notify
User=postgres
Environment=PGDATA={DATA}
ExecStart={BIN}/postgres -D ${{PGDATA}}
KillSignal=SIGINT
KillMode=mixed
"""


@pytest.fixture
def db(lab):
    host = lab.host("db1")
    host.check_output(f"install -d -o postgres {DATA} && cd / && runuser -u postgres -- {BIN}/initdb -N {DATA}")
    host.check_output(f"printf 'port = 5544\\nwork_mem = 3MB # ours' >> {DATA}/postgresql.conf")
    host.check_output(f"printf %s > {UNIT} && systemctl daemon-reload && systemctl start postgresql-owner", UNIT_TEXT)
    yield host
    host.check_output(f"systemctl stop postgresql-owner; rm -r {UNIT} /var/lib/pgsql; systemctl daemon-reload")


def test_apply_then_rollback(lab, db, tmp_path):
    def sql(query):
        return lab.sql(query, 5544, "postgres")

    def state():
        values = sql("SELECT current_setting('work_mem'), current_setting('max_connections')")
        return values, db.check_output(f"sha256sum {DATA}/*.conf; stat -c '%U %a' {DATA}/*.conf")

    sql("ALTER SYSTEM SET max_connections = 100")
    before, baseline = state(), tmp_path / "baseline.yml"
    baseline.write_text(
        f"extends: {lab.state.record().baseline}\ndb:\n  postgresql[data]: {{work_mem: 9MB, max_connections: 133}}\n"
    )
    words = ("--limit=db1", "--yes", "--restart=db")
    lab.tiertune(
        "apply", *words, f"--baseline={baseline}", "--only=postgresql.work_mem,postgresql.max_connections", expect=None
    )
    assert state()[0] == "9MB|133"
    lab.tiertune("rollback", *words)
    assert state() == before
