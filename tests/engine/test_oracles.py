"""The figures that all back ends share, each against a slow and obvious way to get it."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import polars as pl
import pytest
from scipy import integrate, stats

import induce
from induce.engine.compiling.formulas import tree_of
from induce.engine.reference.arithmetic import evaluate, failure, slack
from induce.engine.reference.ranges import evaluate_range
from induce.kb.parser import parse_kb

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")


def coin_list(rng):
    """A list whose rules test fair coins of their own, with the evidence of a table that has every outcome once."""
    names = [f"c{at}" for at in range(7)]
    cuts = sorted(rng.sample(range(1, len(names)), 2))
    groups = [names[start:stop] for start, stop in itertools.pairwise([0, *cuts, len(names)])]
    rows = [dict(zip(names, sides, strict=True)) for sides in itertools.product("ht", repeat=len(names))]

    def decider(row):
        return next((at for at, group in enumerate(groups) if all(row[name] == "h" for name in group)), len(groups))

    decided = Counter(map(decider, rows))
    openings = ["If " + "\nand ".join(f"{name} is h" for name in group) + "\nthen" for group in groups] + ["Otherwise"]
    text = "".join(f"{opening} g is r{at} [{decided[at]} of {decided[at]}]\n.\n" for at, opening in enumerate(openings))
    return text, rows, decider


@pytest.mark.parametrize("seed", range(10))
def test_a_lists_guess_is_the_share_of_the_rows_that_fit(seed):
    rng = random.Random(seed)
    text, rows, decider = coin_list(rng)
    rules = induce.parse(text)
    for _ in range(10):
        known = {name: side for name, side in rng.choice(rows).items() if rng.random() < 0.5}
        fitting = Counter(f"r{decider(row)}" for row in rows if known.items() <= row.items())
        found = {value: chance for value, chance in rules.consult(known).outcome.probabilities.items() if chance}
        assert found == pytest.approx({value: size / fitting.total() for value, size in fitting.items()})


@pytest.mark.parametrize("method", ["tree", "rules"])
def test_with_nothing_known_the_classes_have_their_shares_of_the_table(method):
    rng = np.random.default_rng(0)
    x, colour = rng.normal(size=3000), rng.choice(["red", "green", "blue"], 3000)
    classes = np.where(x > 0.8, "k", np.where(colour == "red", "m", "n"))
    lacks = rng.random(3000) < 0.1
    frame = pl.DataFrame({"x": np.where(lacks, np.nan, x), "colour": colour, "g": np.where(lacks, "rare", classes)})
    found = induce.build(frame, method=method).consult().outcome.probabilities
    assert found == pytest.approx({value: size / 3000 for value, size in Counter(frame["g"]).items()}, abs=0.01)


def test_a_guessed_sum_is_the_mean_of_the_rows_that_fit():
    """The two conditions of its product are far from equally common, and neither is a term by itself."""
    rng = np.random.default_rng(0)
    rare, common = rng.random(4000) < 0.15, rng.random(4000) < 0.7
    words = {"rare": np.where(rare, "on", "off"), "common": np.where(common, "on", "off")}
    frame = pl.DataFrame(words | {"y": 100.0 * (rare & common) + rng.normal(size=4000)})
    rules = induce.parse(str(induce.build(frame)))
    for known in {"rare": "on"}, {"common": "on"}, {}:
        fitting = frame.filter(**known) if known else frame
        assert rules.consult(known).outcome.value == pytest.approx(fitting["y"].mean(), abs=1)


def test_a_condition_that_is_a_term_by_itself_gives_its_share_to_the_others():
    kb = "If smoker is yes\nthen add 1 to g [20 of 100]\n.\n"
    kb += "If smoker is yes\nand bmi > 30\nthen add 100 to g [10 of 100]\n."
    rules = induce.parse(kb)
    assert rules.consult({"smoker": "yes"}).outcome.value == pytest.approx(1 + 100 * 10 / 20)
    assert rules.consult({"bmi": 35}).outcome.value == pytest.approx(0.2 + 100 * 0.2)


@pytest.mark.parametrize(("mean", "spread"), [(-2, 0.5), (-3, 1.2), (1, 1.5)])
def test_the_risk_of_a_guessed_total_is_its_mean_over_a_normal_distribution(mean, spread):
    kb = f"Add x to t [1 of 1, mean {mean}, spread {spread}]\n.\nIf t > 0\nthen g is bad\n.\nOtherwise g is good\n.\n"
    risk = induce.parse(kb + "Risk g is bad = 1 / (1 + exp(-t))\n.").consult().outcome.risk
    expected = integrate.quad(lambda t: stats.norm.pdf(t, mean, spread) / (1 + math.exp(-t)), -30, 30)[0]
    assert risk == pytest.approx(expected, abs=0.01)


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "x", "y", "2", "0.5", "3"])
    shapes = [
        "({} + {})",
        "({} - {})",
        "({} * {})",
        "({} / {})",
        "({} ^ {})",
        "min({}, {})",
        "max({}, {})",
        "floor({} / {})",
    ]
    shapes += [
        "abs({})",
        "round({})",
        "round({}, 1)",
        "ceil({})",
        "sqrt({})",
        "exp({})",
        "ln({})",
        "({} ^ 2)",
        "({} ^ 3)",
    ]
    return rng.choice(shapes).format(random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth)))


def test_every_value_of_a_formula_lies_in_its_range():
    rng, with_range = random.Random(0), 0
    for _ in range(1500):
        text = random_formula(rng, rng.randint(1, 2))
        tree = tree_of(parse_kb(f"Let g = {text}\n.").rules[0].formula)
        ends = {name: rng.choice([(-2.0, 3.0), (0.0, 2.0), (1.0, 4.0), (-3.0, -1.0), (1.0, math.inf)]) for name in "xy"}
        low, high = evaluate_range(tree, ends.get)
        if math.isnan(low):
            continue
        with_range += 1
        grids = [np.linspace(least, min(most, 5), 6).tolist() for least, most in ends.values()]
        for x, y in itertools.product(*grids):
            value = evaluate(tree, {"x": x, "y": y}.get)
            if failure(tree, {"x": x, "y": y}.get) == "overflow":
                value = high if math.isinf(high) else low
                assert math.isinf(value), (text, ends, x, y)
            assert low - slack(low) <= value <= high + slack(high), (text, ends, x, y)
    assert with_range > 900
