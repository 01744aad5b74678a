"""The files in version-1/ were written by induce 1.0: two models, and what it predicted with each."""

from pathlib import Path

import pytest

from induce.neural.storage import load_model, model_text

STORED = Path(__file__).parent / "version-1"


@pytest.mark.parametrize("name", ["network", "perceptron"])
def test_a_version_1_model_decides_as_it_did(induce, name):
    scored = induce("net", "predict", STORED / f"{name}.net", STORED / "cases.csv").stdout
    assert scored == (STORED / f"{name}.csv").read_text()
    assert model_text(load_model(str(STORED / f"{name}.net"))) == (STORED / f"{name}.net").read_text()
