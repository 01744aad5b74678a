"""The CLIPS export, run in CLIPS, against the reference engine."""

import subprocess
import sys

import pytest

from induce.errors import InduceError
from induce.export.spellings import blanks
from induce.kb.parser import parse_kb
from induce.values import Kind, spell
from tests.conformance.bases import BASES, written
from tests.conformance.samples import DONT_KNOW, Gap, hold_to_reference, sample
from tests.export.runners import run_clips
from tests.verify.small_worlds import as_if_learned, text_of

EVERY_COLUMN = ("predicted", "rule", "confidence", "risk")


def no_rule_decides(own, place):
    return own.outcomes[place].rule is None


def has_an_open_subgoal(own, place):
    """Whether the reference knows something of a sub-goal that no one rule gave it."""
    run = own.runs[place]
    below = [result for name, result in run.results.items() if name != own.engine.goal]
    return any(result.verdict.candidates.rules and result.verdict.rule is None for result in below)


def mixes_evidence(own, place):
    weights = own.runs[place].top.verdict.weights
    return len({str((rule.probabilities, rule.evidence)) for rule, _ in weights}) > 1


GAPS = [
    Gap("a guess", EVERY_COLUMN, lambda own, place: own.outcomes[place].guessed, "support-tree"),
    Gap("every way to fill in the unknowns agrees, but no rule holds", EVERY_COLUMN, no_rule_decides, "either-way"),
    Gap("what is left possible of a sub-goal settles a test", EVERY_COLUMN, has_an_open_subgoal, "generated-0"),
    Gap("a mixture of the evidence of several rules", ("confidence", "risk"), mixes_evidence, "risk-rules"),
    Gap(
        "figures that rest on the evidence or the Risk of a sub-goal",
        ("confidence", "risk"),
        lambda own, place: bool(own.engine.plan.uncertain or own.engine.plan.risk_from),
        "twenty-findings",
    ),
]


def needs_arithmetic(program):
    for stage in program.stages.values():
        if stage.method != "first match" or stage.interval or (stage.risk and stage.risk.formula):
            return True
        for rule in stage.rules:
            if (rule.formula and rule.constant is None) or any(test.formula for test in rule.tests):
                return True
    return any(attribute.clip for attribute in program.attributes.values())


def as_given(own, case, numbers_as_text):
    """None is left out by the runner."""
    given = {}
    for name, value in case.items():
        if value is None:
            given[name] = blanks(own.engine.attributes[name])[0]
        elif value == DONT_KNOW:
            given[name] = DONT_KNOW if numbers_as_text else None
        elif own.kind(name) is Kind.NUMBER and not numbers_as_text:
            given[name] = value
        else:
            given[name] = spell(value, own.kind(name))
    return given


@pytest.mark.parametrize("base", BASES)
def test_it_gives_the_references_answer(base, tmp_path):
    own = sample(base)
    cases = [as_given(own, case, as_text) for as_text in (False, True) for case in own.cases]
    if needs_arithmetic(own.engine.program):
        with pytest.raises(InduceError, match="cannot express"):
            run_clips(own.kb, cases, tmp_path / "rules.clp")
        return
    rows = run_clips(own.kb, cases, tmp_path / "rules.clp")
    assert rows[: len(own.cases)] == rows[len(own.cases) :]
    hold_to_reference(own, rows[: len(own.cases)], GAPS)


@pytest.fixture
def predicted(tmp_path):
    def run(kb, name, *values):
        return [row["predicted"] for row in run_clips(kb, [{name: value} for value in values], tmp_path / "rules.clp")]

    return run


@pytest.mark.parametrize(("test", "value"), [("x < 5", "3"), ("x is p", "p"), ("x < 2024-01-01", "2023-05-05")])
def test_a_learned_mark_speaks_only_of_blanks(predicted, test, value):
    entries = ["If x is ?\nthen g is rare", f"If {test}\nthen g is usual"]
    given = "", "NULL", None, "*", value
    assert predicted(parse_kb(text_of(entries)), "x", *given) == ["rare", "rare", "rare", "rare", "usual"]
    assert predicted(parse_kb(text_of(as_if_learned(entries))), "x", *given) == ["rare", "rare", None, None, "usual"]


def test_beside_yes_and_no_another_word_is_unknown(predicted):
    kb = written("If stroke is yes | then plan is treat", "Otherwise plan is wait")
    assert predicted(kb, "stroke", "Y", "n", "yse", "unknown") == ["treat", "wait", None, None]


@pytest.mark.parametrize("gives", ["is", "="])
def test_a_number_outside_its_range_is_no_conclusion_and_unknown_to_other_rules(predicted, gives):
    entries = f"If x < 1 | then dose {gives} 1500", f"Otherwise dose {gives} 5", "Range dose | 0 to 1000"
    assert predicted(written(*entries), "x", 0, 2) == [None, "5" if gives == "is" else 5]
    above = written(*entries, "If dose is ? | then g is ask", "Otherwise g is give")
    assert predicted(above, "x", 0, 2) == ["ask", "give"]


def test_a_subgoal_is_unknown_only_if_it_is_sure_to_be_open(predicted):
    asking = "If s is ? | then g is ask", "Otherwise g is go"
    assert predicted(written("If x > 5 | then s is high", "Otherwise s is low", *asking), "x", None) == ["ask"]
    # The engine finds that s is high either way, and goes on.
    assert predicted(written("If x > 5 | then s is high", "If x <= 5 | then s is high", *asking), "x", None) == [None]
    assert predicted(written("If x > 5 | then s is high", "Range x | 6 to 9", *asking), "x", None) == [None]


def test_the_printer_needs_no_numpy():
    code = "import sys, induce.export.clips; sys.exit('induce.engine.batch' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
