"""Telling a change of settings from a change in the speed of the machine."""

import pytest
from simulated_stack import PARALLEL, POOL, SimulatedStack, measurement

from tiertune.experiments import analysis, relative_cpu

FULL = {"machine": {"cpu": 1.98, "cpus": 2}, "generator": {"cpu": 0.4}, "cpu_ms": 2}
FULL |= {"tiers": {"web": {"cpu": 0.2}, "app": {"cpu": 1.2}}}
PLAIN = {"connections": 0, "url": "http://web1/"}


def test_it_is_the_cpu_of_all_tiers_over_that_of_the_generator():
    assert relative_cpu.of(FULL) == 3.5


@pytest.mark.parametrize(
    "unlike",
    [{"machine": None}, {"machine": {"cpu": 1, "cpus": 2}}, {"generator": {"cpu": None}}, {"cpu_ms": None}],
    ids=["other machines", "idle time", "generator unmeasured", "a host unmeasured"],
)
def test_there_is_none_where_the_generator_tells_nothing(unlike):
    assert relative_cpu.of(FULL | unlike) is None


@pytest.mark.parametrize(("idle", "cpus"), [(0.1, 0.3), (8, None)])
def test_a_warm_up_has_no_yardstick_on_a_machine_with_idle_time(idle, cpus):
    after = {"time": 10, "cpu": 3, "machine": 20, "idle": idle}
    assert relative_cpu.yardstick(dict.fromkeys(after, 0), after) == cpus


def arms(**second):
    """The second arm saves a tenth, on a machine whose speed differs in every trial."""
    alike = {"load": {"users": 32}, "connections": 0, "url": "https://web1/"}
    sides = {
        "a": [measurement(speed, **alike, relative_cpu=4.0) for speed in (100, 130, 80)],
        "b": [measurement(speed, **{**alike, "relative_cpu": 3.6, **second}) for speed in (90, 140, 120)],
    }
    trials = [{"arm": arm, "round": n, "measurement": one} for arm in sides for n, one in enumerate(sides[arm])]
    return analysis.summarise(list(sides), trials, "throughput")["arms"]


def test_a_sweep_shows_a_saving_that_the_machines_speed_hides():
    assert arms()[1]["verdict"] == "no measurable difference"
    assert analysis.corrected(arms())[0].endswith("b 0.90x (0.90 to 0.90).")


@pytest.mark.parametrize("second", [{"connections": 9}, {"load": {"users": 64}}, {"errors": 5}])
def test_arms_that_give_the_generator_other_work_are_not_corrected(second):
    assert analysis.corrected(arms(**second)) == []


@pytest.mark.parametrize(("cost", "improved"), [(3.5, True), (4.0, False)])
def test_tune_follows_the_settings_and_not_the_machine(run, tmp_path, cost, improved):
    def model(settings):
        return 100, "machine", {**PLAIN, "relative_cpu": cost if settings.get(PARALLEL) == "true" else 4.0}

    system = SimulatedStack(model)
    system.spread = 0.3
    found = run(system, "tune", f"--output={tmp_path}/tuned.yml", "--budget=20")
    assert (found["improved"], found["conclusive"]) == (improved, True)
    assert (PARALLEL in found["changes"]) == improved


def test_equal_cpu_does_not_rule_out_a_gain_where_cpu_is_not_the_limit(run, tmp_path):
    def model(settings):
        return 100 if settings[POOL] == "20" else 115, "pool", {**PLAIN, "relative_cpu": 4.0}

    system = SimulatedStack(model)
    system.spread = 0.15
    found = run(system, "tune", f"--output={tmp_path}/tuned.yml", "--budget=12", f"--search={POOL}=20,40")
    assert "leaves room for a gain" in found["verdict"]
