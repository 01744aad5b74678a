"""Results that were once wrong, or differed between the ways of using a base. Each is put to all of those ways."""

import csv
import io
import math
import random
from fractions import Fraction

import polars as pl
import pytest

import induce as api
from tests.export.runners import python_module

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")

ALERTS = """Collect alert
.
If potassium > 6
then alert is hyperkalaemia
.
If inr > 4
then alert is high inr
.
If alert is ?
then action is discharge
.
Otherwise action is review
.
"""
STROKE = "If stroke is yes\nthen plan is anticoagulate\n.\nOtherwise plan is none\n.\n"


def everywhere(text, case):
    """The value of a consultation, having checked that scoring and the Python export give it too."""
    rules = api.parse(text)
    value = rules.consult(case).outcome.value
    scored = rules.predict(pl.DataFrame({name: ["*" if it is None else str(it)] for name, it in case.items()}))
    exported = python_module(rules.kb)["predict"]({name: it for name, it in case.items() if it is not None})
    assert scored["predicted"][0] == exported == value
    return value


@pytest.mark.parametrize(
    ("formula", "x", "expected"),
    [
        ("x / 12", 0.013, 0.00108333333333),
        ("x * 3", 1e-12, 3e-12),
        ("x - 1000000", 1000000.1, 0.1),
        ("x - 12345678900", 12345678901.23, 1.23),
        ("round(x, 2)", 12345678901.23, 12345678901.23),
        ("round(x, 2)", 6000000000, 6000000000),
        ("x - 97 * floor(x / 97)", 9700000000096, 96),
        ("x - 97 * floor(x / 97)", 9700000000001, 1),
        ("ceil(x / 1000003)", 1000003 * 9700000 + 1, 9700001),
    ],
)
def test_the_tolerance_changes_no_cent_and_no_whole_number(formula, x, expected):
    assert everywhere(f"Let g = {formula}\n.", {"x": x}) == expected


def test_large_whole_numbers_are_not_equal_to_their_neighbours():
    kb = "If x > y + 0\nthen g is more\n.\nOtherwise g is no more\n."
    assert everywhere(kb, {"x": 2**53 - 1, "y": 2**53 - 2}) == "more"


def test_remainders_and_cents_are_those_of_exact_arithmetic():
    rng = random.Random(0)
    pairs = [(rng.randrange(2**52), rng.randrange(2, 10 ** rng.randint(1, 9))) for _ in range(300)]
    pairs += [(x // y * y + away, y) for x, y in pairs for away in (-1, 0, 1)]
    frame = pl.DataFrame(pairs, ["x", "y"], orient="row")
    found = api.parse("Let g = x - y * floor(x / y)\n.").predict(frame)["predicted"]
    assert found.to_list() == [x % y for x, y in pairs]
    amounts = [Fraction(rng.randrange(10 ** rng.randint(3, 14)), 1000) for _ in range(1000)]
    amounts = [amount for amount in amounts if amount < 10**9 or amount * 1000 % 10 != 5]
    found = api.parse("Let g = round(x, 2)\n.").predict(pl.DataFrame({"x": list(map(float, amounts))}))["predicted"]
    assert found.to_list() == [math.floor(amount * 100 + Fraction(1, 2)) / 100 for amount in amounts]


def findings(count, rule):
    uncertain = "".join(f"If x > 0\nthen f{at} is yes [7 of 10, no 3]\n.\n" for at in range(count))
    return uncertain + "".join(f"If f{at} is yes\nthen {rule(at)}\n.\n" for at in range(count))


def test_twenty_findings_are_all_counted():
    for kb, expected in {
        findings(20, lambda _: "g is y"): 1 - 0.3**20,
        findings(20, lambda _: "g is y") + "Collect g\n.\n": 1 - 0.3**20,
        findings(20, lambda _: "add 1 to n") + "If n >= 14\nthen g is y\n.\n": sum(
            math.comb(20, hits) * 0.7**hits * 0.3 ** (20 - hits) for hits in range(14, 21)
        ),
    }.items():
        rules = api.parse(kb)
        outcome = rules.consult({"x": 1}).outcome
        assert (outcome.confidence, outcome.is_lower_bound) == (pytest.approx(expected, rel=1e-12), False)
        assert python_module(rules.kb)["explain"]({"x": 1}).confidence == outcome.confidence


def test_a_figure_that_can_only_be_bounded_is_given_as_a_bound(consult, predict):
    kb = findings(13, lambda at: f"add {2**at} to n") + "If n >= 0\nthen g is y\n.\n"
    result = consult(kb, "1")
    assert result["lower_bound"] and 0.9 < result["confidence"] < 1 and "Confidence at least 9" in result["said"]
    assert "only lower bounds on line 2" in predict(kb, "x\n1\n")[0]["said"]


def test_a_range_carries_through_formulas(folder):
    case = {"earnings": 500, "members": 3, "other income": 0, "care costs": 0, "elderly or disabled": "no"}
    kb = (folder / "examples/benefit.kb").read_text()
    assert everywhere(kb, case | {"housing costs": None}) == "eligible"
    assert (
        everywhere(
            kb, case | {"earnings": 2500, "elderly or disabled": "yes", "other income": 900, "housing costs": None}
        )
        is None
    )


def test_a_collection_is_empty_only_when_all_its_rules_are_false(consult, predict):
    assert everywhere(ALERTS, {"potassium": None, "inr": 1}) is None
    assert everywhere(ALERTS, {"potassium": 4, "inr": 1}) == "discharge"
    assert consult(ALERTS, "4/1", "--goal", "alert")["value"] == []
    assert consult(ALERTS, "?/1", "--goal", "alert", status=1)["value"] is None
    empty, open_ = predict(ALERTS, "potassium,inr\n4,1\n,1\n", "--goal", "alert")
    assert (empty["confidence"], open_["confidence"]) == ("1.0", "")
    assert "no conclusion for 1 row (line 3)" in empty["said"]


@pytest.mark.parametrize(
    ("word", "plan"),
    [("Y", "anticoagulate"), ("n", "none"), ("TRUE", "anticoagulate"), ("yse", None), ("unknown", None)],
)
def test_beside_yes_and_no_any_other_word_is_unknown(word, plan):
    assert everywhere(STROKE, {"stroke": word}) == plan


@pytest.mark.parametrize("method", ["tree", "rules", "prism"])
def test_a_third_word_in_the_examples_stays_a_value(method):
    frame = pl.DataFrame({"a": ["yes", "no", "maybe"] * 2, "b": [*"pppqqq"], "class": [*"xzzxzz"]})
    rules = api.parse(str(api.build(frame, method=method)))
    assert rules.predict(frame)["predicted"].to_list() == frame["class"].to_list()


@pytest.mark.parametrize(
    ("kb", "reason"),
    [
        ("Let dose = x * 15\n.\nRange dose\n0 to 1000\n.", "is outside its Range (from 0 to 1000)"),
        ("If x > 0\nthen dose is 1500\n.\nRange dose\n0 to 1000\n.", "is outside its Range (from 0 to 1000)"),
        ("Add x to dose\n.\nValues dose\n5, 10\n.", "is not among its Values"),
        ("Let dose = x\n.\nRange dose\n0 to 10\n.\nIf dose > 1\nthen g is y\n.", "is outside its Range (from 0 to 10)"),
        ("If x > 5\nthen bad is yes\n.\nOtherwise bad is no\n.\nRisk bad is yes = x\n.", "is not from 0 to 1"),
    ],
)
def test_what_cannot_be_is_no_conclusion_with_the_reason(consult, predict, kb, reason):
    assert everywhere(kb, {"x": 80}) is None
    assert reason in consult(kb, "80", status=1)["said"]
    (row,) = predict(kb, "x\n80\n", "--explain")
    assert reason in row["because"] and reason in row["said"]


@pytest.fixture
def from_blanks(induce, file):
    """Learned from a table in which the 5% of rows without a test result all have a rare illness."""
    rows = ["high,flu"] * 570 + ["low,cold"] * 380 + [",rare"] * 50
    return induce("build", file("t.csv", "\n".join(["test,illness", *rows]))).stdout


def test_not_knowing_is_not_a_blank_record(from_blanks, consult, predict):
    for answers, options in ("?", []), ("", ["--given", "test=?"]):
        result = consult(from_blanks, answers, *options)
        assert result["guess"] and result["probabilities"] == pytest.approx({"flu": 0.57, "cold": 0.38, "rare": 0.05})
    for answers, options in ("blank", []), ("", ["--given", "test="]):
        assert consult(from_blanks, answers, *options)["value"] == "rare"
    assert "blank if it was not recorded" in consult(from_blanks, "low")["said"]
    rows = predict(from_blanks, "test,note\n,a\n*,b\n?,c\nmiddling,d\n")
    assert [row["predicted"] for row in rows] == ["rare", "flu", "rare", "flu"]
    module = python_module(api.parse(from_blanks).kb)
    assert [module["predict"](case) for case in ({"test": None}, {"test": ""}, {"test": "*"}, {})] == ["rare"] * 2 + [
        "flu"
    ] * 2


def test_saved_answers_keep_a_blank_apart_from_an_unknown(from_blanks, consult):
    for typed, value in ("blank", "rare"), ("?", "flu"):
        consult(from_blanks, typed, "--save", "saved.json", "--force")
        assert consult(from_blanks, "", "--replay", "saved.json")["value"] == value


def test_a_hand_written_question_mark_holds_for_both():
    kb = "If a is ?\nthen g is missing\n.\nOtherwise g is there\n."
    assert everywhere(kb, {"a": None}) == everywhere(kb, {"a": ""}) == "missing"


def test_a_star_among_numbers_is_unknown_without_a_warning(predict):
    rows = predict("If x > 1\nthen g is y\n.\nIf x <= 1\nthen g is y\n.", "x,n\n*,1\n2,1\n")
    assert [row["predicted"] for row in rows] == ["y", "y"] and "warning" not in rows[0]["said"]


def test_a_card_with_every_answer_unknown_gives_about_the_average(folder):
    session = api.build("examples/loans.csv", method="points").consult()
    assert session.outcome.risk == pytest.approx(0.167, abs=0.02)


@pytest.mark.parametrize("hidden", ["age", "smoker", "bmi"])
def test_the_interval_of_a_guess_holds_eight_in_ten(induce, file, shared, hidden):
    table = pl.read_csv(shared / "numbers/insurance.csv")
    kb = file("sum.kb", induce("build", file("old.csv", table.head(900).write_csv())).stdout)
    cases = file("new.csv", table.slice(900).with_columns(pl.lit(None).alias(hidden)).write_csv())
    rows = list(csv.DictReader(io.StringIO(induce("predict", kb, cases).stdout)))
    inside = [float(row["low"]) <= float(row["charges"]) <= float(row["high"]) for row in rows]
    assert 0.74 < sum(inside) / len(rows) < 0.86


def test_a_range_that_may_leave_its_own_range_settles_nothing():
    kb = "Let dose = w * 15\n.\nRange w\n10 to 100\n.\nRange dose\n0 to 1000\n.\nIf dose > 100\nthen g is give\n."
    assert [everywhere(kb, {"w": w}) for w in (None, 80, 20)] == [None, None, "give"]
    assert api.parse(kb).consult().question.attribute == "w"


def test_how_gives_a_calculated_goal_its_value():
    assert api.parse("Let g = x\n.").consult({"x": 2}).how()[0] == "g is 2, by rule 1, because:"
    assert api.parse("Add 0:30 to t\n.").consult().how() == ["t is 0:30, the sum of:", "  +0:30 by rule 1"]


def test_an_interval_may_lie_wholly_on_one_side_of_its_number(consult, predict):
    kb = "Otherwise g = 15 [8 of 10, low 10, high 12]\n."
    result, (row,) = consult(kb), predict(kb, "x\n1\n")
    assert (result["low"], result["high"]) == (float(row["low"]), float(row["high"])) == (10, 12)
    assert "low" not in consult("Let g = 2\n.\nInterval g\ng - 1e200 to g + 1e200\n.")
