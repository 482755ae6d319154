"""Files, restarts and failures under MPI."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
import xarray
from harness import (BLOW_UP, ENDLESS, PATIENCE, assert_everything_opens, assert_same_results,
                     checkpoints, read_grid, read_netcdf, results, run, series, settings, start,
                     summary, wait_for)

FLAGS = settings("output.slices.precision=double", "output.fields.netcdf=true")


def assert_same_to_round_off(folder, other):
    for name in ["fields", "slice_x_250", "slice_z_650"]:
        assert list(series(folder, name)) == list(series(other, name))
        for time, path in series(folder, name).items():
            found, expected = read_grid(path), read_grid(series(other, name)[time])
            for key in expected:
                np.testing.assert_allclose(found[key], expected[key], rtol=0, atol=1e-9)
    found, expected = (read_netcdf(Path(one, "statistics.nc")) for one in (folder, other))
    for key in ["time", "theta", "u", "kinetic_energy"]:
        np.testing.assert_allclose(found[key], expected[key], rtol=1e-10)


def messages(done):
    return [line for line in done.stderr.splitlines() if line.startswith("slabflow:")]


def test_pieces_join_into_the_one_rank_result():
    run("one", *FLAGS)
    log = run("three", *FLAGS, ranks=3).stdout
    assert log.count("Finished") == 1 and "\033" not in log
    assert summary("three")["ranks"] == 3 and series("three")[120].suffix == ".pvtr"
    assert_same_to_round_off("three", "one")
    last = series("three")[120]
    pieces = [xarray.load_dataset(path) for path in last.parent.glob(last.stem + "_r*.nc")]
    assert sorted(piece.sizes["z"] for piece in pieces) == [4, 4, 5]
    whole = xarray.load_dataset(series("one")[120].with_suffix(".nc"))
    for name in ["w", "theta"]:
        joined = xarray.combine_by_coords([piece[[name]] for piece in pieces])
        xarray.testing.assert_allclose(joined[name], whole[name], rtol=0, atol=1e-9)


def test_a_checkpoint_moves_to_another_number_of_ranks():
    run("one", *FLAGS)
    run("out", *FLAGS, "--steps", "4", ranks=2)
    run("out", *FLAGS, "--resume", "--steps", "9", ranks=3)
    run("out", *FLAGS, "--resume", "--steps", "13")
    run("out", *FLAGS, "--resume", ranks=2)
    assert summary("out")["first_step"] == 13
    assert_same_to_round_off("out", "one")


def test_a_damaged_piece_is_named_and_the_resumed_run_is_bit_for_bit():
    run("out", ranks=2)
    unbroken = results("out")
    last = checkpoints("out")[-1]
    piece = last.with_stem(last.stem + "_r1")
    piece.write_bytes(piece.read_bytes().replace(b"theta", b"thetA"))
    [message] = messages(run("out", "--resume", ranks=2))
    assert piece.name in message
    assert_same_results("out", unbroken)


def test_a_signal_to_one_rank_stops_all():
    with start("out", *ENDLESS, ranks=2) as launcher:
        try:
            wait_for("out/fields.pvd", launcher)
            children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text()
            os.kill(int(children.split()[-1]), signal.SIGTERM)
            launcher.communicate(timeout=PATIENCE)
        finally:
            launcher.terminate()
    assert launcher.returncode == 0 and summary("out")["stopped_by"] == "signal"
    assert len(checkpoints("out")) == 1


def test_a_failed_write_on_one_rank_ends_all_and_lists_just_what_came_before():
    run("one")
    piece = series("one")[60].stem + "_r1.vtr"
    Path("out/fields", piece + ".part").mkdir(parents=True)
    [message] = messages(run("out", ranks=2, status=1))
    assert piece in message
    assert_everything_opens("out")
    assert list(series("out")) == [0, 30] and len(checkpoints("out")) == 1


@pytest.mark.parametrize("flags, status, cause, noted", [
    (["--grid", "8x8x2"], 2, "ranks", []),
    (["--steps", "x"], 2, "--steps", []),
    (["--set", "initial.u=z > 500 && z < 600 && x > 90 && x < 210 ? sqrt(-1) : 0"], 2, "initial.u",
     []),
    (BLOW_UP, 1, "cell", ["forcing.tendency.u"]),
])
def test_a_failure_gives_one_message(flags, status, cause, noted):
    *notes, message = messages(run("out", *flags, ranks=3, status=status))
    assert [note.split(": ")[1:3] for note in notes] == [["note", key] for key in noted]
    assert cause in message
    assert Path("out").exists() == (status == 1)
