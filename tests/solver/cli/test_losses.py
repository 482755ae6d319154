"""Files that are moved, replaced or cut short, and commands aimed at the wrong folder."""

import contextlib
import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from harness import (PATIENCE, all_bytes, assert_everything_opens, assert_same_results, checkpoints,
                     count, results, run, series, settings, slabflow, start, statistic, summary,
                     wait_for)

pytestmark = pytest.mark.usefixtures("with_the_counter")

SAVING = settings("output.checkpoint.every=20")
ALL_TIMES = list(range(0, 61, 5))


def kill_before_the_last_checkpoint(folder, *flags):
    """Leaves what a kill does: a checkpoint at 40 s, and output up to 60 s."""
    count(folder, *SAVING, *flags)
    checkpoints(folder)[-1].unlink()
    path = Path(folder, "summary.json")
    path.write_text(path.read_text().replace('"finished"', '"running"'))


def assert_refused_untouched(cause, *words):
    before = all_bytes(".")
    assert cause in slabflow(*words, status=2).stderr
    assert all_bytes(".") == before


def cut_short(path, lost=9):
    os.truncate(path, Path(path).stat().st_size - lost)


def replace_by_a_copy(path):
    shutil.copy(path, "copy")
    os.replace("copy", path)


def blank_the_start(path):
    with open(path, "r+b") as file:
        file.write(bytes(2000))


@pytest.mark.parametrize("flags", [[], SAVING, settings("output.fields.netcdf=true")])
def test_an_undisturbed_run_reports_nothing(flags):
    assert count("out", *flags, "--steps", "33").stderr == ""
    assert count("out", *flags, "--resume").stderr == ""


def test_a_failed_write_of_the_last_fields_leaves_no_checkpoint_to_vouch_for_them():
    Path("out/fields/fields_00000120.vtr.part").mkdir(parents=True)
    assert "fields_00000120.vtr" in count("out", *SAVING, status=1).stderr
    assert checkpoints("out")[-1].name == "checkpoint_00000080.nc"
    assert list(series("out")) == ALL_TIMES[:-1] and summary("out")["status"] == "failed"


@pytest.mark.parametrize("flags", [[], ["--wall-limit", "1e-6"], ["--steps", "81"]])
def test_a_finished_run_does_not_go_back_to_an_old_checkpoint(flags):
    count("out", *SAVING)
    checkpoints("out")[-1].unlink()
    before = all_bytes("out")
    assert "is finished" in count("out", *SAVING, "--resume", *flags).stdout
    assert all_bytes("out") == before
    assert_refused_untouched("finished at time 60", "run", "out/case.toml", "--resume",
                             "--set", "time.end=50")


def test_later_output_goes_once_it_is_written_again():
    count("unbroken", *SAVING, "--set", "time.end=80")
    kill_before_the_last_checkpoint("out")
    assert "kept" not in count("out", *SAVING, "--resume", "--set", "time.end=80").stderr
    assert_same_results("out", results("unbroken"))


@pytest.mark.parametrize("flags", [
    ["--steps", "95"], ["--wall-limit", "1e-6"], settings("time.end=58"),
    settings("output.fields.every=1"), settings("output.fields.variables=['age']"),
])
def test_later_output_that_is_not_written_again_is_kept(flags):
    kill_before_the_last_checkpoint("out")
    later = {path.name: path.read_bytes() for at, path in series("out").items() if at > 40}
    assert "superseded-1" in count("out", *SAVING, "--resume", *flags).stderr
    assert len(later) == 4 and all_bytes("out/fields/superseded-1") == later
    assert statistic("out/superseded-1") == ALL_TIMES
    assert statistic("out")[-1] <= summary("out")["time"]
    assert all(path.exists() for path in series("out").values())


@pytest.mark.parametrize("only", ["output.fields=unset", "output.statistics=unset"])
def test_a_run_whose_checkpoints_have_gone_is_not_started_again(only):
    kill_before_the_last_checkpoint("out", "--set", only)
    Path("out/checkpoint").rename("elsewhere")
    assert_refused_untouched("Put back", "run", "out/case.toml", "--resume")


@pytest.mark.parametrize("flags", [["--resume"], ["--overwrite", "--out", "out"]])
@pytest.mark.parametrize("name", ["checkpoint", "fields"])
def test_nothing_is_removed_where_it_could_not_be_written_again(name, flags):
    kill_before_the_last_checkpoint("out")
    Path("out", name).rename("elsewhere")
    Path("out", name).symlink_to("../unmounted")
    assert_refused_untouched("unmounted", "run", "out/case.toml", *flags)
    Path("out", name).unlink()
    Path("out", name).write_text("mine")
    assert_refused_untouched("not a folder", "run", "out/case.toml", *flags)


@pytest.mark.parametrize("flag", ["--resume", "--overwrite"])
def test_a_link_does_not_lead_to_another_runs_files(flag):
    Path("scratch").mkdir()
    Path("first").mkdir()
    Path("first/fields").symlink_to(Path("scratch").absolute())
    kill_before_the_last_checkpoint("first")
    shutil.copytree("first", "copied", symlinks=True)
    Path("linked").mkdir()
    Path("linked/checkpoint").symlink_to("../first/checkpoint")
    for folder in ["copied", "linked"]:
        assert_refused_untouched("first", "run", "counter.toml", *SAVING, "--out", folder, flag)
    Path("first").rename("renamed")
    count("renamed", *SAVING, flag)
    assert list(series("renamed")) == ALL_TIMES and len(list(Path("scratch").glob("*.vtr"))) == 13


def test_a_copy_of_hard_links_is_left_alone():
    count("first", "--steps", "50")
    shutil.copytree("first", "second", copy_function=os.link)
    before = all_bytes("first")
    count("second", "--resume")
    assert all_bytes("first") == before and statistic("second") == ALL_TIMES


@pytest.mark.parametrize("spoil, cause", [
    (cut_short, "8 of the 9 records"),
    (lambda path: os.truncate(path, 300), "ends too early"),
    (lambda path: os.truncate(path, 0), "ends too early"),
    (lambda path: shutil.copy("shorter/statistics.nc", path), "3 of the 9 records"),
    (lambda path: shutil.copy("other/statistics.nc", path), "other records"),
    (blank_the_start, "format"),
])
def test_statistics_that_are_not_the_runs_own_are_refused(spoil, cause):
    count("shorter", "--steps", "20")
    count("other", "--set", "initial.age=1")
    count("out", "--steps", "80")
    spoil("out/statistics.nc")
    assert_refused_untouched(cause, "run", "out/case.toml", "--resume")
    Path("out/statistics.nc").unlink()
    assert "statistics.nc is missing" in count("out", "--resume").stderr
    assert statistic("out") == [45, 50, 55, 60]


def test_statistics_may_lose_what_the_run_will_write_again():
    count("unbroken", *SAVING)
    kill_before_the_last_checkpoint("out")
    cut_short("out/statistics.nc")
    count("out", *SAVING, "--resume")
    assert_same_results("out", results("unbroken"))


def test_cut_statistics_of_the_first_release_are_refused():
    shutil.copytree(Path(__file__).parent / "data" / "release-0.1.0", "out")
    cut_short("out/statistics.nc")
    assert_refused_untouched("cut short", "run", "out/case.toml", "--resume")


def test_overwrite_does_not_guess_between_a_runs_own_folder_and_the_default():
    count("runs/case")
    count("runs/other", "--set", "time.end=10")
    assert_refused_untouched("--out runs/other", "run", "runs/other/case.toml", "--overwrite")
    slabflow("run", "runs/case/case.toml", "--overwrite", "--set", "time.end=5")
    assert statistic("runs/case") == [0, 5] and statistic("runs/other") == [0, 5, 10]


def test_overwrite_spares_the_run_of_another_case_with_the_same_name():
    Path("variant").mkdir()
    shutil.copy("counter.toml", "variant")
    slabflow("run", "counter.toml", "--steps", "9")
    slabflow("run", "runs/counter/case.toml", "--resume")
    assert_refused_untouched("another case", "run", "variant/counter.toml", "--overwrite")
    slabflow("run", "./counter.toml", "--overwrite", "--set", "time.end=5")
    Path("counter.toml").unlink()
    slabflow("run", "variant/counter.toml", "--overwrite")


BUSY = settings("time.end=1e7", "time.max_step=unset", "time.step=0.25", "output={}",
                "output.statistics.every=1", "output.fields={every = 2, netcdf = true}",
                "output.checkpoint.every=50", "bottom.theta.flux=0.1 * cos(t / 1000)")


def wait_for_more_frames(folder, process):
    def newest():
        return max(Path(folder).glob("fields/*.vtr"), default=Path())

    deadline = time.monotonic() + PATIENCE
    for _ in range(3):
        seen = newest()
        while newest() == seen and process.poll() is None:
            assert time.monotonic() < deadline
            time.sleep(0.001)


@contextlib.contextmanager
def paused(process):
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def meddle_with_a_run(meddle, folder="out", status=0):
    """Stops the run once it has gone on for a while in `folder`, and returns what it printed."""
    with start("out", *BUSY) as process:
        try:
            wait_for("out/checkpoint/checkpoint_00000200.nc", process)
            with paused(process):
                meddle()
            wait_for_more_frames(folder, process)
        finally:
            process.terminate()
        said = process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == status, said
    return said


def unbroken_like(folder):
    run("unbroken", *BUSY, "--steps", str(summary(folder)["steps"]))
    return results("unbroken")


@pytest.mark.parametrize("spoil", [
    replace_by_a_copy, os.unlink, blank_the_start,
    lambda path: os.rename(path, "moved.nc"),
    lambda path: cut_short(path, 20_000),
    lambda path: Path(path).write_text("something else"),
])
def test_statistics_lose_no_record_under_a_run(spoil):
    said = meddle_with_a_run(lambda: spoil("out/statistics.nc"))
    assert "statistics.nc was moved or changed" in said
    shutil.rmtree("out/superseded-1", ignore_errors=True)
    assert_same_results("out", unbroken_like("out"))


def test_what_is_put_in_the_place_of_the_statistics_is_kept():
    def replace():
        Path("mine").write_text("mine")
        os.replace("mine", "out/statistics.nc")

    assert "superseded-1" in meddle_with_a_run(replace)
    assert Path("out/superseded-1/statistics.nc").read_text() == "mine"


def test_a_run_follows_its_folder_and_leaves_the_next_one_alone():
    successor = {}

    def move():
        Path("out").rename("moved")
        count("out")
        successor.update(all_bytes("out"))

    assert "moved/case.toml --resume" in meddle_with_a_run(move, "moved")
    assert all_bytes("out") == successor
    assert_same_results("moved", unbroken_like("moved"))


def test_a_run_whose_folder_is_removed_fails():
    assert "cannot write" in meddle_with_a_run(lambda: shutil.rmtree("out"), status=1)
    assert not Path("out").exists()


def test_a_run_keeps_its_lock_without_the_hidden_file():
    def intrude():
        Path("out/.slabflow").unlink()
        assert "another run" in run("out", "--overwrite", status=2).stderr

    meddle_with_a_run(intrude)


@pytest.mark.parametrize("spoil", [os.unlink, cut_short])
def test_a_frame_that_is_spoilt_under_a_run_is_named(spoil):
    said = meddle_with_a_run(lambda: spoil("out/fields/fields_00000008.nc"))
    assert "fields_00000008.nc was moved or changed" in said


def test_a_run_ends_whole_although_its_settings_and_checkpoints_were_taken():
    def take():
        for path in [Path("out/case.toml"), Path("out/view.py"), *checkpoints("out")]:
            path.unlink()

    said = meddle_with_a_run(take)
    assert "case.toml was moved" in said
    assert_everything_opens("out")
    assert_same_results("out", unbroken_like("out"))
