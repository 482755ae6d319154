"""Runs the program as a user does, and reads what it wrote."""

import json
import os
import subprocess
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import netCDF4
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPRectilinearGridReader, vtkXMLRectilinearGridReader

CASE = """
title = "Small convection"

[grid]
cells = [8, 6, 13]
size = [800.0, 600.0, 650.0]
z_faces = "650 * s^1.2"

[time]
end = 120.0
max_step = 7.0

[physics]
viscosity = 1e-5
closure = "smagorinsky"
thermodynamics = "dry"

[initial]
u = "12 + 3 * sin(2 * pi * y / 600)"
v = "2 * cos(2 * pi * x / 800)"
theta = "300 + 0.003 * z"

[noise]
seed = 1
amplitude = { theta = 0.5 }

[bottom]
momentum = "rough"
roughness = 0.1
theta = { flux = "0.1 + t / 1000" }

[top]
theta = { gradient = 0.003 }

[output]
fields = { every = 30.0, variables = ["u", "w", "theta"], precision = "double" }
slices = { every = 20.0, variables = ["theta"], x = [250.0], z = [650.0] }
statistics = { every = 10.0 }
checkpoint = { every = 40.0 }
"""

# The tracer `age` equals the time, and `dose` is its integral.
COUNTER = """
grid = { cells = [2, 1, 3], size = [2.0, 1.0, 3.0] }
time = { end = 60.0, step = 0.5 }
physics.tracers = ["age", "dose"]
initial = { age = 0.0, dose = 0.0 }
forcing.tendency = { age = 1.0, dose = "t" }
output = { fields.every = 5.0, statistics.every = 5.0 }
"""

PATIENCE = 120  # seconds before a wait counts as a hang
ENDLESS = ["--set", "time.end=1e7", "--set", "time.max_step=0.01"]
BLOW_UP = ["--set", "time.max_step=unset", "--set", "time.step=2",
           "--set", "forcing.tendency.u=t > 50 && z > 500 ? 1e6 : 0"]


def command(*words, ranks=1):
    launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
    return [*launcher, os.environ["SLABFLOW"], *map(os.fspath, words)]


def slabflow(*words, status=0, ranks=1, **options):
    done = subprocess.run(command(*words, ranks=ranks), capture_output=True, text=True,
                          errors="replace", timeout=PATIENCE, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def run(out, *flags, case="small.toml", **options):
    return slabflow("run", case, "--out", out, *flags, **options)


def count(out, *flags, **options):
    return run(out, *flags, case="counter.toml", **options)


def start(out, *flags, ranks=1):
    return subprocess.Popen(command("run", "small.toml", "--out", out, *flags, ranks=ranks),
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def settings(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def wait_for(path, process):
    deadline = time.monotonic() + PATIENCE
    while not Path(path).exists():
        assert process.poll() is None or Path(path).exists(), process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.0005)


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def series(folder, name="fields"):
    """The times and files of a .pvd."""
    entries = ElementTree.parse(Path(folder, name + ".pvd")).iter("DataSet")
    return {float(entry.get("timestep")): Path(folder, entry.get("file")) for entry in entries}


def upgrade_frames(folder):
    """Runs the manual's command for the VTK files of releases up to 0.1.2."""
    manual = (Path(__file__).resolve().parents[3] / "docs/output.md").read_text()
    line, = (line for line in manual.splitlines() if line.startswith("find runs/old "))
    subprocess.run(["bash", "-c", line.replace("runs/old", '"$0"'), folder], check=True)


def read_grid(path):
    """Coordinates and cell arrays, as VTK reads them."""
    pieces = path.suffix == ".pvtr"
    reader = vtkXMLPRectilinearGridReader() if pieces else vtkXMLRectilinearGridReader()
    errors = []
    reader.AddObserver("ErrorEvent", lambda *_: errors.append(path))
    reader.SetFileName(str(path))
    reader.Update()
    grid = reader.GetOutput()
    cells = grid.GetCellData()
    assert not errors and cells.GetNumberOfArrays() > 0
    arrays = {cells.GetArrayName(n): cells.GetArray(n) for n in range(cells.GetNumberOfArrays())}
    arrays.update(x=grid.GetXCoordinates(), y=grid.GetYCoordinates(), z=grid.GetZCoordinates())
    return {name: vtk_to_numpy(array).copy() for name, array in arrays.items()}


def read_netcdf(path):
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        return {name: variable[...] for name, variable in file.variables.items()}


def statistic(folder, name="time"):
    """A series, or a profile at its lowest level."""
    values = read_netcdf(Path(folder, "statistics.nc"))[name]
    return list(values if values.ndim == 1 else values[:, 0])


def checkpoints(folder):
    return sorted(path for path in Path(folder).glob("checkpoint/*.nc") if "_r" not in path.name)


def all_bytes(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes()
            for path in Path(folder).rglob("*")}


def results(folder):
    """The bits of all output and of the last checkpoint, by file."""
    last = checkpoints(folder)[-1].stem
    found = {}
    for name, content in all_bytes(folder).items():
        if name == "summary.json" or name.startswith("checkpoint/") and last not in name:
            continue
        if name.endswith(".nc"):
            variables = read_netcdf(Path(folder, name))
            content = {key: values.tobytes() for key, values in variables.items()}
        found[name] = content
    return found


def assert_same_results(folder, expected):
    found = results(folder)
    assert sorted(found) == sorted(expected)
    assert [name for name in found if found[name] != expected[name]] == []


def assert_everything_opens(folder):
    for collection in Path(folder).glob("*.pvd"):
        for path in series(folder, collection.stem).values():
            read_grid(path)
    if Path(folder, "statistics.nc").exists():
        times = read_netcdf(Path(folder, "statistics.nc"))["time"]
        assert times[0] == 0 and all(times[1:] > times[:-1])
    for path in checkpoints(folder):
        assert "theta" in read_netcdf(path)
