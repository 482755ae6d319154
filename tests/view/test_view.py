"""ParaView opens what a run writes, and view.py shows it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, run, settings, upgrade_frames
from matplotlib.image import imread
from pictures import changed, cold, is_white, warm

TESTS = Path(__file__).resolve().parents[1]

# Bands of dye, which the wind moves by half of their wavelength.
CASE = """
[grid]
cells = [16, 12, 10]
size = [1600.0, 1200.0, 1000.0]

[time]
end = 80.0
step = 4.0

[physics]
viscosity = 1.0
tracers = ["dye"]

[initial]
u = 10.0
dye = "2 + sin(2 * pi * (x / 1600 + z / 1000))"
"""
FIELDS = 'output.fields={every = 40, variables = ["dye"]}'
PARTICLES = "particles={count = 3000, box_min = [100, 400, 300], box_max = [400, 700, 700]}"


@pytest.fixture(autouse=True)
def case(screen, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    Path("small.toml").write_text(CASE)


def render(folder):
    """The pictures of the first and the last time, without their captions and legend."""
    done = subprocess.run(["pvpython", TESTS / "view/render.py", folder], capture_output=True,
                          text=True, timeout=PATIENCE)
    said = done.stdout + done.stderr
    assert done.returncode == 0 and not re.search("ERR|Error|WARN", said), said
    return [imread(Path(folder, name))[40:-40, :700, :3] for name in ["first.png", "last.png"]]


def on_one_rank_and_two(*assignments):
    run("one", *settings(*assignments))
    run("two", *settings(*assignments), ranks=2)
    pictures = render("one")
    for alone, joined in zip(pictures, render("two")):
        assert changed(alone, joined) < 0.002
    return pictures


@pytest.mark.parametrize("output", [
    FIELDS,
    'output.slices={every = 40, variables = ["dye"], y = [600]}',
    'output.slices={every = 40, variables = ["dye"], x = [100], y = [1100], z = [0]}',
], ids=["fields", "one slice", "three slices"])
def test_the_bands_of_dye_show_and_move(output):
    first, last = on_one_rank_and_two(output)
    for picture in [first, last]:
        assert warm(picture) > 0.05 and cold(picture) > 0.05
    assert changed(first, last) > 0.15


def test_the_particles_show_and_move():
    first, last = on_one_rank_and_two(FIELDS, PARTICLES)
    run("none", *settings(FIELDS))
    for picture, without in zip([first, last], render("none")):
        assert (is_white(picture) & ~is_white(without)).mean() > 0.01
    assert (is_white(first) != is_white(last)).mean() > 0.02


def test_frames_of_older_releases_show_after_the_manuals_command():
    # The stored run's frames end within VTK's first block, and so open without help.
    run("new", *settings(FIELDS, PARTICLES))
    shutil.copytree("new", "old")
    for frame in Path("old").glob("*/*.vt[rp]"):
        content, found = re.subn(rb'(encoding="raw">\n) +_', rb"\1   _", frame.read_bytes())
        assert found == 1
        frame.write_bytes(content)
    for _ in range(2):
        upgrade_frames("old")
    for old, new in zip(render("old"), render("new")):
        assert warm(old) > 0.05 and changed(old, new) < 0.002
