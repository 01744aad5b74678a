import json

import pexpect
import pytest

CAR = "examples/car-fault.kb"


@pytest.fixture
def profit(induce):
    induce("build", "examples/profit.ex", "-o", "profit.kb")
    return "profit.kb"


def facts(induce, *arguments, input=None, status=0):
    return json.loads(induce("consult", *arguments, "--json", input=input, status=status).stdout)


@pytest.mark.parametrize(
    "answers", ["midlife\nyes\n", "MID\nY\n", "2\n2\n", "old-ish\n\nwhy\nhelp\nmidlife\nno\nback\nyes\n"]
)
def test_the_manuals_consultation(induce, profit, answers):
    lines = induce("consult", profit, input=answers).stdout.splitlines()
    assert [line for line in lines if line.startswith("profit")][-1] == "profit is down"


def test_json_and_given(induce, profit):
    result = facts(induce, profit, "--given", "Competition=NO", input="midlife\n")
    assert [result[key] for key in ("goal", "value", "confidence", "rule", "asked")] == ["profit", "up", 1, 2, ["age"]]


def test_a_value_never_seen(induce, profit):
    result = induce("consult", profit, "--given", "age=ancient", status=1)
    assert result.stdout.startswith("No conclusion") and "old, midlife and new" in result.stderr


def test_input_that_ends_early(induce, profit):
    assert "ended before an answer for competition" in induce("consult", profit, input="midlife\n", status=1).stderr


def test_unknowns_say_what_would_settle_it(induce, profit):
    said = induce("consult", profit, input="midlife\n?\n", status=1).stdout
    assert "up or down; finding out competition would settle it" in said


def test_an_unknown_sub_goal_still_narrows_the_possibilities(induce):
    result = facts(induce, CAR, input="cranks\noff\n?\n", status=1)
    assert (result["possibilities"], result["unknown"]) == (
        ["refuel", "wait and retry", "call a mechanic"],
        ["fuel gauge"],
    )


def test_a_guess_is_marked(induce, file):
    kb = file("g.kb", "If a is p\nthen g is y [3 of 4]\n.\nOtherwise g is n [5 of 6]\n.")
    result = facts(induce, kb, input="?\n")
    assert (result["value"], result["confidence"], result["rule"]) == ("n", pytest.approx(0.6), None)
    assert "This is a guess" in induce("consult", kb, input="?\n").stdout
    assert facts(induce, kb, input="something else\n")["rule"] == 2


def test_values_named_like_words_and_numbers(induce, file):
    kb = file("w.kb", 'If a is why\nthen g is 1\n.\nIf a is "?"\nthen g is 2\n.\nIf a is 1\nthen g is 3\n.')
    assert [facts(induce, kb, input=typed)["value"] for typed in ("/why\nwhy\n", '"?"\n', "1\n")] == ["1", "2", "3"]


def test_a_bad_number_is_asked_again_and_earlier_answers_stay(induce):
    result = facts(induce, CAR, input="clicks\nbright\ntall\n30\nclean\nyes\n")
    assert result["value"] == "jump start" and result["asked"].count("days parked") == 1


def test_how_why_not_and_what_if(induce):
    said = induce(
        "consult", CAR, input="clicks\ndim\ncrusted\nhow\nwhy not refuel\nwhat if turning the key is starts\n"
    ).stdout
    assert "fault is corroded terminals, by rule 11" in said
    assert "rule 4 (refuel) needs fault is empty tank" in said
    assert "action is drive on" in said


def test_answers_are_saved_and_replayed(induce):
    first = facts(induce, CAR, "--save", "answers.json", input="clicks\nbright\n30\nclean\n2\nno\n")
    again = facts(induce, CAR, "--replay", "answers.json")
    assert again["value"] == first["value"] == "call a mechanic" and not again["asked"]


def test_a_table_cites_its_cases(induce):
    assert "lines 6, 9 and 15 of examples/profit.ex" in induce("consult", "examples/profit", input="old\n").stdout


def test_several_goals_share_answers(induce, file):
    kb = file("two.kb", "If a is p\nthen g is y\n.\nIf a is p\nthen h is n\n.")
    said = induce("consult", kb, input="p\n").stdout
    assert "g is y" in said and "h is n" in said
    assert facts(induce, kb, "--goal", "h", input="p\n")["value"] == "n"


def test_escape_codes_do_not_reach_the_terminal(induce, file):
    kb = file("e.kb", 'If a is "\\u001b[2J"\nthen g is "\\u001b]0;x"\n.')
    assert "\x1b" not in induce("consult", kb, input="1\n").output


def test_on_a_terminal(terminal, profit):
    child = terminal("consult", profit)
    for seen, typed in [
        ("value of age", "\x1b[B\x1b[B\r"),
        ("competition", "why\r"),
        ("still needed", "y\r"),
        ("profit is down", "how\r"),
        ("you said", "\r"),
    ]:
        child.expect_exact(seen)
        child.expect_exact(">")
        child.send(typed)
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0


@pytest.mark.parametrize(("key", "status"), [("c", 130), ("d", 1)])
def test_control_keys(terminal, profit, key, status):
    child = terminal("consult", profit)
    child.expect_exact(">")
    child.sendcontrol(key)
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == status and "Traceback" not in child.before
