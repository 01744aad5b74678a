import math
from functools import reduce

import numpy as np
import pytest

from induce.errors import InduceError
from induce.fuzzy.model import Is

TWO_RULES = "RULE 1 : IF a IS on THEN y IS low; RULE 2 : IF b IS on THEN y IS high;"
HUMPS = "TERM low := TRIAN 0 2 4; TERM high := TRIAN 6 8 10;"


def support(controller, **case):
    return next(controller.traces(case)).degrees[Is("y", "low")][0]


def test_max_min_composition(controller):
    rules = "RULE 1 : IF a IS on AND b IS on THEN y IS low; RULE 2 : IF c IS on AND d IS on THEN y IS low;"
    trace = next(controller(rules).traces({"a": 0.8, "b": 0.5, "c": 0.9, "d": 0.6}))
    assert [strength[0] for strength in trace.strengths] == [0.5, 0.6]
    assert trace.degrees[Is("y", "low")][0] == 0.6


@pytest.mark.parametrize(
    ("names", "both", "either"),
    [
        ("MIN MAX", 0.5, 0.8),
        ("PROD ASUM", 0.4, 0.9),
        ("BDIF BSUM", 0.3, 1),
        ("EPROD ESUM", 0.4 / 1.1, 1.3 / 1.4),
    ],
)
def test_either_operator_of_a_pair_implies_the_other(controller, names, both, either):
    for setting in map("{} : {};".format, ("AND", "OR"), names.split()):
        for word, expected in ("AND", both), ("OR", either):
            rule = f"{setting} RULE 1 : IF a IS on {word} b IS on THEN y IS low;"
            assert support(controller(rule), a=0.8, b=0.5) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("premise", "expected"),
    [
        ("a IS on OR b IS on AND c IS on", 0.8),
        ("(a IS on OR b IS on) AND c IS on", 0.1),
        ("NOT c IS on AND b IS on", 0.3),
        ("NOT (c IS on AND b IS on)", 0.9),
        ("a IS not very on", 1 - 0.64),
        ("a IS very not on", 0.04),
        ("a IS somewhat on", math.sqrt(0.8)),
        ("a IS extremely on", 0.92),
        ("b IS extremely on", 0.18),
    ],
)
def test_precedence_and_hedges(controller, premise, expected):
    rule = f"RULE 1 : IF {premise} THEN y IS low;"
    assert support(controller(rule), a=0.8, b=0.3, c=0.1) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("conclusions", "expected"),
    [("y IS low, y IS high WITH 0.5", 0.4), ("y IS low WITH 0.25, y IS high WITH 0.5", 0.2), ("y IS low WITH 0", 0)],
)
def test_weights(controller, conclusions, expected):
    assert support(controller(f"RULE 1 : IF a IS on THEN {conclusions};"), a=0.8) == expected


ACT = {"MIN": np.minimum, "PROD": lambda s, m: s * m, "EPROD": lambda s, m: s * m / (1 + (1 - s) * (1 - m))}
ACCU = {
    "SUM": lambda sets: np.sum(sets, axis=0),
    "PROBOR": lambda sets: 1 - np.prod(1 - np.array(sets), axis=0),
    "MAX": lambda sets: np.max(sets, axis=0),
    "BSUM": lambda sets: np.minimum(1, np.sum(sets, axis=0)),
    "NSUM": lambda sets: np.sum(sets, axis=0) / max(1, np.sum(sets, axis=0).max()),
    "ESUM": lambda sets: reduce(lambda p, q: (p + q) / (1 + p * q), sets),
}


@pytest.mark.parametrize("method", ["COG", "COA", "LM", "RM", "MM"])
@pytest.mark.parametrize("accumulation", ACCU)
@pytest.mark.parametrize("activation", ACT)
def test_mamdani_agrees_with_brute_force(controller, method, accumulation, activation):
    x = np.linspace(0, 10, 40_001)
    low, high = np.interp(x, [0, 1, 2, 6], [0, 1, 1, 0]), np.exp(-((x - 7) ** 2) / 2)
    output = f"TERM low := TRAPE 0 1 2 6; TERM high := GAUSS 7 1; METHOD : {method}; RANGE := (0..10);"
    rules = f"ACT : {activation}; ACCU : {accumulation}; {TWO_RULES} RULE 3 : IF c IS on THEN y IS low;"
    cases = np.random.default_rng(1).random((6, 3))
    values = controller(rules, output).evaluate(dict(zip("abc", cases.T, strict=True)))["y"]
    for case, value in zip(cases, values, strict=True):
        shape = ACCU[accumulation](list(map(ACT[activation], case, (low, high, low))))
        top = x[shape >= shape.max() - 1e-13]
        halfway = x[np.searchsorted(shape.cumsum(), shape.sum() / 2)]
        expected = {"COG": x @ shape / shape.sum(), "COA": halfway, "LM": top[0], "RM": top[-1], "MM": top.mean()}
        assert value == pytest.approx(expected[method], abs=0.01)


def test_equal_humps(controller):
    assert controller(TWO_RULES, HUMPS + "METHOD : COA;")(a=0.5, b=0.5) == {"y": 5}
    assert controller(TWO_RULES, HUMPS + "METHOD : MM;")(a=1, b=1) == {"y": 5}
    assert controller(TWO_RULES.replace(";", ""), HUMPS + "METHOD : MM;")(a=1, b=1) == {"y": 2}


def test_a_narrow_term_in_a_wide_range_is_measured(controller):
    assert controller(output="TERM low := TRIAN 500 501 505; RANGE := (0 .. 100000);")(a=1) == {"y": 502}


def test_singletons_accumulate_as_told_or_else_every_rule_counts(controller):
    rules, output = TWO_RULES + "RULE 3 : IF c IS on THEN y IS high;", "TERM low := 0; TERM high := 10;"
    case = {"a": 0.5, "b": 0.5, "c": 1}
    assert controller(rules, output)(**case)["y"] == 7.5
    assert controller("ACCU : MAX;" + rules, output)(**case)["y"] == pytest.approx(10 / 1.5)
    assert controller(rules, output + "METHOD : LM;")(**case)["y"] == 10


def test_sugeno_functions(controller):
    output = "TERM low := Linear 1 0 2 0 3; TERM high := FUNCTION -a * 2 - (c -1) / 4 - 1;"
    assert controller(TWO_RULES, output)(a=0.5, b=1, c=9)["y"] == pytest.approx((0.5 * 21.5 - 4) / 1.5)


def test_an_undefined_function_matters_only_where_its_rule_fires(controller):
    run = controller(TWO_RULES, "TERM low := FUNCTION 1 / c; TERM high := 3;")
    assert (run(a=0, b=1, c=0), run(a=1, b=1, c=0)) == ({"y": 3}, {"y": None})


@pytest.mark.parametrize("method", ["COG", "COA", "LM", "MM"])
def test_the_default_is_for_no_rule_firing_and_not_for_an_unknown_input(controller, method):
    run = controller(TWO_RULES, f"{HUMPS} METHOD : {method}; DEFAULT := 7;")
    assert (run(a=0, b=0), run(a=1, b=None)) == ({"y": 7}, {"y": None})


def test_no_change_holds_the_last_value_across_calls(controller):
    run = controller(TWO_RULES, HUMPS + "DEFAULT := NC;")
    values = run.evaluate({"a": [0, 1, 0, math.nan, 0, 0], "b": [0, 0, 0, 0, 0, 1]})["y"]
    np.testing.assert_array_equal(values, [math.nan, 2, 2, math.nan, 2, 8])
    assert run(a=0, b=0) == {"y": 8}


def test_a_case_gives_the_same_alone_as_among_many(controller):
    run = controller(TWO_RULES)
    a, b = np.random.default_rng(2).random((2, 40_000))
    values = run.evaluate({"a": a, "b": b})["y"]
    assert [run(a=a[row], b=b[row])["y"] for row in range(0, len(a), 999)] == values[::999].tolist()


@pytest.mark.parametrize(
    ("case", "message"),
    [({}, 'no value for "a"'), ({"a": 1, "z": 1}, 'no input called "z"'), ({"a": "warm"}, "must be a number")],
)
def test_a_bad_call(controller, case, message):
    with pytest.raises(InduceError, match=message):
        controller()(**case)
