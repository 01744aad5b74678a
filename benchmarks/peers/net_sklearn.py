"""Train scikit-learn's MLPClassifier on a CSV and save it: net_sklearn.py TABLE MODEL [--early-stopping]."""

import pickle
import sys

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

table = pd.read_csv(sys.argv[1])
features, classes = table.iloc[:, :-1], pd.factorize(table.iloc[:, -1])
encoder = make_column_transformer(
    (StandardScaler(), list(features.select_dtypes("number"))),
    remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
)
network = MLPClassifier(random_state=0, early_stopping="--early-stopping" in sys.argv)
with open(sys.argv[2], "wb") as file:
    pickle.dump((make_pipeline(encoder, network).fit(features, classes[0]), classes[1]), file)
