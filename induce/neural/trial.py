"""The network as a method to evaluate. It shows what readable rules cost in accuracy."""

import numpy as np

from induce.assess.comparing import OtherMethods
from induce.assess.measures import Predictions
from induce.assess.validation import MOST_CLASSES_WITH_CHANCES, Attempt, Learner
from induce.learn.settings import Progress, Settings
from induce.tables.table import Table


def _network_learner(settings: Settings) -> Learner:
    from induce.neural.model import NumberModel
    from induce.neural.training import Recipe, train_network

    def attempt(train: Table, test: Table, progress: Progress) -> Attempt:
        model = train_network(train, Recipe(seed=settings.seed)).model
        if isinstance(model, NumberModel):
            predicted, low, high = model.predict(test.attributes)
            return Attempt(Predictions(predicted, None, low, high))
        chances, size = model.chances(test.attributes).T, len(test.classes.values)
        padded = (
            np.pad(chances, [(0, 0), (0, size - len(model.classes))]) if size <= MOST_CLASSES_WITH_CHANCES else None
        )
        return Attempt(Predictions(chances.argmax(1), padded))

    return attempt


OTHER_METHODS: OtherMethods = {"net": _network_learner}
