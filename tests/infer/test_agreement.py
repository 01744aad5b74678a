"""The batch scorer and the consultation, against the obvious reading of the language."""

import random

import polars as pl
import pytest

import induce
from induce.infer.consultation import Consultation
from induce.kb.parser import parse_kb
from tests.random_bases import cases, conclude, random_base

pytestmark = pytest.mark.filterwarnings("ignore::induce.api.rules.InduceWarning")


def consulted(kb, case):
    session = Consultation(kb)
    while question := session.question:
        session.answer(case.get(question.attribute))
    return session


@pytest.mark.parametrize("seed", range(60))
def test_predict_and_consult_follow_the_language(seed):
    rng = random.Random(seed)
    kb = random_base(rng)
    table = rng.sample(cases(kb), 60)
    frame = pl.DataFrame(table, schema_overrides={"x": pl.Float64}, infer_schema_length=None)
    for case, row in zip(table, induce.Rules(kb).predict(frame, explain=True).to_dicts(), strict=True):
        value, confidence, rule, _ = conclude(kb, "g", case)
        assert (row["predicted"], row["rule"]) == (value, rule and rule.number)
        assert (row["confidence"] or 0) == pytest.approx(confidence, abs=1e-4)
        session = consulted(kb, case)
        assert (session.outcome.value, bool(session.outcome.rule)) == (value, bool(rule))
        assert row["questions"] == len(session.asked) == len(set(session.asked))


def test_rules_beyond_the_first_word_of_bits():
    text = "".join(f"If x < {bound}\nthen g is v{bound % 7} [{bound} of 200]\n.\n" for bound in range(1, 200))
    kb = parse_kb(text)
    numbers = [None, *range(0, 210, 3)]
    predicted = induce.Rules(kb).predict(pl.DataFrame({"x": numbers}))["predicted"].to_list()
    assert predicted == [conclude(kb, "g", {"x": number})[0] for number in numbers]


@pytest.mark.filterwarnings("ignore")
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


def test_a_long_chain_needs_no_recursion():
    text = "".join(f"If s{at + 1} is y\nthen s{at} is y\n.\n" for at in range(1500))
    assert consulted(parse_kb(text), {"s1500": "y"}).outcome.value == "y"
