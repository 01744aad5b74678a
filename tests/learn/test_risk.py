"""Risk, the conclusions drawn from it, weights and costs."""

from dataclasses import replace

import numpy as np
import pytest

from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.kb.model import Risk
from induce.kb.writer import kb_text
from induce.learn.building import build_model, settled
from induce.learn.settings import Settings
from induce.learn.source import score_table
from induce.learn.summary import summary, tree_text
from tests.learn.helpers import cases, column, conclusion, deciding_rule, learned, records, table, used, weighted

both_methods = pytest.mark.parametrize("method", ["tree", "rules"])
QUICK = 0.3


def loans(rows=6000, seed=0):
    """The risk is 1%, 10% or 40%, so the rare class is never the likelier."""
    rng = np.random.default_rng(seed)
    debt, job = rng.integers(100, size=rows), rng.choice(["none", "part", "full"], rows)
    risk = np.where(debt < 70, 0.01, np.where(job == "none", 0.4, 0.1))
    return table(np.where(rng.random(rows) < risk, "bad", "good"), debt=debt, job=job.tolist(), age=rng.random(rows))


LOW, MIDDLE, HIGH = ({"debt": debt, "job": job, "age": 0.5} for debt, job in [(9, "full"), (90, "full"), (90, "none")])


def share_of(value, rule):
    return (rule.evidence.right if rule.value == value else rule.evidence.figure(value) or 0) / rule.evidence.decided


@both_methods
@pytest.mark.parametrize("rows", [2000, 6000])
def test_a_rare_outcome_gets_its_groups_and_their_risks(method, rows):
    kb = learned(loans(rows), method)
    assert kb.risks == {"class": Risk("bad")}
    assert len(kb.rules) <= 4
    risks = [share_of("bad", deciding_rule(kb, case)) for case in (LOW, MIDDLE, HIGH)]
    assert risks == pytest.approx([0.01, 0.1, 0.4], rel=0.35, abs=0.005)
    assert len(learned(loans(rows), method, risk=False, effort=QUICK).rules) == 1


@both_methods
def test_costs_move_the_conclusions_and_nothing_else(method):
    data = loans()
    bases = [
        learned(data, method, effort=QUICK, **it)
        for it in [{}, {"miss_cost": 3}, {"balance": True}, {"miss_cost": 500}]
    ]
    concluded = [[conclusion(kb, case) for case in (LOW, MIDDLE, HIGH)].count("bad") for kb in bases]
    assert concluded == [0, 1, 2, 3]
    assert len({tuple((it.conditions, share_of("bad", it)) for it in kb.rules) for kb in bases}) == 1


@both_methods
def test_balance_finds_the_rarest_of_three_classes_with_few_rules(method):
    rng = np.random.default_rng(1)
    x, y = rng.integers(10, size=(2, 3000))
    data = table(np.where((y > 7) & (rng.random(3000) < 0.2), "rare", x > 4), x=x, y=y, z=rng.random(3000))
    kb = learned(data, method, balance=True, effort=QUICK)
    assert [conclusion(kb, {"x": x, "y": y, "z": 0.5}) for x, y in [(1, 1), (8, 1), (8, 9)]] == [
        "False",
        "True",
        "rare",
    ]
    assert len(kb.rules) <= 4 and not kb.risks


@pytest.mark.parametrize(
    ("classes", "asked", "risk"),
    [
        ("a" * 67 + "b" * 33, {}, "b"),
        ("a" * 66 + "b" * 34, {}, False),
        ("a" * 66 + "b" * 34, {"miss_cost": 2}, "b"),
        ("a" * 66 + "b" * 34, {"risk": "A"}, "a"),
        ("a" * 90 + "b" * 10, {"risk": False}, False),
        ("a" * 90 + "b" * 10, {"method": "oner"}, False),
        ("a" * 90 + "b" * 10, {"exact": True}, False),
        ("a" * 40 + "b" * 5, {}, False),
        ("a" * 90 + "bc" * 5, {}, False),
        ("a" * 90 + "bc" * 5, {"risk": "c"}, "c"),
    ],
)
def test_which_class_is_at_risk(classes, asked, risk):
    assert settled(table(classes), Settings(**asked)).risk == risk


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"seed": -1}, "seed.* at least 0, not -1"),
        ({"max_rules": 2.5}, "max_rules.* whole number"),
        ({"effort": float("nan")}, "effort.* above 0"),
        ({"method": "forest"}, "must be tree, rules"),
        ({"risk": "baad"}, 'did you mean "bad"'),
        ({"risk": "bad", "exact": True}, "cannot go with exact=True"),
        ({"risk": False, "miss_cost": 2}, "cannot go with risk=False"),
        ({"balance": True, "miss_cost": 2}, "cannot go with miss_cost"),
        ({"miss_cost": 0}, "above 0"),
        ({"question_costs": {"det": 3}}, 'did you mean "debt"'),
        ({"question_costs": {"debt": -3}}, "at least 0"),
        ({"increasing": ["debt"]}, 'cannot go with method="tree"'),
    ],
)
def test_bad_settings_are_explained(asked, words):
    with pytest.raises(InduceError, match=words):
        build_model(loans(100), Settings(**asked))


def test_the_tree_and_the_summary_compare_each_risk_with_the_average():
    data = table(("y" * 30 + "n" * 70) + ("y" * 9 + "n" * 891), group=["few"] * 100 + ["many"] * 900)
    model = build_model(data)
    assert "[70 of 100] risk 29%, 7.4 x average" in tree_text(model)
    text = "\n".join(summary(data, model))
    assert 'The risk of "y" is 4% on average' in text
    assert text.index("group is few") < text.index("0.25 x average") < text.index("group is many")


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("method", ["tree", "rules", "prism", "oner", "zeror"])
def test_whole_weights_are_the_same_as_repeated_rows(method, exact):
    rng = np.random.default_rng(2)
    data, copies = records(rng, 60, wrong=0.3), rng.choice([1, 1, 2, 9], 60)
    settings = Settings(method, exact, effort=QUICK)
    repeated = build_model(data.take(np.arange(60).repeat(copies)), settings)
    model = build_model(weighted(data, copies), settings)
    assert (kb_text(model.kb), model.wrong) == (kb_text(repeated.kb), repeated.wrong)


@pytest.mark.parametrize("method", ["tree", "rules", "prism", "oner"])
@pytest.mark.parametrize("scale", [1e-6, 0.7, 1e6])
def test_weights_of_any_scale_outvote_rows(method, scale):
    side = ["left"] * 100 + ["right"] * 100
    data = table(("y" * 35 + "n" * 65) + ("y" * 20 + "n" * 80), side=side)
    kb = learned(weighted(data, np.where(np.arange(200) < 35, 5.5, 1) * scale), method, effort=QUICK)
    assert [conclusion(kb, {"side": it}) for it in ("left", "right")] == ["y", "n"]
    assert share_of("y", deciding_rule(kb, {"side": "left"})) == pytest.approx(192.5 / 257.5, abs=1e-3)


def test_heavy_weights_are_no_reason_to_believe_noise():
    rng = np.random.default_rng(3)
    data = table(rng.random(300) < 0.2, **{name: rng.random(300) for name in "abcde"})
    assert len(learned(weighted(data, rng.integers(50_000, 90_000, 300))).rules) <= 2


def patients(rows=3000):
    """A biopsy is always right. A scan is too, except where it is unclear, for a fifth of the patients."""
    rng = np.random.default_rng(4)
    truth = rng.choice(["ill", "well"], rows)
    return table(truth, biopsy=truth.tolist(), scan=np.where(rng.random(rows) < 0.2, "unclear", truth).tolist())


@both_methods
@pytest.mark.parametrize("rows", [30, 3000])
def test_a_costly_question_is_kept_for_the_cases_that_need_it(method, rows):
    data = patients(rows)
    assert used(learned(data, method)) == {"biopsy"}
    kb = learned(data, method, question_costs={"Biopsy": 200})
    assert kb.costs == {"biopsy": 200}
    assert [conclusion(kb, case) for case in cases(data)] == [case["biopsy"] for case in cases(data)]
    assert [conclusion(kb, {"scan": it, "biopsy": None}) for it in ("ill", "well", "unclear")] == ["ill", "well", None]


@both_methods
@pytest.mark.parametrize("share", [0.5, 0.1])
def test_a_costly_question_that_adds_little_is_left_out(method, share):
    rng = np.random.default_rng(5)
    ill = rng.random(3000) < share
    data = table(ill, biopsy=ill * 1.0, scan=(ill ^ (rng.random(3000) < 0.02)) * 1.0)
    kb = learned(data, method, question_costs={"biopsy": 200})
    assert deciding_rule(kb, {"scan": 0, "biopsy": None})
    # Where the illness is rare, one alarm in six is false, and checking those few pays.
    assert ("biopsy" in used(kb)) == (share < 0.5)


def test_best_takes_a_list_for_logic_and_points_for_many_small_effects():
    rng = np.random.default_rng(6)
    x = rng.integers(2, size=(8, 800))
    columns = {f"x{at}": [f"v{it}" for it in cells] for at, cells in enumerate(x)}
    logic = build_model(table((x[0] ^ x[1]) & x[2] | x[3] & x[4], **columns), Settings("best", effort=0.5))
    assert (logic.method, logic.wrong) == ("rules", 0)
    assert "Chose rules" in logic.notes[-1]
    assert build_model(table(x[:7].sum(0) > 3, **columns), Settings("best", effort=QUICK)).method == "points"


def test_a_tree_of_constants_finds_steps_and_honest_intervals():
    def houses(seed):
        rng = np.random.default_rng(seed)
        area, town = rng.integers(30, 200, 2000), rng.choice(["north", "south", "east"], 2000)
        price = np.where(area < 100, 150_000, np.where(town == "south", 420_000, 260_000)) * rng.normal(1, 0.05, 2000)
        data = table(price, area=area, town=town.tolist(), age=rng.random(2000))
        return replace(data, target=column("price", price))

    kb, new = learned(houses(0)), houses(1)
    numbers = sorted(rule.conclusion.value for rule in kb.rules)
    assert numbers == pytest.approx([150_000, 260_000, 420_000], rel=0.01)
    assert all(number % 1000 == 0 for number in numbers)
    assert sum(rule.evidence.decided for rule in kb.rules) == 2000
    scores = score_table(Engine(kb), new)
    assert 0.77 < np.mean((scores.low <= new.target.data) & (new.target.data <= scores.high)) < 0.87
