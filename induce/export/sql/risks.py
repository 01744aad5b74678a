"""The risk that a formula gives."""

import math
from itertools import product

from induce.engine.program import Formula
from induce.engine.reference.risks import MOST_VARIED, PROBABILITY, THREE_POINTS
from induce.export.sql.arithmetic import Arithmetic
from induce.export.sql.conditions import Knowledge
from induce.export.sql.expressions import added, both, either, negation, only_if
from induce.export.sql.facts import clipped
from induce.export.sql.gaps import Gap


def stated_risk(formula: Formula, known: Knowledge) -> str:
    value = Arithmetic(known.steps, "risk").value(formula.tree, known.number)
    return known.steps.column("risk by formula", value)


def mean_risk(formula: Formula, known: Knowledge) -> str:
    """The mean of the risk over what the guesses that it names may really be."""
    steps, double = known.steps, known.dialect.double
    at_means = steps.column("risk at means", clipped(known.dialect, stated_risk(formula, known), PROBABILITY))
    variances = {name: known.facts[name].variance for name in formula.names if known.facts[name].variance}
    if not variances:
        return at_means
    is_varied = steps.column("risk is varied", either(*(f"{variance} > 0" for variance in variances.values())))
    if len(variances) > MOST_VARIED:
        for name in variances:
            is_varied = steps.gap(Gap.GUESSES_IN_RISK, name, is_varied)
        return only_if(negation(is_varied), at_means)
    terms = []
    for points in product(THREE_POINTS, repeat=len(variances)):
        numbers = {name: known.number(name) for name in formula.names}
        for (name, variance), (deviations, _) in zip(variances.items(), points, strict=True):
            if deviations:
                deviation = known.in_units(name, f"sqrt({variance})")
                moved = only_if(is_varied, f"{numbers[name]} + {double(deviations)} * {deviation}")
                numbers[name] = steps.column(f"{name} {'above' if deviations > 0 else 'below'} its mean", moved)
        risk = Arithmetic(steps, "risk").value(formula.tree, numbers.__getitem__)
        terms.append(f"{double(math.prod(weight for _, weight in points))} * COALESCE({risk}, {at_means})")
    note = "Where a total is a guess: the mean risk over three points that stand for what it may really be."
    mean = steps.column("mean risk", only_if(both(is_varied, f"{at_means} IS NOT NULL"), added(terms)), note)
    return steps.column("risk", f"COALESCE({clipped(known.dialect, mean, PROBABILITY)}, {at_means})")
