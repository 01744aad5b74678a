"""The results that fuzzylite and jFuzzyLogic publish for their own examples."""

import numpy as np
import pytest

from induce.errors import InduceError
from induce.fuzzy import Controller, load_fcl
from induce.fuzzy.model import Is

REFUSED = {
    "fl-mamdani-AllTerms": "Ramp",
    "fl-mamdani-ObstacleAvoidance": "Ramp",
    "fl-mamdani-SimpleDimmerChained": "Cosine",
    "fl-tsukamoto-tsukamoto": "Ramp",
    "jfl-membershipFunctionsDemo": "GAUSS2",
}


def assert_matches(values, published, name):
    spread = np.nanmax(published) - np.nanmin(published)
    np.testing.assert_allclose(values, published, rtol=0, atol=0.005 * spread, err_msg=name)


def test_every_file_loads_or_is_refused_for_a_named_shape(shared):
    for path in (shared / "fcl").glob("*.fcl"):
        if path.stem not in REFUSED:
            assert load_fcl(path).inputs
            continue
        with pytest.raises(InduceError, match=f'"{REFUSED[path.stem]}" is not supported') as fault:
            load_fcl(path)
        assert REFUSED[path.stem] in path.read_text().split("\n")[fault.value.line - 1]


def test_fuzzylite(shared):
    paths = [path for path in (shared / "fcl").glob("*.fld") if path.stem not in REFUSED]
    assert len(paths) >= 9
    for path in paths:
        block, published = load_fcl(path.with_suffix(".fcl")), np.genfromtxt(path, names=True)
        for name, values in Controller(block).evaluate({name: published[name] for name in block.inputs}).items():
            assert_matches(values, published[name], path.name)


@pytest.mark.parametrize(("name", "header", "scale"), [("tipper", 0, 1), ("junit_tipper", 1, 100)])
def test_jfuzzylogic_tippers(shared, name, header, scale):
    service, food, tip = np.loadtxt(shared / "fcl" / f"jfl-{name}.txt", skiprows=header).T / scale
    controller = Controller(load_fcl(shared / "fcl" / f"jfl-{name}.fcl"))
    assert_matches(controller.evaluate({"service": service, "food": food})["tip"], tip, name)


@pytest.mark.parametrize("shape", ["triang", "trape", "gauss", "gbell", "sigmoid", "piecewise_linear", "singletons"])
def test_jfuzzylogic_terms(shared, shape):
    path = shared / "fcl" / f"jfl-junit_{shape}.txt"
    published = np.genfromtxt(path, names=True)
    trace = next(Controller(load_fcl(path.with_suffix(".fcl"))).traces({"inVar": published["inVar"] / 100}))
    for term in published.dtype.names[1:]:
        # The published hundredths are rounded, which alone accounts for half of one.
        np.testing.assert_allclose(100 * trace.degrees[Is("inVar", term)], published[term], rtol=0, atol=0.5 + 1e-9)
