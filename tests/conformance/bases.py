"""The knowledge bases on which every back end is held to the reference engine."""

import csv
import os
import random
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from induce.kb.model import Condition, Evidence, KnowledgeBase, Op, Rule
from induce.kb.parser import parse_kb
from induce.kb.storage import load_kb
from induce.kb.writer import kb_text
from induce.values import Kind, parse_ordered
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
    "x / 3", "1e15 * x + 1 / 7", "round(1234 * x, -2) / 1e9", "round(12345678901.23 + x, 2)", "1000000.1 + x - 1000000",
    "9700000000096 + x - 97 * floor((9700000000096 + x) / 97)", "0.013 * x / 12", "1e-12 * x",
]  # fmt: skip
RANGED = [
    "min(x ^ 2 + abs(x) + sqrt(y), 1)", "max(x * y, 0) / y + max(x / y, 2)", "floor(exp(x) / 8) + min(ln(y), 0)",
    "round(x / 10) + ceil(1 / (y + 1)) + min(y / x, -9)",
]  # fmt: skip
"""Much of each is settled by the ranges of x and y alone."""
DATED = {
    "date": ("start + 30 * min(abs(x), 9.5)", "Range start\nat least 2020-01-01"),
    "days": ("end - start", "Range start\nat least 2020-01-01"),
    "time": ("opens + x / 2", "If opens < 9:30\nthen early is yes"),
}


def learned_with_blanks(name, *options):
    """From an example with a fifth of its cells blank. In the first columns, being blank tells the class."""
    chance = random.Random(name)
    header, *rows = csv.reader((EXAMPLES / name).read_text().splitlines())
    target = header.index(options[options.index("--class") + 1]) if "--class" in options else len(header) - 1
    middle = sorted(row[target] for row in rows)[len(rows) // 2]
    for row in rows:
        for place in set(range(len(header))) - {target}:
            is_telling = place < len(header) // 2 + 1
            if chance.random() < (0.2 if not is_telling else 0.45 if row[target] < middle else 0.08):
                row[place] = ""
    with tempfile.TemporaryDirectory() as folder, open(Path(folder) / name, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
        file.flush()
        return learned(file.name, *options)


def written(*entries):
    """A base from its entries, in which ` | ` starts a new line."""
    return parse_kb("".join(entry.replace(" | ", "\n") + "\n.\n" for entry in entries))


def learned(name, *options):
    from click.testing import CliRunner

    from induce.cli.main import main

    return parse_kb(CliRunner().invoke(main, ["build", str(EXAMPLES / name), *options]).stdout)


LEARNED = {
    "profit": lambda: learned("profit-numeric.ex"),
    **{
        f"{name}{suffix}": partial(learn, *arguments)
        for suffix, learn in (("", learned), ("-blanks", learned_with_blanks))
        for name, arguments in {
            "support-tree": ["support.csv"],
            "support-rules": ["support.csv", "--method", "rules"],
            "risk-tree": ["loans.csv", "--miss-cost", "3"],
            "risk-rules": ["loans.csv", "--method", "rules"],
            "points": ["loans.csv", "--method", "points"],
            "number-sum": ["iris.csv", "--class", "sepallength"],
            "number-tree": ["iris.csv", "--class", "sepallength", "--method", "tree"],
        }.items()
    },
}
"""SQL may declare no gap for these."""

BASES = {
    **LEARNED,
    "either-way": lambda: written("If a is yes | then r is go", "If a is no | then r is go"),
    "yes-or-no": lambda: written("If stroke is yes | then plan is anticoagulate", "Otherwise plan is none"),
    "no-alert": lambda: written(
        "Collect alert",
        "If potassium > 6 | then alert is hyperkalaemia",
        "If inr > 4 | then alert is high inr",
        "If alert is ? | then action is discharge",
        "Otherwise action is review",
    ),
    "beyond-its-range": lambda: written(
        "If x < 1 | then dose is 1500", "Otherwise dose is 5", "Range dose | 0 to 1000"
    ),
    "lopsided-interval": lambda: written(
        "If x < 1 | then g = 15 [8 of 10, low 10, high 12]", "If x >= 1 | then g = 2 [16 of 20, low 3, high 5]"
    ),
    "risk-over-one": lambda: written("If x >= 1 | then bad is yes", "Otherwise bad is no", "Risk bad is yes = x / 2"),
    "twenty-findings": lambda: written(
        *(f"If x > 0 | then f{at} is yes [7 of 10, no 3]" for at in range(20)),
        *(f"If f{at} is yes | then g is y" for at in range(20)),
    ),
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
    **{
        name: lambda name=name: load_kb(str(EXAMPLES / f"{name}.kb"))
        for name in ("curb-65", "benefit", "wine", "loan-policy")
    },
    **{formula: lambda formula=formula: concluding(formula) for formula in FORMULAS},
    **{
        f"ranged {formula}": partial(concluding, formula, "Range x\n-3 to 2", "Range y\nat least 1")
        for formula in RANGED
    },
    **{name: lambda name=name: concluding(*DATED[name], "Goal g") for name in DATED},
    **{f"generated-{seed}": lambda seed=seed: generated(seed) for seed in range(SEEDS // 3)},
    **{f"every-form-{seed}": lambda seed=seed: in_every_form(seed) for seed in range(SEEDS)},
}
