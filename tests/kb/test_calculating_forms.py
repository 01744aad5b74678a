from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.kb.entry_parser import parse_document
from induce.kb.formats.json import kb_json, parse_json_kb
from induce.kb.formula import Call, Name, Number, negated
from induce.kb.formula_parser import parse_formula
from induce.kb.model import Amount, Evidence, KnowledgeBase, Range, Rule
from induce.kb.parser import parse_kb
from induce.kb.storage import load_kb
from induce.kb.writer import formula_text, kb_text
from induce.values import Kind
from tests.kb.test_round_trip import TEXT

EVERY_FORM = """\
Let body mass = weight / (height * height)   (* this is kg a square metre *)
.
Range members
1 to 20, whole
.
If   members > 8
then limit = 5712 + 583 *
     (members - 8)
.
Otherwise limit = max(900, 714 * members) [32 of 40, low -1.5, high 2e3]
.
If   body mass >= 30
and  income <= 2 * limit or ?
and  weight > 70 kg
and  start < 17:00
then referral is dietician [41 of 43.5, "a, b" 1.5, no 1]
and  add 1 to severity
and  add to cart is yes
and  k=v is yes
.
Add 85 * area - "time to go" to price [9 of 9, mean 4.5, spread 2]
.
Let stay = left - came
.
Let age = (2027-01-04 - born) / 365.25
.
Collect referral
.
Risk k=v is yes = 1 / (1 + exp(3.1 - 0.42 * severity))
.
Cost income
200
.
Clip area
at least 20
.
Interval price
0.9 * price to price + 12
.
"""


def without_lines(kb):
    return replace(kb, rules=tuple(rule._replace(line=None) for rule in kb.rules))


def test_every_form_is_read():
    kb = parse_kb(EVERY_FORM)
    assert (kb.rule_count, len(kb.rules)) == (7, 10)
    assert kb.rules[0].conclusion == Call("/", (Name("weight"), Call("*", (Name("height"), Name("height")))))
    assert kb.rules[3].evidence == Evidence(41, 43.5, (("a, b", 1.5), ("no", 1)))
    assert [it.conclusion for it in kb.rules[4:7]] == [Amount(Number(1)), "yes", "yes"]
    assert (kb.ranges["members"], kb.clips["area"], kb.cost("income")) == (Range(1, 20, True), Range(20), 200)
    about = kb.attributes
    assert (about["weight"].unit, about["start"].kind, about["born"].kind) == ("kg", Kind.TIME, Kind.DATE)
    assert {name for name, it in about.items() if it.or_date} == {"left", "came"}


def test_every_form_survives_text_and_json():
    kb = without_lines(parse_kb(EVERY_FORM))
    assert without_lines(parse_kb(kb_text(kb))) == kb == parse_json_kb(kb_json(kb), "rules.json")


FORMULAS = st.recursive(
    st.floats(-1e9, 1e9).map(lambda it: Number(it + 0.0)) | TEXT.map(Name),
    lambda inner: st.one_of(
        st.builds(Call, st.sampled_from([*"+*/^", "min"]), st.tuples(inner, inner)),
        st.builds(Call, st.sampled_from(["abs", "ln"]), st.tuples(inner)),
        inner.map(negated),
    ),
    max_leaves=8,
)


@given(FORMULAS)
def test_a_formula_reads_back_as_it_was_written(formula):
    assert parse_formula(formula_text(formula)) == formula
    kb = KnowledgeBase((Rule(1, (), "the total", Amount(formula)), Rule(2, (), "the other", formula)))
    assert without_lines(parse_kb(kb_text(kb))) == kb


@given(st.integers(0, len(EVERY_FORM)), st.integers(0, 9), st.text('\n ."(*)?,<[]=+^-toisadd019', max_size=4))
def test_any_edit_gives_rules_or_a_located_error(at, cut, inserted):
    try:
        assert parse_kb(EVERY_FORM[:at] + inserted + EVERY_FORM[at + cut :]).rules
    except InduceError as fault:
        assert fault.line


def test_advice_with_a_lone_full_stop_is_written_so_that_it_reads():
    kb = KnowledgeBase((Rule(1, (), "g", "y"),), advice={("g", "y"): "Wait.\n.\nThen go."})
    assert parse_kb(kb_text(kb)).advice["g", "y"].endswith("Then go.")


def test_a_document_changes_one_entry_and_keeps_every_other_byte():
    text = "(* mine *)\r\n1\r\nIF a is p (* why *)\r\nthen g is y\r\n.\r\n\r\nOtherwise  g is n\r\n.  (* end *)"
    document = parse_document(text, "rules.kb")
    assert document.comments_in(document.entries[0]) == ["(* why *)"]
    assert document.edited({}) == text
    assert (
        document.edited({0: "Let x = 1\n.\n"}) == "(* mine *)\r\nLet x = 1\r\n.\r\n" + text[text.index("\r\nOther") :]
    )


def test_included_rules_come_after_and_their_declarations_give_way(file, folder):
    (folder / "parts").mkdir()
    file("parts/a.kb", 'Include "b.kb"\n.\nIf x > 1\nthen s is y\n.\nPrompt x\nTheirs?\n.\nGoal s\n.')
    file("parts/b.kb", "Otherwise s is n\n.\nCost x\n5\n.")
    kb = load_kb(
        file("top.kb", "Include parts/a.kb\n.\nInclude parts/b.kb\n.\nIf s is y\nthen g is y\n.\nPrompt x\nMine?\n.")
    )
    assert [rule.label for rule in kb.rules] == ["1", "1 of parts/a.kb", "1 of parts/b.kb"]
    assert (kb.prompts, kb.costs, kb.goals) == ({"x": "Mine?"}, {"x": 5}, ("g",))


def test_a_circle_of_includes_is_named(file):
    file("b.kb", 'Otherwise g is y\n.\nInclude "a.kb"\n.')
    with pytest.raises(InduceError, match=r"b\.kb, line 3.*circle of includes"):
        load_kb(file("a.kb", 'Include "b.kb"\n.'))


def test_an_included_file_that_is_no_base_is_not_shown(file, folder):
    file("secret.kb", "password hunter2")
    (folder / "link.kb").symlink_to(file("secret.txt", "Otherwise g is hunter2\n."))
    for name in "secret.kb", "link.kb":
        with pytest.raises(InduceError) as caught:
            load_kb(file("a.kb", f'Include "{name}"\n.'))
        assert "hunter2" not in str(caught.value) and "password" not in str(caught.value)


def test_a_formula_that_is_only_a_number_is_a_plain_bound():
    assert parse_kb("If x > - (2)\nthen g is y\n.") == parse_kb("If x > -2\nthen g is y\n.")
