"""The SQL export in DuckDB beside `induce predict`, from a file to a scored CSV, and whether they agree."""

import sys
import tempfile
from pathlib import Path

import polars as pl
from timing import INDUCE, PEERS, PYTHON, big_table, compare, run_once

quick = "--quick" in sys.argv
rows, training_rows = (2_000, 500) if quick else (1_000_000, 50_000)

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    kb, query, ours, theirs = (folder / it for it in ("rules.kb", "rules.sql", "induce.csv", "duckdb.csv"))
    run_once([INDUCE, "build", big_table(folder / "train.csv", training_rows)], kb)
    run_once([INDUCE, "export", kb, "--to", "sql", "--dialect", "duckdb"], query)
    cases = big_table(folder / "cases.csv", rows, seed=2)
    commands = {
        "induce predict": [INDUCE, "predict", kb, cases, "-o", ours, "--force"],
        "the exported query in DuckDB": [PYTHON, PEERS / "export_duckdb.py", query, cases, theirs],
    }
    compare(f"Scoring {rows:,} rows with {kb.read_text().count('then ')} rules", commands, 1 if quick else 3)
    # A query promises no order of rows.
    columns = [*(f"x{at}" for at in range(10)), "predicted"]
    engine, exported = (pl.read_csv(path, columns=columns).sort(columns) for path in (ours, theirs))
    if not engine.equals(exported):
        sys.exit("the predictions differ")
    print("  every prediction is the same")
