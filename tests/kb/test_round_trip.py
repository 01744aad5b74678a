from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.kb.model import Condition, Evidence, KnowledgeBase, Op, Rule
from induce.kb.parser import parse_kb
from induce.kb.storage import stored_in
from induce.kb.writer import kb_text, name_text, value_text
from induce.values import Kind

PIECES = [
    *["is", "IS", "not", "one of", "none of", "or", "and", "then", "If", "Otherwise", "Prompt", "Values", "Goal"],
    *'?.,"\\<>=*1a \n\t\u00a0\u2028\x1a\ufeff',
    *["(*", "*)", "[1 of 2]", "e\u0301"],
]
WORDS = st.lists(st.sampled_from(PIECES), max_size=4)
TEXT = st.text() | WORDS.map("".join) | WORDS.map(" ".join)

TYPED = """\
(* Café rules *)

1
If   revenue >= 2.5
and  region is one of north, Orléans
and  "what it is" is not "salt, coarse"
then risk is high [41 of 43]
.

2
Otherwise risk is low
.

Prompt revenue
What was last year's revenue,
in millions ?
.

Values region
north, Orléans
.
"""


def reread(kb):
    found = parse_kb(kb_text(kb))
    return replace(found, rules=tuple(rule._replace(line=None) for rule in found.rules))


def using_everywhere(name, value):
    tests = (
        Condition(name, Op.IS, (value,)),
        Condition(name, Op.IS_NOT, (value,), or_unknown=True),
        Condition(name, Op.IS, (value, "other")),
        Condition(name, Op.IS_NOT, ("other", value), or_unknown=True),
        Condition(name, Op.UNKNOWN),
        Condition(name, Op.KNOWN),
        Condition("number " + name, Op.LT, (), 1.0, Kind.NUMBER),
    )
    rules = Rule(1, tests, name, value, Evidence(1, 2)), Rule(2, (), name, value)
    return KnowledgeBase(rules, {name: "Well ?"}, {name: (value, "other")}, {(name, value): "Go."}, (name,))


@given(TEXT, TEXT.filter(lambda text: text != "other"))
def test_any_name_and_value_survive_in_every_position(name, value):
    kb = using_everywhere(name, value)
    assert reread(kb) == kb


def test_every_awkward_piece_survives_at_either_end_and_in_the_middle():
    for text in (form.format(it) for it in PIECES for form in ("{}", "{} a", "a {}", "a{}", "a {} a", "a {} ?")):
        kb = using_everywhere(text, text)
        assert reread(kb) == kb


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(-(10**10), 10**11))
def test_bounds_survive(number, seconds):
    tests = Condition("x", Op.GE, (), number, Kind.NUMBER), Condition("t", Op.LT, (), seconds, Kind.DATE, True)
    kb = KnowledgeBase((Rule(7, tests, "c", "y"),))
    assert reread(kb) == kb


@pytest.mark.parametrize("value", ["[30-50)", "<30", "salt and pepper", '3" nail', "it's", "b\\c", "R&D <new>", "007"])
def test_a_value_is_quoted_only_when_it_must_be(value):
    assert value_text(value) == value


@pytest.mark.parametrize("name", ["k=v", "lambda", "dog and cat", "this"])
def test_a_name_is_quoted_only_when_it_must_be(name):
    assert name_text(name) == name


def test_control_characters_are_written_as_escapes():
    assert value_text("\x1b[2J\x9b\u202e") == r'"\u001b[2J\u009b\u202e"'


@pytest.mark.parametrize(
    "content",
    [
        TYPED.replace("\n", "\r\n"),
        "\ufeff" + TYPED.replace("\n", "\r\n"),
        TYPED.replace("\n", "\r\n") + "\x1a",
        TYPED.replace("\n", "\r"),
        TYPED.replace("é", "e\u0301"),
        TYPED.replace("If   ", "If\t").rstrip(),
        TYPED.replace(".\n", ". \t\n"),
    ],
    ids=["crlf", "bom", "ctrl-z", "cr", "decomposed", "tab and no last newline", "trailing blanks"],
)
def test_a_file_typed_on_windows_or_macos_reads_as_a_clean_one(content):
    assert stored_in(content.encode(), "typed.kb").kb == parse_kb(TYPED)
