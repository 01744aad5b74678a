"""Working out a goal and its sub-goals in many rows."""

from collections.abc import Mapping
from typing import NamedTuple

from induce.engine.batch.conditions import truths_of_all
from induce.engine.batch.facts import Coding, FactColumn, FactTable
from induce.engine.batch.stages import ChosenRows, CollectedRows, StageRows, SummedRows
from induce.engine.prepared import Engine
from induce.engine.reference.facts import UNKNOWN, Fact
from induce.engine.reference.first_match import FirstMatch
from induce.engine.reference.inference import Method, Reasoner
from induce.engine.reference.sums import Sum
from induce.kb.model import Rule
from induce.parallel import each
from induce.tables.table import Array, Column


class BatchRun(NamedTuple):
    """All that logic alone makes of some rows."""

    engine: Engine
    reasoner: Reasoner
    """The engine's own, or that for a sub-goal whose risk is wanted."""
    facts: FactTable
    results: dict[str, StageRows]

    @property
    def top(self) -> StageRows:
        return self.results[self.reasoner.goal.name]

    def truths(self, rule: Rule) -> Array:
        """Whether the conditions of one of the base's rules hold in each row."""
        return truths_of_all(self.engine.compiled[rule].tests, self.facts)

    def is_open(self, name: str) -> Array:
        """Where an input has no value that it can take."""
        return self.facts.codings[name].is_open(self.facts.given[name].codes)

    def answers_in(self, rows: Array) -> list[dict[str, Fact]]:
        """Some of the rows, as cases for the reference engine."""
        cases: list[dict[str, Fact]] = [{} for _ in rows]
        for name in self.reasoner.goal.inputs:
            facts = self.facts.codings[name].facts_at(self.facts.given[name], rows)
            for case, fact in zip(cases, facts, strict=True):
                case[name] = fact
        return cases


def _work_out(method: Method, facts: FactTable) -> StageRows:
    if isinstance(method, FirstMatch):
        return ChosenRows(method, facts)
    return SummedRows(method, facts) if isinstance(method, Sum) else CollectedRows(method, facts)


def run_columns(engine: Engine, columns: Mapping[str, Column], count: int) -> BatchRun:
    """An input without a column is unknown."""
    codings = {name: Coding(attribute) for name, attribute in engine.attributes.items()}

    def answered(name: str) -> FactColumn:
        return codings[name].answered(columns[name]) if name in columns else codings[name].repeated(UNKNOWN, count)

    facts, results = FactTable(engine.program, codings, count), {}
    facts.given = dict(zip(engine.inputs, each(answered, engine.inputs, count), strict=True))
    facts.known = {name: fact for name, fact in facts.given.items() if name not in engine.stages}
    for name, method in engine.reasoner.methods.items():
        result = results[name] = _work_out(method, facts)
        if name != engine.goal:
            facts.known[name] = result.fact
            if isinstance(result, CollectedRows):
                facts.members[name] = result.members
    return BatchRun(engine, engine.reasoner, facts, results)
