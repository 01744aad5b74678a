"""Read a CSV, fit one Cubist model to its last column, and print it."""

import sys

import pandas as pd
from cubist import Cubist

frame = pd.read_csv(sys.argv[1])
target = frame.pop(frame.columns[-1])
print(Cubist().fit(frame, target).model_)
