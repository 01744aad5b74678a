"""What each part of DMN and FEEL comes to, and what is refused."""

import json

import pytest

from induce.errors import InduceError
from tests.decisions.models import DMN, decide, imported, model, table

ROWS = ['< 5|"low"', '[3..8]|"high"', '> 2|"low"']
AMOUNTS = ["< 5|10", "[3..8]|30", "(2..9)|10"]


@pytest.mark.parametrize(
    ("policy", "rows", "choices", "results"),
    [
        ("FIRST", ROWS, {}, {4: "low", 6: "high"}),
        ("PRIORITY", ROWS, {"values": '"high", "low"'}, {4: "high", 1: "low"}),
        ("RULE ORDER", ROWS, {}, {4: ("low", "high"), 6: ("high", "low")}),
        ("OUTPUT ORDER", ROWS, {"values": '"high", "low"'}, {4: ("high", "low"), 9: ("low",)}),
        ("COLLECT", ROWS[:2], {"default": '"none"'}, {4: ("low", "high"), 9: ("none",)}),
        ("COLLECT/SUM", AMOUNTS, {}, {4: 50, 1: 10, 9: None}),
        ("COLLECT/SUM", ["< 2, < 5|10"], {"default": "-1"}, {1: 10, 9: -1}),
        ("COLLECT/MIN", AMOUNTS, {}, {4: 10, 9: None}),
        ("COLLECT/MAX", AMOUNTS, {}, {4: 30, 1: 10}),
        ("COLLECT/MAX", ["< 5|x * 10", "[3..8]|35"], {}, {3: 35, 4: 40, 1: 10, 6: 35, 9: None}),
        ("COLLECT/COUNT", AMOUNTS, {}, {4: 2, 1: 1, 9: 0}),
        ("FIRST", ["< 2|null", '< 5|"a"'], {"default": '"b"'}, {1: None, 3: "a", 6: "b"}),
        ("UNIQUE", ['null|"none"', 'not(null)|"some"'], {}, {None: "none", 1: "some"}),
        ("FIRST", ['not(1, [3..4])|"a"', '-|"b"'], {}, {1: "b", 2: "a", 3.5: "b", None: None}),
        ("FIRST", [']3..6[|"a"', '[-1..0]|"b"'], {}, {3: None, 4: "a", 6: None, -1: "b"}),
    ],
)
def test_hit_policies(policy, rows, choices, results):
    kb = imported(model(table(policy, ["x"], rows, **choices)))
    assert {x: decide(kb, x=x) for x in results} == results


@pytest.mark.parametrize(
    ("feel", "expected"),
    [
        ("10 + 20 / -5 - -3", 9),
        ("-2 ** 2 + 2 ** 3 ** 2", 68),
        ("10 ** -5", 1e-5),
        (".872 + 1.2e1", 12.872),
        ("10 + null", None),
        ("(10 + 20) / 0", None),
        ("modulo(-12, 5) + mean([1, 2]) + max([x, y]) + ceiling(1.2)", 10.5),
        ("decimal(2.5, 0) + decimal(3.5, 0) + decimal(0.125, 2) + floor(1.56, 1)", 7.62),
        ("1 + (if x > y then 10 else 20) // a remark", 11),
        ('if x between 1 and 4 and s in ("a", "b") then "in" else "out"', "in"),
        ("x in (1..4) or x in > 7", "false"),
        ("x = y + 2", "true"),
        ("p and q", "false"),
        ("not(p) or q", "true"),
        ("p or q", None),
        ('"\\u6a2a\\"" + (if p then "a" else "b")', '横"b'),
        ("true", "true"),
        ('["b", "a"]', ("b", "a")),
    ],
)
def test_literal_expressions(feel, expected):
    assert decide(imported(model(feel)), x=4, y=2, s="a", p="false", q=None) == expected


def test_text_with_allowed_values_can_be_joined():
    kinds = '<itemDefinition name="t"><typeRef>string</typeRef><allowedValues><text>"A", "B"</text></allowedValues>'
    kb = imported(model('"You are " + Work Status', {"Work Status": "t"}, kinds + "</itemDefinition>"))
    assert decide(kb, **{"Work Status": "B"}) == "You are B"


def test_names_may_hold_keywords_and_signs():
    inputs = {"years in service": "number", "net-pay": "number"}
    assert decide(imported(model("years in service + net-pay", inputs)), **dict.fromkeys(inputs, 2)) == 4


def test_dates_and_times():
    rows = ['< date("2024-03-01")|-|-|"early"', '-|> duration("P30D")|< time("17:00:00")|"slow"', '-|-|-|"fine"']
    kb = imported(model(table("FIRST", ["a", "b - a", "t"], rows), {"a": "date", "b": "date", "t": "time"}))
    results = [decide(kb, a=a, b="2024-04-15", t="16:00") for a in ("2024-02-01", "2024-03-10", "2024-04-01")]
    assert results == ["early", "slow", "fine"]


@pytest.mark.parametrize(
    ("logic", "cause"),
    [
        ("for i in 1..3 return i", "a for loop"),
        ("some i in [1] satisfies i > 0", "a loop with some"),
        ("function(a) a + 1", "a function definition"),
        ("{a: 1}", "a context in braces"),
        ("upper case(s)", 'the function "upper case"'),
        ('starts with(s, "a")', 'the function "starts with"'),
        ('"Hello " + s', 'free text "s"'),
        ('s < "b"', "which is no number"),
        ("x.year", 'the property "year"'),
        ("x +", "is not FEEL"),
        ("(" * 3000 + "-x" + ") + 1" * 3000, "nested too deeply"),
        ("<invocation/>", "a boxed invocation"),
        ("<description/>", "without a table or an expression"),
        (table("LAST", ["x"], ["1|2"]), 'no hit policy called "LAST"'),
        (table("FIRST", ["x"], ["1|2|3"]), "3 cells for 2 columns"),
        (table("COLLECT", ["x"], ["1|1", "2|x + 1"]), 'line 3: in row 2 of "d", a list with a calculated item'),
    ],
    ids=lambda it: it[:20],
)
def test_what_is_beyond_is_refused_by_name_and_place(logic, cause):
    with pytest.raises(InduceError, match=cause) as refusal:
        imported(model(logic))
    assert str(refusal.value).startswith("m.dmn, line ") and '"d"' in str(refusal.value)


def test_entities_are_not_expanded(induce, file):
    file("secret.txt", "hidden")
    for entity in '"hidden"', 'SYSTEM "secret.txt"':
        file("m.dmn", f"<!DOCTYPE d [<!ENTITY e {entity}>]>" + model('"x"').replace('"x"</', '"&e;"</'))
        result = induce("import", "m.dmn", status=2)
        assert "entities are not expanded" in result.stderr and "hidden" not in result.output


def test_files_as_editors_save_them(induce, file):
    xml = model('"é"')
    for encoding, name in ("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("latin-1", "ISO-8859-1"):
        file("m.xml", f'<?xml version="1.0" encoding="{name}"?>\r\n{xml}'.encode(encoding))
        assert "d is é" in induce("import", "m.xml").stdout
    assert "not XML" in induce("import", file("m.dmn", xml[:90]), status=2).stderr
    assert "not a DMN model" in induce("import", file("m.dmn", xml.replace(DMN, "urn:bpmn")), status=2).stderr


def test_a_description_stays_a_comment():
    xml = model("1").replace('<variable name="d"/>', "<description>a *)\nLet e = 2\n.\n(* b</description>")
    assert list(imported(xml).rules_for) == ["d"]


@pytest.mark.parametrize(("policy", "pairs"), [("UNIQUE", 3), ("ANY", 2), ("FIRST", 0)])
def test_an_overlap_that_the_policy_forbids_is_reported_with_a_case(induce, file, policy, pairs):
    file("m.dmn", model(table(policy, ["x"], ROWS)))
    assert induce("import", "m.dmn").stderr.count("both hold when x is") == pairs
    findings = json.loads(induce("check", "m.dmn", "--json", status=int(pairs > 0)).stdout)["findings"]
    forbidden = [it for it in findings if it.get("forbidden")]
    assert len(forbidden) == pairs
    if pairs:
        assert 'row 1 and row 2 of "d"' in forbidden[0]["message"] and 3 <= forbidden[0]["example"]["x"] < 5


def test_commands_take_a_model_directly_and_name_its_rows(induce, file):
    file("old.dmn", model(table("UNIQUE", ["x"], ['< 5|"low"', '>= 5|"high"'])))
    file("new.dmn", model(table("FIRST", ["x"], ['< 6|"low"', '< 2|"none"', '>= 5|"high"'])))
    assert 'row 2 of "d"' in induce("check", "new.dmn", status=1).stdout
    assert 'row 2 of "d"' in induce("diff", "old.dmn", "new.dmn", status=1).stdout
    assert 'row 2 of "d"' in induce("consult", "old.dmn", input="7\n").output
    assert "7,high,1.0,2" in induce("predict", "old.dmn", file("cases.csv", "x\n7\n")).stdout


@pytest.mark.parametrize(
    ("logic", "with_null", "with_three"),
    [
        ("x * y", None, 0),
        ("max(x, 20)", None, 20),
        ('if x >= y then "a" else "b"', "b", "a"),
        ('if y <= x then "a" else "b"', None, "a"),
        (table("FIRST", ["x + 1"], ['> 0|"a"', '-|"b"']), None, "a"),
    ],
)
def test_allowed_values_do_not_stand_in_for_a_null_in_arithmetic(logic, with_null, with_three):
    """FEEL gives null, or passes on to "b". The rules must do that or conclude nothing, and never give more."""
    allowed = "<typeRef>number</typeRef><allowedValues><text>[0..10]</text></allowedValues>"
    kb = imported(model(logic, {"x": "t", "y": "number"}, f'<itemDefinition name="t">{allowed}</itemDefinition>'))
    assert (decide(kb, x=None, y=0), decide(kb, x=3, y=0)) == (with_null, with_three)
    assert kb.ranges["x"][:2] == (0, 10)
