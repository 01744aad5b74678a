"""Scoring with numpy, against the reference engine. It has no gaps."""

import numpy as np

from induce.engine.batch.questions import count_questions
from induce.engine.batch.scoring import score_columns
from induce.engine.reference.asking import next_question
from induce.engine.reference.facts import UNASKED
from induce.tables.table import Column, symbols
from induce.values import Kind
from tests.conformance.bases import AWKWARD_VALUES, BASES
from tests.conformance.samples import DONT_KNOW, answers_of, columns_of, every_base, hold_to_reference, sample


def _column(name, kind, values):
    known = [None if value == DONT_KNOW else value for value in values]
    column = symbols(name, known) if kind is Kind.SYMBOL else Column(name, kind, np.array(known, float))
    return column._replace(stars=np.array([value == DONT_KNOW for value in values]))


def scores_for(engine, cases):
    columns = {name: _column(name, engine.kind(name), [case[name] for case in cases]) for name in engine.inputs}
    return score_columns(engine, columns, len(cases))


def test_the_cases_reach_every_kind_of_result():
    outcomes = [outcome for base in BASES for outcome in sample(base).outcomes]
    kinds = [
        lambda it: it.guessed and isinstance(it.value, str),
        lambda it: it.guessed and it.low is not None,
        lambda it: it.value is None,
        lambda it: it.value == (),
        lambda it: it.value is not None and not it.guessed and it.rule is None,
        lambda it: isinstance(it.value, tuple) and len(it.value) > 1,
        lambda it: isinstance(it.value, str) and it.confidence is None,
        lambda it: it.risk is not None,
    ]
    assert min(sum(map(kind, outcomes)) for kind in kinds) > 10
    assert set(AWKWARD_VALUES) <= set(sample("awkward").certain)
    for base in "support-tree-blanks", "risk-rules-blanks", "points-blanks":
        assert any(attribute.blank_matters for attribute in sample(base).engine.attributes.values())


@every_base
def test_outcomes(base):
    it = sample(base)
    scores = scores_for(it.engine, it.cases)
    hold_to_reference(it, [columns_of(scores.outcome(row)) for row in range(len(it.cases))])


@every_base
def test_the_count_of_questions(base):
    it = sample(base)
    cases, reasoner = it.cases[20:80], it.engine.reasoner
    for case, counted in zip(cases, count_questions(scores_for(it.engine, cases).run), strict=True):
        replies, so_far, asked = answers_of(it.engine, case), dict.fromkeys(case, UNASKED), 0
        while path := next_question(reasoner.run(so_far)):
            so_far[path[-1].name] = replies[path[-1].name]
            asked += 1
        assert counted == asked, case
