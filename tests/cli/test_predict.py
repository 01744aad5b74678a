import csv
import io

import pytest

RISK = """\
1
If   revenue >= 2.5
and  region is one of north, Orléans
then risk is high [41 of 43]
.
2
Otherwise risk is low [10 of 12]
.
Values region
north, Orléans, south
.
"""
CASES = "region,revenue\nOrléans,3\nsouth,3\nnorth,\n"


@pytest.fixture
def predict(induce, file):
    """Scores CSV text with `.kb` text, and gives the rows and the messages."""

    def run(kb, cases, *options, status=0):
        result = induce("predict", file("it.kb", kb), file("cases.csv", cases), *options, status=status)
        return list(csv.reader(io.StringIO(result.stdout))), result.stderr

    return run


@pytest.fixture
def learn(induce, file):
    return lambda text: induce("build", file("it.ex", text.replace(" / ", "\n"))).stdout


def test_rows_come_back_in_order_with_a_prediction_and_a_guess_has_no_rule(predict):
    rows, messages = predict(RISK, CASES)
    assert rows == [
        ["region", "revenue", "predicted", "confidence", "rule"],
        ["Orléans", "3", "high", f"{41 / 43:.4f}", "1"],
        ["south", "3", "low", f"{10 / 12:.4f}", "2"],
        ["north", "", "high", f"{(chance := (43 / 55) ** 0.5) * 41 / 43 + (1 - chance) * 2 / 12:.4f}", ""],
    ]
    assert "1 of them by a guess" in messages


def test_explain_adds_the_questions_and_the_reason(predict, learn):
    rows, _ = predict(learn("c,a,b / y,p,u / y,p,v / n,q,u / z,q,v"), "a,b\np,v\nq,v\n", "--explain")
    assert [row[-2:] for row in rows] == [["questions", "because"], ["1", "a is p"], ["2", "a is q and b is v"]]


def test_a_value_never_seen_gets_no_conclusion_and_is_named(predict, learn):
    rows, messages = predict(learn("c,hue / y,red / n,blue"), "hue\nred\nteal\n")
    assert [row[1] for row in rows[1:]] == ["y", ""]
    for words in '"teal"', "red and blue", "no conclusion for 1 row (line 3)":
        assert words in messages


def test_a_value_outside_the_values_list_is_reported_and_unknown(predict):
    rows, messages = predict(RISK, "region,revenue\nmars,3\n")
    assert (rows[1][2], rows[1][4]) == ("high", "")
    assert '"mars"' in messages


def test_without_evidence_a_blank_concludes_nothing(predict, learn):
    rows, _ = predict(learn("c,smoke / fire,yes / calm,no"), "smoke,note\n,x\n")
    assert rows[1][2:] == ["", "", ""]


def test_columns_are_matched_by_name(predict, learn):
    kb = learn("c,a,b / y,p,u / n,p,v / n,q,u / n,q,v")
    rows, _ = predict(kb, "B,note,a\nu,first,p\nv,second,p\n")
    assert [row[:4] for row in rows[1:]] == [["u", "first", "p", "y"], ["v", "second", "p", "n"]]
    assert 'no column called "b"' in predict(kb, "note,a\nx,p\n", status=2)[1]


def test_cells_are_read_by_the_types_of_the_rules(predict, learn):
    assert [row[1] for row in predict(learn("c,code / y,007 / n,7"), "code\n7\n007\n")[0][1:]] == ["n", "y"]
    assert [row[1] for row in predict(learn("c,x:number / n,3 / n,4 / y,9"), "x\n-50\n500\n")[0][1:]] == ["n", "y"]


def test_rules_without_a_question_score_every_row(predict, learn):
    assert [row[1] for row in predict(learn("c,a / n,p / n,q"), "other\n1\n2\n")[0][1:]] == ["n", "n"]


@pytest.mark.parametrize(
    "typed", ["\ufeff" + RISK.replace("\n", "\r\n") + "\x1a", RISK.replace("\n", "\r").replace("é", "e\u0301")]
)
def test_rules_typed_on_windows_or_macos_score_as_clean_ones(predict, typed):
    assert predict(typed, CASES) == predict(RISK, CASES)


def test_rules_that_are_not_utf8_get_a_message(predict):
    assert "--encoding cp1252" in predict(RISK.encode("cp1252"), CASES, status=2)[1]


def test_goal_chooses_among_several(predict):
    kb = "If a is p\nthen b is y\n.\nIf a is p\nthen c is z\n.\n"
    assert {"predicted b": "y", "predicted c": "z"}.items() < dict(zip(*predict(kb, "a\np\n")[0], strict=True)).items()
    assert predict(kb, "a\np\n", "--goal", "c")[0][1][1] == "z"


def test_only_one_input_can_be_piped(induce, file):
    assert "high" in induce("predict", file("it.kb", RISK), "-", input=CASES).stdout
    assert "only one" in induce("predict", "-", "-", input=RISK, status=2).stderr


def test_a_number_tested_only_for_being_blank_is_still_read_as_a_number(induce, file):
    table = file("t.csv", "x,class\nNA,y\n1.5,n\nNA,y\n1.5,n\n")
    induce("build", table, "-o", "t.kb")
    assert [line.split(",")[2] for line in induce("predict", "t.kb", table).stdout.splitlines()[1:]] == [*"ynyn"]
