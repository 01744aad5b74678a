"""Accuracy from a hundred rows or so, where cross-validation on a few small tables is too noisy to judge a change.

python benchmarks/small_tables.py [METHOD]...

It learns from small samples of the larger public tables, and scores on the rows left over. Half of the samples keep
only some of the columns, which makes them as noisy as many real tables are.
"""

import csv
import sys
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean, geometric_mean

import numpy as np
from timing import SHARED

from induce.engine.prepared import Engine
from induce.learn.building import build_model
from induce.learn.settings import Settings
from induce.learn.source import score_table
from induce.tables.options import ReadOptions
from induce.tables.reading import read_table
from induce.tables.table import Table

SAMPLE_ROWS = (70, 110, 190)
SCORED_ROWS = 1500
FEWEST_ROWS = 280
MOST_CLASSES = 10


def tables() -> Iterator[Table]:
    folder = SHARED / "data" / "uci"
    with (folder / "tables.tsv").open(encoding="utf-8") as listing:
        for entry in csv.DictReader(listing, delimiter="\t"):
            options = ReadOptions(entry["class"], nominal=(entry["nominal"],) if entry["nominal"] else ())
            table = read_table(str(folder / f"{entry['name']}.csv"), options)
            if len(table) >= FEWEST_ROWS and len(table.classes.values) <= MOST_CLASSES:
                yield table


def trials() -> Iterator[tuple[Table, Table]]:
    rng = np.random.default_rng(0)
    for table in tables():
        width = len(table.attributes)
        for rows in SAMPLE_ROWS:
            some = [table.attributes[at] for at in rng.permutation(width)[: max(2, width // 2)]]
            for variant in table, replace(table, attributes=some):
                order = rng.permutation(len(table))
                yield variant.take(order[:rows]), variant.take(order[rows : rows + SCORED_ROWS])


def main() -> None:
    for method in sys.argv[1:] or ["tree", "rules"]:
        accuracies, sizes = [], []
        for sample, rest in trials():
            kb = build_model(sample, Settings(method)).kb
            accuracies.append(np.mean(score_table(Engine(kb), rest).codes(rest.classes.values) == rest.classes.data))
            sizes.append(max(1, sum(1 for _ in kb.conditions())))
        print(f"{method}: {fmean(accuracies):.2%} with {geometric_mean(sizes):.1f} conditions, on {len(sizes)} samples")


if __name__ == "__main__":
    main()
