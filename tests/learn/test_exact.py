import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.kb.model import Op
from induce.learn.building import build_model
from induce.learn.classic import id3
from induce.learn.settings import Settings
from induce.values import Kind
from tests.learn.helpers import STAR, accuracy, cases, column, conclusion, labels, learned, table

EXACT_METHODS = ["tree", "rules", "prism"]
AWKWARD = ["?", "*", ".", "not", "a is b", "(* x", "one of a", "a, b", '"', "x or ?", "y [1 of 2]", "<3", "If", "and"]
TEXT = st.text(max_size=5) | st.sampled_from(AWKWARD)
VALUES = {
    Kind.SYMBOL: TEXT,
    Kind.NUMBER: st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 5).map(float),
    Kind.TIME: st.integers(-100_000, 100_000).map(float),
    Kind.DATE: st.integers(-(10**9), 4 * 10**9).map(float) | st.integers(0, 5).map(lambda day: day * 86_400.0),
}


def overlap(one, other):
    return all(a is STAR or b is STAR or a == b for a, b in zip(one, other, strict=True))


def consistent(rows):
    kept = []
    for label, cells in rows:
        if all(label == earlier or not overlap(cells, others) for earlier, others in kept):
            kept.append((label, cells))
    return kept


def check_reproduced(method, goal, names, kinds, rows, stand_ins):
    """Every case that an example describes gets its class. A star stands for each of its column's stand-ins."""
    columns = map(column, names, zip(*(cells for _, cells in rows), strict=True), kinds)
    examples = table([label for label, _ in rows], *columns, goal=goal)
    kb = learned(examples, method, exact=True)
    assert kb.goals == (goal,)
    assert build_model(examples, Settings(method, exact=True)).wrong == 0
    assert not any(rule.evidence for rule in kb.rules)
    for label, cells in rows:
        for case in product(*(any_ if cell is STAR else [cell] for cell, any_ in zip(cells, stand_ins, strict=True))):
            assert conclusion(kb, dict(zip(names, case, strict=True))) == label


@pytest.mark.parametrize("method", EXACT_METHODS)
@settings(max_examples=50)
@given(data=st.data())
def test_a_consistent_table_is_reproduced_whatever_its_characters(method, data):
    goal, *names = data.draw(st.lists(TEXT, min_size=2, max_size=4, unique=True))
    kinds = [data.draw(st.sampled_from(list(VALUES))) for _ in names]
    pools = [data.draw(st.lists(VALUES[kind], min_size=2, max_size=4)) for kind in kinds]
    classes = data.draw(st.lists(TEXT, min_size=2, max_size=3, unique=True))
    row = st.tuples(st.sampled_from(classes), st.tuples(*(st.sampled_from([*pool, None, STAR]) for pool in pools)))
    check_reproduced(method, goal, names, kinds, consistent(data.draw(st.lists(row, min_size=4, max_size=12))), pools)


@pytest.mark.parametrize("method", EXACT_METHODS)
def test_blanks_and_stars_are_reproduced_and_a_star_matches_unseen_values(method):
    rng = np.random.default_rng(0)
    pools = [["p", "q", "r", None, STAR], [1, 2, 3, None, STAR]] * 2
    stand_ins = [["p", "q", "r", "unseen"], [-9, 1, 1.5, 2, 3, 9]] * 2
    for _ in range(20):
        rows = [(str(rng.integers(3)), tuple(pool[rng.integers(5)] for pool in pools)) for _ in range(25)]
        check_reproduced(method, "class", "abcd", [Kind.SYMBOL, Kind.NUMBER] * 2, consistent(rows), stand_ins)


def slow_id3(rows):
    """The textbook algorithm. Ties go to the first attribute, and then to the lowest threshold."""

    def entropy_left(parts):
        return sum(-n * math.log2(n / len(part)) for part in parts for n in Counter(it for _, it in part).values())

    splits = []
    for name in rows[0][0]:
        blank = [row for row in rows if row[0][name] is None]
        known = [row for row in rows if row[0][name] is not None]
        values = sorted({case[name] for case, _ in known})
        if len(values) > 1 and isinstance(values[0], float):
            ways = [
                [[row for row in known if row[0][name] <= low], [row for row in known if row[0][name] >= high]]
                for low, high in pairwise(values)
            ]
        else:
            ways = [[[row for row in known if row[0][name] == value] for value in values]]
        splits += [(name, parts) for way in ways if len(parts := [it for it in [blank, *way] if it]) > 1]
    if len({label for _, label in rows}) == 1:
        return rows[0][1]
    least = min(entropy_left(parts) for _, parts in splits)
    name, parts = next(split for split in splits if entropy_left(split[1]) < least + 1e-7)
    below = [frozen(slow_id3(part)) for part in parts]
    if isinstance(parts[-1][0][0][name], float) and isinstance(below[-1], str) and below[-1] == below[-2]:
        below.pop()
    return name, Counter(below)


def frozen(shape):
    return shape if isinstance(shape, str) else (shape[0], frozenset(shape[1].items()))


def shape_of(tree):
    if not tree.branches:
        return tree.value
    return tree.branches[0][0].attribute, Counter(frozen(shape_of(child)) for _, child in tree.branches)


@pytest.mark.parametrize("most_counts", [id3._MOST_COUNTS, 1])
def test_every_split_is_that_of_a_slow_obvious_id3(monkeypatch, most_counts):
    monkeypatch.setattr(id3, "_MOST_COUNTS", most_counts)
    rng = np.random.default_rng(1)
    pools = [["p", "q"], [1, 2, 3, 4.5, 7], ["p", "q", "r", None], [0, 1, 2, None]]
    for _ in range(60):
        rows = consistent(
            (rng.integers(3), [pool[rng.integers(len(pool))] for pool in pools]) for _ in range(rng.integers(2, 40))
        )
        examples = table([it for it, _ in rows], *map(column, "abcd", zip(*(it for _, it in rows), strict=True)))
        expected = slow_id3(list(zip(cases(examples), labels(examples), strict=True)))
        assert shape_of(id3.grow_exact(examples).tree) == expected


@pytest.mark.parametrize("method", EXACT_METHODS)
def test_forty_stars_in_a_row_are_not_expanded(method):
    wide = {f"a{at}": [STAR, "p", "q"] for at in range(40)}
    kb = learned(table("ynn", key=["k", "l", "m"], **wide), method)
    assert len(kb.rules) <= 3
    assert conclusion(kb, dict.fromkeys(wide, "z") | {"key": "k"}) == "y"


def test_a_tree_that_stars_make_enormous_is_refused(monkeypatch):
    monkeypatch.setattr(id3, "MAX_STAR_NODES", 50)
    diagonal = {f"a{at}": ["p" if row == at else STAR for row in range(12)] for at in range(12)}
    with pytest.raises(InduceError, match="don't-cares"):
        id3.grow_exact(table(range(12), **diagonal))


@pytest.mark.parametrize("method", EXACT_METHODS)
@pytest.mark.parametrize(("special", "others"), [("p", ["q", "unseen"]), (5, [4.9, 5.1])])
def test_on_a_tie_the_more_specific_example_wins(method, special, others):
    model = build_model(table("yn", a=[STAR, special]), Settings(method))
    assert [conclusion(model.kb, {"a": value}) for value in [special, *others]] == ["n", "y", "y"]
    assert "lines 2 and 3 contradict" in model.warnings[0]


@pytest.mark.parametrize("method", EXACT_METHODS)
def test_the_majority_wins_and_its_rule_carries_evidence(method):
    model = build_model(table("nyyn", a="pppq"), Settings(method))
    assert [conclusion(model.kb, {"a": value}) for value in "pq"] == ["y", "n"]
    assert [rule.evidence for rule in model.kb.rules if rule.value == "y"] == [(2, 3, (("n", 1),))]
    assert model.wrong == 1
    assert all(rule.evidence != (0, 0) for rule in model.kb.rules)


def test_values_that_agree_with_the_stars_get_no_branch_of_their_own():
    kb = learned(table("yynnnn", a=[STAR, "p", "q", "q", "r", "r"]))
    assert [(rule.conditions[0][1:3], rule.value) for rule in kb.rules] == [
        ((Op.IS, ("q",)), "n"),
        ((Op.IS, ("r",)), "n"),
        ((Op.IS_NOT, ("q", "r")), "y"),
    ]


def test_blanks_come_first_and_values_keep_their_order():
    kb = learned(table("abcd", a=["z", "m", None, "b"]))
    assert [rule.conditions[0].values for rule in kb.rules] == [(), ("z",), ("m",), ("b",)]


def test_repeated_bounds_merge():
    examples = table("abcdefgh", x=range(8))
    kb = learned(examples)
    assert max(len(rule.conditions) for rule in kb.rules) == 2
    assert accuracy(kb, examples) == 1


def test_an_exact_build_reports_its_progress():
    shares = []
    build_model(table("abab", x=range(4)), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
