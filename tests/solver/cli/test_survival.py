"""Signals, kills, full disks and blow-ups."""

import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import (BLOW_UP, ENDLESS, PATIENCE, assert_everything_opens, assert_same_results,
                     checkpoints, results, run, series, settings, start, summary, wait_for)

NO_CHECKPOINTS = settings("output.checkpoint=unset")


def assert_resumes_like_an_unbroken_run(flags):
    stopped_at = summary("out")["steps"]
    further = [*flags, "--steps", str(stopped_at + 5), "--set", "output.checkpoint.every=1e7"]
    run("out", "--resume", *further)
    assert summary("out")["first_step"] == stopped_at
    run("unbroken", *further)
    assert_same_results("out", results("unbroken"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_saves_and_stops(number):
    with start("out", *ENDLESS, *NO_CHECKPOINTS) as process:
        wait_for("out/fields.pvd", process)
        process.send_signal(number)
        assert "--resume" in process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == 0 and summary("out")["stopped_by"] == "signal"
    assert_resumes_like_an_unbroken_run(ENDLESS)


def test_the_wall_limit_saves_and_stops():
    run("out", *ENDLESS, *NO_CHECKPOINTS, "--wall-limit", "0.2")
    assert summary("out")["stopped_by"] == "wall-limit"
    assert_resumes_like_an_unbroken_run(ENDLESS)


@pytest.mark.parametrize("output", ["output.checkpoint=unset", "output={statistics.every=50}"])
@pytest.mark.parametrize("stop", [[], ["--steps", "3"]])
def test_every_run_ends_with_a_checkpoint(output, stop):
    run("out", *settings(output), *stop)
    [last] = checkpoints("out")
    assert last.name == f"checkpoint_{summary('out')['steps']:08}.nc"


def test_only_turning_the_output_off_leaves_the_checkpoint_out():
    run("off", *settings("output={}"))
    assert checkpoints("off") == []
    run("silent", case="off/case.toml")
    assert len(checkpoints("silent")) == 1
    # A checkpoint that is there must not go stale.
    run("silent", "--resume", *settings("output={}", "time.end=130"))
    assert len(checkpoints("silent")) == 2


def test_two_runs_cannot_write_to_one_folder():
    with start("out", *ENDLESS) as process:
        try:
            wait_for("out/fields.pvd", process)
            for flags in [[], ["--overwrite"], ["--resume"]]:
                assert "another run" in run("out", *flags, status=2).stderr
        finally:
            process.terminate()
    assert process.returncode == 0


def test_fifty_kills_are_each_resumed_to_the_same_bits():
    flags = settings("output.fields.every=10", "output.checkpoint.every=20")
    run("unbroken", *flags)
    expected = results("unbroken")
    # Landmarks spread the kills over the run on a machine of any speed.
    landmarks = ["", *(path.relative_to("unbroken") for path in series("unbroken").values())]
    chance = random.Random(1)
    kills = 0
    for _ in range(500):
        with start("out", *flags) as process:
            wait_for(Path("out", chance.choice(landmarks)), process)
            time.sleep(chance.uniform(0, 0.004))
            process.kill()
        kills += process.returncode == -signal.SIGKILL
        assert_everything_opens("out")
        run("out", *flags, "--resume")
        assert_same_results("out", expected)
        shutil.rmtree("out")
        if kills == 50:
            break
    assert kills == 50


def assert_a_failed_write_is_survived(folder, flags, failed, make_room):
    assert failed.stderr.count("\n") == 1 and f"cannot write {Path.cwd() / folder}" in failed.stderr
    assert_everything_opens(folder)
    assert not list(Path(folder).rglob("*.part"))
    make_room()
    run(folder, *flags, "--resume")
    run("unbroken", *flags)
    assert_same_results(folder, results("unbroken"))


@pytest.mark.parametrize("name, size, flags", [
    ("case.toml", 700, []),
    (".vtr", 13_000, settings("output.statistics=unset")),
    ("checkpoint_", 28_000, settings("output.statistics=unset")),
    ("fields_00000000.nc", 28_000,
     settings("output.statistics=unset", "output.fields.netcdf=true")),
    ("statistics.nc", 100_000, settings("output.statistics.every=0.25")),
])
def test_a_limit_on_file_size_is_survived(name, size, flags):
    failed = run("out", *flags, status=1,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
    assert name in failed.stderr and "File too large" in failed.stderr
    assert_a_failed_write_is_survived("out", flags, failed, lambda: None)


@pytest.fixture
def small_disk():
    disk = Path("disk").absolute()
    disk.mkdir()
    mounted = shutil.which("mount") and subprocess.run(
        ["mount", "-t", "tmpfs", "tmpfs", disk], capture_output=True).returncode == 0
    if not mounted:
        pytest.skip("mounting a small disk needs privileges")
    yield lambda size: subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)
    subprocess.run(["umount", disk], check=True)


@pytest.mark.parametrize("kilobytes", range(8, 420, 36))
def test_a_full_disk_is_survived(small_disk, kilobytes):
    flags = settings("output.fields.netcdf=true")
    small_disk(f"{kilobytes}k")
    failed = run("disk/out", *flags, status=1)
    assert "No space left" in failed.stderr
    assert_a_failed_write_is_survived("disk/out", flags, failed, lambda: small_disk("16m"))


def test_a_blow_up_says_where_and_the_last_good_checkpoint_survives():
    failed = run("out", *BLOW_UP, status=1)
    assert "cell" in failed.stderr and "t = 5" in failed.stderr
    assert summary("out")["status"] == "failed"
    assert_everything_opens("out")
    assert len(checkpoints("out")) == 1


def test_a_formula_that_fails_on_the_way_is_a_failed_run():
    failed = run("out", "--set", "bottom.theta.flux=t > 55.01 && t < 59.9 ? sqrt(-1) : 0",
                 *settings("time.max_step=1"), status=1)
    assert "bottom.theta.flux" in failed.stderr
    assert_everything_opens("out")
