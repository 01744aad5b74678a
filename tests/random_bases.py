"""Small random knowledge bases, and a slow, obvious reading of docs/kb-format.md to judge the engine by."""

import itertools
import operator

from induce.kb.model import Op
from induce.kb.parser import parse_kb

SYMBOLS = {"a": "pqr", "b": "uv"}
POINTS = [0, 1, 1.5, 2, 2.5, 3, 4]
NOTHING = object()
COMPARE = {Op.LT: operator.lt, Op.LE: operator.le, Op.GT: operator.gt, Op.GE: operator.ge}


def random_text(rng, chained=None, evidence=None):
    chained = rng.random() < 0.5 if chained is None else chained
    evidence = rng.random() < 0.5 if evidence is None else evidence

    def condition(names):
        name = rng.choice(names)
        tail = " or ?" if rng.random() < 0.1 else ""
        if rng.random() < 0.08:
            return f"{name} {rng.choice(['is ?', 'is not ?'])}"
        if name == "x":
            return f"x {rng.choice(['<', '<=', '>', '>='])} {rng.randint(1, 3)}{tail}"
        values = SYMBOLS.get(name, "mn")
        form = rng.choice(["is", "is", "is not", "is one of", "is none of"])
        return f"{name} {form} {', '.join(rng.sample(values, 2 if 'of' in form else 1))}{tail}"

    def rules(goal, values, names, most):
        for number in range(rng.randint(1, most), 0, -1):
            right = rng.randint(1, 9)
            counts = f" [{right} of {right + rng.randint(0, 3)}]" if evidence and rng.random() < 0.8 else ""
            conclusion = f"{goal} is {rng.choice(values)}{counts}\n.\n"
            if number == 1 and rng.random() < 0.4:
                yield f"Otherwise {conclusion}"
            else:
                yield "If " + "\nand ".join(condition(names) for _ in range(rng.randint(1, 3))) + f"\nthen {conclusion}"

    text = "".join(rules("g", "yyno", "abxss" if chained else "abx", 6))
    if chained:
        text += "".join(rules("s", "mn", "abx", 3)) + "Prompt s\nWhich?\n.\n" * (rng.random() < 0.3)
    return text + "Values a\np, q, r\n.\n" * (rng.random() < 0.5) + "Values b\nu, v\n.\nGoal g\n.\n"


def random_base(rng, **choices):
    return parse_kb(random_text(rng, **choices))


def cases(*bases, unknown=lambda name: True):
    """Every case that the rules can tell apart."""
    options = {"a": [*"pqr"], "b": [*"uv"], "x": POINTS}
    if any("a" not in kb.values for kb in bases):
        options["a"] = [*"pqrz"]
    if any("s" in kb.prompts for kb in bases):
        options["s"] = [*"mnz"]
    lists = [values + [None] * unknown(name) for name, values in options.items()]
    return [dict(zip(options, values, strict=True)) for values in itertools.product(*lists)]


def value_of(kb, name, case):
    if name in kb.rules_for:
        value, _, rule, candidates = conclude(kb, name, case)
        if candidates:
            return value if rule else None
        if name not in kb.prompts:
            return NOTHING
    value = case.get(name)
    return None if name in kb.values and value not in kb.values[name] else value


def truth(kb, test, case):
    value = value_of(kb, test.attribute, case)
    missing = value is None or value is NOTHING
    if test.op in (Op.UNKNOWN, Op.KNOWN):
        return missing == (test.op is Op.UNKNOWN)
    if missing and test.or_unknown:
        return True
    if value is None:
        return None
    if test.op in COMPARE:
        return COMPARE[test.op](value, test.bound)
    return (value in test.values) == (test.op is Op.IS)


def holds(kb, rule, case):
    return all(truth(kb, test, case) for test in rule.conditions)


def conclude(kb, goal, case):
    """The value, confidence, rule and candidates."""
    candidates = []
    for rule in kb.rules_for[goal]:
        truths = [truth(kb, test, case) for test in rule.conditions]
        if False not in truths:
            candidates.append(rule)
            if all(truths):
                if len({it.value for it in candidates}) == 1:
                    return rule.value, rule.votes.right / rule.votes.decided, rule, candidates
                break
    if not any(rule.evidence for rule in candidates):
        return None, 0, None, candidates
    votes = {rule.value: sum(it.votes.right for it in candidates if it.value == rule.value) for rule in candidates}
    winner = max(votes, key=votes.get)
    return winner, votes[winner] / sum(rule.votes.decided for rule in candidates), None, candidates
