"""Random bases with every form of the language, over so few cases that the engine can be run on them all."""

import itertools

import numpy as np

from induce.engine.batch.scoring import score_columns
from induce.engine.prepared import Engine
from induce.kb.parser import parse_kb
from induce.kb.record import rule_fingerprint
from induce.tables.table import BLANK, Column
from induce.values import Kind

WORLD = {
    "a": ["p", "q", "r", "something else"],
    "b": ["u", "v"],
    "x": [0, 1, 2, 3, 4],
    "y": [-1, 0, 1, 2],
    "z": [0, 1, 1.5, 2, 2.5, 3, 4],
    "s": ["m", "n"],
}
"""All that the rules can tell apart. Only `z` has no Range, and it is only compared with 1, 2 and 3."""
DECLARED = ["Values b\nu, v", "Range x\n0 to 4, whole", "Range y\n-1 to 2, whole", "Goal g"]
SYMBOLS = {"a": "pqr", "b": "uv", "s": "mn", "c": "mn"}
FORMULAS = [
    "{0} + {1}",
    "{0} - 2 * {1}",
    "{0} * {1}",
    "{0} / {1}",
    "min({0}, {1}) + 1",
    "max({0}, 2)",
    "abs({0} - 2)",
    "round({0} / 2)",
    "floor({0} / 2) + ceil({1} / 3)",
    "{0} ^ 2",
    "2",
]


def random_entries(rng):
    parts = [name for name in "sctf" if rng.random() < 0.35]
    marks, evidence = rng.random() < 0.4, rng.random() < 0.3

    def formula(names):
        numbers = [name for name in names if name in "xytf"] + ["x"]
        return rng.choice(FORMULAS).format(rng.choice(numbers), rng.choice(numbers))

    def condition(names):
        name = rng.choice(names)
        tail = " or ?" if marks and rng.random() < 0.15 else ""
        if marks and name != "z" and rng.random() < 0.1:
            return f"{name} {rng.choice(['is ?', 'is not ?'])}"
        if name not in SYMBOLS:
            bound = formula(names) if name != "z" and rng.random() < 0.3 else rng.randint(1, 3)
            return f"{name} {rng.choice(['<', '<=', '>', '>='])} {bound}{tail}"
        form = rng.choice(["is", "is", "is not", "is one of", "is none of"])
        return f"{name} {form} {', '.join(rng.sample(SYMBOLS[name], 2 if 'of' in form else 1))}{tail}"

    def rules(name, kind, names, most):
        for left in range(rng.randint(2, most), 0, -1):
            right = rng.randint(1, 9)
            counts = f" [{right} of {right + rng.randint(0, 3) % right}]" if evidence else ""
            result = {
                "value": f"{name} is {'mn'[left % 2] if left < 3 else rng.choice('mn')}{counts}",
                "number": f"{name} = {formula(names)}",
                "sum": f"add {rng.choice([1, 2, -1, formula(names)])} to {name}",
            }[kind]
            if left == 1 and rng.random() < 0.4:
                yield {"value": "Otherwise ", "number": "Let ", "sum": ""}[kind] + result
            else:
                also = "\nand h is k" * (name == "g" and kind == "value" and rng.random() < 0.1)
                yield (
                    "If " + "\nand ".join(condition(names) for _ in range(rng.randint(1, 3))) + f"\nthen {result}{also}"
                )

    inputs = rng.sample("abxyz", 3)
    kind = rng.choice(["value"] * 4 + ["number", "sum"])
    entries = list(rules("g", kind, inputs + parts * 2, 5))
    for at, name in enumerate(parts):
        entries += rules(name, {"t": "sum", "f": "number"}.get(name, "value"), inputs + parts[at + 1 :], 3)
    optional = {
        "Values a\np, q, r": 0.5,
        "Collect c": "c" in parts,
        "Prompt s\nWhich?\n.\nValues s\nm, n": 0.3 * ("s" in parts),
        "Range f\n0 to 3": 0.2 * ("f" in parts),
        "Range t\n0 to 3": 0.3 * ("t" in parts),
        rng.choice(["Range g\n0 to 3", "Range g\n0 to 3, whole", "Values g\n0, 1, 2"]): 0.5 * (kind != "value"),
        "Clip x\n1 to 3": 0.15,
        rng.choice(["Collect g", "Risk g is m", "Risk g is m = x / 5", "Risk g is m = x / 3"]): 0.4 * (kind == "value"),
    }
    return entries, [*DECLARED, *(entry for entry, chance in optional.items() if rng.random() < chance)]


def text_of(entries):
    return "\n.\n".join([*entries, ""])


def as_if_learned(entries):
    """With a record that claims the rules for the goal, so that their `?` speaks only of blanks."""
    marks = " ".join(map(rule_fingerprint, parse_kb(text_of(entries)).rules_for["g"]))
    return [*entries, f"Learned g\nexact: true\nrules: {marks}"]


def every_case(bases, may_be_unknown=lambda name: False, unnamed=True, may_be_blank=lambda name: False):
    options = {}
    for name in WORLD:
        if views := [kb.attributes[name] for kb in bases if name in kb.attributes and kb.askable(name)]:
            values = WORLD[name]
            if name == "a" and (all(view.closed for view in views) or not unnamed):
                values = list(dict.fromkeys(value for view in views for value in view.values))
            options[name] = values + [None] * may_be_unknown(name) + [""] * may_be_blank(name)
    return [dict(zip(options, values, strict=True)) for values in itertools.product(*options.values())]


def scored(kb, goal, cases):
    engine, columns = Engine(kb, goal), {}
    for name in engine.inputs:
        stars = np.array([case[name] is None for case in cases])
        cells = [None if case[name] == "" else case[name] for case in cases]
        if kb.attributes[name].kind is Kind.SYMBOL:
            texts = tuple(dict.fromkeys(str(it) for it in cells if it is not None))
            codes = [BLANK if it is None else texts.index(str(it)) for it in cells]
            columns[name] = Column(name, Kind.SYMBOL, np.array(codes), texts, stars)
        else:
            columns[name] = Column(name, Kind.NUMBER, np.array(cells, float), stars=stars)
    return score_columns(engine, columns, len(cases))


def answers(kb, cases):
    """For each case, the goal's value and its risk."""
    scores = scored(kb, "g", cases)
    outcomes = map(scores.outcome, range(len(cases)))
    return [
        (set(it.value) if isinstance(it.value, tuple) else it.value, it.risk and round(it.risk, 10)) for it in outcomes
    ]
