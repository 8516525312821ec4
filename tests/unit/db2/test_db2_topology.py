import pytest

from tiertune import cli
from tiertune.lab import engine

CONSENT = ["--accept-db2-licence", "--allow-privileged"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--yes"], "--accept-db2-licence: you accept"),
        (CONSENT[:1], "--allow-privileged: the Db2 host"),
        (CONSENT, "docker pull icr.io/db2_community/db2"),
    ],
)
def test_up_stops_before_making_anything(words, reason, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TIERTUNE_HOME", str(tmp_path))
    for name in ("ACCEPT_DB2_LICENCE", "ALLOW_PRIVILEGED", "DB2_IMAGE"):
        monkeypatch.delenv(f"TIERTUNE_{name}", raising=False)
    monkeypatch.setattr(engine, "users_engine", lambda: engine.Engine("unix:///an/engine/without/images"))
    monkeypatch.setattr(engine.Engine, "run", lambda *_: "")
    assert cli.main(["up", "db2", *words]) == 1
    assert reason in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
