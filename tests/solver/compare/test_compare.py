"""slabflow compare on the real solver. Nothing here depends on how long anything takes."""

import json
import os
import subprocess

import pytest

STRATEGIES = {"recompute", "shared", "cooperative", "precompute"}
QUICK = ["--grid", "13x17x19", "--seconds", "0.001", "--threads", "1"]


def slabflow(folder, *words, ranks=1):
    launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
    return subprocess.run([*launcher, os.environ["SLABFLOW"], *words], cwd=folder,
                          capture_output=True, text=True, timeout=300)


def compare(folder, case, *words, ranks=1):
    done = slabflow(folder, "compare", case, *QUICK, "--json", "c.json", *words, ranks=ranks)
    assert done.returncode == 0, done.stdout + done.stderr
    variants = json.loads((folder / "c.json").read_text())["variants"]
    assert all(variant["same_flow"] for variant in variants)
    return done.stdout, variants


@pytest.mark.parametrize("case", ["drycbl", "bomex", "channel180", "rayleigh-benard"])
def test_all_variants_compute_the_same_flow(tmp_path, case):
    _, variants = compare(tmp_path, case, "--block", "32x4,64x1", "--precision", "single,double")
    assert len(variants) == 16
    assert {variant["strategy"] for variant in variants} == STRATEGIES


def test_round_off_in_air_at_rest_is_no_different_flow(tmp_path):
    compare(tmp_path, "drycbl", "--precision", "single,double", "--set", "noise=unset",
            "--set", "bottom.theta.flux=0", "--set", "reference={density='anelastic'}")


def test_the_winning_flags_run(tmp_path):
    text, variants = compare(tmp_path, "drycbl", "--coarsen", "1,4", "--climb", "1,5")
    times = [variant["ns_per_cell_step"] for variant in variants]
    assert times == sorted(times)
    best = variants[0]
    assert best["ns_per_cell_step"] * 13 * 17 * 19 * best["steps_per_second"] == pytest.approx(1e9)
    assert {"tendency", "viscosity", "tridiagonal"} <= {k["name"] for k in best["kernels"]}
    assert f": {best['flags']}\n" in text

    done = slabflow(tmp_path, "run", "drycbl", "--grid", "13x17x19", "--steps", "1", "--out", "r",
                    *best["flags"].split())
    assert done.returncode == 0, done.stderr
    summary = json.loads((tmp_path / "r" / "summary.json").read_text())
    assert all(summary[key] == best[key] for key in ("strategy", "block", "coarsen", "climb"))


def test_each_level_cost_is_ranked_and_plotted_apart(tmp_path):
    text, variants = compare(tmp_path, "bomex", "--level-cost", "1,64", "--coarsen", "1,2")
    assert [variant["level_cost"] for variant in variants] == [1] * 8 + [64] * 8
    assert text.count("Winner") == 2
    for variant in variants:
        assert (variant["table_seconds"] is not None) == (variant["strategy"] == "precompute")
    subprocess.run([os.environ["SLABFLOW_PLOT"], "c.json"], cwd=tmp_path, check=True)
    drawn = {path.stem for path in (tmp_path / "c-plots").iterdir()}
    assert drawn - {"occupancy"} == {"ranking-1", "ranking-64", "level-cost", "coarsen"}


@pytest.mark.parametrize("kernel", ["tracers", "tendency", "viscosity", "level_table"])
def test_one_kernel(tmp_path, kernel):
    text, variants = compare(tmp_path, "drycbl", "--only", kernel)
    assert [[k["name"] for k in variant["kernels"]] for variant in variants] == [[kernel]] * 4
    assert ("has no tracer" in text) == (kernel == "tracers")


def test_ranks_print_once(tmp_path):
    text, variants = compare(tmp_path, "bomex", ranks=2)
    assert len(variants) == 4
    assert text.count("Winner") == 1 and "2 ranks" in text


@pytest.mark.parametrize("words, message", [
    (["--block", "32x8,8192x8192"], "the limit is"),
    (["--coarsen", "1,3"], "1, 2 or 4"),
    (["--strategy", "shared,fast"], "cooperative"),
    (["--level-cost", "4"], "anelastic"),
    (["--remainder", "split"], "--only tracers"),
    (["--only", "tendncy"], "tendency"),
    (["--json", "."], "not a plain file"),
    (["--json", os.environ["SLABFLOW"] + "/c.json"], "no file can be written"),
])
def test_refusals_write_nothing(tmp_path, words, message):
    saving = [] if "--json" in words else ["--json", "new/c.json"]
    done = slabflow(tmp_path, "compare", "drycbl", *QUICK, *saving, *words)
    assert done.returncode == 2
    assert message in done.stderr
    assert not list(tmp_path.iterdir())
