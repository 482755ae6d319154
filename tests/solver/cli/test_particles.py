"""Particles in files, over ranks and restarts, and in compare."""

import json
from pathlib import Path

import numpy as np
import pytest
import xarray
from harness import assert_same_results, results, run, series, settings, slabflow, summary
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLPPolyDataReader

COUNT = 3001
CLOUD = settings(f"particles.count={COUNT}", "particles.release=12.5", "particles.settling=0.8",
                 "particles.sample=['theta']")


def read_points(path):
    """Positions and point arrays as VTK reads them, in the order of the ids."""
    reader = vtkXMLPPolyDataReader() if path.suffix == ".pvtp" else vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    cloud = reader.GetOutput()
    data = cloud.GetPointData()
    arrays = {data.GetArrayName(n): data.GetArray(n) for n in range(data.GetNumberOfArrays())}
    arrays["position"] = cloud.GetPoints().GetData()
    order = np.argsort(vtk_to_numpy(arrays["id"]))
    return {name: vtk_to_numpy(array)[order] for name, array in arrays.items()}


def test_they_are_written_with_the_fields_and_counted_in_the_statistics():
    run("out", *CLOUD, *settings("particles.stride=10", "output.fields.precision=single"))
    files = series("out", "particles")
    assert list(files) == list(series("out"))
    first, last = read_points(files[0]), read_points(files[120])
    assert list(last["id"]) == list(range(0, COUNT, 10)) and last["position"].dtype == np.float32
    assert np.all((last["position"] >= 0) & (last["position"] <= [800, 600, 650]))
    np.testing.assert_allclose(first["theta"], 300 + 0.003 * first["position"][:, 2], atol=0.6)

    found = xarray.load_dataset("out/statistics.nc")
    totals = (found.particle_concentration * np.diff(found.z_face)).sum("z") * 800 * 600
    np.testing.assert_allclose(totals, COUNT, rtol=1e-12)
    assert found.particle_x_dispersion.units == "m2"
    assert list(found.particle_x_dispersion > 0) == list(found.time > 12.5)
    assert summary("out")["particle_order"] == "sorted"


@pytest.mark.parametrize("ranks, precision", [(1, "single"), (2, "double")])
def test_a_resumed_run_is_bit_for_bit(ranks, precision):
    flags = [*CLOUD, "--precision", precision]
    run("unbroken", *flags, ranks=ranks)
    run("out", *flags, "--steps", "1", ranks=ranks)  # before the release
    run("out", *flags, "--resume", "--steps", "9", "--particle-order", "none", ranks=ranks)
    run("out", *flags, "--resume", ranks=ranks)
    assert_same_results("out", results("unbroken"))


def test_none_is_lost_or_doubled_over_ranks_and_restarts():
    run("one", *CLOUD)
    run("out", *CLOUD, "--steps", "6", ranks=2)
    run("out", *CLOUD, "--resume", "--steps", "11", "--particle-sampling", "packed", ranks=4)
    run("out", *CLOUD, "--resume", "--steps", "15")
    run("out", *CLOUD, "--resume", ranks=3)
    assert list(series("out", "particles")) == list(series("one", "particles"))
    for time, path in series("out", "particles").items():
        found, expected = read_points(path), read_points(series("one", "particles")[time])
        assert list(found["id"]) == list(range(COUNT))
        for name in ["position", "theta"]:
            np.testing.assert_allclose(found[name], expected[name], rtol=0, atol=1e-8)


def test_ranks_without_particles_write_pieces_that_open():
    flags = settings("particles.positions=[[1, 2, 3]]")
    run("out", *flags, "--steps", "3", ranks=3)
    run("out", *flags, "--resume", ranks=2)
    for path in series("out", "particles").values():
        assert list(read_points(path)["id"]) == [0]


def test_a_spun_up_flow_takes_new_particles():
    run("flow")
    run("out", *CLOUD, "--from", "flow", "--set", "time.start=0")
    assert len(read_points(series("out", "particles")[120])["id"]) == COUNT


def test_compare_times_the_four_choices():
    slabflow("compare", "small.toml", *CLOUD, "--particle-order", "none,sorted",
             "--particle-sampling", "direct,packed", "--spin-up", "20", "--seconds", "0.001",
             "--set", "time.end=3000", "--json", "found.json")
    variants = json.loads(Path("found.json").read_text())["variants"]
    assert len({(one["particle_order"], one["particle_sampling"]) for one in variants}) == 4
    for one in variants:
        kernels = {kernel["name"] for kernel in one["kernels"]}
        assert one["same_flow"] and "particles" in kernels
        assert ("particle_sort" in kernels) == (one["particle_order"] == "sorted")
        assert ("particle_lattice" in kernels) == (one["particle_sampling"] == "packed")


@pytest.mark.parametrize("words, cause", [
    (["run", "small.toml", "--particle-order", "hilbert"], "takes none or sorted"),
    (["run", "small.toml", "--set", "particles.count=1e12"], "a rank holds at most"),
    (["compare", "small.toml", "--particle-sampling", "packed"], "need a case with particles"),
    (["compare", "small.toml", "--spin-up", "100"], "at most a third"),
])
def test_the_impossible_is_refused(words, cause):
    assert cause in slabflow(*words, status=2).stderr
    assert not Path("runs").exists()
