import html
import re
import subprocess
from xml.etree import ElementTree

import pytest

from induce.errors import InduceError
from induce.export.pictures.flow import flow_of
from induce.kb.model import Condition, KnowledgeBase, Op, Rule
from induce.kb.parser import parse_kb
from induce.values import parse_number
from tests.conformance.bases import AWKWARD_VALUES, BASES
from tests.conformance.samples import DONT_KNOW, sample
from tests.export.runners import exported

ONE_LINE = [value for value in AWKWARD_VALUES if value.isprintable() and 0 < len(value) <= 22]
MENU = KnowledgeBase(tuple(Rule(at, (Condition("a", Op.IS, (it,)),), "c", str(at)) for at, it in enumerate(ONE_LINE)))


def admits(label, value):
    if isinstance(value, str):
        return value in re.split(", | or ", label)
    compare = {"<": value.__lt__, "≤": value.__le__, ">": value.__gt__, "≥": value.__ge__, "": value.__eq__}
    return any(
        all(compare[sign](parse_number(bound)) for sign, _, bound in (it.rpartition(" ") for it in span.split(" and ")))
        for span in re.split(", | or ", label)
    )


@pytest.mark.parametrize("base", ["profit", "support-tree", "support-rules"])
def test_following_the_arrows_gives_the_engines_conclusion(base):
    it = sample(base)
    flow = flow_of(it.kb, None, 500)
    undrawn = {None, DONT_KNOW, "never seen"}
    complete = [pair for pair in zip(it.cases, it.certain, strict=True) if undrawn.isdisjoint(pair[0].values())]
    assert len(complete) > 10
    for case, conclusion in complete:
        at = 0
        while flow.boxes[at].kind == "question":
            name = next(name for name in case if name in " ".join(flow.boxes[at].lines))
            [at] = [way.end for way in flow.arrows if way.start == at and admits(" ".join(way.lines), case[name])]
        assert " ".join(flow.boxes[at].lines).startswith(f"{it.engine.goal} is {conclusion} r")


def test_leaves_have_evidence_and_a_colour_for_each_class():
    kb = parse_kb("If a is p\nthen c is y [4 of 5]\n.\nIf a is q\nthen c is n\n.\nIf a is r\nthen c is y\n.\n")
    _, first, second, third = flow_of(kb, None, 60).boxes
    assert first.lines == ["c is y", "rule 1: 4 of 5"]
    assert first.fill == third.fill != second.fill


def drawn(text):
    return [" / ".join(box.lines) for box in flow_of(parse_kb(text), None, 60).boxes]


def test_a_leaf_shows_its_risk():
    rules = "If a is p\nthen c is y [6 of 8]\n.\nIf a is q\nthen c is n [8 of 10]\n.\nRisk c is y\n.\n"
    # The average is (8 + 1) / (18 + 2), and two rows at that are added to each rule's.
    assert drawn(rules)[1:] == ["c is y / risk of y: 69% / rule 1: 6 of 8", "c is n / risk of y: 24% / rule 2: 8 of 10"]


def test_a_leaf_shows_its_number_and_interval():
    rules = "If x < 1\nthen g = 5 [8 of 10, low 4, high 7]\n.\nIf x >= 1\nthen g = 2 * y\n.\n"
    assert drawn(rules) == ["x?", "g = 5 / 80% from 4 to 7 / rule 1: 10 rows", "g = 2 * y / rule 2"]


def test_arithmetic_is_shown_in_the_box_that_needs_it():
    terms = "If a is p\nthen add 2 to s\n.\nAdd -1 to s\n.\n"
    rules = "If s >= 1\nand x < 2 * y\nthen c is y\n.\nIf s >= 1\nand x >= 2 * y\nthen c is n\n.\n"
    boxes = ["s / + 2 if a is p / -1", "no conclusion", "x < 2 * y?", "c is y / rule 3", "c is n / rule 4"]
    assert sorted(drawn(terms + rules)) == sorted(boxes)


@pytest.mark.parametrize("base", [name for name in BASES if name.startswith(("every", "gener"))][::3])
def test_a_base_is_drawn_or_refused_by_name(base):
    it = sample(base)
    if it.kb.is_summed(it.engine.goal) or set(it.kb.collected) & set(it.engine.stages):
        with pytest.raises(InduceError, match=r"dot cannot express (Collect|a sum as the goal)"):
            exported(it.kb, "dot")
    else:
        assert flow_of(it.kb, None, 20).boxes


def test_a_large_base_is_cut_with_a_note():
    wide = parse_kb("".join(f"If x < {at}\nthen c is {at % 2}\n.\n" for at in range(200)))
    for kb in wide, sample("car-fault").kb:
        flow = flow_of(kb, None, 12)
        assert 3 < len(flow.boxes) <= 12
        assert "top levels" in flow.note
    assert flow_of(sample("profit").kb, None, 12).note is None


def test_graphviz_draws_awkward_text_as_it_is(graphviz):
    drawn = subprocess.run([graphviz, "-Tsvg"], input=exported(MENU, "dot").encode(), capture_output=True, check=True)
    texts = {node.text.strip() for node in ElementTree.fromstring(drawn.stdout).findall(".//{*}text")}
    assert set(ONE_LINE) <= texts


def test_mermaid_labels_hold_no_markup():
    labels = re.findall(r'-->\|"(.*)"\|', exported(MENU, "mermaid"))
    assert [html.unescape(re.sub(r"#(\d+;)", r"&#\1", label)) for label in labels] == ONE_LINE
    assert not re.search(r'[<>"`*%&#;|$\\]', re.sub(r"#\d+;", "", "".join(labels)))
