"""The engine and every executable export, on the same cases."""

import pytest

from induce.export.targets import export_text
from induce.kb.storage import stored_in
from induce.values import Kind
from tests.export.runners import as_text, native, python_module, run_clips
from tests.export.suite import AWKWARD_VALUES, BASES, sample

every_base = pytest.mark.parametrize("base", BASES)
SQL_TYPES = {Kind.SYMBOL: "TEXT", Kind.NUMBER: "DOUBLE PRECISION", Kind.DATE: "TIMESTAMP"}


def converted(it, convert):
    return [{name: convert(value, it.kind(name)) for name, value in case.items()} for case in it.cases]


def test_the_cases_reach_every_kind_of_result():
    outcomes = [outcome for base in BASES for outcome in sample(base).outcomes]
    assert sum(outcome.guessed for outcome in outcomes) > 50
    assert sum(outcome.value is None and bool(outcome.candidates) for outcome in outcomes) > 50
    assert sum(not outcome.candidates for outcome in outcomes) > 50
    assert sum(bool(outcome.rule) and len(outcome.candidates) > 1 for outcome in outcomes) > 10
    assert set(AWKWARD_VALUES) <= set(sample("awkward").certain)


@every_base
@pytest.mark.parametrize("convert", [native, as_text])
def test_python(base, convert):
    it = sample(base)
    module = python_module(it.kb)
    for case, outcome in zip(converted(it, convert), it.outcomes, strict=True):
        expected = (outcome.value, outcome.confidence, outcome.rule and outcome.rule.number)
        assert module["explain"](case)[:3] == expected, case
        assert module["predict"]({name: value for name, value in case.items() if value is not None}) == outcome.value


@every_base
@pytest.mark.parametrize("convert", [native, as_text])
def test_sql(database, base, convert):
    it = sample(base)
    types = {name: SQL_TYPES[it.kind(name) if convert is native else Kind.SYMBOL] for name in it.engine.inputs}
    rows = [tuple(case[name] for name in types) for case in converted(it, convert)]
    assert database.predict(it.kb, types, rows) == it.certain


@every_base
def test_clips(base, tmp_path):
    it = sample(base)
    expected = [outcome.rule and (outcome.value, outcome.rule.number) for outcome in it.outcomes]
    numbers = converted(it, lambda value, kind: value if kind is Kind.NUMBER else as_text(value, kind))
    assert run_clips(it.kb, numbers + converted(it, as_text), tmp_path / "rules.clp") == expected * 2


@every_base
def test_json(base):
    kb = sample(base).kb
    back = stored_in(export_text(kb, "json").encode(), "rules.json").kb
    assert back.rules == tuple(rule._replace(line=None) for rule in kb.rules)
    assert (back.prompts, back.values, back.advice, back.goals) == (kb.prompts, kb.values, kb.advice, kb.goals)
