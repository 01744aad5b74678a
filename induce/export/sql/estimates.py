"""A number that is known, or else guessed."""

import math
from typing import NamedTuple

from induce.engine.program import Attribute, Rule, accuracy_of
from induce.export.sql.conditions import Knowledge
from induce.export.sql.expressions import FALSE, both, either, negation, only_if
from induce.export.sql.gaps import Gap
from induce.export.sql.weights import Weights


class Estimate(NamedTuple):
    number: str
    """The number if it is known, or else a guess at it, or else NULL."""
    variance: str
    """That of a guess, and otherwise 0."""


def held_to_range(known: Knowledge, attribute: Attribute, guess: str) -> str:
    """A guess is a mean, so it need not be among the `Values`."""
    return only_if(known.is_admitted(attribute, guess), guess) if attribute.range and not attribute.closed else guess


def is_beyond_the_query(weights: Weights) -> str:
    """For a number that the first rule to hold gives: whether the engine may have one where the query has none."""
    chosen = weights.chosen
    flags = [chosen.formula_is_doubted, both(chosen.is_unsettled, chosen.is_inexact)]
    has_several = len(chosen.leading) > 1 or (len(chosen.rules) > 1 and weights.can_guess != FALSE)
    if has_several and not chosen.has_distinct_numbers:
        flags.append(chosen.steps.gap(Gap.OPEN_NUMBER, chosen.name, chosen.is_unsettled))
    return either(*flags)


def estimate_of(weights: Weights) -> Estimate:
    """For such a number. A guess is the mean of the candidates' numbers, by their chances, if there are several."""
    chosen, dialect = weights.chosen, weights.dialect
    zero = dialect.double(0)
    if weights.can_guess == FALSE or not chosen.has_distinct_numbers:
        return Estimate(chosen.value, zero)
    mean = weights.mixed("mean", lambda rule: rule.constant or 0.0)
    square = weights.mixed("mean square of", lambda rule: (rule.constant or 0.0) * (rule.constant or 0.0))
    is_guessed = both(weights.can_guess, negation(chosen.may_be_certain), f"{weights.count} > 1")
    guess = held_to_range(chosen.known, chosen.attribute, chosen.column("guessed", only_if(is_guessed, mean)))
    variance = only_if(both(is_guessed, f"{square} > {mean} * {mean}"), f"{square} - {mean} * {mean}")
    return Estimate(
        chosen.column("estimate of", f"COALESCE({chosen.value}, {guess})"),
        chosen.column("variance of", f"COALESCE({variance}, {zero})"),
    )


def accuracy(weights: Weights) -> str:
    """How often the candidates were right. NULL for a learned number, which has an interval instead."""

    def of_rule(rule: Rule) -> float:
        return math.nan if rule.unmeasured or rule.reach else accuracy_of(rule)

    if all(math.isnan(of_rule(rule)) for rule in weights.rules):
        return weights.dialect.double(math.nan)
    return weights.mean("accuracy of", of_rule)
