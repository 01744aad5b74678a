"""`induce net train` against scikit-learn's MLPClassifier, as whole commands, with accuracy on a held-out fifth."""

import pickle
import sys
import tempfile
from pathlib import Path

import pandas as pd
from timing import INDUCE, PEERS, PYTHON, SHARED, big_table, compare, run_once

QUICK = "--quick" in sys.argv


def race(name: str, source: Path, folder: Path, runs: int, *peer_options: str) -> None:
    train, test, ours, theirs, scored = (folder / it for it in ("train.csv", "test.csv", "net", "pickle", "out.csv"))
    header, *rows = source.read_text().splitlines(keepends=True)
    rows = rows[:300] if QUICK else rows
    test.write_text(header + "".join(rows[::5]))
    train.write_text(header + "".join(row for at, row in enumerate(rows) if at % 5))
    commands = {
        "induce net train": [INDUCE, "net", "train", train, "-o", ours, "--force"],
        " ".join(["MLPClassifier", *peer_options]): [PYTHON, PEERS / "net_sklearn.py", train, theirs, *peer_options],
    }
    compare(f"{name}: four fifths of {len(rows):,} rows", commands, 1 if QUICK else runs)
    run_once([INDUCE, "net", "predict", ours, test], scored)
    cases = pd.read_csv(test)
    pipeline, classes = pickle.loads(theirs.read_bytes())
    answers = pd.read_csv(scored)["predicted"], classes[pipeline.predict(cases.iloc[:, :-1])]
    induce, peer = ((cases.iloc[:, -1] == answer).mean() for answer in answers)
    print(f"  held-out accuracy: induce {induce:.1%}, MLPClassifier {peer:.1%}")


with tempfile.TemporaryDirectory() as scratch:
    folder, uci = Path(scratch), SHARED / "data" / "uci"
    race("iris", uci / "iris.csv", folder, 3)
    race("vehicle", uci / "vehicle.csv", folder, 3)
    race("letter", uci / "letter.csv", folder, 1)
    # Without early stopping the peer spends minutes learning this table's wrong labels.
    race("generated", big_table(folder / "big.csv", 300 if QUICK else 100_000), folder, 1, "--early-stopping")
