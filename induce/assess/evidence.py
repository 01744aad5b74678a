"""What a base's evidence says of the rows that it was learned from, and how much of that survives hand edits."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from induce.engine.prepared import Engine
from induce.kb.model import KnowledgeBase
from induce.kb.record import LIST, REMOVED, RULES, Record, rule_fingerprint
from induce.learn.record import history

_ROUND = 10
"""Evidence that is all out of a multiple of this, as in `[90 of 100]`, is a person's estimate."""


class Origin(NamedTuple):
    """How the rules for one attribute were counted."""

    usable: list[int]
    """The positions of the rules whose evidence can be compared with new rows."""
    whole: bool
    """Whether every learned rule is still there, so that their totals hold."""
    rows: float | None = None
    weight: float | None = None
    """The total weight of those rows, if they had weights."""
    weight_column: str | None = None


def _recorded_origin(kb: KnowledgeBase, name: str, goal: str) -> Origin:
    record, rules, learned = Record(kb.learned[goal]), kb.rules_for[name], history(kb, goal)
    present = {rule_fingerprint(it) for it in kb.rules if it.attribute in record.attributes(goal)}
    lost = set(record.fingerprints(RULES, LIST)) - present - set(record.fingerprints(REMOVED))
    usable = list(range(len(rules)))
    if lost and LIST in record:
        # A listed rule that is gone leaves its rows to those after it.
        kept = set(takewhile(lambda it: it not in lost, record.fingerprints(LIST)))
        usable = [at for at in usable if rule_fingerprint(rules[at]) in kept]
    elif lost and not kb.is_summed(name) and len(record.attributes(goal)) > 1:
        usable = []
    usable = [at for at in usable if rules[at].evidence]
    return Origin(usable, not lost, learned.rows, learned.weight, learned.reading.weight)


def _origin(kb: KnowledgeBase, name: str) -> Origin | None:
    for goal, text in kb.learned.items():
        if name in Record(text).attributes(goal) and goal in kb.rules_for:
            return _recorded_origin(kb, name, goal)
    rules = kb.rules_for[name]
    usable = [at for at, rule in enumerate(rules) if rule.evidence]
    if name in kb.collected or len(usable) < sum(bool(it.conditions) for it in rules):
        return None
    return Origin(usable, True) if any(rules[at].votes.decided % _ROUND for at in usable) else None


class Learned(NamedTuple):
    """A base without the rules that were added or changed by hand, which would take rows from the others."""

    engine: Engine
    origins: dict[str, Origin]

    @property
    def is_weighted(self) -> bool:
        return any(it.weight is not None for it in self.origins.values())

    @property
    def weight_column(self) -> str | None:
        return next((it.weight_column for it in self.origins.values() if it.weight_column), None)


def learned_part(engine: Engine) -> Learned | None:
    """None if the goal rests on no evidence that was counted."""
    kb = engine.kb
    if any(rule.unmeasured for name in engine.stages for rule in kb.rules_for[name]):
        kb = replace(kb, rules=tuple(it for it in kb.rules if not (it.unmeasured and it.attribute in engine.stages)))
        if not kb.rules_for.keys() >= engine.stages.keys():
            return None
        engine = Engine(kb, engine.goal)
    origins = {name: origin for name in engine.stages if (origin := _origin(kb, name)) and origin.usable}
    return Learned(engine, origins) if origins else None
