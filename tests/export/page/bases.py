"""The bases that the page is tried on."""

import re
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from induce.cli.main import main
from induce.kb.model import Condition, KnowledgeBase, Op, Rule
from induce.kb.parser import parse_kb
from induce.kb.storage import load_kb
from tests.oracle import random_text

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"


def written(*entries):
    """A base from its entries, in which ` | ` starts a new line."""
    return parse_kb("".join(entry.replace(" | ", "\n") + "\n.\n" for entry in entries))


@cache
def example(name):
    return load_kb(str(EXAMPLES / f"{name}.kb"))


@cache
def learned(table, *options):
    done = CliRunner().invoke(main, ["build", str(EXAMPLES / table), *options])
    assert done.exit_code == 0, done.output
    return parse_kb(done.stdout)


def random_page_base(rng):
    """One of the oracle's, with some of the entries that those lack."""
    goal, evidence = rng.choice("ssssftc"), rng.random() < 0.6
    text = random_text(rng, goal, evidence, blanks=rng.random() < 0.4)
    if evidence:
        term = r"(?m)^(?:then|Otherwise) add .*"
        text = re.sub(term, lambda it: f"{it[0]} [{rng.randint(1, 8)} of 9, mean 2, spread 1]", text)
        leaf = r"(?m)^(?:then|Otherwise) g = \d$"
        text = re.sub(leaf, lambda it: f"{it[0]} [4 of {rng.randint(5, 9)}, low 1, high 4.5]", text)
    kb = parse_kb(text)
    extras = [f"Cost {name}\n{rng.choice([0, 2, 5])}" for name in "abxy" if name in kb.needed]
    extras += [f"Prompt {name}\n{name}?" for name in "fs" if name in kb.rules_for]
    extras += [f"Clip {name}\n1 to 3" for name in "xt" if name in kb.attributes]
    extras += [f"Goal {name}" for name in "ftc" if name in kb.rules_for and rng.random() < 0.3]
    if "s" in kb.rules_for:
        extras.append(f"Risk s is {kb.rules_for['s'][0].value}")
    if goal == "s":
        extras += [f"Risk g is {kb.rules_for['g'][0].value}{rng.choice(['', '', ' = 1 / (1 + exp(2 - x))'])}"] * 2
    elif goal != "c":
        extras += ["Interval g\ng - 1 to 1.5 * g + y"] * 2
    return parse_kb(text + "".join(f"{it}\n.\n" for it in dict.fromkeys(it for it in extras if rng.random() < 0.25)))


AWKWARD_VALUES = [
    "</script><script>window.broken=1</script>", "<!--", "<img src=x onerror=window.broken=1>", "${name} $data $&",
    "{name} {0}", "|0|", "__proto__", "constructor", "javascript:window.broken=1", "Zoë 日本 😀", "two\nlines", "", "?",
    "x" * 200,
]  # fmt: skip


def awkward():
    names = ["__proto__", "</script>"]
    rules = [
        Rule(at + 1, (Condition(names[at % 2], Op.IS, (value,)),), "{the} goal", value)
        for at, value in enumerate(AWKWARD_VALUES)
    ]
    advice = {("{the} goal", value): f"Advice: {value}" for value in AWKWARD_VALUES}
    return KnowledgeBase(tuple(rules), {names[0]: AWKWARD_VALUES[0]}, {names[0]: tuple(AWKWARD_VALUES)}, advice)


BY_HAND = {
    "awkward": awkward,
    "no questions": lambda: written("Otherwise c is n"),
    "narrow sums": lambda: written(
        "If a is yes | then add 1 to s",
        "If b is yes | then add 1 to s",
        "Add 2 * x to t",
        "If s is one of 0, 1 | and t > 1 | then g is low",
        "Otherwise g is high",
        "Range x | 1 to 3",
        "Risk g is high = s / 4",
    ),
    "dates and times": lambda: written(
        "If due < 2024-03-01 | and opens >= 9:30 | then state is late",
        "If seen > 2024-02-29 12:30 | and closes < opens + 90 | then state is short",
        "If days > 10 | and renewal > 2024-04-01 | then state is long",
        "Let days = end - start",
        "Let renewal = due + 30",
        "Goal state",
        "Goal renewal",
    ),
    "failing formulas": lambda: written(
        "If k is one | then g = round(10 / (x - 1), 2)",
        "If k is two | then g = sqrt(x - 2) + ln(x - 3)",
        "If k is three | then g = x ^ 400 * 1e-300",
        "Otherwise g = ceil(x / 7) * 1e-7 - (0 - x) ^ 0.5",
    ),
    "a date too far off": lambda: written("Let due = 2024-01-01 + 1000000 * x"),
    "a number whose rules all fail": lambda: written(
        "If s is m | then g = 2", "If y < 2 | then s is m [2 of 5]", "Otherwise s is n [0 of 1]"
    ),
    "menus of numbers": lambda: written(
        "If flag is 1 | and size >= 2 | and weight < 70 kg | then level is 5 [3 of 4, 10 1]",
        "Otherwise level is 10 [5 of 6, 5 1]",
        "If level > 7 | then c is high",
        "If note is not ? | then c is noted",
        "Values flag | 0, 1",
        "Values size | 1, 2.0, 3",
    ),
    "a cut of its own": lambda: written(
        "If a is p | and x > 2 | then c is yes [30 of 100]",
        "If a is p | and x <= 2 | then c is no [190 of 200]",
        "If a is q | then c is yes [999 of 1000]",
        "Otherwise c is no [2999 of 3000]",
        "Risk c is yes",
    ),
    "many worlds": lambda: written(
        *(f"If a is p | then s{at} is yes [{50 + 3 * at} of 100]" for at in range(7)),
        *(f"Otherwise s{at} is no [{90 - at} of 100]" for at in range(7)),
        *(f"If s{at} is yes | then add {at + 1} to score" for at in range(7)),
        "If score > 12 | then c is high",
        "Otherwise c is low",
    ),
    "a long chain": lambda: written(
        *(f"If s{at + 1} is yes | then s{at} is yes [99 of 100]" for at in range(40)),
        *(f"Otherwise s{at} is no" for at in range(40)),
    ),
}
LEARNED = {
    "exact tree": ("profit-numeric.ex",),
    "tree": ("support.csv",),
    "list": ("support.csv", "--method", "rules"),
    "risk": ("loans.csv", "--risk", "defaulted"),
    "points": ("loans.csv", "--method", "points"),
    "number": ("iris.csv", "--class", "petalwidth"),
}
