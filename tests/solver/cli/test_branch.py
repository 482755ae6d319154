"""time.start, and what --from says of the clock and of the case's initial state."""

import shutil
from pathlib import Path

import pytest
from harness import (assert_same_results, checkpoints, count, results, series, settings, slabflow,
                     statistic, summary)

pytestmark = pytest.mark.usefixtures("with_the_counter")

ONWARD = ["--from", "first", *settings("time.start=checkpoint", "time.end=100")]
STEADY = settings("forcing.tendency.dose=0")


def test_formulas_output_and_the_end_share_the_clock():
    count("out", *settings("time.start=47.5"))
    assert statistic("out") == list(series("out")) == [47.5, 50, 55, 60]
    assert summary("out")["steps"] == 25
    assert statistic("out", "age") == pytest.approx([0, 2.5, 7.5, 12.5])
    assert statistic("out", "dose")[-1] == pytest.approx((60**2 - 47.5**2) / 2)


def test_a_late_start_resumes_bit_for_bit():
    flags = settings("time.start=12.3", "time.step=0.7")
    count("unbroken", *flags)
    for stop in ["0", "17"]:
        count("out", *flags, "--resume", "--steps", stop)
    count("out", *flags, "--resume")
    assert_same_results("out", results("unbroken"))


def test_a_branch_on_the_checkpoints_clock_goes_on_as_the_unbroken_run():
    count("first")
    assert "flow at time 60 " in count("second", *ONWARD).stderr
    assert statistic("second")[0] == summary("second")["from_time"] == 60
    assert statistic("second", "age")[-1] == pytest.approx(100)
    assert statistic("second", "dose")[-1] == pytest.approx(100**2 / 2)
    assert "start = 60\n" in slabflow("check", "counter.toml", *ONWARD).stdout


def test_a_branch_may_begin_its_clock_again():
    count("first")
    count("second", "--from", "first", *settings("time.start=0"))
    assert statistic("second", "dose")[-1] == pytest.approx(60**2)


@pytest.mark.parametrize("changes, key", [
    (["forcing.tendency.age={t = [0, 9], value = [1, 2]}"], "forcing.tendency.age"),
    (["bottom.age.flux=t"], "bottom.age"),
    (["top.age.flux=t"], "top.age"),
    (["forcing.nudging.u={target = 't', rate = 0.1}"], "forcing.nudging.u.target"),
    (["forcing.nudging.u={target = 1, rate = 't / 1000'}"], "forcing.nudging.u.rate"),
    (["forcing.coriolis=1e-4", "forcing.geostrophic_u=t / 9"], "forcing.geostrophic_u"),
    (["forcing.coriolis=1e-4", "forcing.geostrophic_v=t / 9"], "forcing.geostrophic_v"),
    (["forcing.pressure_gradient=t / 1e6"], "forcing.pressure_gradient"),
    (["forcing.subsidence=-t / 1e6"], "forcing.subsidence"),
])
def test_the_clock_is_not_guessed(changes, key):
    count("first")
    refusal = count("second", "--from", "first", *STEADY, *settings(*changes), status=2).stderr
    assert key in refusal and "time.start=checkpoint" in refusal
    assert not Path("second").exists()


def test_a_runs_own_settings_do_not_pass_for_a_choice_of_clock():
    count("first")
    assert "time.start" in slabflow("run", "first/case.toml", "--from", "first", status=2).stderr


def test_without_a_doubt_the_clock_starts_at_zero():
    count("first")
    count("steady", "--from", "first", *STEADY)
    assert statistic("steady")[0] == 0 and statistic("steady", "age")[-1] == pytest.approx(120)
    count("unmoved", "--steps", "0")
    count("second", "--from", "unmoved")
    assert statistic("second", "dose")[-1] == pytest.approx(60**2 / 2)


def test_the_replaced_keys_are_named():
    count("first")
    lines = count("second", *ONWARD, *settings(
        "initial.u=0.1", "noise.amplitude={age = 1, new = 1}", "initial.new=7",
        "physics.tracers=['age', 'dose', 'new']")).stderr.splitlines()
    [replaced] = [line for line in lines if "replaces" in line]
    assert "initial.u" in replaced and "noise.amplitude.age" in replaced and "new" not in replaced


def test_a_checkpoint_from_before_the_runs_end_is_pointed_out():
    count("first", "--steps", "30")
    count("first", "--resume")
    assert "no later checkpoint" not in count("fresh", "--from", "first", *STEADY).stderr
    checkpoints("first")[-1].unlink()
    said = count("stale", "--from", "first", *STEADY).stderr
    assert "flow at time 15 " in said and "went on to time 60" in said


def test_one_line_serves_a_chain_of_jobs_that_outlives_its_origin():
    count("first")
    count("unbroken", *ONWARD)
    count("out", *ONWARD, "--resume", "--steps", "7")
    shutil.rmtree("first")
    count("out", *ONWARD, "--resume")
    assert summary("out")["from_time"] == 60
    assert_same_results("out", results("unbroken"))


def test_compare_counts_from_the_start():
    flags = ["compare", "small.toml", *settings("time.start=1000", "time.end=1120"),
             "--strategy", "shared", "--seconds", "0.001", "--spin-up"]
    slabflow(*flags, "20")
    assert "so 40 seconds" in slabflow(*flags, "50", status=2).stderr
