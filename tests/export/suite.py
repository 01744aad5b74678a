"""The knowledge bases and cases that every executable export is held to, with the engine's result for each."""

import os
import random
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from induce.infer.engine import Engine
from induce.infer.outcomes import Scores
from induce.infer.scoring import score_columns
from induce.kb.model import Condition, Evidence, KnowledgeBase, Op, Rule
from induce.kb.parser import parse_kb
from induce.kb.storage import load_kb
from induce.kb.writer import kb_text
from induce.tables.table import BLANK, Column
from induce.values import DAY, Kind, parse_date, parse_ordered
from tests.oracle import random_text

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SEEDS = int(os.environ.get("INDUCE_TEST_SEEDS", "20"))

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
    """Text, floats (seconds, for dates and times) and None."""
    scores: Scores
    outcomes: list

    def kind(self, name):
        return self.engine.domains[name].kind

    @property
    def certain(self):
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


def in_every_form(seed):
    """The oracle's bases, and sometimes a Risk, a Clip, a Range, a Prompt or rules without a confidence."""
    chance = random.Random(seed)
    goal = "sftcs"[seed % 5]
    text = random_text(chance, goal, evidence=seed % 2 == 1, blanks=seed % 3 == 0)
    known = parse_kb(text).rules_for
    extras = {
        "g": {
            "s": ["Risk g is {}", "Risk g is {} = 1 / (1 + exp(2 - x))"],
            "f": ["Interval g\n0.5 * g - 1 to g + x", "Clip g\n1 to 3"],
            "t": ["Interval g\ng - 1 to g + 2", "Range g\n0 to 3"],
            "c": [""],
        }[goal],
        "s": ["Risk s is {}", "Prompt s\nWhich?", "Values s\nk, m"],
        "f": ["Range f\n0 to 3", "Prompt f\nHow many?", "Clip f\n1 to 2.5"],
        "t": ["Clip t\n0 to 2", "Range t\nat least 0"],
    }
    for name, entries in extras.items():
        if name in known and chance.random() < 0.5 and (entry := chance.choice(entries)):
            text += entry.format(known[name][0].value) + "\n.\n"
    kb = parse_kb(text)

    def varied(rule):
        if seed % 4 == 1 and rule.formula and chance.random() < 0.85:
            summed = kb.is_summed(rule.attribute)
            figures = (("mean", 1.5), ("spread", 0.5)) if summed else (("low", 1), ("high", 4)) * (seed % 8 == 1)
            return rule._replace(evidence=Evidence(chance.randint(4, 9), 10, figures))
        return rule._replace(unmeasured=seed % 7 == 3 and chance.random() < 0.15)

    return replace(kb, rules=tuple(map(varied, kb.rules)))


def concluding(formula, *entries):
    return parse_kb("".join(f"{entry}\n.\n" for entry in (f"Let g = {formula}", *entries)))


FORMULAS = [
    "x / y", "x ^ y", "sqrt(x) + ln(y)", "exp(x * 400) / exp(y * 400)", "round(x / 8, 2) + round(y / 2)",
    "floor(x * 0.1 * 10) - ceil(y / 3 * 3)", "min(x, y, 2) * abs(-x)", "0.1 * x + 0.2 * x - 0.3 * x", "9 ^ 9 ^ 9 ^ x",
    "x / 3", "1e15 * x + 1 / 7", "round(1234 * x, -2) / 1e9",
]  # fmt: skip
DATED = {
    "date": ("start + 30 * min(abs(x), 9.5)", "Range start\nat least 2020-01-01"),
    "days": ("end - start", "Range start\nat least 2020-01-01"),
    "time": ("opens + x / 2", "If opens < 9:30\nthen early is yes"),
}


def learned(name, *options):
    from click.testing import CliRunner

    from induce.cli.main import main

    return parse_kb(CliRunner().invoke(main, ["build", str(EXAMPLES / name), *options]).stdout)


BASES = {
    "awkward": awkward,
    "thresholds": thresholds,
    "one-class": lambda: parse_kb("Otherwise c is n\n.\n"),
    "same-number": lambda: parse_kb("1\nIf a is p\nthen c is y\n.\n1\nIf a is q\nthen c is n\n.\n"),
    "text-and-formula": lambda: parse_kb("If x < 1\nthen g is 5\n.\nIf y < 1\nthen g = 5\n.\nOtherwise g = x\n.\n"),
    "summed-times": lambda: parse_kb(
        "If x < 1\nthen add 0:30 to t\n.\nIf x >= 1\nthen add 0:45 to t\n.\nIf y < 1\nthen add 1:00 to t\n.\n"
        "If t >= 0:30\nand t < 1:40\nthen g is short\n.\nOtherwise g is long\n.\n"
    ),
    "many-ways": lambda: parse_kb("".join(f"If {name} is not p\nthen c is y\n.\n" for name in "abdefg")),
    "car-fault": lambda: load_kb(str(EXAMPLES / "car-fault.kb")),
    "profit": lambda: learned("profit-numeric.ex"),
    "support-tree": lambda: learned("support.csv"),
    "support-rules": lambda: learned("support.csv", "--method", "rules"),
    "risk-tree": lambda: learned("loans.csv", "--miss-cost", "3"),
    "risk-rules": lambda: learned("loans.csv", "--method", "rules"),
    "points": lambda: learned("loans.csv", "--method", "points"),
    "number-sum": lambda: learned("iris.csv", "--class", "sepallength"),
    "number-tree": lambda: learned("iris.csv", "--class", "sepallength", "--method", "tree"),
    **{
        name: lambda name=name: load_kb(str(EXAMPLES / f"{name}.kb"))
        for name in ("curb-65", "benefit", "wine", "loan-policy")
    },
    **{formula: lambda formula=formula: concluding(formula) for formula in FORMULAS},
    **{name: lambda name=name: concluding(*DATED[name], "Goal g") for name in DATED},
    **{f"generated-{seed}": lambda seed=seed: generated(seed) for seed in range(SEEDS // 3)},
    **{f"every-form-{seed}": lambda seed=seed: in_every_form(seed) for seed in range(SEEDS)},
}


def _values_to_try(domain):
    if not domain.ordered:
        return [*domain.attribute.values, "never seen"]
    points = domain.points
    if domain.kind is Kind.NUMBER:
        nearest = np.concatenate([np.nextafter(points, -np.inf), np.nextafter(points, np.inf)])
        return [*points.tolist(), *nearest[np.abs(nearest) > 1e-300].tolist(), -1e6, 1e6, -2.5, 0.0, 1.0, 1.5, 3.0]
    step = 1 if (points % DAY).any() else DAY
    far = [parse_date("1999-12-31"), parse_date("2024-02-29 12:00")] if domain.kind is Kind.DATE else [60.0, 90_000.0]
    return [*np.concatenate([points - step, points, points + step]).tolist(), *far]


def _column(name, kind, values):
    if kind is not Kind.SYMBOL:
        return Column(name, kind, np.array(values, float))
    texts = tuple(dict.fromkeys(value for value in values if value is not None))
    return Column(name, kind, np.array([BLANK if it is None else texts.index(it) for it in values], np.int32), texts)


@cache
def sample(name):
    kb = BASES[name]()
    engine, chance = Engine(kb, kb.goals[-1]), random.Random(name)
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
    columns = {name: _column(name, engine.domains[name].kind, [case[name] for case in cases]) for name in options}
    scores = score_columns(engine, columns, len(cases))
    return Sample(
        replace(kb, declared_goals=(engine.goal,)), engine, cases, scores, list(map(scores.outcome, range(len(cases))))
    )
