"""The engine against the obvious reading of the language, and the consultation against scoring."""

import random
from collections import Counter
from contextlib import suppress

import polars as pl
import pytest

import induce
from induce.engine.consultation import Consultation
from induce.kb.parser import parse_kb
from tests import oracle

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")
SCHEMA = {"a": pl.String, "b": pl.String, "x": pl.Float64, "y": pl.Float64}


def predicted(kb, cases, **options):
    return induce.Rules(kb).predict(pl.DataFrame(cases, SCHEMA), **options).to_dicts()


def consulted(kb, case):
    session = Consultation(kb)
    while question := session.question:
        assert session.why()
        session.answer(case.get(question.attribute))
    return session


def comparable(value):
    if isinstance(value, str):
        return tuple(sorted(filter(None, value.split("; "))))
    return tuple(sorted(value)) if isinstance(value, tuple) else value and round(float(value), 9)


@pytest.mark.parametrize("seed", range(120))
def test_a_complete_case_gets_the_value_and_the_probabilities_of_the_language(seed):
    rng = random.Random(seed)
    kb = oracle.random_base(rng, evidence=seed % 2, blanks=True)
    cases = [oracle.random_case(rng) for _ in range(20)]
    has_classes = not kb.attributes["g"].calculated
    for case, row in zip(cases, predicted(kb, cases, probabilities=has_classes), strict=True):
        with suppress(oracle.Unknown):
            value, chances = oracle.conclude(kb, case), oracle.distribution(kb, case)
            assert comparable(row["predicted"]) == comparable(value)
            if value not in (None, ()):
                best = max(map(chances.get, value)) if isinstance(value, tuple) else chances[value]
                assert row["confidence"] == pytest.approx(best, abs=1e-4)
                for name in (name for name in row if name.startswith("p(")):
                    assert row[name] == pytest.approx(chances[name[2]], abs=1e-5)


@pytest.mark.parametrize("seed", range(120))
def test_what_is_concluded_despite_unknowns_holds_however_they_are_filled_in(seed):
    rng = random.Random(seed)
    is_flat = seed % 3 == 0
    kb = oracle.random_base(rng, goal=rng.choice("sssft"), **({"forms": []} if is_flat else {}))
    cases = [oracle.random_case(rng, 0.3) for _ in range(15)]
    for case, row in zip(cases, predicted(kb, cases), strict=True):
        with suppress(oracle.Unknown):
            results = {comparable(oracle.conclude(kb, it)) for it in oracle.completions(case)}
            if row["predicted"] is not None:
                assert results == {comparable(row["predicted"])}
            elif is_flat and not kb.attributes["g"].calculated:
                assert len(results) > 1 or results == {None}


@pytest.mark.parametrize("seed", range(90))
def test_a_consultation_gives_what_scoring_gives_for_its_answers(seed):
    rng = random.Random(seed)
    kb = oracle.random_base(rng, evidence=seed % 2, blanks=seed % 3 == 0)
    cases = [oracle.random_case(rng, 0.25) for _ in range(8)]
    sessions = [consulted(kb, case) for case in cases]
    rows = predicted(kb, cases, explain=True), predicted(kb, [dict.fromkeys(SCHEMA) | it.answers for it in sessions])
    for session, whole, same in zip(sessions, *rows, strict=True):
        outcome = session.outcome
        assert comparable(outcome.value) == comparable(same["predicted"])
        assert (outcome.rule and outcome.rule.number) == same["rule"]
        assert (outcome.confidence or 0) == pytest.approx(same["confidence"] or 0, abs=1e-4)
        assert whole["questions"] == len(session.asked) == len(set(session.asked))
        if not seed % 2:
            assert comparable(outcome.value) == comparable(whole["predicted"])
        assert session.how() and session.verdict()


def random_tree(rng, path=(), depth=3):
    """A leaf is the counts of three classes, and a node an attribute with a test and a tree for each branch."""
    left = {
        name: [it for it in oracle.CHOICES[name] if all(test(it) for n, _, test in path if n == name)] for name in "abx"
    }
    names = [name for name, values in left.items() if len(values) > 1]
    if not depth or not names or (path and rng.random() < 0.2):
        return Counter({value: rng.randint(1, 30) for value in "kmn"})
    name = rng.choice(names)
    if name == "x":
        cut = rng.choice(left["x"][1:])
        tests = [(f"< {cut}", lambda it: it < cut), (f">= {cut}", lambda it: it >= cut)]
    else:
        tests = [(f"is {value}", value.__eq__) for value in left[name]]
    return name, [(text, test, random_tree(rng, (*path, (name, text, test)), depth - 1)) for text, test in tests]


def tree_rules(tree, path=()):
    if isinstance(tree, Counter):
        (value, right), *others = tree.most_common()
        counts = "".join(f", {name} {rows}" for name, rows in others)
        return "If " + "\nand ".join(path) + f"\nthen g is {value} [{right} of {tree.total()}{counts}]\n.\n"
    return "".join(tree_rules(child, (*path, f"{tree[0]} {text}")) for text, _, child in tree[1])


def rows_in(tree):
    return tree.total() if isinstance(tree, Counter) else sum(rows_in(child) for *_, child in tree[1])


def descend(tree, case, value):
    """C4.5's fractional descent."""
    if isinstance(tree, Counter):
        return tree[value] / tree.total()
    name, branches = tree
    if case[name] is None:
        return sum(rows_in(child) / rows_in(tree) * descend(child, case, value) for *_, child in branches)
    return next(descend(child, case, value) for _, test, child in branches if test(case[name]))


@pytest.mark.parametrize("seed", range(40))
def test_a_trees_guesses_are_those_of_fractional_descent(seed):
    rng = random.Random(seed)
    tree = random_tree(rng)
    kb = parse_kb(tree_rules(tree) + "Values a\np, q, r\n.\nValues b\nu, v\n.")
    cases = [oracle.random_case(rng, 0.5) for _ in range(30)]
    for case, row in zip(cases, predicted(kb, cases, probabilities=True), strict=True):
        chances = {value: descend(tree, case, value) for value in "kmn"}
        assert {value: row[f"p({value})"] for value in "kmn"} == pytest.approx(chances, abs=1e-5)
        assert chances[row["predicted"]] == pytest.approx(max(chances.values()))


def test_rules_beyond_the_first_word_of_bits():
    kb = parse_kb("".join(f"If x < {bound}\nthen g is v{bound % 7} [{bound} of 200]\n.\n" for bound in range(1, 200)))
    numbers = [None, *range(0, 210, 3)]
    found = induce.Rules(kb).predict(pl.DataFrame({"x": numbers}))["predicted"].to_list()
    assert found[1:] == [f"v{(number + 1) % 7}" if number < 199 else None for number in numbers[1:]]
    assert found[0] == Consultation(kb).outcome.value


def test_a_tree_asks_its_path(shared):
    rules = induce.build(shared / "uci" / "car.csv")
    frame = pl.read_csv(shared / "uci" / "car.csv", infer_schema=False).head(100)
    for case, number in zip(frame.to_dicts(), rules.predict(frame)["rule"], strict=True):
        path = dict.fromkeys(test.attribute for test in rules.kb.rules[number - 1].conditions)
        assert consulted(rules.kb, case).asked == list(path)


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("If a is p\nthen g is y\n.\nOtherwise g is y\n.", []),
        ("If x < 2\nthen g is y\n.\nIf x >= 2\nthen g is y\n.", []),
        ("If b is u\nand a is p\nthen g is y\n.\nIf a is p\nthen g is y\n.\nOtherwise g is n\n.", ["a"]),
        ("If a is q\nthen g is n\n.\nIf b is u\nthen g is y\n.\nOtherwise g is y\n.", ["a"]),
    ],
)
def test_a_pointless_question_is_never_asked(text, asked):
    assert consulted(parse_kb(text), {"a": "p", "b": "u"}).asked == asked


def test_not_knowing_of_smoke_does_not_conclude_fire():
    session = consulted(parse_kb("If smoke is yes\nthen alarm is fire\n."), {})
    assert (session.outcome.value, session.unknowns()) == (None, ["smoke"])


def test_rules_in_a_circle_end():
    kb = parse_kb("If b is y\nand c is y\nthen a is y\n.\nIf a is y\nand d is y\nthen b is y\n.")
    assert consulted(kb, {"c": "y", "d": "y"}).outcome.value is None


def test_a_long_chain_needs_no_recursion_and_its_doubts_multiply():
    link = "If s{1} is y\nthen s{0} is y [999 of 1000]\n.\nOtherwise s{0} is n\n.\n"
    session = consulted(parse_kb("".join(link.format(at, at + 1) for at in range(1100))), {"s1100": "y"})
    assert session.outcome[:2] == ("y", pytest.approx(0.999**1100)) and len(session.how()) > 1100
