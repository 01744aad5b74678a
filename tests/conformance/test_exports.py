"""The engine and every executable export, on the same cases. INDUCE_TEST_SEEDS sets the number of random bases."""

import numpy as np
import pytest

from induce.errors import InduceError
from induce.export.targets import exported
from induce.infer.consultation import Consultation
from induce.kb.parser import parse_kb
from induce.kb.storage import stored_in
from induce.kb.writer import kb_text
from induce.values import Kind
from tests.export.runners import as_text, native, python_module, run_clips
from tests.conformance.bases import AWKWARD_VALUES, BASES, sample

every_base = pytest.mark.parametrize("base", BASES)
FIGURES = ("confidence", "risk", "low", "high")
SQL_TYPES = {Kind.SYMBOL: "TEXT", Kind.NUMBER: "DOUBLE PRECISION", Kind.DATE: "TIMESTAMP", Kind.TIME: "TEXT"}


def converted(it, convert):
    return [{name: convert(value, it.kind(name)) for name, value in case.items()} for case in it.cases]


def close(expected):
    return pytest.approx(expected, rel=2e-11, abs=1e-12) if isinstance(expected, float | dict) else expected


def columns_of(outcome):
    value = "; ".join(outcome.value) if isinstance(outcome.value, tuple) else outcome.value
    figures = {name: getattr(outcome, name) for name in FIGURES}
    return {"predicted": None if outcome.guessed else value, "rule": outcome.rule and outcome.rule.number} | figures


def cases_without_unknowns(it):
    """For each case, whether every input and sub-goal is known, and the goal has a value."""
    facts = it.scores.run.facts
    is_open = [
        facts.domains[key].is_open(fact.codes) if isinstance(key, str) else fact.codes == 0
        for key, fact in facts.known.items()
    ]
    return it.scores.concluded & ~it.scores.guessed & ~np.any([it.scores.guessed, *is_open], axis=0)


def assert_the_engines_or_null(it, rows, due):
    """`due` names the columns that must be given in a case without unknowns."""
    for case, outcome, row, is_due in zip(it.cases, it.outcomes, rows, cases_without_unknowns(it), strict=True):
        expected = columns_of(outcome)
        lacks_risk = bool(it.kb.risks) and outcome.risk is None
        for column, found in row.items():
            name = column.removeprefix("predicted ")
            if found is not None or (name in due and is_due and not lacks_risk):
                assert found == close(expected[name]), f"{name} of {case} by\n{kb_text(it.kb)}"


def test_the_cases_reach_every_kind_of_result():
    outcomes = [outcome for base in BASES for outcome in sample(base).outcomes]
    kinds = [
        lambda it: it.guessed and isinstance(it.value, str),
        lambda it: it.guessed and it.low is not None,
        lambda it: it.value is None,
        lambda it: it.value is not None and not it.guessed and it.rule is None,
        lambda it: isinstance(it.value, tuple) and len(it.value) > 1,
        lambda it: isinstance(it.value, str) and it.confidence is None,
        lambda it: it.risk is not None,
    ]
    assert min(sum(map(kind, outcomes)) for kind in kinds) > 10
    assert set(AWKWARD_VALUES) <= set(sample("awkward").certain)


@every_base
def test_python(base):
    it = sample(base)
    module = python_module(it.kb)
    for case, text, outcome in zip(converted(it, native), converted(it, as_text), it.outcomes, strict=True):
        result = module["explain"](case)
        value = list(outcome.value) if isinstance(outcome.value, tuple) else outcome.value
        for name, expected in (
            outcome._replace(value=value, rule=outcome.rule and outcome.rule.number)._asdict().items()
        ):
            assert getattr(result, name) == close(expected), f"{name} of {case} by\n{kb_text(it.kb)}"
        assert module["predict"]({name: value for name, value in text.items() if value is not None}) == result.value


def test_python_keeps_the_likeliest_worlds_as_the_engine_does():
    def base(rights):
        findings = "".join(
            f"If x > 0\nthen f{at} is yes [{it} of 1000, no {1000 - it}]\n.\n" for at, it in enumerate(rights)
        )
        return parse_kb(findings + "".join(f"If f{at} is yes\nthen g is y\n.\n" for at in range(len(rights))))

    kb = base([601, 607, 613, 617, 619, 631, 641, 643, 647, 653, 659, 661, 673])
    expected = Consultation(kb, None, {"x": 1}).outcome.confidence
    assert python_module(kb)["explain"]({"x": 1}).confidence == close(expected) and expected < 0.99
    with pytest.raises(ValueError, match="4,096"):
        python_module(base([500] * 13))["explain"]({"x": 1})


@every_base
def test_sql(database, base):
    it = sample(base)
    as_stored = len(base) % 2
    types = {name: SQL_TYPES[it.kind(name) if as_stored else Kind.SYMBOL] for name in it.engine.inputs}
    cases = converted(it, lambda value, kind: (native if as_stored and kind is not Kind.TIME else as_text)(value, kind))
    rows = database.score(it.kb, types, [tuple(case[name] for name in types) for case in cases])
    # A sub-goal with evidence may really be something that leaves a later rule undecided.
    figures = () if it.engine.uncertain - {it.engine.goal} and base.startswith(("every", "gener")) else FIGURES
    assert_the_engines_or_null(
        it, rows, () if it.engine.goal in it.kb.collected and not figures else ("predicted", "rule", *figures)
    )
    if base in ("risk-rules", "support-rules", "points"):
        assert all(row["confidence"] and row.get("risk", 1) for row in rows if row["predicted"])
    if len(it.engine.stages) == 1 and not it.kb.attributes[it.engine.goal].calculated:
        # Unknown values lose nothing that a rule gives.
        assert [row["rule"] for row in rows] == [columns_of(outcome)["rule"] for outcome in it.outcomes]


@every_base
def test_clips(base, tmp_path):
    it = sample(base)
    numbers = converted(it, lambda value, kind: value if kind is Kind.NUMBER else as_text(value, kind))
    try:
        rows = run_clips(it.kb, numbers + converted(it, as_text), tmp_path / "rules.clp")
    except InduceError as refusal:
        assert "cannot express" in str(refusal)
        assert it.kb.collected or it.kb.risks or any(rule.formula for rule in it.kb.rules)
        return
    assert rows[: len(numbers)] == rows[len(numbers) :]
    is_alone = len(it.engine.stages) == 1
    assert_the_engines_or_null(it, rows[: len(numbers)], ("predicted", "rule", *["confidence", "risk"] * is_alone))


@every_base
def test_json(base):
    kb = sample(base).kb
    assert kb_text(stored_in(exported(kb, "json").encode(), "rules.json").kb) == kb_text(kb)
