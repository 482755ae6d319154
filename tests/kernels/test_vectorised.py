"""A small change to a kernel can spoil the code that GCC makes, and only the speed would show."""

import os
import platform
import re
import subprocess

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 instructions")


@pytest.fixture(scope="module")
def functions():
    """The instructions of each function in the program, whichever library it came from."""
    listing = subprocess.check_output(
        ["objdump", "-d", "--demangle", "--no-show-raw-insn", os.environ["SLABFLOW"]], text=True)
    return [(found[1], body) for body in listing.split("\n\n")
            if (found := re.match(r"\w+ <(.+)>:", body))]


def launched_by(launcher, functions, at_least):
    """Too few means that the launcher has been renamed."""
    found = [(name, body) for name, body in functions if f"cpu::{launcher}<" in name]
    assert len(found) >= at_least
    return found


def test_plain_rows_have_vector_arithmetic(functions):
    arithmetic = re.compile(r"(?:add|sub)\d*p[sd] ")
    rows = launched_by("run_row", functions, 2)
    assert [name for name, body in rows if len(arithmetic.findall(body)) < 2] == []


def test_lanes_take_their_square_roots_together(functions):
    loops = [body for _, body in launched_by("run_loop", functions, 101)]
    assert sum(bool(re.search(r"sqrtp[sd] ", body)) for body in loops) >= 12
    assert not any(re.search(r"sqrts[sd] ", body) for body in loops)


def test_all_physics_in_lanes_is_inlined(functions):
    loops = launched_by("run_loop", functions, 101)
    assert [call for _, body in loops for call in re.findall(r"call .*slabflow::.*", body)] == []
