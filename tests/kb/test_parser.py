import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.kb.model import Op
from induce.kb.parser import parse_kb
from induce.kb.writer import kb_text

WHOLE = """(* A comment
   over two lines. *)
1
IF   revenue >= 2.5   (* millions *)
AND  region is one of north, east
and  "what it is" is not "salt, coarse"
and  audit is ?
and  opened < 2024-03-31 or ?
and  age is <30
Then risk is high [41 of 43]
.

otherwise risk is low
.

Prompt revenue
What was it (* really *) ?
.

Values region
north, east,
south
west
.

Advice risk is high
Send it on.

Today.
.

Goal risk
.
"""


def test_the_whole_language():
    kb = parse_kb(WHOLE)
    first, second = kb.rules
    assert [test.op for test in first.conditions] == [Op.GE, Op.IS, Op.IS_NOT, Op.UNKNOWN, Op.LT, Op.IS]
    assert first.conditions[2][::2][:2] == ("what it is", ("salt, coarse",))
    assert first.conditions[4].or_unknown and first.conditions[5].values == ("<30",)
    assert (first.evidence, second.number, second.conditions) == ((41, 43, ()), 2, ())
    assert kb.prompts == {"revenue": "What was it (* really *) ?"}
    assert kb.values == {"region": ("north", "east", "south", "west")}
    assert kb.advice == {("risk", "high"): "Send it on.\n\nToday."}
    assert kb_text(parse_kb(kb_text(kb))) == kb_text(kb)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("If a is p\nthne g is y\n.", 2, 'did you mean "then"'),
        ("If a is p\nthen g is y\n\nIf a is q\nthen g is n\n.", 4, 'only "."'),
        ("If a is p\nthen g is y", 2, "ends too early"),
        ("If a = p\nthen g is y\n.", 1, 'expected "is"'),
        ("If a is p and b is q\nthen g is y\n.", 1, "one condition a line"),
        ("If a is p then g is y\n.", 1, "one condition a line"),
        ("If a is p, q\nthen g is y\n.", 1, "is one of"),
        ("If a is p\nor a is q\nthen g is y\n.", 2, "second rule"),
        ("If a > 03/04/2024\nthen g is y\n.", 1, "not a date"),
        ("If a > 1,000\nthen g is y\n.", 1, "thousands"),
        ("Let a = (b + 1\n.", 1, "never closed"),
        ("Let a = b +\n  c % 2\n.", 2, "only + - * / ^"),
        ("Let a = log(b)\n.", 1, "no function"),
        ("Let a = 1e999\n.", 1, "too large"),
        ("Let a = " + "abs(" * 99 + "1" + ")" * 99 + "\n.", 1, "nested over"),
        ("Let a = b + 1\n.\nLet b = 2 * a\n.", 1, "circle"),
        ("Let a = b + 1\n.\nIf b is tall\nthen g is y\n.", 3, "used in arithmetic"),
        ("Let a = 1\n.\nAdd 2 to a\n.", 3, "both concluded and added to"),
        ("Let a = 2024-01-01 * 2\n.", 1, "a date can only"),
        ("Let b = 2\n.\nIf a > 2 b\nthen g is y\n.", 3, "write *"),
        ("Add 1\n.", 1, 'expected "to"'),
        ("Let a = b\n.\nRange b\n5 to 1\n.", 4, "lower end"),
        ("Let a = b\n.\nCost b\n-1\n.", 4, "0 or more"),
        ("Let a = b\n.\nCollect a\n.", 3, "list of values"),
        ("Otherwise g is y [5 of 6, n 2]\n.", 1, "more cases"),
        ('Include "notes.txt"\n.', 1, "only .kb files"),
        ('Include "absent.kb"\n.', 1, "no such file"),
        ('If a is "p\nthen g is y\n.', 1, "quote is never closed"),
        ("(* open\nIf a is p\nthen g is y\n.", 1, "comment is never closed"),
        ("Otherwise g is y [5 of 3]\n.", 1, "more cases right"),
        ("Otherwise goal is y\n.\nGoal gaol\n.", 3, 'did you mean "goal"'),
        ("If a > 1\nthen g is y\n.\nIf a is tall\nthen g is n\n.", 4, "compared as a number"),
        ("Otherwise g is y\n.\nPrompt g\nx\n.\nPrompt g\ny\n.", 6, "second Prompt"),
    ],
)
def test_errors_say_where_and_what(text, line, words):
    with pytest.raises(InduceError) as caught:
        parse_kb(text)
    assert caught.value.line == line and words in caught.value.cause


def test_an_error_points_with_a_caret():
    with pytest.raises(InduceError, match=r"If a > 2 % 3\n {13}\^"):
        parse_kb("If a > 2 % 3\nthen g is y\n.")


@given(st.integers(0, len(WHOLE)), st.integers(0, 9), st.text('\n ."(*)?,<[]\\isnot019', max_size=4))
def test_any_edit_gives_rules_or_a_located_error(at, cut, inserted):
    try:
        assert parse_kb(WHOLE[:at] + inserted + WHOLE[at + cut :]).rules
    except InduceError as fault:
        assert fault.line
