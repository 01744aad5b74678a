"""The engine through each way that users call it, beside an earlier version if one is given.

python benchmarks/engine.py [PATH OF THE EARLIER VERSION'S induce COMMAND]
"""

import compileall
import csv
import itertools
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from timing import INDUCE, ROOT, SHARED, big_table, compare, run_once

VERSIONS = {"induce": INDUCE} | ({"the earlier version": Path(sys.argv[1])} if len(sys.argv) > 1 else {})
CASES_ONE_BY_ONE = 3000


def varied(source, rows, path, blanks=0.0):
    """Rows drawn from a real table, with their measurements moved by about a tenth so that no two are alike."""
    rng, table = np.random.default_rng(0), pl.read_csv(source, infer_schema_length=None)
    table = table[rng.integers(len(table), size=rows)]
    for name in table.columns[:-1]:
        column = table[name]
        if column.dtype.is_numeric() and column.n_unique() > 10:
            column = (column * rng.normal(1, 0.1, rows)).round(2)
        table = table.with_columns(column.scatter(np.flatnonzero(rng.random(rows) < blanks), None))
    table.write_csv(path)
    return path


def learned(folder, table, *options):
    run_once([INDUCE, "build", table, *options], kb := folder / f"{Path(table).stem}.kb")
    return kb


def side_by_side(title, *arguments, runs=5):
    compare(title, {name: [command, *arguments] for name, command in VERSIONS.items()}, runs)


def python_export(title, folder, kb, table):
    with open(table, newline="") as file:
        cases = list(itertools.islice(csv.DictReader(file), CASES_ONE_BY_ONE))
    print(f"The Python export, one case at a time: {title}")
    for name, command in VERSIONS.items():
        run_once([command, "export", kb, "--to", "python"], folder / "rules.py")
        exec((folder / "rules.py").read_text(encoding="utf-8"), module := {})
        started = time.process_time()
        for case in cases:
            module["predict"](case)
        print(f"  {name:34}{(time.process_time() - started) / len(cases) * 1e6:8.0f} microseconds")


def main(folder):
    data, million = SHARED / "data", 1_000_000
    concrete, credit, equity = data / "numbers/concrete.csv", data / "uci/credit-g.csv", data / "work/home-equity.csv"
    jobs = {
        "a tree": (learned(folder, big_table(folder / "train.csv", 20_000)), big_table(folder / "new.csv", million, 2)),
        "a tree, a fifth blank": (learned(folder, credit), varied(credit, million, folder / "credit.csv", 0.2)),
        "a card": (
            learned(folder, equity, "--class", "BAD", "--method", "points"),
            varied(equity, million, folder / "equity.csv"),
        ),
        "a sum": (learned(folder, concrete), varied(concrete, million, folder / "mixes.csv")),
    }
    for title, (kb, table) in jobs.items():
        side_by_side(f"predict, 1,000,000 rows: {title}", "predict", kb, table)
        python_export(title, folder, kb, table)
    explain = [INDUCE, "predict", jobs["a sum"][0], varied(concrete, 100_000, folder / "some.csv"), "--explain"]
    compare("predict --explain, 100,000 rows: a sum", {"induce": explain})
    side_by_side(
        "consult, a base",
        "consult",
        ROOT / "examples/loans.kb",
        "--given",
        "late payments=3",
        "--given",
        "employment=none",
        runs=15,
    )


if __name__ == "__main__":
    compileall.compile_dir(ROOT / "induce", quiet=1)
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
