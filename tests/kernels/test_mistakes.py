"""Mistakes in a kernel that would give wrong numbers must not compile."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest


def compile_with(flags, folder):
    commands = json.loads(Path(os.environ["SLABFLOW_BUILD"], "compile_commands.json").read_text())
    [entry] = [entry for entry in commands if Path(entry["file"]).name == "mistakes.cpp"]
    words = shlex.split(entry["command"])
    words[words.index("-o") + 1] = str(folder / "mistakes.o")
    return subprocess.run(words + flags, cwd=entry["directory"], capture_output=True, text=True,
                          env=os.environ | {"LC_ALL": "C"})


def test_the_sound_kernel_compiles(tmp_path):
    result = compile_with([], tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("mistake, message", [
    ("TWO_DIVERGENCES", "two values share one Slot"),
    ("HEAT_OF_A_CARRIER", "no member named 'heat'"),
    ("WIND_AT_A_CENTRE", "the field does not live here"),
    ("VARYING_HYDROSTATICS", "a term that varies gets no Hydrostatics"),
])
def test_a_mistake_is_named(mistake, message, tmp_path):
    result = compile_with([f"-D{mistake}"], tmp_path)
    assert result.returncode != 0
    assert message in result.stderr
