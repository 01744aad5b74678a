"""Read a CSV, fit optbinning's scorecard of whole points to its last column, and print it."""

import sys

import pandas as pd
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression

frame = pd.read_csv(sys.argv[1], na_values="?")
events = frame.pop(frame.columns[-1]).astype("category").cat.codes
binning = BinningProcess(list(frame), categorical_variables=list(frame.select_dtypes(exclude="number")))
scale = {"scaling_method": "min_max", "scaling_method_params": {"min": 0, "max": 100}, "rounding": True}
print(Scorecard(binning, LogisticRegression(), **scale).fit(frame, events).table().to_string())
