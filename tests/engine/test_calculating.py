"""Formulas, sums, collections and costs, as a user meets them."""

import pytest

CURB = "examples/curb-65.kb"
PRICE = """\
Add 100 to price [1000 of 1000]
.
Add 2 * area to price [1000 of 1000, mean 160, spread 40]
.
If garden is yes
then add 30 to price [250 of 1000]
.
Clip area
20 to 300
.
Interval price
0.9 * price to 1.2 * price
.
"""


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("0.1 + 0.2", 0.3),
        ("0.3 - 0.1 - 0.2", 0),
        ("15000.1 - 15000", 0.1),
        ("floor(4.35 * 100)", 435),
        ("ceil(1.1 * 100)", 110),
        ("round(2.5) + round(-0.5) + round(1.005, 2)", 3.01),
        ("-2 ^ 2 + 2 ^ 3 ^ 2 + 2 ^ -1", 508.5),
        ("10 - 3 - 2 + 12 / 3 / 2", 7),
        ("sqrt(abs(-16)) + ln(exp(2)) + min(3, 1, 2) + max(3, 5)", 12),
        ("2024-03-01 - 2024-02-01", 29),
        ("1e-12 * 3", 3e-12),
        ("123456789012.34 + 0.01", 123456789012.35),
    ],
)
def test_arithmetic_is_as_a_person_does_it(consult, formula, value):
    assert consult(f"Let x = {formula}\n.")["value"] == value
    kb = f"Let x = {formula}\n.\nIf x <= {value}\nand x >= {value}\nthen g is equal\n."
    assert consult(kb)["value"] == "equal"


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("1 / (a - 2)", "divides by zero"),
        ("1 / (1 / (a - 2))", "divides by zero"),
        ("a * 9^9^9^9", "too large"),
        ("sqrt(-a)", "root of a negative"),
        ("ln(a - 2)", "logarithm"),
    ],
)
def test_a_formula_without_a_value_says_why(consult, predict, formula, reason):
    kb = f"Let x = {formula}\n.\nIf x > 0\nthen g is y\n.\nOtherwise g is n\n."
    assert reason in consult(kb, "2", status=1)["said"]
    (row,) = predict(kb, "a\n2\n", "--explain")
    assert not row["predicted"] and reason in row["said"] and reason in row["because"]


def test_a_date_less_a_date_is_days(consult, predict, induce, file):
    kb = "Let stay = left - came\n."
    assert consult(kb, "2024-03-05/5/2024-02-28")["value"] == 6
    assert consult(kb, "9/2")["value"] == 7
    assert predict(kb, "came,left\n2024-02-28,2024-03-05\n")[0]["predicted"] == "6"
    assert "holds dates" in induce("predict", "it.kb", file("c.csv", "came,left\n3,2024-03-05\n"), status=2).stderr


def test_a_date_moved_by_days_is_a_date(consult):
    assert consult("Let due = sent + 30\n.\nRange sent\nat least 2020-01-01\n.", "2024-02-01")["value"] == "2024-03-02"


def test_a_consultation_stops_when_the_range_settles_the_answer(consult):
    assert consult(CURB, "yes/35/yes")["value"] == "high"
    result = consult(CURB, "no/18/no/40")
    assert result["value"] == "low" and "urea" not in result["asked"]
    assert consult(CURB, "?/35/yes/80")["value"] == "high"


def test_bands_of_one_attribute_have_one_range(consult):
    bands = "".join(f"If age >= {low}\nand age < {low + 20}\nthen add 2 to s\n.\n" for low in (20, 40, 60))
    assert consult(bands + "If s > 2\nthen g is high\n.\nOtherwise g is low\n.")["asked"] == []


def test_how_shows_the_arithmetic_and_what_if_works_it_out_again(consult):
    result = consult("examples/benefit.kb", "no/2500/100/3/0/900/how/what if members is 1")
    assert "0.2 * earnings = 0.2 * 2500 = 500" in result["said"] and "decision is eligible" in result["said"]
    assert result["value"] == "gross income too high"


def test_a_number_outside_its_range_is_asked_again_or_unknown(consult, predict):
    kb = "Let x = 2 * n\n.\nRange n\n1 to 20, whole\n."
    assert consult(kb, "21/2.5/4")["value"] == 8
    rows = predict(kb, "n\n21\n2.5\n4\n")
    assert [row["predicted"] for row in rows] == ["", "", "8"] and "outside its Range" in rows[0]["said"]


def test_cheap_questions_come_first_unless_the_dear_one_cannot_be_avoided(consult):
    costs = "Otherwise g is wait\n.\nCost biopsy\n200\n."
    assert consult("If biopsy is yes\nand lump is yes\nthen g is cut\n.\n" + costs, "no")["asked"] == ["lump"]
    either = "If biopsy is yes\nthen g is cut\n.\nIf lump is yes\nthen g is {}\n.\n" + costs
    assert consult(either.format("cut"), "yes")["asked"] == ["lump"]
    assert consult(either.format("scan"), "yes")["asked"] == ["biopsy"]


def test_collected_values_are_ranked_and_combined(consult, predict):
    kb = "Collect r\n.\n" + "".join(
        f"If x > {bound}\nthen r is {value} [{right} of 10]\n.\n"
        for bound, value, right in ["1a6", "2b7", "3a5", "4c8"]
    )
    result = consult(kb, "9")
    assert result["value"] == [*"acb"] and result["probabilities"] == pytest.approx({"a": 0.8, "b": 0.7, "c": 0.8})
    assert [row["predicted"] for row in predict(kb, "x\n3\n0\n")] == ["b; a", ""]
    assert consult(kb, "0")["value"] == []


def test_the_wine_adviser(consult):
    assert consult("examples/wine.kb", "fish/none/delicate")["value"] == ["Sauvignon Blanc", "Riesling"]


def test_several_conclusions_and_several_goals(predict):
    (row,) = predict("If a > 1\nthen referral is yes\nand fee = 5 * a\n.", "a\n3\n")
    assert (row["predicted referral"], row["predicted fee"]) == ("yes", "15")


def test_a_guess_below_passes_up_as_a_guess(predict):
    cases = "age,amount,income,debts,late payments,employment\n30,1000,50000,2000,{},permanent\n"
    (sure,), (guess,) = (predict("examples/loan-policy.kb", cases.format(late)) for late in (0, ""))
    assert (sure["predicted"], sure["rule"], guess["predicted"], guess["rule"]) == ("approve", "4", "approve", "")
    assert float(guess["confidence"]) < float(sure["confidence"]) < 1


def test_a_learned_number_is_guessed_clipped_and_explained(predict, consult):
    known, guess, far = predict(PRICE, "area,garden,id\n50,yes,1\n,,2\n9000,no,3\n", "--explain")
    assert [known[key] for key in ("predicted", "low", "high", "confidence")] == ["230.0", "207.0", "276.0", ""]
    assert known["because"] == "price: +100; +100 (2 * area); +30 (garden is yes)"
    assert (float(guess["predicted"]), guess["rule"]) == (100 + 160 + 30 / 4, "")
    assert float(guess["low"]) < 0.9 * 267.5 - 20
    assert float(far["predicted"]) == 700 and "far beyond" in far["said"]
    result = consult(PRICE, "?/yes/how")
    assert (result["value"], result["guess"]) == (290, True) and "+160 by rule 2, as a guess" in result["said"]


def test_a_scorecard_gives_a_risk_even_with_a_blank(predict):
    kb = "If a is yes\nthen add 4 to points [1 of 4]\n.\nIf points >= 3\nthen g is bad [3 of 5]\n.\n"
    kb += "Otherwise g is good [9 of 10]\n.\nRisk g is bad = 0.1 + points / 8\n."
    rows = predict(kb, "a,note\nyes,1\nno,1\n,1\n")
    assert [(row["predicted"], row["risk"], row["confidence"]) for row in rows] == [
        ("bad", "0.6", "0.6"),
        ("good", "0.1", "0.9"),
        ("good", "0.225", "0.775"),
    ]


def test_an_included_file_is_never_overwritten(induce):
    arguments = "examples/loan-policy.kb", "examples/loans.csv", "-o", "examples/loans.kb", "--force"
    assert "is an input" in induce("predict", *arguments, status=2).stderr


def test_a_number_is_not_guessed_where_every_rule_is_false(consult):
    kb = "If s is m\nthen g = 2\n.\nIf y < 2\nthen s is m [2 of 5]\n.\nOtherwise s is n [0 of 1]\n."
    assert consult(kb, "2", status=1)["value"] is None


def test_a_date_beyond_the_calendar_is_unknown(consult):
    assert consult("Let due = 2024-01-01 + 30 * x\n.", "1e6", status=1)["value"] is None


def test_a_value_that_may_yet_be_collected_has_no_probability(predict):
    kb = "Collect r\n.\nIf a is yes\nthen r is x\n.\nIf b is yes\nthen r is y\n.\nIf c is yes\nthen r is z\n."
    (row,) = predict(kb, "a,b,c\nyes,,no\n", "--probabilities", "--explain")
    assert [row[f"p({value})"] for value in "xyz"] == ["1.0", "", "0.0"] and "perhaps y" in row["because"]


def test_how_and_why_not_take_in_every_goal(consult):
    kb = "Let fee = 2 * a\n.\nIf a > 5\nthen tier is gold\n.\nOtherwise tier is plain\n.\nLet tax = a / 3\n."
    said = consult(kb, "3/how/why not gold")["said"]
    assert "2 * a = 2 * 3 = 6" in said and "a / 3 = 3 / 3 = 1" in said and "For tier is gold" in said


def test_ranges_and_whole_numbers_narrow_a_sum(consult):
    ending = "then g is y\n.\nOtherwise g is n\n.\nRange b\nat least 0\n."
    assert consult("Add a to s\n.\nAdd b / 2 to s\n.\nIf s > 100\n" + ending, "101")["asked"] == ["a"]
    points = "If a is yes\nthen add 1 to s\n.\nIf b > 2\nthen add 1 to s\n.\nIf s is one of 0, 1\n"
    assert consult(points + ending, "no")["value"] == "y"


def test_a_risk_that_is_unknown_gives_no_confidence(consult):
    kb = "If a is yes\nthen add 4 to s\n.\nIf s > 8\nthen g is y\n.\nOtherwise g is n\n.\nRisk g is y = s / 10\n."
    result = consult(kb, "?")
    assert (result["value"], result["confidence"], result["risk"]) == ("n", None, None)
    assert "the risk depends on is unknown" in result["said"]


def test_a_concluded_number_outside_its_values_is_unknown(consult):
    for number in 1, 7:
        kb = f"If a is p\nthen n is {number}\n.\nIf n < 3\nthen g is y\n.\nOtherwise g is n\n.\nValues n\n0, 2.5\n."
        assert consult(kb, "p", status=1)["value"] is None


def test_a_number_added_to_a_time_is_minutes(consult):
    assert consult("Add 0:30 to g\n.\nIf y < 1\nthen add 20 to g\n.", "0")["value"] == "0:50"
