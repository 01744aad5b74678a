"""Random bases in every form of the language, and a slow, obvious reading of docs/kb-format.md to judge them by.

The reading knows only complete cases. It deals with an unknown by trying every value, and with evidence by trying
everything that each sub-goal may really be.
"""

import itertools
import math
import operator
from collections import Counter
from fractions import Fraction

from induce.kb.formula import Name, Number
from induce.kb.model import Op
from induce.kb.parser import parse_kb

CHOICES = {"a": [*"pqr"], "b": [*"uv"], "x": [0, 1, 1.5, 2, 2.5, 3, 4], "y": [0, 1, 2, 3]}
SUBGOALS = "fstc"
"""A formula, a class, a sum and a collection, each of which may use those before."""
COMPARE = {Op.LT: operator.lt, Op.LE: operator.le, Op.GT: operator.gt, Op.GE: operator.ge}
OPERATIONS = {
    "+": lambda *terms: sum(terms),
    "-": operator.neg,
    "*": operator.mul,
    "/": operator.truediv,
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
}


def random_text(rng, goal=None, evidence=False, blanks=False, forms=None):
    """`goal` is the kind of goal: one of SUBGOALS. `blanks` allows tests with `?`."""
    goal = goal or rng.choice("ssssftc")
    forms = [name for name in SUBGOALS if rng.random() < 0.6] if forms is None else forms

    def formula(names):
        one, other = (rng.choice([it for it in names if it in "xyft"]) for _ in range(2))
        shapes = [
            "{0} + {1}",
            "0.1 * {0} + 0.2",
            "{0} / 3 * 3",
            "max({0}, 2) - {1}",
            "floor({0} * 0.7)",
            "{0}",
            "2",
            "3",
        ]
        return rng.choice(shapes).format(one, other)

    def condition(names):
        name = rng.choice(names)
        tail = " or ?" * (blanks and rng.random() < 0.15)
        if blanks and rng.random() < 0.1:
            return f"{name} {rng.choice(['is ?', 'is not ?'])}"
        if name in "xyft":
            bound = formula(names) if forms and rng.random() < 0.25 else rng.randint(1, 3)
            return f"{name} {rng.choice(['<', '<=', '>', '>='])} {bound}{tail}"
        form = rng.choice(["is", "is", "is not", "is one of", "is none of"])
        return f"{name} {form} {', '.join(rng.sample(CHOICES.get(name, 'kmn'), 2 if 'of' in form else 1))}{tail}"

    def result(name, kind, names):
        if kind == "f":
            return f"{name} = {formula(names)}"
        if kind == "t":
            return f"add {formula(names) if rng.random() < 0.2 else rng.choice([1, 1, 2, -1])} to {name}"
        value, other, _ = rng.sample("kmn", 3)
        right, wrong = rng.randint(3, 9), rng.randint(0, 2)
        return f"{name} is {value}" + f" [{right} of {right + wrong}, {other} {wrong}]" * evidence

    def rules(name, kind, names):
        for left in range(rng.randint(1, 5), 0, -1):
            tests = [condition(names) for _ in range(rng.randint(1, 2))]
            opening = "Otherwise " if left == 1 and rng.random() < 0.5 else "If " + "\nand ".join(tests) + "\nthen "
            yield f"{opening}{result(name, kind, names)}\n.\n"
        yield f"Collect {name}\n.\n" * (kind == "c")

    text = "".join(rules("g", goal, [*"abxy", *forms, *forms]))
    for at, name in enumerate(forms):
        text += "".join(rules(name, name, [*"abxy", *forms[:at]]))
    return text + "Values a\np, q, r\n.\nValues b\nu, v\n.\nRange y\n0 to 3, whole\n.\nGoal g\n.\n"


def random_base(rng, **choices):
    return parse_kb(random_text(rng, **choices))


def random_case(rng, unknown=0.0):
    return {name: None if rng.random() < unknown else rng.choice(values) for name, values in CHOICES.items()}


def completions(case):
    lists = [CHOICES[name] if value is None else [value] for name, value in case.items()]
    return [dict(zip(case, values, strict=True)) for values in itertools.product(*lists)]


class Unknown(Exception):
    """A formula names something that has no value, so even a complete case has an unknown in it."""


def calculate(formula, facts):
    if isinstance(formula, Number):
        return Fraction(str(formula.value))
    if isinstance(formula, Name):
        if facts[formula.name] is None:
            raise Unknown
        return Fraction(facts[formula.name])
    return Fraction(OPERATIONS[formula.op](*(calculate(argument, facts) for argument in formula.arguments)))


def holds(test, facts):
    value = facts[test.attribute]
    is_missing = value is None or value == ()
    if test.op in (Op.UNKNOWN, Op.KNOWN):
        return is_missing == (test.op is Op.UNKNOWN)
    if is_missing:
        return test.or_unknown or test.op is Op.IS_NOT
    if test.op in COMPARE:
        return COMPARE[test.op](value, calculate(test.formula, facts) if test.formula else test.bound)
    return any(it in test.values for it in (value if isinstance(value, tuple) else [value])) == (test.op is Op.IS)


def holding(kb, name, facts):
    return [rule for rule in kb.rules_for[name] if all([holds(test, facts) for test in rule.conditions])]  # noqa: C419


def stated(kb, name, facts):
    """What the rules say, evidence apart."""
    rules = holding(kb, name, facts)
    if name in kb.collected:
        return tuple(sorted({rule.value for rule in rules}))
    if kb.is_summed(name):
        return sum(calculate(rule.formula, facts) for rule in rules)
    return None if not rules else calculate(rules[0].formula, facts) if rules[0].formula else rules[0].value


def real(kb, name, facts):
    """Each thing that it may really be, with its chance."""
    rules = holding(kb, name, facts)
    if name in kb.collected:
        found = Counter()
        for rights in itertools.product([True, False], repeat=len(rules)):
            chances = [rule.votes.right / rule.votes.decided for rule in rules]
            values = tuple(sorted({rule.value for rule, right in zip(rules, rights, strict=True) if right}))
            found[values] += math.prod(it if right else 1 - it for it, right in zip(chances, rights, strict=True))
        return found
    if rules and rules[0].evidence:
        right, decided, others = rules[0].evidence
        return {value: rows / decided for value, rows in [(rules[0].value, right), *others]}
    return {stated(kb, name, facts): 1}


def _subgoals(kb):
    return [name for name in SUBGOALS if name in kb.rules_for]


def conclude(kb, case):
    facts = dict(case)
    for name in _subgoals(kb):
        facts[name] = stated(kb, name, facts)
    return stated(kb, "g", facts)


def distribution(kb, case):
    worlds = [(case, 1)]
    for name in [*_subgoals(kb), "g"]:
        worlds = [(facts | {name: it}, p * q) for facts, p in worlds for it, q in real(kb, name, facts).items() if q]
    found = Counter()
    for facts, chance in worlds:
        for value in facts["g"] if isinstance(facts["g"], tuple) else [facts["g"]]:
            found[value] += chance
    return found
