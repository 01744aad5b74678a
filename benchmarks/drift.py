"""How often drift is reported on a fresh sample of the same population, and how often a real change is caught.

    python benchmarks/drift.py TABLE... [--seeds N]

Each table is shuffled and cut in two: rules are learned from one part and evaluated on the other, as it is and after
each change. A changed unit multiplies the first number that the rules test by 30. A changed policy gives the rows of
the largest rule but one (in a sum, of the first with conditions) another class, or adds a standard deviation to them.
"""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

import induce
from induce.api.rules import score_data
from induce.engine.prepared import Engine
from induce.engine.reference.conditions import TRUE

MOST_ROWS = 8000
SHARES_LEARNED = (0.5, 0.15, 0.8)


def with_another_unit(rules: induce.Rules, cases: pl.DataFrame) -> pl.DataFrame | None:
    names = (name for rule in rules.kb.rules for name in rule.names if name in cases.columns[:-1])
    name = next((it for it in names if cases[it].dtype.is_numeric() and cases[it].n_unique() > 10), None)
    return None if name is None else cases.with_columns(cases[name] * 30)


def with_another_policy(rules: induce.Rules, cases: pl.DataFrame) -> pl.DataFrame | None:
    kb, truth = rules.kb, cases[:, -1]
    scores = score_data([Engine(kb)], cases, induce.ReadOptions())[0].scores
    if not list(kb.conditions()):
        return None
    if any(map(kb.is_summed, kb.rules_for)):
        rows = scores.run.truths(next(it for it in kb.rules if it.conditions)) == TRUE
    else:
        rows = scores.rules == np.argsort(-np.bincount(scores.rules + 1, minlength=3)[1:], stable=True)[1]
    if scores.numbers is not None:
        return cases.with_columns(truth + pl.Series(rows) * truth.std())
    others = truth.filter(truth != truth.filter(rows).mode().sort().first())
    return (
        cases.with_columns(truth.clone().scatter(np.flatnonzero(rows), others.mode().sort().first()))
        if rows.any()
        else None
    )


def is_large(rules: induce.Rules, before: pl.DataFrame, after: pl.DataFrame) -> bool:
    """Whether a change alters the right answer, or the rules' own, for a tenth of the rows."""
    altered = before[:, -1] != after[:, -1]
    altered |= rules.predict(before)["predicted"].ne_missing(rules.predict(after)["predicted"])
    return bool(altered.sum() >= len(before) / 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    tried, reported = Counter[str](), Counter[str]()
    for path in arguments.tables:
        whole = pl.read_csv(path, infer_schema_length=None, null_values="?")
        is_number = path.parent.name == "numbers"
        reading = induce.ReadOptions()._replace(**{"numeric" if is_number else "nominal": (whole.columns[-1],)})
        methods = ["sum", "tree"] if is_number else ["tree", "rules", *["points"] * (whole[:, -1].n_unique() == 2)]
        for seed in range(arguments.seeds):
            shuffled = whole.sample(min(len(whole), MOST_ROWS), shuffle=True, seed=seed)
            cut = int(len(shuffled) * SHARES_LEARNED[seed % len(SHARES_LEARNED)])
            old, new = shuffled[:cut], shuffled[cut:]
            for method in methods if min(len(old), len(new)) >= 50 else ():
                rules = induce.build(old, whole.columns[-1], method=method, exact=False, reading=reading)
                changes = {
                    "same": new,
                    "unit": with_another_unit(rules, new),
                    "policy": with_another_policy(rules, new),
                }
                for change, cases in changes.items():
                    if cases is not None:
                        drift = rules.evaluate(cases).drift
                        kinds = [change, *[f"large {change}"] * is_large(rules, new, cases)]
                        tried.update(kinds)
                        reported.update(kinds * bool(drift))
                        if bool(drift) == (change == "same"):
                            print(
                                path.stem, method, len(old), len(new), change, drift[0].message if drift else "missed"
                            )
    for change, times in tried.items():
        print(f"{change}: drift reported {reported[change]} times in {times} ({reported[change] / times:.1%})")


if __name__ == "__main__":
    main()
