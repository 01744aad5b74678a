"""Read a CSV, fit explainable boosting of main effects to its last column, and print it."""

import sys

import pandas as pd
from interpret.glassbox import ExplainableBoostingClassifier

frame = pd.read_csv(sys.argv[1], na_values="?")
classes = frame.pop(frame.columns[-1])
# One bag and no pairs: the quickest setting that gives a model of the same kind.
model = ExplainableBoostingClassifier(interactions=0, outer_bags=1, n_jobs=1).fit(frame, classes)
print(model.term_names_, model.term_scores_)
