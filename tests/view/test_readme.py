"""The README's commands work as a new user types them. They install packages, so only .ci/run
runs this file."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from pictures import cold, warm

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 300  # seconds for ParaView to draw

# The user says yes to apt-get, but not to removing a package.
APT_ANSWERS = 'APT::Get::Assume-Yes "true"; APT::Get::Remove "false";'


def commands():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    return "".join(blocks).splitlines()


def picture_on(screen):
    """Reads the display's file, which is in the format of xwd."""
    header = np.fromfile(screen, ">u4", 25)
    width, height, colours = header[[4, 5, 19]]
    pixels = np.fromfile(screen, "u1", offset=int(header[0] + 12 * colours))
    return pixels.reshape(height, width, 4)[..., 2::-1] / 255


def shows_thermals(screen):
    picture = picture_on(screen)
    return warm(picture) > 0.015 and cold(picture) > 0.01


def close_the_welcome():
    """If it is there yet: the window that greets a new user, and holds up the script."""
    subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "Welcome", "windowfocus",
                    "key", "Escape"], capture_output=True)


def look(line, screen):
    with subprocess.Popen(["bash", "-c", line], start_new_session=True) as window:
        try:
            deadline = time.monotonic() + PATIENCE
            while not shows_thermals(screen):
                assert window.poll() is None and time.monotonic() < deadline
                close_the_welcome()
                time.sleep(1)
        finally:
            if window.poll() is None:
                os.killpg(window.pid, signal.SIGKILL)


def test_every_command_succeeds_and_paraview_shows_the_run(screen):
    Path("build").mkdir()  # a new user without a GPU has no CUDA build
    for name in ["scripts", "build/cpu"]:
        Path(name).symlink_to(ROOT / name)
    Path("apt.conf").write_text(APT_ANSWERS)
    as_root = "" if os.geteuid() == 0 else "command sudo"
    start = f'sudo() {{ {as_root} env APT_CONFIG="$PWD/apt.conf" "$@"; }}'
    windows = 0
    for line in commands():
        if line.startswith("paraview "):
            look(line, screen)
            windows += 1
        elif line.startswith("export "):
            start += "\n" + line
        else:
            subprocess.run(["bash", "-ec", f"{start}\n{line}"], check=True)
    assert windows == 1
    assert Path("runs/mine/plots/profiles.png").stat().st_size > 0
