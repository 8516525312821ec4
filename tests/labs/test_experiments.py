"""The experiment commands on a real lab, from a driver host. Nothing here depends on how fast it is."""

from live_lab import QUICK, rows

BRIEFLY = ("--duration=2", "--warm-up=2")


def test_a_driver_loads_the_lab_and_a_sweep_outlives_a_dead_clone(new_lab):
    lab = new_lab()
    lab.tiertune("up", "single", QUICK, "--driver")
    database = lab.host("host1")
    counting = (
        "CREATE EXTENSION pg_stat_statements",
        "ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements",
    )
    database.check_output("cd /; runuser -u postgres -- psql -c %s -c %s && systemctl restart postgresql", *counting)
    lab.wait_for_clones()

    found = lab.report("bench", *BRIEFLY)
    assert found["throughput"] > 0 and set(found["tiers"]) == {"web", "app", "db"}
    (figures,) = (meter["figures"] for meter in found["meters"] if meter["kind"] == "database")
    assert figures["statements"] > 0
    (web,) = (meter["figures"] for meter in found["meters"] if meter["kind"] == "httpd")
    assert [f"{web['workers']:.0f}"] == list(found["settings"]["httpd.MaxRequestWorkers"])
    assert lab.host("driver1").file("/usr/local/bin/tiertune-k6").exists

    # Liberty cannot live in the smaller heap, and without Restart= nothing else brings it back.
    database.check_output("sed -i /^Restart=/d /etc/systemd/system/liberty@.service && systemctl daemon-reload")
    (before,) = rows(lab.report("check"), key="Xmx")
    swept = lab.report("sweep", "--vary=jvm.Xmx+jvm.Xms=16m,256m", "--repeats=3", *BRIEFLY, expect=1)
    assert [(arm["trials"], len(arm["failures"])) for arm in swept["arms"]] == [(0, 2), (3, 0)]
    assert rows(lab.report("check"), key="Xmx") == [before]
