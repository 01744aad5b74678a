"""How rules did on the rows that they were learned from, going by their evidence alone."""

import numpy as np

from induce.assess.evidence import learned_part
from induce.assess.measures import Measures, Predictions, Rows
from induce.assess.validation import MOST_CLASSES_WITH_CHANCES
from induce.infer.deciding.choice import Choice
from induce.infer.engine import Engine


def measures_from_evidence(engine: Engine) -> tuple[Measures, Measures] | None:
    """Those of the rules, and of the commonest class. None unless the evidence counts the class of every row."""
    learned = learned_part(engine)
    if not learned or engine.goal not in learned.origins or not learned.origins[engine.goal].whole:
        return None
    stage, usable = learned.engine.top, learned.origins[engine.goal].usable
    if not isinstance(stage, Choice) or stage.calculated or len(stage.chances.classes) > MOST_CLASSES_WITH_CHANCES:
        return None
    classes, risk, counts = stage.chances.classes, stage.chances.risk, stage.chances.counts[usable]
    if not counts.any() or not np.isclose(counts.sum(), sum(stage.rules[at].votes.decided for at in usable), 1e-3):
        return None
    places, actual = counts.nonzero()
    rows = Rows(actual, classes, counts[places, actual], np.zeros(len(actual), int), np.arange(len(actual)), True)
    predicted = np.array([classes.index(stage.rules[at].value) for at in usable])[places]
    chances = stage.chances.table[usable][places] if risk and not risk.formula else None
    event = classes.index(risk.value) if risk and chances is not None else None
    commonest = np.full(len(actual), counts.sum(0).argmax())
    return Measures(rows, Predictions(predicted, chances), event), Measures(rows, Predictions(commonest))
