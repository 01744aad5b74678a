"""Read a CSV with pandas, grow one scikit-learn tree, and print it."""

import sys

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text

frame = pd.read_csv(sys.argv[1], na_values="?")
labels = frame.pop(frame.columns[-1])
cases = pd.get_dummies(frame)
tree = DecisionTreeClassifier(random_state=0).fit(cases, labels)
print(export_text(tree, feature_names=list(cases.columns), max_depth=tree.get_depth()))
