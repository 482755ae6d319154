import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def screen(tmp_path, monkeypatch):
    """Works in an empty folder, on a display of its own. Gives the file of its pixels."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", os.fspath(tmp_path / "settings"))
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1152x768x24", "-noreset",
                           "-fbdir", tmp_path], stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        yield tmp_path / "Xvfb_screen0"
        server.terminate()
