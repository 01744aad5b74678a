import json
from pathlib import Path

import numpy as np
import pytest

from induce.fuzzy import Controller, load_fcl, parse_fcl

NO_ACCU = (Path(__file__).parent / "no_accu.fcl").read_text()


def with_accu(name):
    return NO_ACCU.replace("ACT : MIN;", f"ACT : MIN; ACCU : {name};")


def test_a_sum_gives_what_jfuzzylogic_does():
    assert Controller(parse_fcl(with_accu("SUM")))(x=4)["y"] == pytest.approx(10.25, abs=0.01)


@pytest.mark.parametrize(
    ("text", "x", "told"), [(NO_ACCU, 4, True), (NO_ACCU, 0, False), (NO_ACCU, 10, False), (with_accu("MAX"), 4, False)]
)
def test_the_assumption_is_told_only_when_it_matters(induce, file, text, x, told):
    result = induce("fuzzy", file("t.fcl", text), "--given", f"x={x}", "--json")
    assert ("MAX was assumed" in result.stderr) == told
    assert json.loads(result.stdout)["y"] == pytest.approx({0: 5, 4: 13, 10: 25}[x], abs=0.01)


def test_a_table_is_told_once(induce, file):
    said = induce("fuzzy", file("t.fcl", NO_ACCU), file("x.csv", "x\n0\n" + "4\n" * 50_000)).stderr
    assert said.count("MAX was assumed") == 1
    assert "gives 10.2" in said


def test_a_chain_of_rules_is_the_max_min_composition_of_its_relations(folder):
    rain, temperature, speed = np.random.default_rng(0).uniform([0, -2, 30], [5, 8, 130], (200, 3)).T
    wet, mild, fast = rain / 5, (temperature + 2) / 10, (speed - 30) / 100
    grip = np.array([np.minimum(1 - wet, mild), np.maximum(wet, 1 - mild)])
    relation = np.array([[1 - fast, fast, 0 * fast], [0 * fast, 1 - fast, fast]])
    controller = Controller(load_fcl("examples/following.fcl"))
    trace = next(controller.traces({"rain": rain, "temperature": temperature, "speed": speed}))
    gap = [degrees for test, degrees in trace.degrees.items() if test.variable == "gap"]
    assert np.allclose(gap, np.minimum(grip[:, None], relation).max(0))
