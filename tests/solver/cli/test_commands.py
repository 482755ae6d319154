"""list, check, and input that must be refused before anything is written."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import (all_bytes, assert_same_results, command, results, run, settings, slabflow,
                     summary)


def test_every_listed_case_passes_check():
    names = [line.split()[0] for line in slabflow("list").stdout.splitlines()]
    assert {"drycbl", "bomex", "taylor-green"} <= set(names)
    for name in names:
        assert "memory" in slabflow("check", name).stdout.splitlines()[-1]
    assert os.listdir() == ["small.toml"]


def test_check_prints_a_case_that_checks_alike():
    printed = slabflow("check", "small.toml", "--grid", "4x5x6", "--set", "time.end=3").stdout
    assert "[4, 5, 6]" in printed
    Path("again.toml").write_text(printed)
    assert slabflow("check", "again.toml").stdout == printed


@pytest.mark.parametrize("verb", ["check", "run"])
def test_what_was_hardly_meant_gets_a_note(verb):
    assert "note" not in slabflow(verb, "small.toml").stderr
    uniform = settings("noise=unset", "initial.u=12", "initial.v=0")
    done = slabflow(verb, "small.toml", *uniform, *["--overwrite"] * (verb == "run"))
    assert "slabflow: note: noise" in done.stderr


def test_help_and_version():
    assert "--wall-limit" in slabflow("run", "--help").stdout
    assert "check" in slabflow("--help").stdout
    assert "check" in slabflow(status=2).stderr
    run("out", "--steps", "0")
    assert slabflow("--version").stdout == f"slabflow {summary('out')['version']}\n"


@pytest.mark.parametrize("words, cause", [
    ("walk small.toml", "walk"),
    ("run", "CASE"),
    ("run drycb", "drycbl"),
    ("run missing.toml", "missing.toml"),
    ("run small.toml extra", "extra"),
    ("run small.toml --stepz 3", "--stepz"),
    ("run small.toml --steps", "--steps"),
    ("run small.toml --steps -1", "--steps"),
    ("run small.toml --steps 1.5", "--steps"),
    ("run small.toml --steps 1 --steps 2", "--steps"),
    ("run small.toml --steps 99999999999999999999", "--steps"),
    ("run small.toml --wall-limit nan", "--wall-limit"),
    ("run small.toml --wall-limit 0", "--wall-limit"),
    ("run small.toml --grid 8x8", "--grid"),
    ("run small.toml --grid 8x0x8", "--grid"),
    ("run small.toml --grid 20000x20000x200", "GB"),
    ("run small.toml --precision half", "single or double"),
    ("run small.toml --strategy fast", "precompute"),
    ("run small.toml --block 9999x9999", "the limit is"),
    ("run small.toml --coarsen 3", "coarsen"),
    ("run small.toml --launch persistent", "compare"),
    ("run small.toml --threads 0", "--threads"),
    ("run small.toml --set time.ennd=3", "time.ennd"),
    ("run small.toml --set time.end=-1", "time.end"),
    ("run small.toml --set time.start=120", "later than time.start"),
    ("run small.toml --set time.start=-1", "time.start"),
    ("run small.toml --set time.start=checkpoint", "needs --from"),
    ("run small.toml --set 'initial.u=sqrt(x - 400)'", "initial.u"),
    ("run small.toml --resume --overwrite", "--overwrite"),
    ("run small.toml --from nowhere.nc", "nowhere.nc"),
    ("run small.toml --from small.toml", "checksum"),
    ("run small.toml --from .", "checkpoint"),
    ("run small.toml --out 'back\\slash'", "backslash"),
    ("run small.toml --out ''", "--out"),
    ("run small.toml --out small.toml/inside", "not a folder"),
    ("compare small.toml --strategy shared,fast", "'fast'"),
    ("compare small.toml --coarsen 1,,2", "--coarsen"),
    ("compare small.toml --block ''", "--block"),
    ("check small.toml --block 9999x9999", "the limit is"),
])
def test_bad_input_is_named_and_writes_nothing(words, cause):
    done = slabflow(*shlex.split(words), status=2)
    assert cause in done.stderr
    assert done.stdout == ""
    assert os.listdir() == ["small.toml"]


def test_flags_reach_the_summary():
    flags = {"precision": "single", "strategy": "shared", "block": "16x4", "coarsen": 2,
             "climb": 3, "launch": "stream", "grid": "9x5x7"}
    slabflow("run", "small.toml", "--steps", "3",
             *(f"--{name}={value}" for name, value in flags.items()))
    found = summary("runs/small")
    assert {name: found[name] for name in flags} == flags
    assert (found["status"], found["stopped_by"], found["steps"]) == ("stopped", "steps", 3)
    assert min(found[key] for key in ["time", "wall_seconds", "ns_per_cell_step"]) > 0
    assert found["bytes_per_cell"] > 4 * 4


def into(stream, *words, **options):
    return subprocess.run(command(*words), stdout=stream, stderr=subprocess.PIPE, text=True,
                          **options)


def test_a_closed_pipe_does_not_end_the_run():
    reader, writer = os.pipe()
    os.close(reader)
    done = into(writer, "run", "small.toml", check=True)
    assert done.stderr.count("Broken pipe") == 1
    assert summary("runs/small")["status"] == "finished"
    assert into(writer, "check", "small.toml").returncode == 1
    os.close(writer)


@pytest.mark.parametrize("words", [
    "list", "--help", "--version", "check small.toml", "run small.toml",
    "compare small.toml --strategy shared --seconds 0.001 --json saved.json",
])
def test_a_full_standard_output_is_a_failure_that_costs_no_file(words):
    with open("/dev/full", "w") as full:
        done = into(full, *words.split())
    assert done.returncode == 1
    assert done.stderr.count("cannot write to the standard output: No space left") == 1
    assert Path("saved.json").exists() == words.startswith("compare")
    if words.startswith("run"):
        assert summary("runs/small")["status"] == "finished"


def test_no_file_takes_the_place_of_a_closed_standard_stream():
    run("open")
    done = subprocess.run(command("run", "small.toml"), preexec_fn=lambda: os.closerange(0, 3))
    assert done.returncode == 1
    assert_same_results("runs/small", results("open"))


def test_a_folder_that_holds_a_run_is_never_overwritten_unless_asked():
    run("out")
    before = all_bytes("out")
    assert "--overwrite" in run("out", status=2).stderr
    run("out", "--overwrite", "--set", "time.ennd=1", status=2)
    run("out", "--overwrite", "--grid", "20000x20000x200", status=2)
    assert all_bytes("out") == before


def test_overwrite_removes_only_what_slabflow_wrote():
    run("out", "--set", "output.fields.netcdf=true")
    own = ["notes.txt", "mine.pvd", "slice_z_top.pvd", "fields/fields_00000000.png",
           "fields/fields_1.vtr", "checkpoint/keep.nc"]
    for name in own:
        Path("out", name).write_text("mine")
    run("out", "--overwrite", *settings("output={}"))
    written = ["case.toml", "summary.json", "view.py", ".slabflow", "fields", "checkpoint"]
    assert sorted(all_bytes("out")) == sorted(own + written)


def test_a_users_own_case_toml_is_not_replaced():
    Path("small.toml").rename("case.toml")
    before = all_bytes(".")
    assert "did not write" in run(".", "--overwrite", case="case.toml", status=2).stderr
    assert all_bytes(".") == before
