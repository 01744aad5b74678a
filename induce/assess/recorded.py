"""The rows that rules were learned from, going by their evidence alone: how the rules did, and how to know them."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from induce.assess.evidence import Learned, learned_part
from induce.assess.measures import Measures, Predictions, Rows
from induce.assess.tallies import Outcomes, Tallies
from induce.assess.validation import MOST_CLASSES_WITH_CHANCES
from induce.engine.compiling.classes import ClassTable
from induce.engine.prepared import Engine
from induce.kb.model import Rule
from induce.tables.table import Array

_TOO_CLOSE = 0.1
"""In standard deviations. Another sample comes this near to a figure of the evidence one time in twelve."""
_ROUNDED_MEAN = 0.005
_ROUNDED_COUNT = 0.5


def _figures(learned: Learned, tallies: Tallies) -> Iterator[tuple[float, float, float]]:
    """Each figure of the evidence, the same for the tallied rows, and how far apart they may be for the same rows."""
    kb, is_judged = learned.engine.kb, bool(tallies.outcomes.judged)
    # The learner left out the rows without a right answer.
    weight = tallies.outcomes.judged if is_judged else tallies.weight
    for name, origin in learned.origins.items():
        counts, scale = tallies.rules[name], origin.weight / weight if origin.weight else 1
        row = origin.weight / (origin.rows or 1) if origin.weight else 1
        pairs = [(origin.rows, tallies.powers[0] * weight / tallies.weight)] if origin.rows else []
        for at in origin.usable:
            evidence, outcomes = kb.rules_for[name][at].votes, Outcomes(*counts.outcomes[at])
            taken = (outcomes.judged if is_judged else counts.taken[at]) * scale
            pairs.append(((evidence.right if kb.is_summed(name) else evidence.decided) / row, taken / row))
            if is_judged and name == learned.engine.goal and not kb.is_summed(name):
                pairs.append(((evidence.decided - evidence.right) / row, (taken - outcomes.right * scale) / row))
            with_amount, total, _ = counts.amounts[at]
            if (mean := evidence.figure("mean")) and with_amount > 0 and math.isclose(with_amount * scale, taken):
                error = (evidence.figure("spread") or 0) * math.sqrt(2 * row / taken)
                yield mean, total / with_amount, _TOO_CLOSE * error + _ROUNDED_MEAN * abs(mean)
        yield from ((then, now, _TOO_CLOSE * math.sqrt(2 * then) + _ROUNDED_COUNT) for then, now in pairs)


def is_learned_from(learned: Learned, tallies: Tallies) -> bool:
    """Whether the rows fit all the evidence more closely than another sample would. A cell or two may be mended."""
    return all(abs(then - now) <= allowed for then, now, allowed in _figures(learned, tallies))


def measures_from_evidence(engine: Engine) -> tuple[Measures, Measures] | None:
    """Those of the rules, and of the commonest class. None unless the evidence counts the class of every row."""
    learned = learned_part(engine)
    if not learned or engine.goal not in learned.origins or not learned.origins[engine.goal].whole:
        return None
    kb, stage = learned.engine.kb, learned.engine.top
    if stage.method != "first match" or not 0 < len(stage.classes) <= MOST_CLASSES_WITH_CHANCES:
        return None
    classes, risk, table = stage.classes, stage.risk, ClassTable(kb, stage.name)
    usable = [table.rules[at] for at in learned.origins[engine.goal].usable]

    def by_rule_and_class(figures_of: Callable[[Rule], dict[str, float]]) -> Array:
        return np.array([[figures.get(value, 0.0) for value in classes] for figures in map(figures_of, usable)])

    counts = by_rule_and_class(table.counts)
    if not counts.any() or not np.isclose(counts.sum(), sum(rule.votes.decided for rule in usable), 1e-3):
        return None
    places, actual = counts.nonzero()
    rows = Rows(actual, classes, counts[places, actual], np.zeros(len(actual), int), np.arange(len(actual)), True)
    predicted = np.array([classes.index(rule.value) for rule in usable])[places]
    chances = by_rule_and_class(table.probabilities)[places] if risk and not risk.formula else None
    event = classes.index(risk.value) if risk and chances is not None else None
    commonest = np.full(len(actual), counts.sum(0).argmax())
    return Measures(rows, Predictions(predicted, chances), event), Measures(rows, Predictions(commonest))
