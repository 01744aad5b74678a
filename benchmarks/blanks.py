"""Accuracy and log loss over ../shared/data/uci when a fifth of the cells are blanked at scoring time.

Every third row is held out. It uses only what version 1.0 has too, so the same script measures that.
"""

import statistics
import warnings

import numpy as np
import pandas as pd
from timing import SHARED

from induce import InduceClassifier

BLANKED = 0.2
LEAST_PROBABILITY = 1e-3


def measure(path, method):
    frame = pd.read_csv(path, keep_default_na=False, na_values=["", "?"])
    cases, classes, held_out = frame.iloc[:, :-1], frame.iloc[:, -1].astype(str), np.arange(len(frame)) % 3 == 0
    model = InduceClassifier(method).fit(cases[~held_out], classes[~held_out])
    blanked = cases[held_out].mask(np.random.default_rng(0).random(cases[held_out].shape) < BLANKED)
    truth = classes[held_out].to_numpy()
    chances = (model.predict_proba(blanked) * (model.classes_ == truth[:, None])).sum(1)
    return (model.predict(blanked) == truth).mean(), -np.log(np.maximum(chances, LEAST_PROBABILITY)).mean()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for method in "tree", "rules":
        figures = [measure(path, method) for path in sorted((SHARED / "data" / "uci").glob("*.csv"))]
        accuracy, loss = map(statistics.fmean, zip(*figures, strict=True))
        print(f"{method:6} accuracy {accuracy:.2%}  log loss {loss:.3f}")
