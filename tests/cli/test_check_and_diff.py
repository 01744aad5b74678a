import itertools
import json

import pytest


@pytest.fixture
def profit(induce):
    return induce("build", "examples/profit.ex").stdout


def test_sound_bases_pass_even_with_overlaps(induce, file, profit):
    assert "no faults" in induce("check", file("p.kb", profit), "--cases", "examples/profit.ex").stdout
    findings = json.loads(induce("check", "examples/car-fault.kb", "--json").stdout)["findings"]
    assert {finding["kind"] for finding in findings} == {"overlap"}


def test_a_gap_comes_with_a_case(induce, file):
    kb = file("g.kb", "If x < 5\nthen g is y\n.\nIf x > 5\nthen g is n\n.")
    (gap,) = json.loads(induce("check", kb, "--json", status=1).stdout)["findings"]
    assert (gap["kind"], gap["example"]) == ("gap", {"x": 5})


def test_wrong_cases_and_unused_rules(induce, file, profit):
    cases = file("c.csv", "age,competition,profit\nold,no,down\nnew,no,down\n")
    result = json.loads(induce("check", file("p.kb", profit), "--cases", cases, "--json", status=1).stdout)
    assert result["accuracy"] == 0.5
    found = [(finding["kind"], finding["rules"]) for finding in result["findings"]]
    assert found == [("wrong-case", [4]), ("unused-rule", [2]), ("unused-rule", [3])]
    assert result["findings"][0]["line"] == 3


def test_diff_shows_what_an_edit_broke(induce, file, profit):
    old, new = (
        file("old.kb", profit),
        file("new.kb", profit.replace("old\nthen profit is down", "old\nthen profit is up")),
    )
    assert "the same" in induce("diff", old, old).stdout
    said = induce("diff", old, new, "--cases", "examples/profit.ex", status=1).stdout
    assert "age is old" in said and "Broken: 3 cases (lines 6, 9 and 15)" in said
    assert "Fixed: 3 cases" in induce("diff", new, old, "--cases", "examples/profit.ex", status=1).stdout


def test_advice_that_swallows_a_rule_is_a_fault(induce, file):
    text = "If a is x\nthen c is z\n.\nAdvice c is z\nDo it.\n\nIf a is y\nthen c is w\n.\nOtherwise c is q\n.\n"
    assert "swallowed-rule" in induce("check", file("t.kb", text), status=1).stdout
    induce("check", file("u.kb", text.replace("Do it.\n", "If it smokes\nthen it is hot\n.\n")))


@pytest.mark.parametrize(
    ("condition", "status", "words"),
    [
        ("age is > 30", 0, 'leave out "is"'),
        ("a is x or y", 0, "is one value"),
        ("age > 1,000", 2, "thousands"),
        ("not a is x", 0, "a is not x"),
        ("a is not one of x, y", 2, "is none of"),
    ],
)
def test_slips_in_a_condition_are_named(induce, file, condition, status, words):
    text = f"If {condition}\nthen c is z\n.\nOtherwise c is q\n.\n"
    result = induce("check", file("t.kb", text), status=status)
    assert words in result.stdout + result.stderr


def enumerated_curb_65(points_form):
    """A rule for each of the 32 ways that the five findings can fall, with the declarations of the points form."""
    tests = [
        ("confusion is yes", "confusion is not yes"),
        ("urea > 7", "urea <= 7"),
        ("breathing rate >= 30", "breathing rate < 30"),
        ("low pressure is yes", "low pressure is not yes"),
        ("age >= 65", "age < 65"),
    ]
    rules = []
    for absent in itertools.product((0, 1), repeat=5):
        severity = ["low", "low", "moderate", "high", "high", "high"][5 - sum(absent)]
        conditions = "\nand ".join(test[it] for test, it in zip(tests, absent, strict=True))
        rules.append(f"If {conditions}\nthen severity is {severity}\n.\n")
    return "".join(rules) + points_form[points_form.index("Prompt") :]


@pytest.mark.parametrize("options", [[], ["--unknowns"]])
def test_the_points_of_curb_65_equal_its_cases(induce, file, folder, options):
    cases = enumerated_curb_65((folder / "examples/curb-65.kb").read_text())
    assert "the same" in induce("diff", "examples/curb-65.kb", file("cases.kb", cases), *options).stdout
    slipped = file("slipped.kb", (folder / "examples/curb-65.kb").read_text().replace("urea > 7", "urea >= 7"))
    found = json.loads(induce("diff", "cases.kb", slipped, "--json", *options, status=1).stdout)["differences"]
    assert found and all(it["example"]["urea"] == 7 for it in found)


def test_a_change_of_risk_or_of_a_number_is_a_difference(induce, file):
    text = "If a > 1\nthen c is yes [7 of 10]\n.\nOtherwise c is no [18 of 20]\n.\nRisk c is yes\n.\n"
    old, new = file("old.kb", text), file("new.kb", text.replace("7 of", "8 of"))
    first = json.loads(induce("diff", old, new, "--json", status=1).stdout)["differences"][0]
    assert first["old"] == first["new"] and first["old_risk"] < first["new_risk"]
    bases = file("a.kb", "Let y = 2 * x\n."), file("b.kb", "Let y = x + 2\n.")
    (found,) = json.loads(induce("diff", *bases, "--json", status=1).stdout)["differences"]
    assert 2 * found["example"]["x"] == found["old"] != found["new"] == found["example"]["x"] + 2


def test_the_same_curve_proves_equal_and_an_identity_is_not_claimed(induce, file):
    ranges = "Range a\n1 to 9\n.\nRange b\n1 to 9\n.\n"
    old = file("old.kb", "Let y = 2 * ln(a * b)\n.\n" + ranges)
    induce("diff", old, file("same.kb", "Let y = ln(a * b) + ln(a * b)\n.\n" + ranges))
    new = file("new.kb", "Let y = 2 * ln(a) + 2 * ln(b)\n.\n" + ranges)
    result = json.loads(induce("diff", old, new, "--json", status=1).stdout)
    assert result == {"same": False, "differences": [], "unfinished": ["y"]}


@pytest.mark.parametrize(
    ("text", "edit", "table"),
    [
        ("Let g = x / 3\n.", ("3", "2"), "x,g\n1,0.33\n3,1\n4,2\n"),
        (
            "If x > 1\nthen g is a\n.\nIf x > 2\nthen g is b\n.\nCollect g\n.",
            ("> 2", "> 9"),
            "x,g\n3,b; a\n4,a;b\n5,a\n",
        ),
    ],
)
def test_cases_for_numbers_and_collections(induce, file, text, edit, table):
    old, new, cases = file("old.kb", text), file("new.kb", text.replace(*edit)), file("c.csv", table)
    result = json.loads(induce("check", old, "--cases", cases, "--json", status=1).stdout)
    assert (result["right"], [it["line"] for it in result["findings"]]) == (2, [4])
    result = json.loads(induce("diff", old, new, "--cases", cases, "--json", status=1).stdout)
    assert (result["fixed"], result["broken"], result["changed"]) == ([4], [2, 3], [])


def test_an_included_file_is_named_and_kept_safe(induce, file, folder):
    part = file("part.kb", text := "If x > 1\nthen g is a\n.\nOtherwise g is b\n.\n")
    whole = file("whole.kb", 'Include "part.kb"\n.\nIf x > 0\nthen g is c\n.\n')
    assert "unreachable (line 1 of part.kb): rule 1 of part.kb" in induce("check", whole, status=1).stdout
    induce("check", whole, "-o", part, "--force", status=2)
    induce("diff", whole, whole, "-o", part, "--force", status=2)
    assert (folder / part).read_text() == text


def test_a_base_in_another_encoding(induce, file):
    kb = file("k.kb", "If a is é\nthen g is y\n.\nOtherwise g is n\n.\n".encode("cp1252"))
    induce("check", kb, "--encoding", "cp1252")
    induce("diff", kb, kb, "--encoding", "cp1252")


def test_a_goal_that_no_rule_concludes(induce):
    assert "no rule concludes" in induce("check", "examples/car-fault.kb", "--goal", "nonsense", status=2).stderr


@pytest.mark.parametrize("options", [["loans.csv", "--method", "points"], ["iris.csv", "--class", "petalwidth"]])
def test_learned_sums_pass(induce, file, options):
    kb = file("k.kb", induce("build", f"examples/{options[0]}", *options[1:]).stdout)
    assert json.loads(induce("check", kb, "--json").stdout) == {"findings": []}


def test_learned_bands_pass(induce, file, shared):
    with_gap = file("gap.kb", "If age < 30\nthen band is young\n.\nIf age > 30\nthen band is old\n.\n")
    assert "no faults" not in induce("check", with_gap, status=1).stdout
    kb = file("k.kb", induce("build", shared / "ai4r/marketing.csv").stdout)
    assert json.loads(induce("check", kb, "--json").stdout) == {"findings": []}
