"""How many questions a consultation would ask for each of many rows.

The rows go through their consultations together, as a crowd that parts wherever their replies differ. Crowds that
stand alike are joined again, and the reference engine chooses each crowd's next question once.
"""

from typing import NamedTuple

import numpy as np

from induce.engine.batch.grouping import group_rows
from induce.engine.batch.running import BatchRun
from induce.engine.program import Stage, names_of
from induce.engine.reference.asking import next_question
from induce.engine.reference.facts import UNASKED, Fact, State
from induce.engine.reference.inference import Reasoner
from induce.engine.reference.matching import RuleIndex
from induce.engine.reference.rulesets import NO_RULES, RuleSet, only
from induce.tables.table import Array


class _Standing(NamedTuple):
    """All that decides which questions are still to come."""

    asked: frozenset[tuple[str, Fact | State | None]]
    """Each input with as much of its reply as can still matter, besides the rules that it made false."""
    alive: tuple[RuleSet, ...]
    """For each stage, the rules that no reply has made false and that can still matter."""


class _Crowd(NamedTuple):
    answers: dict[str, Fact]
    """Those of any one of its rows."""
    rows: list[Array]


def _is_needed_whole(reasoner: Reasoner, stage: Stage) -> bool:
    """Whether every term of a sum will be asked about, whatever the others have added."""
    if stage.method != "sum":
        return False
    goal = reasoner.program.stages[reasoner.goal.name]
    is_in_risk = bool(goal.risk and goal.risk.formula and stage.name in goal.risk.formula.names)
    is_all_of_risk = is_in_risk and goal.needs == (stage.name,) and not reasoner.program.attributes[stage.name].clip
    return stage is goal or is_all_of_risk


def _telling_inputs(reasoner: Reasoner) -> set[str]:
    """The inputs whose very values may bear on later questions, and not only the rules that they make false."""
    names = set(reasoner.goal.order)
    for stage in (method.stage for method in reasoner.methods.values()):
        for rule in stage.rules:
            names.update(name for test in rule.tests if test.formula for name in test.names)
            if rule.formula and stage.name != reasoner.goal.name:
                names.update(rule.formula.names)
    return names


class _Standings:
    """Works out where a reply leaves a consultation."""

    def __init__(self, reasoner: Reasoner) -> None:
        stages = [method.stage for method in reasoner.methods.values()]
        self.telling = _telling_inputs(reasoner)
        self._indexes = [RuleIndex(reasoner.program, stage) for stage in stages]
        self._whole_sums = [stage if _is_needed_whole(reasoner, stage) else None for stage in stages]
        self._unfinished: dict[frozenset[str], list[RuleSet]] = {}
        self.start = _Standing(frozenset(), tuple(index.everything for index in self._indexes))

    def _unfinished_after(self, asked: frozenset[str]) -> list[RuleSet]:
        """For each stage, its rules; but of a sum that is needed whole, only the terms that need something more."""
        if asked not in self._unfinished:
            found = []
            for index, stage in zip(self._indexes, self._whole_sums, strict=True):
                rules = NO_RULES if stage else index.everything
                for rule in stage.rules if stage else ():
                    if not asked.issuperset(names_of(rule)):
                        rules |= only(rule.position)
                found.append(rules)
            self._unfinished[asked] = found
        return self._unfinished[asked]

    def after(self, standing: _Standing, name: str, reply: Fact) -> _Standing:
        unfinished = self._unfinished_after(frozenset([name, *(asked for asked, _ in standing.asked)]))
        alive = []
        for rules, index, may_matter in zip(standing.alive, self._indexes, unfinished, strict=True):
            if name in index.subjects and name not in self.telling:
                rules &= ~index.subjects[name].effect(reply.state).false
            alive.append(rules & may_matter)
        kept: Fact | State | None = None
        if not isinstance(reply.state, int):
            kept = reply.state
        elif name in self.telling:
            kept = reply if reply.low == reply.high else reply.state
        return _Standing(standing.asked | {(name, kept)}, tuple(alive))


def count_questions(run: BatchRun) -> Array:
    reasoner, facts = run.reasoner, run.facts
    standings = _Standings(reasoner)
    questions = np.zeros(facts.count, int)
    crowds = {standings.start: _Crowd(dict.fromkeys(reasoner.goal.inputs, UNASKED), [np.arange(facts.count)])}
    while crowds and facts.count:
        following: dict[_Standing, _Crowd] = {}
        for standing, crowd in crowds.items():
            path = next_question(reasoner.run(crowd.answers))
            if not path:
                continue
            name, rows = path[-1].name, np.concatenate(crowd.rows)
            questions[rows] += 1
            column = facts.given[name].take(rows)
            members, which = group_rows(column.arrays if name in standings.telling else [column.codes], len(rows))
            parts = np.split(rows[np.argsort(which, stable=True)], np.cumsum(np.bincount(which))[:-1])
            for reply, part in zip(facts.codings[name].facts_at(column, members), parts, strict=True):
                after = standings.after(standing, name, reply)
                if after not in following:
                    following[after] = _Crowd({**crowd.answers, name: reply}, [])
                following[after].rows.append(part)
        crowds = following
    return questions
