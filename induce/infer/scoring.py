"""Running the rules on columns of cases."""

from collections.abc import Mapping

import numpy as np

from induce.infer.asking import next_question
from induce.infer.domain import UNKNOWN
from induce.infer.engine import Answers, Engine, Run
from induce.infer.facts import Fact
from induce.infer.grouping import group_rows
from induce.infer.outcomes import Scores, scores_of
from induce.kb.formula import names_in
from induce.parallel import each
from induce.tables.table import Array, Column


def answers_from(engine: Engine, columns: Mapping[str, Column], count: int) -> dict[str, Fact]:
    facts = each(lambda name: engine.answer(name, columns.get(name), count), engine.inputs, count)
    return dict(zip(engine.inputs, facts, strict=True))


def score(engine: Engine, answers: Answers, count: int) -> Scores:
    """`risk` is the goal's, or else that of a sub-goal that has one."""
    scores = scores_of(engine.run(answers, count))
    if below := engine.for_risk_below:
        scores.risk = score(below, {name: answers[name] for name in below.inputs}, count).risk
    return scores


def score_columns(engine: Engine, columns: Mapping[str, Column], count: int) -> Scores:
    return score(engine, answers_from(engine, columns, count), count)


def run_so_far(engine: Engine, answers: Answers, asked: Mapping[str, Array], count: int) -> Run:
    """The run in the middle of consultations. `asked` says for each input in which cases it has been."""

    def so_far(name: str) -> Fact:
        unasked = Fact(np.asarray(engine.domains[name].unasked), *[np.asarray(np.nan)] * 2)
        return answers[name].where(~asked[name], unasked)

    return engine.run({name: so_far(name) for name in engine.inputs}, count, asking=True)


def _names_in_arithmetic(engine: Engine) -> set[str]:
    rules = [rule for stage in engine.stages.values() for rule in stage.rules]
    compared = [name for rule in rules for test in rule.conditions if test.formula for name in test.names]
    return {*compared, *names_in(*(rule.formula for rule in rules))}


def count_questions(engine: Engine, answers: Answers, count: int) -> Array:
    """How many questions a consultation would ask for each row. Rows go together while they stand the same."""
    inputs, by_number = engine.inputs, _names_in_arithmetic(engine)
    told = [answers[name].numbers if name in by_number else answers[name].codes for name in inputs]
    told = [group_rows([column], count).which if column.dtype.kind == "f" else column for column in told]
    questions, rows = np.zeros(count, int), np.arange(count)
    members, which = rows[:1], np.zeros(count, np.intp)
    asked = np.zeros((len(members), len(inputs)), bool)
    while len(rows) and inputs:
        cases = {name: fact.take(members) for name, fact in answers.items()}
        run = run_so_far(engine, cases, dict(zip(inputs, asked.T, strict=True)), len(members))
        columns = [column for result in run.results.values() for column in result.distinctions()]
        for name, column, was_asked in zip(inputs, told, asked.T, strict=True):
            lingers = name in by_number or name in engine.stages
            columns.append(np.where(was_asked, column[members] if lingers else cases[name].codes != UNKNOWN, -1))
        alike = group_rows(columns, len(members))
        paths = [next_question(run, row) for row in alike.members.tolist()]
        wanted = np.array([inputs.index(path[-1].name) if path else -1 for path in paths])
        which = alike.which[which]
        rows, which = rows[going_on := wanted[which] >= 0], which[going_on]
        questions[rows] += 1
        replies, asking = np.zeros(len(rows), int), wanted[which]
        for position in set(wanted.tolist()) - {-1}:
            here = asking == position
            replies[here] = told[position][rows[here]]
        groups = group_rows([which, replies], len(rows))
        asked = asked[alike.members[which[groups.members]]]
        asked[np.arange(len(asked)), asking[groups.members]] = True
        members, which = rows[groups.members], groups.which
    return questions
