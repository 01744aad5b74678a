from collections import Counter
from itertools import product

import numpy as np
import pytest

from induce.errors import InduceError
from induce.kb.model import Op
from induce.learn.building import build_model, exact_or_pruned
from induce.learn.settings import Settings
from induce.values import Kind
from tests.learn.helpers import (
    accuracy,
    cases,
    column,
    conclusion,
    deciding_rule,
    holds,
    labels,
    learned,
    records,
    table,
    used,
)

both_methods = pytest.mark.parametrize("method", ["tree", "rules"])
QUICK = 0.2
"""An effort for tests that do not depend on how good the model is."""


@both_methods
def test_a_concept_is_found_through_noise(method):
    rng = np.random.default_rng(0)
    kb = learned(records(rng, 600, wrong=0.15), method)
    assert accuracy(kb, records(rng, 1000, wrong=0)) > 0.95
    assert len(kb.rules) <= (10 if method == "tree" else 4)
    assert any(len(test.values) > 1 for test in kb.conditions())
    assert kb.values.keys() == {"hue", "size", "class"}
    assert (method == "rules") == (not kb.rules[-1].conditions)


@both_methods
@pytest.mark.parametrize("wrong", [0, 0.1])
@pytest.mark.parametrize("kind", ["numbers", "symbols"])
def test_a_clear_class_of_30_rows_in_10000_is_kept(method, wrong, kind):
    rng = np.random.default_rng(2)
    rare = np.arange(10_000) % 333 == 332
    if kind == "numbers":
        a, b = rng.uniform(0, 100, (2, 10_000)).round(2)
        b[(a > 94) & (b < 5)] += 5
        a[rare], b[rare] = rng.uniform(94.01, 100, 30).round(2), rng.uniform(0, 4.99, 30).round(2)
    else:
        a, b = rng.choice(list("abcdefghijklmnopqr"), (2, 10_000))
        b[(a == "c") & (b == "k")] = "l"
        a[rare], b[rare] = "c", "k"
    x, y, z = rng.random((3, 10_000)).round(3)
    hue = rng.choice(list("rgb"), 10_000)
    usual = ((x > 0.4) & (hue != "r") | (y < 0.2)) ^ (rng.random(10_000) < wrong)
    data = table(np.where(rare, "rare", usual), x=x, a=a.tolist(), y=y, hue=hue.tolist(), b=b.tolist(), z=z)
    kb = learned(data, method)
    picked = np.array([conclusion(kb, case) == "rare" for case in cases(data)])
    assert (rare.sum(), np.count_nonzero(picked != rare)) == (30, 0)
    assert len(kb.rules) <= 14


@both_methods
def test_several_rare_classes_are_all_kept(method):
    rng = np.random.default_rng(11)
    a, b = rng.integers(18, size=(2, 10_000))
    x = rng.random(10_000).round(3)
    classes = np.where((a < 6) & (b == a + 3), a, 10 + ((x > 0.4) ^ (rng.random(10_000) < 0.1)))
    kb = learned(table(classes, a=[f"a{it}" for it in a], b=[f"b{it}" for it in b], x=x), method)
    assert [conclusion(kb, {"a": f"a{it}", "b": f"b{it + 3}", "x": 0.5}) for it in range(6)] == list("012345")


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_has_exactly_one_rule_for_every_possible_case(seed):
    kb = learned(records(np.random.default_rng(seed), 300, blanks=0.07 * seed), effort=QUICK)
    numbers = {}
    for name in "xy":
        bounds = sorted({test.bound for test in kb.conditions() if test.attribute == name})
        numbers[name] = [-1e9, *bounds, *(bound + 1e-9 for bound in bounds)]
    reached = set()
    for values in product([*numbers["x"], None], [*numbers["y"], None], [*"rgbcm", None], [*"sml", None]):
        case = dict(zip(["x", "y", "hue", "size"], values, strict=True))
        holding = [rule.number for rule in kb.rules if holds(rule, case)]
        assert len(holding) == 1 or (not holding and None in values)
        reached.update(holding)
    assert len(reached) == len(kb.rules) > 2


@pytest.mark.parametrize("method", ["tree", "rules", "prism", "oner", "zeror"])
def test_evidence_counts_the_real_rows_that_a_rule_decides(method):
    data = records(np.random.default_rng(3), 200, blanks=0.1)
    kb = learned(data, method, effort=QUICK)
    decided = [(deciding_rule(kb, case), label) for case, label in zip(cases(data), labels(data), strict=True)]
    for rule in kb.rules:
        classes = Counter(label for decider, label in decided if decider is rule)
        others = {name: count for name, count in classes.items() if name != rule.value}
        assert (*rule.evidence[:2], dict(rule.evidence.others)) == (classes[rule.value], classes.total(), others)
        assert classes.total()


@pytest.mark.parametrize(
    ("method", "rows", "values"),
    [
        *((method, *size) for method in ("tree", "rules") for size in [(400, 25), (400, 100), (6000, 1000)]),
    ],
)
def test_a_noise_column_of_many_values_is_not_used(method, rows, values):
    rng = np.random.default_rng(4)
    x = rng.random(rows)
    noise = [f"v{code}" for code in rng.integers(values, size=rows)]
    assert used(learned(table((x > 0.5) ^ (rng.random(rows) < 0.15), noise=noise, x=x), method)) == {"x"}


@both_methods
def test_a_column_of_many_values_is_used_when_it_matters(method):
    rng = np.random.default_rng(5)
    codes = rng.integers(100, size=6000)
    data = table(codes % 3 == 0, x=rng.random(6000), town=[f"t{code}" for code in codes])
    kb = learned(data, method)
    assert (len(kb.rules), accuracy(kb, data)) == (2, 1)


@both_methods
@pytest.mark.parametrize("cells", [["p", "q"], [1.5, 2.5]])
def test_a_blank_that_tells_the_class_is_used(method, cells):
    values = [[*cells, None][row % 3] for row in range(120)]
    data = table([value is None for value in values], a=values)
    kb = learned(data, method, effort=QUICK)
    assert accuracy(kb, data) == 1
    assert {test.op for test in kb.conditions()} <= {Op.KNOWN, Op.UNKNOWN}


@both_methods
def test_thresholds_are_exact_and_short_although_numbers_are_binned(method):
    x = np.random.default_rng(6).uniform(0, 1000, 6000)
    data = table(x > 123.4, x=x)
    kb = learned(data, method)
    assert accuracy(kb, data) == 1
    assert all(len(repr(test.bound)) <= 6 for test in kb.conditions())


@both_methods
def test_a_number_that_is_nearly_always_zero_gets_the_right_threshold(method):
    rng = np.random.default_rng(7)
    x = rng.permutation(np.append(np.zeros(45_000), np.arange(1, 221)))
    other = rng.integers(2, size=len(x))
    data = table(np.where(x > 20, 2, other), x=x, other=other)
    assert build_model(data, Settings(method)).wrong == 0


@both_methods
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rare", [slice(0, 10), slice(-10, None), slice(150, None)])
def test_thresholds_stay_finite_at_the_ends_of_the_floats(method, rare):
    x = np.append(np.linspace(-1, -0.9, 150), np.linspace(0.9, 1, 150)) * np.finfo(float).max
    classes = np.zeros(300, int)
    classes[rare] = 1
    data = table(classes, x=x)
    assert accuracy(learned(data, method, effort=QUICK), data) == 1


@both_methods
def test_dates_stay_dates(method):
    days = np.arange(100)
    kb = learned(table(days >= 40, column("day", days * 86_400, Kind.DATE)), method, effort=QUICK)
    assert {(test.kind, test.bound) for test in kb.conditions()} == {(Kind.DATE, 40 * 86_400)}


@both_methods
@pytest.mark.parametrize("most", [1, 2, 3])
def test_max_rules_is_kept_and_used_up(method, most):
    assert len(learned(records(np.random.default_rng(8), 300), method, max_rules=most, effort=QUICK).rules) == most


@both_methods
@pytest.mark.parametrize("most", [1, 2])
def test_max_depth_is_kept(method, most):
    kb = learned(records(np.random.default_rng(8), 300, blanks=0.1), method, max_depth=most, effort=QUICK)
    assert max(len(rule.conditions) for rule in kb.rules) == most


@both_methods
def test_more_effort_is_a_longer_search_with_progress(method):
    data = records(np.random.default_rng(9), 100)
    short, long = [], []
    for effort, shares in (0.1, short), (0.5, long):
        build_model(data, Settings(method, effort=effort), shares.append)
    assert len(long) > 2 * len(short)
    assert 0 <= min(long) < 0.5 < max(long) <= 1


@both_methods
def test_balance_finds_a_class_that_is_never_the_majority(method):
    rng = np.random.default_rng(10)
    x = rng.random(1000)
    data = table(np.where((x > 0.8) & (rng.random(1000) < 0.25), "fraud", "fine"), x=x.round(1))
    assert conclusion(learned(data, method, effort=QUICK), {"x": 0.9}) == "fine"
    balanced = learned(data, method, balance=True, effort=QUICK)
    assert [conclusion(balanced, {"x": x}) for x in (0.3, 0.9)] == ["fine", "fraud"]


@both_methods
@pytest.mark.parametrize("cells", [{}, {"a": ["p"] * 60}, {"a": [None] * 60}])
def test_with_nothing_to_test_the_commonest_class_is_concluded(method, cells):
    kb = learned(table("nyy" * 20, **cells), method, effort=QUICK)
    assert [rule[1:5] for rule in kb.rules] == [((), "class", "y", (40, 60, (("n", 20),)))]


@pytest.mark.parametrize(
    ("classes", "settings", "exact"),
    [
        ([0, 1] * 24 + [0], {}, True),
        ([0, 1] * 25, {}, False),
        ([*range(30), *range(30), *[99] * 59], {}, True),
        ([*range(30), *range(30), *[99] * 60], {}, False),
        ([0, 1] * 25, {"exact": True}, True),
        ([0, 1], {"exact": False}, False),
        ([0, 1], {"max_rules": 2}, False),
    ],
)
def test_exact_or_pruned(classes, settings, exact):
    assert exact_or_pruned(table(classes), Settings(**settings))[0] == exact


@pytest.mark.parametrize(("classes", "exact"), [(5001, True), (1001, False)])
def test_too_many_classes_are_refused(classes, exact):
    with pytest.raises(InduceError, match="Is class_name"):
        build_model(table(range(classes)), Settings(exact=exact))


@pytest.mark.parametrize("seed", range(6))
def test_a_list_learned_with_blanks_passes_its_own_check(induce, file, seed):
    rng = np.random.default_rng(seed)
    a, x, y, z = (rng.integers(size, size=600) for size in (8, 100, 500, 4))
    classes = np.where((a < 4) & (x > 50), "A", np.where(y > 240, np.where(z > 1, "B", "C"), "D"))
    columns = [np.where(rng.random(600) < 0.08, "", cells.astype(str)) for cells in (a, x, y, z)]
    table = file(
        "t.csv", "a,x,y,z,class\n" + "".join(",".join(row) + "\n" for row in zip(*columns, classes, strict=True))
    )
    rules = induce("build", table, "--method", "rules", "--nominal", "a").stdout
    assert "[0 of 0]" not in rules
    induce("check", file("t.kb", rules))


@pytest.mark.parametrize("method", ["tree", "rules"])
@pytest.mark.parametrize("seed", range(8))
def test_one_clean_threshold_needs_no_patches(induce, method, seed):
    rows = np.random.default_rng(seed).integers(101, size=(200, 3)).tolist()
    text = "x,y,z,class\n" + "".join(f"{x},{y % 2},{z},{x > 50}\n" for x, y, z in rows)
    rules = induce("build", "-", "--method", method, input=text).stdout
    assert rules.count(" class is ") == 2


@pytest.mark.parametrize("wrong", [0, 0.05])
def test_a_rare_class_gets_its_true_threshold_and_costs_no_other_split(wrong):
    rng = np.random.default_rng(1)
    amount, age = rng.uniform(0, 1000, 20_000).round(1), rng.integers(18, 80, 20_000)
    channel = rng.choice(list("abc"), 20_000)
    classes = np.where((amount > 985) & (channel == "c"), "fraud", (age > 45) ^ (rng.random(20_000) < wrong))
    kb = learned(table(classes, amount=amount, channel=channel.tolist(), age=age))
    probes = [(984, "c", 30), (986, "c", 30), (986, "c", 60), (995, "a", 30), (995, "a", 60)]
    found = [conclusion(kb, dict(zip(["amount", "channel", "age"], it, strict=True))) for it in probes]
    assert found == ["False", "fraud", "fraud", "False", "True"]


@both_methods
@pytest.mark.parametrize("seed", range(4))
def test_every_rule_decides_some_row_however_many_blanks_there_are(method, seed):
    kb = learned(records(np.random.default_rng(seed), 60, blanks=0.3), method, effort=QUICK)
    assert all(rule.evidence.decided for rule in kb.rules)


def test_no_threshold_has_one_class_on_both_sides():
    kb = learned(table("ppqqq", x=[None, None, 1, 2, 3]))
    assert [rule.conditions[0].op for rule in kb.rules] == [Op.UNKNOWN, Op.KNOWN]


@both_methods
def test_a_blank_that_tells_the_class_never_leaves_a_row_undecided(method):
    rng = np.random.default_rng(12)
    x, y = rng.integers(10, size=(2, 900))
    blank = rng.random(900) < 0.3
    data = table(np.select([~blank & (x > 6), y > 4], ["a", "b"], "c"), x=np.where(blank, None, x).tolist(), y=y)
    assert accuracy(learned(data, method), data) == 1


@both_methods
def test_a_long_list_of_values_is_not_published_and_the_others_still_get_a_class(method):
    rng = np.random.default_rng(13)
    people, amount = rng.integers(40, size=1200), rng.random(1200)
    data = table((people < 3) | (amount > 0.7), email=[f"p{it}@example.com" for it in people], amount=amount)
    kb = learned(data, method)
    assert "email" not in kb.values
    assert {value for test in kb.conditions() for value in test.values} == {f"p{it}@example.com" for it in range(3)}
    assert accuracy(kb, data) > 0.99
    assert conclusion(kb, {"email": "new@example.com", "amount": 0.1}) == "False"


@pytest.mark.parametrize("method", ["tree", "rules", "prism", "oner"])
@pytest.mark.parametrize("exact", [False, True])
def test_units_and_times_stay_in_the_conditions(method, exact):
    steps = np.arange(100.0)
    kb = learned(table(steps >= 60, column("mass", steps)._replace(unit="kg")), method, exact=exact, effort=QUICK)
    assert {(test.bound, test.unit) for test in kb.conditions()} == {(60, "kg")}
    kb = learned(table(steps >= 68, column("at", steps * 900, Kind.TIME)), method, exact=exact, effort=QUICK)
    assert {(test.kind, test.bound) for test in kb.conditions()} == {(Kind.TIME, 17 * 3600)}
