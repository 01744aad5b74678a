"""The risk that a formula gives."""

import math
from itertools import product

from induce.engine.program import Formula, Limits, seconds_a_unit
from induce.engine.reference.arithmetic import clipped, evaluate
from induce.engine.reference.facts import Facts

PROBABILITY = Limits(0, 1)
THREE_POINTS = ((-math.sqrt(3), 1 / 6), (0.0, 2 / 3), (math.sqrt(3), 1 / 6))
"""Standard deviations from the mean, with weights, that stand in for a normal distribution (Gauss-Hermite)."""
MOST_VARIED = 3
"""Each guess that is varied triples the work. Any further ones stay at their means."""


def mean_risk(formula: Formula, facts: Facts) -> float:
    """The mean of the risk over what the guesses that it names may really be.

    A risk is curved in its total, so this is not the risk at the mean total. Where little is known, that would be far
    below the average risk of a rare outcome.
    """
    at_means = clipped(evaluate(formula.tree, facts.number), PROBABILITY)
    varied = [name for name in formula.names if facts[name].variance > 0][:MOST_VARIED]
    if not varied or math.isnan(at_means):
        return at_means
    mean = 0.0
    for points in product(THREE_POINTS, repeat=len(varied)):
        numbers = {name: facts.number(name) for name in formula.names}
        chance = 1.0
        for name, (deviations, weight) in zip(varied, points, strict=True):
            deviation = math.sqrt(facts[name].variance) / seconds_a_unit(facts.program.attributes[name])
            numbers[name] += deviations * deviation
            chance *= weight
        # A point may lie beyond any real total, so only the mean is held to be a probability.
        risk = evaluate(formula.tree, numbers.__getitem__)
        mean += chance * (at_means if math.isnan(risk) else risk)
    return clipped(mean, PROBABILITY)
