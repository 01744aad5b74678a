"""The outcome of a goal that collects values."""

from induce.engine.reference.outcomes import TIE_DECIMALS
from induce.engine.reference.wording import SEPARATOR
from induce.export.sql.collecting import Collected
from induce.export.sql.dialects import Ranked
from induce.export.sql.expressions import (
    FALSE,
    both,
    choice,
    either,
    first_of,
    is_undecided,
    negation,
    only_if,
    or_else,
)
from induce.export.sql.outcomes import Outcome, OverScenarios

NOT_LISTED = "-1"
"""The strength of a value that is not in the result."""


class CollectionGoal(OverScenarios[Collected]):
    def _is_lost(self) -> str:
        """Whether the query cannot work out the probabilities, which say in what order the values come."""
        if not self.run.goal.uncertain:
            return self.top.is_inexact
        whole = self.mean("whole chance for", lambda result: only_if(negation(result.is_inexact), "1"))
        return either(self.top.is_inexact, f"{whole} IS NULL")

    def _chance_of(self, value: str) -> str:
        return self.mean(f"chance of {value} in", lambda result: result.confidence(value))

    def outcome(self) -> Outcome:
        top, dialect = self.top, self.dialect
        is_measured = negation(top.column("is unmeasured", self.in_any(lambda scenario, _: scenario.is_unmeasured)))
        items: list[Ranked] = []
        chances, likely = [], []
        for value, member in top.members.items():
            chance = self._chance_of(value)
            chances.append(top.column(f"chance of {value} in", only_if(is_measured, self.at_most_one(chance))))
            # A value that is undecided is guessed, if the evidence of the sub-goals makes it likely.
            is_likely = both(is_undecided(member), or_else(f"{chances[-1]} > 0.5", FALSE))
            likely.append(is_likely if self.run.goal.uncertain else FALSE)
            rounded = dialect.as_double(f"round(COALESCE({chances[-1]}, 1) * 1e{TIE_DECIMALS})")
            strength = top.column(f"strength of {value} in", choice(either(member, likely[-1]), rounded, NOT_LISTED))
            items.append(Ranked(only_if(f"{strength} >= 0", dialect.literal(value)), strength, top.first_rule(value)))

        strongest = top.column("best strength for", dialect.greatest_of([item.strength for item in items]))
        places = [choice(f"{item.strength} = {strongest}", item.place, str(top.no_rule)) for item in items]
        has_values = both(f"{strongest} >= 0", negation(self._is_lost()))
        best = top.column("best rule for", only_if(has_values, dialect.least_of(places)))
        listed = dialect.ranked(items, SEPARATOR)
        predicted = top.column("predicted", first_of((top.is_empty, "''"), (f"{best} IS NOT NULL", listed)))
        is_guess = either(*likely)

        def if_empty(result: Collected) -> str:
            return only_if(negation(result.is_inexact), choice(result.is_empty, "1", "0"))

        branches = [(top.is_empty, only_if(is_measured, self.at_most_one(self.mean("chance of no", if_empty))))]
        branches += [(f"{best} = {item.place}", chance) for item, chance in zip(items, chances, strict=True)]
        decider = only_if(negation(is_guess), best)
        return Outcome(
            predicted,
            only_if(f"{predicted} IS NOT NULL", is_guess),
            first_of(*branches),
            top.number_at(decider),
            top.position_at(decider),
        )
