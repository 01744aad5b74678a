import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.tables.features import Encoding, fit_encoding
from induce.tables.table import Column, Table, symbols
from induce.values import Kind


def numbers(name, cells):
    return Column(name, Kind.NUMBER, np.array(cells, float))


def table(*columns):
    return Table("t", list(columns), None, np.arange(len(columns[0].data)))


def test_numbers_are_standardised_and_blanks_take_the_mean():
    cases = table(numbers("x", [1, 3, None]), symbols("hue", ["red", None, "blue"]))
    encoding, notices = fit_encoding(cases, mark_blanks=True)
    assert encoding.labels() == ["x", "x is ?", "hue is red", "hue is blue", "hue is ?"]
    assert encoding.spans() == {"x": slice(0, 2), "hue": slice(2, 5)}
    assert np.allclose(encoding.matrix(cases.attributes), [[-1, 0, 1, 0, 0], [1, 0, 0.5, 0.5, 1], [0, 1, 0, 1, 0]])
    assert 'blanks in "x" and "hue"' in notices[0]


def test_scaling_can_be_turned_off():
    cases = table(numbers("x", [10, 30, None]))
    assert fit_encoding(cases, scale=False)[0].matrix(cases.attributes).ravel().tolist() == [-10, 10, 0]
    assert fit_encoding(cases, False, False)[0].matrix(cases.attributes).ravel().tolist() == [10, 30, 20]


def test_rare_values_share_a_feature_and_other_tables_match_by_spelling():
    encoding, notices = fit_encoding(table(symbols("s", list("caabbd"))), most_values=3)
    assert encoding.labels() == ["s is a", "s is b", "s is (other)"]
    assert np.allclose(encoding.matrix([symbols("s", list("dbz"))]), [[0, 0, 1], [0, 1, 0], [1 / 3] * 3])
    assert "2 commonest" in notices[0]


def test_useless_columns_are_left_out():
    useless = numbers("id", [1, 2])._replace(set_aside="an identifier"), numbers("k", [5, 5])
    assert fit_encoding(table(*useless, numbers("x", [0, 1])))[0].labels() == ["x"]
    with pytest.raises(InduceError, match="no column is left"):
        fit_encoding(table(*useless))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=6, unique=True))
def test_any_numbers_give_finite_features_and_survive_json(cells):
    cases = table(numbers("x", cells))
    encoding, _ = fit_encoding(cases)
    assert np.isfinite(encoding.matrix(cases.attributes)).all()
    assert Encoding.from_json(json.loads(json.dumps(encoding.to_json(), allow_nan=False))) == encoding
