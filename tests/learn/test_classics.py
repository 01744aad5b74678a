"""PRISM, OneR and ZeroR against their published results."""

import numpy as np
import pytest

from induce.errors import InduceError
from induce.learn.classic.prism import MAX_ROWS
from induce.tables.reading import read_table
from tests.learn.helpers import STAR, accuracy, conclusion, learned, rule_set, table


def test_prism_gives_cendrowskas_nine_rules(shared):
    young, middle, old = (("age", value) for value in ("young", "pre-presbyopic", "presbyopic"))
    myope, hyper = (("spectacle-prescrip", value) for value in ("myope", "hypermetrope"))
    astigmatic, plain = (("astigmatism", value) for value in ("yes", "no"))
    normal, reduced = (("tear-prod-rate", value) for value in ("normal", "reduced"))
    published = {
        "hard": [(astigmatic, normal, myope), (young, astigmatic, normal)],
        "soft": [(plain, normal, hyper), (plain, normal, young), (middle, plain, normal)],
        "none": [(reduced,), (old, myope, plain), (hyper, astigmatic, middle), (hyper, astigmatic, old)],
    }
    kb = learned(read_table(str(shared / "uci" / "contact-lenses.csv")), "prism")
    assert len(kb.rules) == 9
    assert rule_set(kb) == {(frozenset(tests), value) for value, rules in published.items() for tests in rules}


def test_prism_refuses_a_huge_table():
    with pytest.raises(InduceError, match='method="rules"'):
        learned(table([0] * (MAX_ROWS + 1)), "prism")


def test_oner_picks_outlook_for_tennis(folder):
    kb = learned(read_table("examples/tennis.ex"), "oner")
    assert [(rule.conditions[0].values, rule.value, rule.evidence[:2]) for rule in kb.rules] == [
        (("sunny",), "no", (3, 5)),
        (("overcast",), "yes", (4, 4)),
        (("rain",), "yes", (3, 5)),
    ]


def test_oner_cuts_iris_by_a_petal(folder):
    iris = read_table("examples/iris.csv")
    kb = learned(iris, "oner")
    assert len(kb.rules) == 3
    assert all("petal" in test.attribute for test in kb.conditions())
    assert accuracy(kb, iris) >= 0.95


def test_oner_has_a_rule_for_blanks_and_for_every_number():
    kb = learned(table("aaaabbbbaaaacc", x=[*range(12), None, None]), "oner")
    assert [conclusion(kb, {"x": x}) for x in (-50, 3, 4, 7, 8, 500, None)] == list("aabbaac")


def test_oner_does_not_take_stars_for_blanks():
    kb = learned(table("abcc", x=["p", "q", STAR, STAR]), "oner")
    assert [rule.value for rule in kb.rules] == ["a", "b"]


@pytest.mark.parametrize("method", ["zeror", "oner"])
def test_without_a_useful_attribute_there_is_one_rule(method):
    kb = learned(table("nyyy", x=np.ones(4)), method)
    assert [rule[1:5] for rule in kb.rules] == [((), "class", "y", (3, 4, (("n", 1),)))]
