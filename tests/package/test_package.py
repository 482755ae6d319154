"""The installed programs and CMake package work away from the checkout."""

import math
import os
import re
import subprocess
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "canopy"
CMAKE = os.environ["CMAKE"]


def run(*command, cwd=None):
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run(CMAKE, "--install", os.environ["SLABFLOW_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_programs_run_a_canned_case_and_plot_it(prefix, tmp_path):
    run(prefix / "bin/slabflow", "run", "drycbl", "--grid", "8x8x8", cwd=tmp_path)
    run(prefix / "bin/slabflow-plot", "runs/drycbl", cwd=tmp_path)
    assert (tmp_path / "runs/drycbl/plots/profiles.png").stat().st_size > 0


def test_example_builds_and_finds_the_drag_under_every_strategy(prefix, tmp_path):
    run(CMAKE, "-S", EXAMPLE, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run(CMAKE, "--build", tmp_path)
    found = re.findall(r"z = (\S+) m: (\S+)", run(tmp_path / "canopy"))
    assert len(found) == 4
    for height, drag in found:
        # After a minute the wind at this height is still the initial 8 m/s.
        assert float(drag) == pytest.approx(-0.02 * math.exp(-float(height) / 30) * 64, rel=1e-3)
