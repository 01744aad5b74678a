"""The results that a query can give for one goal, and what the three kinds of goal share in working them out."""

import math
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar, cast

from induce.export.sql.collecting import Collected
from induce.export.sql.expressions import FALSE, added, both, choice, either, or_else
from induce.export.sql.first_match import Chosen
from induce.export.sql.gaps import Gap
from induce.export.sql.scenarios import SURE, Run, Scenario
from induce.export.sql.sums import Summed

Top = TypeVar("Top", bound=Chosen | Summed | Collected)


class Outcome(NamedTuple):
    """Each is the engine's figure, or NULL. One that the goal never has is None."""

    predicted: str
    guess: str
    confidence: str
    rule: str
    position: str
    """That of the rule among those for the goal."""
    risk: str | None = None
    low: str | None = None
    high: str | None = None
    is_inexact: str = FALSE
    """Whether the engine may know more. It is no result, but its gaps are those of the results."""


class OverScenarios(Generic[Top]):
    """Figures for a goal, gathered from its scenarios."""

    def __init__(self, run: Run, top: Top) -> None:
        self.run, self.top, self.steps, self.dialect = run, top, run.steps, run.steps.dialect
        self.stage, self.attribute = top.stage, top.attribute
        self.scenarios = cast("list[tuple[Scenario, Top]]", run.in_scenarios or [])
        self.results = [top, *(result for _, result in self.scenarios)]
        """What the goal's rules make of the row as it is stated, and in each scenario."""

    def mean(self, label: str, figure: Callable[[Top], str]) -> str:
        """The sum of the scenarios' figures by their chances. NULL if one that can be has none."""
        if self.run.in_scenarios is None:
            return self.steps.gap(Gap.SCENARIOS, self.stage.name, self.dialect.double(math.nan))
        terms = []
        for scenario, result in self.scenarios:
            if scenario.chance == SURE:
                terms.append(self.dialect.as_double(figure(result)))
            else:
                terms.append(choice(f"{scenario.chance} = 0", "0", f"{scenario.chance} * {figure(result)}"))
        return self.top.column(label, added(terms or [self.dialect.double(0)]))

    def in_any(self, flag: Callable[[Scenario, Top], str]) -> str:
        """Whether something is so in a scenario that can be."""
        flags = []
        for scenario, result in self.scenarios:
            can_be = or_else(f"{scenario.chance} > 0", FALSE)
            flags.append(flag(scenario, result) if scenario.chance == SURE else both(can_be, flag(scenario, result)))
        return either(*flags)

    def at_most_one(self, chance: str) -> str:
        return choice(f"{chance} > 1", self.dialect.double(1), chance)
