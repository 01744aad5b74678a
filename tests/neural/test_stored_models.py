"""The files in version-1/ were written by induce 1.0: two models, and what it predicted with each."""

from pathlib import Path

import numpy as np
import pytest

from induce.neural.storage import load_model, model_text
from induce.neural.training import Recipe, train_network
from induce.tables.table import Column, Table, symbols
from induce.values import Kind

STORED = Path(__file__).parent / "version-1"


@pytest.mark.parametrize("name", ["network", "perceptron"])
def test_a_version_1_model_decides_as_it_did(induce, name):
    scored = induce("net", "predict", STORED / f"{name}.net", STORED / "cases.csv").stdout
    assert scored == (STORED / f"{name}.csv").read_text()
    assert model_text(load_model(str(STORED / f"{name}.net"))) == (STORED / f"{name}.net").read_text()


@pytest.mark.parametrize(
    ("kind", "unit", "version"), [(Kind.NUMBER, "", 1), (Kind.NUMBER, "kg", 2), (Kind.TIME, "", 2)]
)
def test_only_a_model_that_needs_it_is_version_2(file, kind, unit, version):
    table = Table("t", [Column("x", kind, np.arange(4.0), unit=unit)], symbols("c", "aabb"), np.arange(4))
    text = model_text(train_network(table, Recipe(epochs=1)).model)
    loaded = load_model(file("x.net", text))
    assert f'"version": {version},' in text
    assert (loaded.encoding.codings[0].kind, loaded.units.get("x", "")) == (kind, unit)
