"""--resume and --from."""

import shutil
import zlib
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from harness import (all_bytes, assert_same_results, checkpoints, read_grid, read_netcdf, results,
                     run, series, settings, slabflow, statistic, summary, upgrade_frames)

TRACER = settings('physics.tracers=["smoke"]', "initial.smoke=z < 200 ? 1 : 0")


def canned(end):
    return ["--grid", "8x8x16",
            *settings(f"time.end={end}", f"output.fields.every={end / 2}",
                      f"output.statistics.every={end / 8}", f"output.checkpoint.every={end / 2}")]


@pytest.mark.parametrize("case, flags", [
    ("small.toml", []),
    ("small.toml", ["--precision", "single"]),
    ("small.toml", ["--strategy", "recompute", "--launch", "stream"]),
    ("small.toml", ["--strategy", "cooperative", "--block", "32x2", "--coarsen", "2"]),
    ("small.toml", settings("time.max_step=unset", "time.step=1.3")),
    ("small.toml", settings("physics.advection=upwind5", "reference.density=anelastic") + TRACER),
    ("small.toml", settings("forcing.frame_velocity=[10, 1]", "forcing.coriolis=1e-4",
                            "forcing.geostrophic_u=10 + t / 60", "forcing.subsidence=-z * t / 1e6",
                            "forcing.sponge={start = 400, rate = 0.01}")),
    ("small.toml", settings("output.statistics.spectra=true", "output.fields.netcdf=true",
                            'output.fields.variables=["pressure", "eddy_viscosity", "vorticity"]')),
    ("bomex", canned(800)),
    ("bomex", canned(800) + ["--precision", "single"]),
    ("gabls1", canned(80)),
    ("channel180", canned(8)),
    ("rayleigh-benard", canned(4)),
    ("taylor-green", canned(4)),
])
def test_resuming_is_bit_for_bit(case, flags):
    run("unbroken", *flags, case=case)
    steps = summary("unbroken")["steps"]
    run("out", *flags, "--steps", "0", case=case)
    for stop in [1, steps // 2, steps - 1]:
        run("out", *flags, "--resume", "--steps", str(stop), case=case)
        assert summary("out")["steps"] == stop
    run("out", *flags, "--resume", case=case)
    assert summary("out")["first_step"] == steps - 1
    assert_same_results("out", results("unbroken"))


def test_a_run_stored_by_the_first_release_resumes():
    stored = Path(__file__).parent / "data" / "release-0.1.0"
    shutil.copytree(stored, "out")
    run("unbroken", case="out/case.toml")
    run("branch", "--from", "out", "--set", "time.start=checkpoint", case="out/case.toml")
    slabflow("run", "out/case.toml", "--resume")
    upgrade_frames("out")
    assert summary("out")["first_step"] == 3
    assert list(series("out")) == list(series("unbroken")) == [0, 100]

    # What was stored is still there, and is what the run goes on from.
    records = read_netcdf("out/statistics.nc")
    assert records.keys() == read_netcdf("unbroken/statistics.nc").keys()
    for name, values in read_netcdf(stored / "statistics.nc").items():
        np.testing.assert_array_equal(records[name][:len(values)], values, err_msg=name)
    frame, wanted = read_grid(series("out")[0]), read_grid(series("unbroken")[0])
    assert frame.keys() == wanted.keys()
    for name, values in wanted.items():
        np.testing.assert_allclose(frame[name], values, rtol=1e-6, atol=1e-9, err_msg=name)
    with netCDF4.Dataset(checkpoints(stored)[-1]) as state:
        for name in ["u", "v", "theta", "qt", "smoke"]:
            np.testing.assert_allclose(read_netcdf("branch/statistics.nc")[name][0],
                                       state[name][:].mean(axis=(1, 2)), rtol=1e-12, atol=1e-14)

    # Its first steps had that release's physics, so the flow is held to a branch from them.
    last, wanted = read_netcdf(checkpoints("out")[-1]), read_netcdf(checkpoints("branch")[-1])
    assert last.keys() == wanted.keys()
    for name in ["u", "v", "w", "theta", "qt", "smoke"]:
        np.testing.assert_allclose(last[name], wanted[name], rtol=1e-6, atol=1e-6, err_msg=name)
    for name in ["particle_count", "particle_x", "particle_y", "particle_z"]:
        assert statistic("out", name) == pytest.approx(statistic("unbroken", name), abs=0.5)


def test_a_checkpoint_too_large_for_one_buffer_holds_every_level():
    Path("tall.toml").write_text("""
        grid = { cells = [256, 256, 70], size = [1, 1, 70] }
        time.end = 1e-5
        initial.u = "z" """)
    run("out", case="tall.toml")
    with netCDF4.Dataset(checkpoints("out")[-1]) as state:
        np.testing.assert_array_equal(state["u"][:, -1, -1], np.arange(70) + 0.5)


def test_a_stored_run_keeps_a_default_that_has_changed_since():
    run("out", "--steps", "3", "--set", "physics.smagorinsky_constant=0.19")
    run("out", "--resume")
    run("unbroken", "--set", "physics.smagorinsky_constant=0.19")
    assert_same_results("out", results("unbroken"))


@pytest.mark.parametrize("flags", [[], settings("output.checkpoint=unset")])
def test_extending_the_end_equals_an_unbroken_run(flags):
    run("unbroken", *flags)
    run("out", *flags, "--set", "time.end=60")
    run("out", *flags, "--resume")
    assert_same_results("out", results("unbroken"))


def test_a_moved_folder_resumes_from_its_own_case_toml():
    run("unbroken", "--grid", "6x6x9")
    run("out", "--grid", "6x6x9", "--steps", "5")
    shutil.copytree("out", "copy", ignore=shutil.ignore_patterns(".*"))
    slabflow("run", "copy/case.toml", "--resume")
    assert_same_results("copy", results("unbroken"))


def test_resuming_a_finished_run_changes_nothing():
    run("out")
    before = all_bytes("out")
    assert "is finished" in run("out", "--resume").stdout
    assert all_bytes("out") == before


def test_output_may_change_on_resume():
    run("out", *settings("time.end=40", "output.fields=unset", "output.statistics.every=20"))
    run("out", "--resume", "--set", "time.end=70")
    assert list(series("out")) == [60, 70]
    assert list(read_netcdf("out/statistics.nc")["time"]) == [0, 20, 40, 50, 60, 70]


def test_earlier_fields_outlast_the_loss_of_their_list():
    run("out", "--set", "time.end=60")
    earlier = all_bytes("out/fields")
    Path("out/fields.pvd").unlink()
    run("out", "--resume")
    assert list(series("out")) == [0, 30, 60, 90, 120]
    assert earlier.items() < all_bytes("out/fields").items()


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1:]


@pytest.mark.parametrize("damage", [
    flip_a_bit,
    lambda content: content[:2048] + bytes(4096) + content[6144:],
    lambda content: content[:-1000],
    lambda content: b"",
])
def test_a_damaged_checkpoint_is_named_and_the_one_before_it_is_used(damage):
    run("out")
    unbroken = results("out")
    before, last = checkpoints("out")
    last.write_bytes(damage(last.read_bytes()))
    assert last.name in run("out", "--resume").stderr
    assert summary("out")["first_step"] == int(before.stem.split("_")[1])
    assert_same_results("out", unbroken)


def test_an_edited_checkpoint_is_taken_once_it_has_a_new_checksum():
    run("spun")
    path = checkpoints("spun")[-1]
    with netCDF4.Dataset(path, "a") as file:
        file["theta"][:] = 305
    assert "damaged" in run("new", "--from", path, status=2).stderr
    content = path.read_bytes()
    path.write_bytes(content + b"slabflow crc32 %08x\n" % zlib.crc32(content))
    run("new", "--from", path, "--steps", "0", "--set", "time.start=0")
    np.testing.assert_allclose(read_grid(series("new")[0])["theta"], 305)


@pytest.mark.parametrize("flags, cause", [
    (["--set", "physics.viscosity=2e-5"], "physics.viscosity"),
    (["--grid", "8x6x14"], "grid.cells"),
    (TRACER, "smoke"),
    (["--precision", "single"], "--precision double"),
    (["--set", "time.end=50"], "past time.end"),
    (["--steps", "3"], "past --steps"),
    (["--set", "output.statistics.spectra=true"], "spectra"),
])
def test_a_resume_that_differs_is_refused_with_the_difference(flags, cause):
    run("out")
    before = all_bytes("out")
    assert cause in run("out", "--resume", *flags, status=2).stderr
    assert all_bytes("out") == before


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("damaged")])
def test_without_a_sound_checkpoint_a_finished_run_is_left_alone(spoil):
    run("out")
    for path in checkpoints("out"):
        spoil(path)
    before = all_bytes("out")
    assert "checkpoint" in run("out", "--resume", status=2).stderr
    assert all_bytes("out") == before


@pytest.mark.parametrize("precision, tolerance", [("double", 1e-11), ("single", 1e-4)])
def test_from_starts_a_new_run_on_a_spun_up_flow(precision, tolerance):
    run("spun")
    done = run("new", "--from", "spun", "--precision", precision, *TRACER,
               *settings("physics.viscosity=0.1", "reference.theta=290", "time.start=0",
                         "time.end=30",
                         "forcing.frame_velocity=[10, 0]",
                         'output.fields.variables=["u", "w", "theta", "smoke"]'))
    assert "smoke" in done.stderr
    old, new = read_grid(series("spun")[120]), read_grid(series("new")[0])
    for name in ["u", "w", "theta"]:
        np.testing.assert_allclose(new[name], old[name], rtol=0, atol=tolerance)
    assert set(new["smoke"]) == {0, 1}


def test_from_refuses_another_grid_and_its_own_folder():
    run("spun")
    before = all_bytes(".")
    last = checkpoints("spun")[-1]
    assert "grid.cells" in run("new", "--from", last, "--grid", "8x8x13", status=2).stderr
    assert "would remove" in run("spun", "--from", last, "--overwrite", status=2).stderr
    assert all_bytes(".") == before
