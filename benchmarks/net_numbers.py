"""The default network on tables whose class is a number: python benchmarks/net_numbers.py ../shared/data/numbers

Each table is cross-validated in five folds. The error is the RMSE over the class's standard deviation, and the
coverage is the share of held-out rows that fall between `low` and `high`.
"""

import csv
import sys
from pathlib import Path

import numpy as np

from induce.neural.training import Recipe, train_network
from induce.tables.options import ReadOptions
from induce.tables.reading import read_table

FOLDS = 5


def error_and_coverage(path, class_name):
    table = read_table(str(path), ReadOptions(class_name, numeric=(class_name,)))
    fold_of, estimates = np.random.default_rng(0).permutation(len(table)) % FOLDS, np.zeros((3, len(table)))
    for fold in range(FOLDS):
        held_out = fold_of == fold
        model = train_network(table.take(~held_out), Recipe()).model
        estimates[:, held_out] = model.predict(table.take(held_out).attributes)
    actual, (predicted, low, high) = table.target.data, estimates
    return np.mean((predicted - actual) ** 2) ** 0.5 / actual.std(), np.mean((low <= actual) & (actual <= high))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    listed = csv.DictReader((folder / "tables.tsv").read_text().splitlines(), delimiter="\t")
    figures = {row["name"]: error_and_coverage(folder / row["file"], row["class"]) for row in listed}
    figures["mean"] = np.mean(list(figures.values()), 0)
    for name, (error, coverage) in figures.items():
        print(f"{name:16}error {error:.3f}  coverage {coverage:.1%}")
