"""When a warm-up ends, and what a result says of it."""

import pytest
from simulated_stack import measurement

from tiertune.experiments import analysis, regression, warming
from tiertune.experiments.load import Load


def ends(throughput, compiling, cpu=lambda _: 1):
    """The second at which it ends, given each figure by the second."""
    rounds = []
    for second in range(8, 600, 8):
        rounds.append(warming.Round(second, 8, throughput(second), 0, cpu(second), compiling(second)))
        if not warming.unsteady(rounds):
            return second
    return None


def test_a_warm_server_is_measured_at_once():
    assert ends(lambda _: 300, lambda _: 0.01) == 16


def test_level_throughput_is_not_enough_while_the_compiler_works():
    assert 180 < ends(lambda t: 192 if t < 170 else 320, lambda t: 0.6 if t < 170 else 0.02) < 280


def test_a_quiet_compiler_is_not_enough_while_throughput_rises():
    assert ends(lambda t: 100 + 3 * min(t, 90), lambda _: 0) > 90


def test_at_a_fixed_rate_cpu_must_be_level():
    assert ends(lambda _: 100, lambda _: 0, lambda t: 0.2 + max(0, 1 - t / 80)) > 80


def test_a_server_that_answers_nothing_is_never_steady():
    assert ends(lambda _: 0, lambda _: 0) is None


def test_a_jvm_that_started_again_is_counted_from_its_start():
    before = {"app1/clone1": {"time": 0, "cpu": 500, "compile_seconds": 90}}
    assert warming.usage(before, {"app1/clone1": {"time": 10, "cpu": 10, "compile_seconds": 8}}) == (1, 0.8)


def test_sweep_and_compare_say_which_trials_were_not_steady():
    warm, cold = (measurement(100, load=vars(Load()), warm_up={"steady": steady}) for steady in (True, False))
    sides = {"a": [warm] * 3, "b": [warm, cold, cold]}
    trials = [{"arm": arm, "round": n, "measurement": one} for arm in sides for n, one in enumerate(sides[arm])]
    rows = analysis.rows(analysis.summarise(list(sides), trials, "throughput"))
    assert [row[-1] for row in rows[1:]] == ["reference", "no measurable difference (2 not steady)"]
    assert "2 of those after were not steady" in regression.blocks(regression.between(*sides.values(), True, 0.05))[-1]


@pytest.mark.parametrize(
    ("busy", "waited", "share"),
    [(0.36, 3.1, 0.05), (0.9, 8.5, 0.9), (0.3, 0, 0.3)],
    ids=["keeping up", "behind", "in threads that have ended"],
)
def test_a_compilers_wait_for_a_cpu_counts_only_when_it_is_behind(busy, waited, share):
    before = {"app1/clone1": {"time": 0, "cpu": 0, "compile_seconds": 0, "compile_cpu": 0, "compile_wait": 0}}
    after = {"app1/clone1": {"time": 10, "cpu": 13, "compile_seconds": 10 * busy, "compile_cpu": 0.5}}
    after["app1/clone1"]["compile_wait"] = waited
    assert warming.usage(before, after) == pytest.approx((1.3, share))


def two_rounds(throughputs, generators):
    pairs = enumerate(zip(throughputs, generators, strict=True), start=1)
    return [warming.Round(8 * n, 8, served, 0, 1.3, 0.01, generator=k6) for n, (served, k6) in pairs]


def test_a_machine_that_speeds_up_is_not_a_server_that_warms_up():
    assert warming.unsteady(two_rounds((600, 750), (0.3, 0.3))) == ""
    assert "still rising" in warming.unsteady(two_rounds((600, 750), (0.3, 0.375)))


def test_a_machine_that_slows_down_does_not_hide_a_server_that_warms_up():
    assert "still changing, from 2.17 to 1.81 ms" in warming.unsteady(two_rounds((600, 600), (0.3, 0.36)))
