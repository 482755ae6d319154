"""A small change to a kernel can spoil the code that GCC makes, and only the speed would show."""

import os
import platform
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 instructions")


@pytest.fixture(scope="module")
def functions():
    library = Path(os.environ["SLABFLOW_BUILD"]) / "kernels" / "libslabflow_kernels.a"
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", library], text=True)
    return {found[1]: body for body in listing.split("\n\n")
            if (found := re.match(r"\w+ <(\S+)>:", body))}


def test_plain_rows_have_vector_arithmetic(functions):
    rows = {name: body for name, body in functions.items() if "7run_row" in name}
    assert len(rows) >= 2
    arithmetic = re.compile(r"(?:add|sub)\d*p[sd] ")
    assert [name for name, body in rows.items() if len(arithmetic.findall(body)) < 2] == []


def test_lanes_take_their_square_roots_together(functions):
    loops = [body for name, body in functions.items() if "8run_loop" in name]
    assert sum(bool(re.search(r"sqrtp[sd] ", body)) for body in loops) >= 12
    assert not any(re.search(r"sqrts[sd] ", body) for body in loops)


def test_all_physics_in_lanes_is_inlined(functions):
    assert sum("8run_loop" in name for name in functions) > 100
    assert [name for name in functions if "5Lanes" in name and "4Site" in name] == []
