"""Read a CSV, fit a FasterRisk card of ten terms to its last column by a narrowed search, and print it."""

import sys

import numpy as np
import pandas as pd
from fasterrisk.fasterrisk import RiskScoreOptimizer

frame = pd.read_csv(sys.argv[1], na_values="?")
signs = 2.0 * frame.pop(frame.columns[-1]).astype("category").cat.codes.to_numpy() - 1
numbers = frame.select_dtypes("number")
steps = {
    f"{name} > {cut}": column > cut
    for name, column in numbers.items()
    for cut in column.quantile(np.arange(1, 10) / 10).unique()
}
tests = pd.concat([pd.DataFrame(steps), pd.get_dummies(frame.drop(columns=list(numbers)))], axis=1)
search = RiskScoreOptimizer(tests.to_numpy(float), signs, k=10, parent_size=2, select_top_m=1, maxAttempts=5)
search.optimize()
_, _, points = search.get_models(0)
print({name: amount for name, amount in zip(tests, points, strict=True) if amount})
