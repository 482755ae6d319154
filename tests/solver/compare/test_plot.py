"""slabflow-plot and plot-validation, on short real runs and on small files made here."""

import json
import os
import runpy
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest

PLOT = Path(os.environ["SLABFLOW_PLOT"])
VALIDATE = PLOT.with_name("plot-validation")


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(PLOT))


def call(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=300)


def short_run(folder, case, end, *settings):
    settings = [f"time.end={end}", f"output={{statistics={{every={end / 4}}}}}", *settings]
    done = call(os.environ["SLABFLOW"], "run", case, "--grid", "8x8x16", "--threads", "1",
                "--out", folder, *(word for setting in settings for word in ("--set", setting)))
    assert done.returncode == 0, done.stderr
    return folder


def is_png(path):
    return path.read_bytes().startswith(b"\x89PNG")


def test_a_moist_run_gets_every_figure(tmp_path):
    run = short_run(tmp_path / "a run", "bomex", 120, "output.statistics.spectra=true",
                    r"title='$5 \frac <é> $'")
    done = call(PLOT, run)
    assert (done.returncode, done.stderr) == (0, "")
    paths = [Path(line) for line in done.stdout.splitlines()]
    assert {path.stem for path in paths} == {
        "profiles", "variances", "fluxes", "energy-budget", "series", "spectra", "clouds"}
    assert all(map(is_png, paths))


def test_particles_get_a_figure(tmp_path, script):
    run = script["Run"](short_run(tmp_path, "plume", 120, "particles={count=100}"))
    concentration = dict(script["run_figures"](run))["particles"].axes[0].lines[-1].get_xdata()
    assert concentration.mean() * 3200**3 == pytest.approx(100)


def test_means_cover_the_window_and_skip_gaps(tmp_path, script):
    with netCDF4.Dataset(tmp_path / "statistics.nc", "w") as file:
        for name, values in ("time", range(5)), ("z", (1, 3)), ("z_face", (0, 2, 4)):
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
        flux = file.createVariable("u_flux", "f8", ("time", "z"), fill_value=np.nan)
        flux[:] = [[0, 0], [1, 10], [2, np.nan], [3, 30], [4, np.nan]]
    assert script["Run"](tmp_path, (1, 3)).mean("u_flux").tolist() == [2, 20]
    figures = dict(script["run_figures"](script["Run"](tmp_path)))
    assert list(figures) == ["fluxes"]
    assert figures["fluxes"].axes[0].lines[0].get_xydata().tolist() == [[3.5, 1], [30, 3]]
    done = call(PLOT, tmp_path, "--window", "7", "9")
    assert done.returncode == 2 and "covers 0 to 4" in done.stderr


def variant(block, coarsen, time, occupancy):
    return {"grid": "8x8x8", "precision": "double", "level_cost": None, "strategy": "shared",
            "block": block, "coarsen": coarsen, "climb": 8 // coarsen, "launch": "graph",
            "remainder": None, "min_blocks": None, "rank": 1, "same_flow": True,
            "particle_order": None, "particle_sampling": None,
            "ns_per_cell_step": time,
            "ns_per_cell_step_low": time - 0.1, "ns_per_cell_step_high": time + 0.1,
            "kernels": [{"name": "tendency", "ns_per_cell": time / 2, "occupancy": occupancy}]}


def test_a_comparison_shows_what_varies(script):
    variants = [variant("256x1", 1, 4, 0.25), variant("32x4", 1, 3, 0.5),
                variant("256x1", 2, 1, 0.25), variant("32x4", 2, 5, 0.5)]
    figures = dict(script["comparison_figures"](
        {"case": "a", "device": "b", "only": None, "variants": variants}))
    assert list(figures) == ["ranking", "block", "coarsen", "occupancy"]
    assert [bar.get_width() for bar in figures["ranking"].axes[0].patches] == [1, 3, 4, 5]
    blocks = figures["block"].axes[0]
    assert [label.get_text() for label in blocks.get_xticklabels()] == ["32x4", "256x1"]
    assert list(blocks.lines[0].get_ydata()) == [3, 1]


@pytest.mark.parametrize("name, content, path, message", [
    ("other", "", "missing", "there is no"),
    ("other", "", ".", "output.statistics"),
    ("statistics.nc", "text", ".", "cannot read"),
    ("a.json", "{", "a.json", "as JSON"),
    ("a.json", '{"steps": 3}', "a.json", "has no variants"),
    ("a.json", '{"variants": [3]}', "a.json", "not as slabflow compare writes it"),
])
def test_bad_input_is_named_and_nothing_is_written(tmp_path, name, content, path, message):
    (tmp_path / name).write_text(content)
    done = call(PLOT, tmp_path / path)
    assert done.returncode == 2 and message in done.stderr
    assert [entry.name for entry in tmp_path.iterdir()] == [name]


def test_validation_draws_published_data_and_a_miss(tmp_path):
    expect = "{name='E', quantity='kinetic_energy', window=[0, 1], range=[1, 2], source='s'}"
    run = short_run(tmp_path / "run", "taylor-green", 1, f"expect=[{expect}]")
    summary = json.loads((run / "summary.json").read_text())
    done = call(VALIDATE, run, "--published", tmp_path)
    assert done.returncode == 2 and "taylor_green" in done.stderr

    (tmp_path / "taylor_green").mkdir()
    (tmp_path / "taylor_green" / "a.gdiag").write_text("# made up\n0 0.125 1e-3 0\n1 0.12 2e-3 0\n")
    done = call(VALIDATE, run, "--published", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert is_png(run / "plots" / "validation.png")

    validation = runpy.run_path(str(VALIDATE))
    checks = validation["read_checks"](run, summary)
    panels = validation["taylor_green"](validation["plot"].Run(run), tmp_path)
    energy, _, ranges = validation["validation_figure"]("", panels, checks, "made up").axes
    assert list(energy.lines[0].get_ydata()) == [0.125, 0.12]
    assert "MISSED; accepted 1 to 2" in ranges.texts[0].get_text()
