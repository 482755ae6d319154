"""What a run writes, and when."""

import ast
import os
from pathlib import Path

import numpy as np
import pytest
import xarray
from harness import (CASE, assert_everything_opens, assert_same_results, read_grid, read_netcdf,
                     results, run, series, settings, summary)

Z_FACES = 650 * np.linspace(0, 1, 14) ** 1.2
Z = (Z_FACES[1:] + Z_FACES[:-1]) / 2


def test_fields_hold_the_flow_on_face_coordinates_from_start_to_end():
    run("out", *settings("time.end=100", "noise=unset"))
    files = series("out")
    assert list(files) == [0, 30, 60, 90, 100]
    first = read_grid(files[0])
    np.testing.assert_allclose(first["x"], np.linspace(0, 800, 9))
    np.testing.assert_allclose(first["z"], Z_FACES)
    np.testing.assert_allclose(first["theta"].reshape(13, 6, 8)[:, 2, 3], 300 + 0.003 * Z)
    wind = 12 + 3 * np.sin(2 * np.pi * (np.arange(6) + 0.5) / 6)
    np.testing.assert_allclose(first["u"].reshape(13, 6, 8)[4, :, 3], wind)


def test_slices_carry_their_true_position_and_the_fields_values():
    run("out", *settings("output.slices.z=[0, 650]", "output.slices.y=[600]",
                         "output.slices.precision=double"))
    theta = read_grid(series("out")[60])["theta"].reshape(13, 6, 8)
    for name, position, values in [("z_0", Z[0], theta[0]), ("z_650", Z[-1], theta[-1]),
                                   ("x_250", 250, theta[:, :, 2]), ("y_600", 550, theta[:, -1])]:
        plane = read_grid(series("out", "slice_" + name)[60])
        assert plane[name[0]] == pytest.approx([position])
        np.testing.assert_array_equal(plane["theta"], values.ravel())


def test_xarray_opens_the_statistics_with_units():
    run("out", *settings("output.statistics.spectra=true"))
    with xarray.open_dataset("out/statistics.nc") as statistics:
        np.testing.assert_array_equal(statistics.time, np.arange(0, 121, 10))
        np.testing.assert_allclose(statistics.z, Z)
        np.testing.assert_allclose(statistics.z_face, Z_FACES)
        np.testing.assert_allclose(statistics.wavenumber_y, 2 * np.pi * np.arange(4) / 600)
        assert all(variable.attrs["units"] for variable in statistics.variables.values())
        theta = read_grid(series("out")[90])["theta"].reshape(13, -1)
        np.testing.assert_allclose(statistics.theta.sel(time=90), theta.mean(axis=1), rtol=1e-13)


def test_netcdf_fields_have_velocities_on_their_own_faces():
    run("out", *settings("output.fields.netcdf=true", "output.slices.netcdf=true",
                         'output.fields.variables=["velocity", "theta"]'))
    path = series("out")[60]
    with xarray.open_dataset(path.with_suffix(".nc")) as fields:
        assert fields.u.dims == ("time", "z", "y", "x_face")
        assert fields.w.dims == ("time", "z_face", "y", "x")
        assert fields.time == 60 and fields.theta.units == "K"
        np.testing.assert_allclose(fields.z_face, Z_FACES[:-1])
        assert not fields.w[0, 0].any()
        u = fields.u[0].values
    centred = read_grid(path)["velocity"].reshape(13, 6, 8, 3)[..., 0]
    np.testing.assert_allclose((u + np.roll(u, -1, axis=2)) / 2, centred, rtol=1e-13)
    lid = read_netcdf(series("out", "slice_z_650")[60].with_suffix(".nc"))
    assert lid["theta"].shape == (1, 1, 6, 8) and lid["z"] == pytest.approx([Z[-1]])


@pytest.mark.parametrize("step, every, end, steps, records", [
    ("1e-7", "1e-5", "3e-4", 3000, 31),
    ('"1/30"', '"1/3"', "20", 600, 61),
    ("0.1", "0.3", "0.9", 9, 4),
])
def test_step_and_output_counts_are_exact_in_single_precision(step, every, end, steps, records):
    run("out", "--precision", "single", "--grid", "4x1x4",
        *settings("time.max_step=unset", f"time.step={step}", f"time.end={end}", "output={}",
                  f"output.statistics.every={every}"))
    assert (summary("out")["steps"], summary("out")["time"]) == (steps, float(end))
    assert len(read_netcdf("out/statistics.nc")["time"]) == records


def test_an_output_time_just_after_a_step_makes_no_spike_in_pressure():
    def peak_pressure(end):
        run(end, "--precision", "single",
            *settings("time.max_step=unset", "time.step=1", f"time.end={end}", "output={}",
                      'output.fields={every = 100, variables = ["pressure"]}'))
        return abs(read_grid(series(end)[float(end)])["pressure"]).max()

    assert peak_pressure("5.000001") == pytest.approx(peak_pressure("5"), rel=0.1)


def test_a_runs_case_toml_repeats_it():
    run("first", "--grid", "6x4x9", "--set", "time.end=50")
    run("second", case="first/case.toml")
    assert_same_results("second", results("first"))


@pytest.mark.parametrize("name", [
    "a b 'c' \"d\" <e> & f\u00e9\u4e91", "$x {0} %s #mode=zarr ?[a] *", "new\nline",
    os.fsdecode(b"latin-1 \xe9"),
])
def test_odd_titles_and_paths_stay_text(name):
    title = "<b> & \"q\" ''' \\ {0} $x$ \u00e9\u4e91 ]]>"
    escaped = title.replace("\\", "\\\\").replace('"', '\\"')
    Path("small.toml").write_text(CASE.replace("Small convection", escaped))
    run(name, "--steps", "9", "--set", "output.fields.netcdf=true")
    run(name, "--resume", "--set", "output.fields.netcdf=true")
    assert sorted(os.listdir()) == sorted([name, "small.toml"])
    Path(name).rename("moved")
    assert_everything_opens("moved")
    assert summary("moved")["title"] == title and summary("moved")["first_step"] == 9
    with xarray.open_dataset("moved/statistics.nc") as statistics:
        assert statistics.title == title
    ast.parse(Path("moved/view.py").read_text())


def test_a_run_ends_with_measured_beside_published():
    expect = '[[expect]]\nname = "{}"\nquantity = "theta"\nheight = 300.0\nwindow = [0, 120]\n' \
             'range = {}\npublished = 300.9\nsource = "The initial profile"\n'
    Path("small.toml").write_text(
        CASE + expect.format("Near", "[300, 302]") + expect.format("Far", "[310, 311]"))
    assert "Near" not in run("out", "--steps", "9").stdout
    assert "Near" in run("out", "--resume").stdout
    near, far = summary("out")["validation"]
    assert near["met"] and not far["met"]
    assert near["measured"] == pytest.approx(300.9, abs=0.3)


def test_lists_that_were_lost_before_a_resume_come_back_with_a_note():
    cloud = settings("particles.count=10")
    run("unbroken", *cloud, ranks=2)
    run("out", *cloud, "--set", "time.end=60", ranks=2)
    Path("out/fields.pvd").unlink()
    os.truncate("out/particles.pvd", 150)
    notes = run("out", "--resume", *cloud, ranks=2).stderr
    assert "fields.pvd lacked 3" in notes and "particles.pvd lacked 3" in notes
    assert "slice" not in notes
    assert_same_results("out", results("unbroken"))
