"""Carrying probabilities through chains.

A sub-goal that is right 51 times in 100 is something else the other 49. So each case is split into *worlds*, one for
each thing that the sub-goal may really be, and the later rules are run in all of them. Worlds that the remaining
rules cannot tell apart are merged, which keeps a long chain cheap.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from induce.infer.deciding.common import Fork
from induce.infer.engine import Engine, Result, Run
from induce.infer.facts import Fact, Key, name_of
from induce.infer.grouping import group_rows
from induce.tables.table import Array

MOST_WORLDS = 4096
"""For one case at one time. That is twelve uncertain findings of yes or no, all needed by rules yet to come."""
_WORLDS_AT_ONCE = 1 << 20


class Worlds(NamedTuple):
    rows: Array
    """The case that each world is of."""
    chances: Array
    unmeasured: Array
    """Whether it rests on a rule that has no confidence."""
    facts: dict[Key, Fact]
    """What may differ from the case's own facts."""

    def take(self, worlds: Array) -> "Worlds":
        facts = {key: fact.take(worlds) for key, fact in self.facts.items()}
        return Worlds(self.rows[worlds], self.chances[worlds], self.unmeasured[worlds], facts)

    def forked(self, fork: Fork, origins: Array) -> tuple["Worlds", Array]:
        """`origins` gives each world's row in the fork. The new worlds come with theirs."""
        parents, ways = np.nonzero(fork.chances[origins])
        worlds, origins = self.take(parents), origins[parents]
        unmeasured = np.broadcast_to(fork.unmeasured, len(fork.chances))[origins]
        worlds.facts[fork.key] = fork.fact.take((origins, ways))
        worlds = worlds._replace(
            chances=worlds.chances * fork.chances[origins, ways], unmeasured=worlds.unmeasured | unmeasured
        )
        if len(origins) <= MOST_WORLDS or np.bincount(worlds.rows).max() <= MOST_WORLDS:
            return worlds, origins
        order = np.lexsort((-worlds.chances, worlds.rows))
        rank = np.arange(len(order)) - worlds.rows[order].searchsorted(worlds.rows[order])
        return worlds.take(likeliest := order[rank < MOST_WORLDS]), origins[likeliest]

    def merged(self) -> "Worlds":
        columns = [column for fact in self.facts.values() for column in fact if column is not None]
        members, which = group_rows([self.rows, self.unmeasured, *columns], len(self.rows))
        return self.take(members)._replace(chances=np.bincount(which, self.chances))


def _last_uses(engine: Engine) -> dict[str, str]:
    return {other: name for name in engine.stages for other in engine.kb.needs[name]}


def most_worlds(engine: Engine) -> int:
    """An upper bound on the worlds of one case at one time, before MOST_WORLDS cuts them down."""
    last_use, ways, most = _last_uses(engine), dict[str, int](), 1
    for name, stage in engine.stages.items():
        if stage is not engine.top and name in engine.uncertain:
            ways[name] = stage.ways
            most = max(most, math.prod(ways.values()))
            ways = {other: count for other, count in ways.items() if last_use[other] != name}
    return most


def _goal_in_worlds(run: Run, rows: Array) -> tuple[Worlds, Result]:
    engine, last_use = run.engine, _last_uses(run.engine)
    worlds = Worlds(rows, np.ones(len(rows)), np.zeros(len(rows), bool), {})
    is_as_run = len(rows) == run.facts.count
    for name, stage in engine.stages.items():
        if name not in engine.uncertain:
            continue
        if is_as_run:
            result = run.results[name]
        else:
            earlier = [it for it in engine.kb.needs[name] if engine.place.get(it, -1) < engine.place[name]]
            facts = run.facts.take(worlds.rows, earlier, name)
            facts.known |= worlds.facts
            result = stage.work_out(facts)
        if stage is engine.top:
            break
        spent = [key for key in worlds.facts if last_use[name_of(key)] == name]
        kept = {key: fact for key, fact in worlds.facts.items() if key not in spent}
        worlds, origins = worlds._replace(facts=kept | result.published()), np.arange(len(worlds.rows))
        for fork in result.forks() if stage.has_evidence else ():
            worlds, origins = worlds.forked(fork, origins)
            is_as_run = False
        if spent and len(worlds.rows) > len(rows):
            worlds = worlds.merged()
    return worlds, result


def in_worlds(run: Run) -> Iterator[tuple[Worlds | None, Result]]:
    """What the goal's rules make of every world, some cases at a time. None says that each case is its one world."""
    engine, count = run.engine, run.facts.count
    if engine.uncertain <= {engine.goal} or not count:
        yield None, run.top
        return
    step = _WORLDS_AT_ONCE // min(most_worlds(engine), MOST_WORLDS)
    for start in range(0, count, step):
        worlds, result = _goal_in_worlds(run, np.arange(start, min(start + step, count)))
        yield None if result is run.top else worlds, result
