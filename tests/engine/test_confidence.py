"""Guesses, confidence and explanations, on the cases that version 1 got wrong."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import induce as api
from induce.engine.reference.wording import percent

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")
AGREEING = "If a is p\nthen g is y [6 of 10]\n.\nOtherwise g is y [99 of 100]\n."


def test_a_guess_weighs_each_leaf_by_its_chance(induce, file, predict):
    # Where b is u, most rows go to B, though the largest leaf that is left is one for A.
    groups = {"p,u,A": 100, "p,v,A": 400, "q,u,B": 300, "q,v,C": 300, "r,u,B": 300, "r,v,D": 300}
    table = file("t.csv", "a,b,route\n" + "".join(f"{row}\n" * size for row, size in groups.items()))
    (row,) = predict(induce("build", table).stdout, "a,b\n,u\n")
    assert row["predicted"] == "B" and float(row["confidence"]) > 0.7


def test_a_guess_may_be_a_class_that_the_largest_leaf_is_not(induce, file, predict):
    table = file("t.csv", "a,class\n" + "p,A\n" * 600 + "p,B\n" * 400 + "q,B\n" * 500)
    (row,) = predict(induce("build", table).stdout, "a,note\n,x\n", "--probabilities")
    assert (row["predicted"], row["rule"]) == ("B", "")
    assert (float(row["confidence"]), float(row["p(A)"])) == pytest.approx((0.6, 0.4), abs=0.002)


def test_confidence_is_carried_through_a_chain(consult, predict):
    kb = "If cough is yes\nthen illness is flu [51 of 100]\n.\nIf illness is flu\nthen advice is rest\n."
    assert consult(kb, "yes")["confidence"] == pytest.approx(0.51)
    assert predict(kb, "cough\nyes\n")[0]["confidence"] == "0.51"


def test_a_doubt_that_reaches_the_goal_twice_counts_once(consult):
    kb = "If a is p\nthen s is y [7 of 10]\n.\nOtherwise s is n\n.\n"
    kb += "".join(f"If s is y\nthen {name} is y\n.\nOtherwise {name} is n\n.\n" for name in "tu")
    assert consult(kb + "If t is y\nand u is y\nthen g is y\n.", "p")["confidence"] == pytest.approx(0.7)


def test_a_consultation_that_has_not_asked_reports_what_it_knows(consult, predict):
    assert consult(AGREEING)["confidence"] == pytest.approx(105 / 110)
    assert consult(AGREEING, "", "--given", "a=p")["confidence"] == 0.6
    assert [row["confidence"] for row in predict(AGREEING, "a,b\n,1\np,1\n")] == ["0.9545", "0.6"]


def test_probabilities_that_the_evidence_does_not_give_are_not_invented(predict):
    (row,) = predict("Otherwise g is a [6 of 10]\n.\nValues g\na, b, c\n.", "x\n1\n", "--probabilities")
    assert [float(row[f"p({value})"]) for value in "abc"] == [0.6, 0, 0]


def test_undecided_rules_that_agree_and_cover_every_value_conclude(consult):
    kb = "If late payments < 2\nand bankrupt is no\nthen credit is good\n.\n"
    kb += "If late payments < 2\nand bankrupt is yes\nthen credit is poor\n.\n"
    kb += "If late payments >= 2\nthen credit is poor\n."
    result = consult(kb, "", "--given", "late payments=?", "--given", "bankrupt=yes")
    assert (result["value"], result["guess"], result["confidence"]) == ("poor", False, 1)


def test_values_that_no_rule_names_keep_the_result_open(consult):
    kb = "If light is red\nthen g is stop\n.\nIf light is amber\nthen g is stop\n."
    assert consult(kb, "?", status=1)["value"] is None


def test_one_number_spelled_two_ways(consult, predict):
    kb = "If n is 2\nthen g is y\n.\nOtherwise g is n\n."
    assert consult(kb, "", "--given", "n=2.0")["value"] == predict(kb, "n\n2.0\n")[0]["predicted"] == "y"
    for test in "is 5", ">= 5":
        kb = f"If a is p\nthen score is 5.0\n.\nIf score {test}\nthen g is y\n.\nValues score\n5, 10\n."
        assert consult(kb, "p")["value"] == "y"
        assert consult(kb, "p", "--goal", "score")["probabilities"] == {"5": 1, "10": 0}


def test_why_cites_a_rule_that_the_answer_can_serve(consult):
    kb = "If group is reptile\nthen animal is crocodile\n.\nIf group is mammal\nthen animal is horse\n.\n"
    kb += "If hair is yes\nthen group is mammal\n.\nIf scales is yes\nthen group is reptile\n."
    said = consult(kb, "why/yes")["said"]
    assert "horse" in said.split("> yes")[0] and "crocodile" not in said


def test_values_of_a_sub_goal_that_were_ruled_out_are_neither_possible_nor_asked_about(consult):
    kb = "If a is yes\nthen s is k\n.\nIf b is yes\nthen s is m\n.\nOtherwise s is n\n.\n"
    kb += "If s is k\nand c is yes\nthen g is K\n.\nIf s is m\nthen g is M\n.\nOtherwise g is N\n."
    result = consult(kb, "no/?", status=1)
    assert (result["asked"], result["possibilities"]) == (["a", "b"], ["M", "N"])


def test_how_at_an_otherwise_gives_the_answers_and_the_bounds_they_missed(consult):
    said = consult("If income >= 5000\nthen loan is yes\n.\nOtherwise loan is no\n.", "4200/how")["said"]
    assert "not yes: rule 1 needs income is at least 5000 (you said income is 4200)" in said


def test_yes_and_no_come_as_a_pair(consult):
    result = consult("examples/profit-numeric.ex", "3/yes")
    assert result["value"] and "something else" not in result["said"] and "not on the menu" not in result["said"]


def test_zero_or_one_is_asked_as_yes_or_no(consult):
    kb = "If smokes is 1\nthen g is y\n.\nOtherwise g is n\n.\nValues smokes\n0, 1\n."
    assert [consult(kb, typed)["value"] for typed in ("yes", "1", "no", "0")] == [*"yynn"]


def test_a_tables_own_values_are_on_the_menu(consult, file):
    result = consult(file("t.ex", "c,a,b\ny,*,u\nn,p,v\nz,q,v\ny,r,u\n"), "r")
    assert ") r" in result["said"]


def test_predictions_have_the_type_of_the_class(folder):
    frame = pd.DataFrame({"x": range(8), "y": [0] * 4 + [7] * 4})
    for classes in frame["y"], frame["y"] > 0, frame["y"].astype(str):
        rules = api.build(frame.assign(y=classes))
        assert (rules.predict(frame[["x"]])["predicted"] == classes).all()
    assert api.parse(str(rules)).predict(pl.DataFrame({"x": [1, 6]}))["predicted"].to_list() == [0, 7]


def test_a_risk_is_asked_until_it_is_settled_and_is_never_0_or_1(consult, predict):
    kb = "If x > 5\nthen g is no [80 of 100]\n.\nOtherwise g is no [900 of 900]\n.\nRisk g is yes\n."
    result = consult(kb, "9")
    assert result["risk"] == pytest.approx(0.2, abs=0.005) and result["confidence"] == pytest.approx(1 - result["risk"])
    assert "times the average of 2.1%" in result["said"]
    assert 0 < float(predict(kb, "x\n1\n")[0]["risk"]) < 0.001


def test_a_guess_uses_the_cut_that_the_rules_do(predict):
    kb = "If x > 5\nthen g is yes [15 of 100]\n.\nIf x > 2\nthen g is yes [40 of 100]\n.\n"
    kb += "Otherwise g is no [9 of 10]\n.\nRisk g is yes\n."
    assert predict(kb, "x,note\n,1\n")[0]["predicted"] == "yes"


def test_only_what_is_certain_is_100_percent():
    assert [percent(it) for it in (1, 0.999, 0.99999, 0.5, 0.033, 0)] == [
        "100%",
        "99.9%",
        "over 99.9%",
        "50%",
        "3.3%",
        "0%",
    ]


def test_the_worked_case_of_the_engines_guide():
    guide = (Path(__file__).parents[2] / "docs/engine.md").read_text(encoding="utf-8")
    rules = api.parse(guide.split("## A worked case")[1].split("```")[1])
    assert rules.consult().question.attribute == "fever"
    cases = [{"fever": 39.5, "age": 70}, {"fever": None, "age": 70}, {"fever": None, "age": 30}]
    outcomes = [rules.consult(case).outcome for case in cases]
    assert [(it.value, round(it.confidence, 9), it.guessed) for it in outcomes] == [
        ("visit", 0.75, False),
        ("rest", 0.64, True),
        ("rest", 1, False),
    ]
