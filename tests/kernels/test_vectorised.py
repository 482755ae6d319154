"""A small change to a kernel can stop GCC from vectorising it, and only the speed would show."""

import os
import platform
import re
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 instructions")
def test_every_row_loop_has_vector_arithmetic():
    library = Path(os.environ["SLABFLOW_BUILD"]) / "kernels" / "libslabflow_kernels.a"
    listing = subprocess.run(
        ["objdump", "-d", "--no-show-raw-insn", library], check=True, capture_output=True, text=True
    ).stdout
    rows = [body for body in listing.split("\n\n") if re.match(r"\w+ <\S*7run_row\S*>:", body)]
    assert len(rows) > 40
    scalar = [body.splitlines()[0] for body in rows if len(re.findall(r"subp[sd] ", body)) < 2]
    assert scalar == []
