from functools import reduce
from itertools import product

import pytest

from induce.kb.model import Condition, Op
from induce.learn.tree import Tree, rules_of, shortest_form, tidy_branches, tree_lines, with_condition
from induce.values import Kind
from tests.learn.helpers import truth

BLANKS = [Condition("a", Op.KNOWN), Condition("a", Op.UNKNOWN)]
LISTS = [
    Condition("a", op, tuple(values), or_unknown=blank)
    for op, values, blank in product([Op.IS, Op.IS_NOT], ["p", "q", "pq", "pqr"], [False, True])
]
BOUNDS = [
    Condition("a", op, (), bound, Kind.NUMBER, blank)
    for op, bound, blank in product([Op.LT, Op.LE, Op.GT, Op.GE], [1, 3], [False, True])
]


@pytest.mark.parametrize(("pool", "values", "most"), [(LISTS, "pqrs", 1), (BOUNDS, range(5), 2)])
def test_merged_conditions_hold_for_the_same_values(pool, values, most):
    def passing(conditions):
        return [value for value in [None, *values] if all(truth(test, value) for test in conditions)]

    for tests in filter(passing, product(pool + BLANKS, repeat=3)):
        merged = reduce(with_condition, tests, ())
        assert passing(merged) == passing(tests), tests
        assert len(merged) <= most
        assert all(test.values for test in merged if test.op in (Op.IS, Op.IS_NOT))


def test_the_shortest_form_means_the_same_among_the_listed_values():
    for test in LISTS:
        short = shortest_form(test, {"a": tuple("pqrs")})
        assert all(truth(short, value) == truth(test, value) for value in [None, *"pqrs"])
        assert 1 <= len(short.values) <= 2


def among(name, *values):
    return Condition(name, Op.IS, values)


def test_a_run_of_questions_about_one_symbol_is_drawn_as_one():
    inner = Tree(branches=[(among("a", "q"), Tree("n")), (among("a", "p", "r", "s"), Tree("z"))])
    tree = Tree(branches=[(among("a", "p"), Tree("y")), (among("a", "q", "r", "s"), inner)])
    rules = rules_of(tree, "c")
    tidy_branches(tree, {"a": tuple("pqrs")})
    assert rules_of(tree, "c") == rules
    assert list(tree_lines(tree, "c")) == ["(a (p    (c (y)))", "   (q    (c (n)))", "   (r, s (c (z))))"]


def test_parentheses_are_quoted_and_wide_characters_line_up():
    tree = Tree(branches=[(among("色", "赤色"), Tree('3" (y')), (among("色", "[1-2)"), Tree("n"))])
    assert list(tree_lines(tree, "c")) == ['(色 (赤色    (c ("3\\" (y")))', '    ("[1-2)" (c (n))))']
