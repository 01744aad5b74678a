"""The knowledge bases and cases that every executable export is held to, with the engine's result for each."""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from induce.infer.old.engine import Engine
from induce.infer.old.scoring import score
from induce.kb.model import Condition, Evidence, KnowledgeBase, Op, Rule
from induce.kb.parser import parse_kb
from induce.kb.storage import load_kb
from induce.kb.writer import kb_text
from induce.values import DAY, Kind, parse_date, parse_ordered

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

AWKWARD_VALUES = [
    "</script><script>window.broken=1</script>", "<!--", "<img src=x onerror=window.broken=1>",
    "'); drop table cases; --", "${spark.app.name}", "{0} %s :x",
    "salt and pepper", "not sure", '3" nail', "it's", "b\\c", "ends in \\", "R&D <new>", "&amp;", "(* x", ".", "?", "",
    "NA", "None", "nil", "unknown", "none", "007", "7", "Zoë 日本 😀", "two\nlines", "a\rb\x1b[0m",
    '"""', "__proto__", "Wifi", "wifi", "#35; `**x**` fa:fa-car %%{init}%%", "\\N", "a;b|c",
]  # fmt: skip
AWKWARD_NAMES = [
    "it is",
    "k=v",
    "lambda",
    "select",
    'a"b`c',
    "it's",
    "</script>",
    "__proto__",
    "induce_row",
    "a.b\nc {0}",
]


class Sample(NamedTuple):
    kb: KnowledgeBase
    engine: Engine
    cases: list[dict]
    """Text, floats (seconds, for dates) and None."""
    outcomes: list

    def kind(self, name):
        return self.engine.domains[name].kind

    @property
    def certain(self):
        """What SQL and CLIPS must give."""
        return [outcome.value if outcome.rule else None for outcome in self.outcomes]


def awkward():
    rules = [
        Rule(at + 1, (Condition(AWKWARD_NAMES[at % 2], Op.IS, (value,)),), "the 'goal'", value)
        for at, value in enumerate(AWKWARD_VALUES)
    ]
    rules += [
        Rule(100 + at, (Condition(name, Op.IS_NOT, ("it's",)),), "the 'goal'", name)
        for at, name in enumerate(AWKWARD_NAMES[2:])
    ]
    advice = {("the 'goal'", value): f"Advice: {value}" for value in AWKWARD_VALUES}
    return KnowledgeBase(tuple(rules), {"it is": AWKWARD_VALUES[0]}, {"k=v": tuple(AWKWARD_VALUES)}, advice)


def thresholds():
    bounds = [
        "-1.5e308",
        "-50",
        "0",
        "4e-8",
        "0.1",
        "0.30000000000000004",
        "40.000001",
        "123456789.12345679",
        "1.4e308",
    ]
    rules = (
        f"If x < {bound}\nthen c is below {bound}\n.\nIf x <= {bound}\nthen c is on {bound}\n.\n" for bound in bounds
    )
    return parse_kb("".join(rules))


def generated(seed):
    """Chained rules that use every form of condition, with and without evidence, prompts and `Values`."""
    chance = random.Random(seed)
    days = ("2024-02-28", "2024-02-29 12:30:00", "2024-03-02")
    kinds = {"a": Kind.SYMBOL, "b": Kind.SYMBOL, "x": Kind.NUMBER, "d": Kind.DATE}
    kinds |= {"s": Kind.SYMBOL, "n": Kind.NUMBER, "t": Kind.SYMBOL, "goal": Kind.SYMBOL}
    spellings = {Kind.SYMBOL: ("p", "q", "r"), Kind.NUMBER: ("0", "2.5", "7"), Kind.DATE: days}

    def condition(name):
        kind, or_unknown = kinds[name], chance.random() < 0.2
        op = chance.choice([Op.IS] * 3 + [Op.IS_NOT] * 2 + (list(Op) if kind is not Kind.SYMBOL else list(Op)[:4]))
        if op in (Op.UNKNOWN, Op.KNOWN):
            return Condition(name, op)
        values = tuple(chance.sample(spellings[kind], chance.randint(1, 2)))
        if op in (Op.IS, Op.IS_NOT):
            return Condition(name, op, values, or_unknown=or_unknown)
        return Condition(name, op, (), parse_ordered(values[0], kind), kind, or_unknown)

    rules, names = [], list(kinds)
    for name in "s", "n", "t", "goal":
        for last in [False] * chance.randint(1, 5) + [True]:
            size = 0 if last and chance.random() < 0.4 else chance.randint(1, 3)
            conditions = tuple(map(condition, chance.choices(names[: names.index(name)], k=size)))
            evidence = Evidence(chance.randint(0, 3), 4) if seed % 2 and chance.random() < 0.7 else None
            rules.append(Rule(len(rules) + 1, conditions, name, chance.choice(spellings[kinds[name]]), evidence))
    prompts = {name: f"{name}?" for name in "snt" if chance.random() < 0.4}
    values = {name: spellings[kinds[name]][: chance.randint(2, 3)] for name in names[:-1] if chance.random() < 0.3}
    return parse_kb(kb_text(KnowledgeBase(tuple(rules), prompts, values, {}, ("goal",))))


def learned(name, method):
    from click.testing import CliRunner

    from induce.cli.main import main

    return parse_kb(CliRunner().invoke(main, ["build", str(EXAMPLES / name), "--method", method]).stdout)


BASES = {
    "awkward": awkward,
    "thresholds": thresholds,
    "one-class": lambda: parse_kb("Otherwise c is n\n.\n"),
    "same-number": lambda: parse_kb("1\nIf a is p\nthen c is y\n.\n1\nIf a is q\nthen c is n\n.\n"),
    "many-ways": lambda: parse_kb("".join(f"If {name} is not p\nthen c is y\n.\n" for name in "abdefg")),
    "car-fault": lambda: load_kb(str(EXAMPLES / "car-fault.kb")),
    "profit": lambda: learned("profit-numeric.ex", "tree"),
    "support-tree": lambda: learned("support.csv", "tree"),
    "support-rules": lambda: learned("support.csv", "rules"),
    **{f"generated-{seed}": lambda seed=seed: generated(seed) for seed in range(16)},
}


def _values_to_try(domain):
    if not domain.ordered:
        return [*domain.attribute.values, "never seen"]
    points = domain.points
    if domain.kind is Kind.NUMBER:
        nearest = np.concatenate([np.nextafter(points, -np.inf), np.nextafter(points, np.inf)])
        return [*points.tolist(), *nearest[np.abs(nearest) > 1e-300].tolist(), -1e6, 1e6]
    step = 1 if (points % DAY).any() else DAY
    return [*np.concatenate([points - step, points, points + step]).tolist(), parse_date("1999-12-31")]


@cache
def sample(name):
    kb = BASES[name]()
    engine, chance = Engine(kb), random.Random(name)
    options = {name: _values_to_try(engine.domains[name]) for name in engine.inputs}
    cases = [
        {name: None if chance.random() < blanks else chance.choice(values) for name, values in options.items()}
        for blanks in [0] * 25 + [0.15] * 25 + [0.5] * 10 + [1]
    ]
    # Then each value once. In the awkward base, the two attributes that name values must not hide each other's rules.
    harmless = {"it is": "never seen", "k=v": AWKWARD_VALUES[0]}
    for name, values in options.items():
        others = {other: harmless.get(other) or chance.choice(tried) for other, tried in options.items()}
        cases += [others | {name: value} for value in values]
    cells = {name: np.array([engine.domains[name].cell(case[name]) for case in cases]) for name in engine.inputs}
    scores = score(engine, cells, len(cases))
    return Sample(kb, engine, cases, [scores.outcomes[at] for at in scores.which])
