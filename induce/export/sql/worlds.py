"""Carrying probabilities through chains, as infer/worlds.py does.

The later rules are written out once for each thing that a sub-goal with evidence may really be. A world's chance is
NULL in the rows where the query cannot be sure of it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from induce.export.sql.conditions import Knowledge
from induce.export.sql.deciding import Added, Chosen, Collected, Worked, work_out
from induce.export.sql.facts import Fact
from induce.export.sql.mixtures import expected
from induce.export.sql.steps import FALSE, TRUE, both, either, first_of, negation, only_if

MOST_WORLDS = 32
"""Each is a copy of the later rules. With more, the query gives no confidence."""


class World(NamedTuple):
    chances: tuple[str, ...]
    """The factors of its chance."""
    known: Knowledge


def _of_a_class(worked: Chosen) -> Iterator[tuple[str, Fact]]:
    fact, chances = worked.fact, worked.stage.chances
    decider = worked.known.steps.column(f"decider {worked.name}", worked.decider)
    is_decided = f"{decider} IS NOT NULL"
    # Where no one rule decides, the first world takes all the chance, with the sub-goal unknown. What the later rules
    # make of that, they make of anything that it may be.
    is_whole = not chances.unmeasured and np.allclose(chances.table.sum(1), 1, rtol=0, atol=1e-12)
    is_kept = negation(is_decided) if is_whole else worked.failed
    is_lost = both(negation(is_decided), negation(worked.failed))
    columns = [(value, column) for value, column in zip(chances.classes, chances.table.T, strict=True) if column.any()]
    for at, (value, column) in enumerate(columns or [(chances.classes[0], chances.table[:, 0])]):
        chance = first_of((is_kept, "0" if at else "1"), (TRUE, worked.figure(decider, column.tolist())))
        seen = first_of((is_decided, worked.seen_as(value)), (worked.failed, fact.value))
        is_unread = either(is_lost, both(worked.failed, fact.doubted))
        yield chance, Fact(worked.known.steps.column(worked.name, seen), is_unread, is_unread, fact.absent)


def _of_a_number(worked: Chosen | Added) -> Iterator[tuple[str, Fact]]:
    """The engine goes on with a guess where the number is unknown, so the query cannot say that it stays so."""
    fact, rules = worked.fact, worked.rules
    is_unknown = both(f"{fact.value} IS NULL", negation(fact.absent))
    chance = "1"
    if isinstance(worked, Added):
        chance = only_if(both(*(negation(worked.known.holds(it)) for it in rules if it.unmeasured)), chance)
        if worked.stage.passes_guesses and (guess := expected(worked)):
            value = worked.known.steps.column(f"expected {worked.name}", f"COALESCE({fact.value}, {guess})")
            is_unknown = f"{value} IS NULL"
            ends = fact.ends and (f"COALESCE({value}, {fact.ends[0]})", f"COALESCE({value}, {fact.ends[1]})")
            fact = Fact(value, is_unknown, is_unknown, calculated=TRUE, ends=ends)
    elif any(rule.unmeasured or figure < 1 for rule, figure in zip(rules, worked.confidences, strict=True)):
        figures = np.nan_to_num(worked.confidences, nan=1)
        by_rule = only_if(f"{worked.value} IS NOT NULL", worked.figure(worked.decider, figures))
        chance = first_of((worked.failed, chance), (TRUE, by_rule))
    yield chance, fact._replace(vague=either(fact.vague, is_unknown))


def _of_a_collection(worked: Collected) -> Iterator[tuple[str, Fact]]:
    members, tested = worked.fact.members or {}, worked.stage.tested
    for mistaken in range(2 ** len(tested)):
        factors, left = ["1"], dict(members)
        for at, value in enumerate(tested):
            confidence = worked.confidence(value)
            kept = first_of((members[value], confidence), (f"{confidence} IS NOT NULL", "1"))
            factors.append(f"(1 - {kept})" if mistaken >> at & 1 else kept)
            left[value] = FALSE if mistaken >> at & 1 else members[value]
        yield " * ".join(factors), worked.fact_of(left)


def _ways(worked: Worked) -> Iterator[tuple[str, Fact]]:
    """Each thing that a sub-goal with evidence may really be, with its chance."""
    if isinstance(worked, Collected):
        return _of_a_collection(worked)
    return _of_a_class(worked) if isinstance(worked, Chosen) and not worked.stage.calculated else _of_a_number(worked)


def as_stated(known: Knowledge) -> Worked:
    """What the rules say of the goal, evidence apart."""
    *below, top = known.engine.stages.values()
    for stage in below:
        known = known.knowing(stage.name, work_out(stage, known).fact)
    return work_out(top, known)


def in_worlds(known: Knowledge) -> list[tuple[tuple[str, ...], Worked]] | None:
    """The factors of each world's chance, and what the goal's rules make of it; or None if there are too many."""
    *below, top = known.engine.stages.values()
    worlds = [World((), known)]
    for stage in below:
        before, worlds = worlds, []
        for chances, known in before:
            worked = work_out(stage, known)
            for chance, fact in _ways(worked) if stage.has_evidence else [("1", worked.fact)]:
                own = () if chance == "1" else (known.steps.column(f"chance of {stage.name}", chance),)
                worlds.append(World(chances + own, known.knowing(stage.name, fact)))
                if len(worlds) > MOST_WORLDS:
                    return None
    return [(chances, work_out(top, known)) for chances, known in worlds]
