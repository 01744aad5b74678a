"""A table through the thermostat, against pyfuzzylite and scikit-fuzzy; then induce's memory on ten times the rows.

The peers live in an environment of their own, because pyfuzzylite is GPL and pins an old numpy:

    python -m venv peers && peers/bin/pip install pyfuzzylite scikit-fuzzy scipy networkx packaging
    python benchmarks/fuzzy.py peers/bin/python
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from timing import INDUCE, PEERS, ROOT, compare, run_once

TOLERANCE = 0.75  # 0.5% of the spread of the thermostat's output


def readings(folder, rows):
    chance = random.Random(1)
    with open(path := folder / f"{rows}.csv", "w") as file:
        file.write("error,rate\n")
        file.writelines(f"{chance.uniform(-3, 3):.4f},{chance.uniform(-1.5, 1.5):.4f}\n" for _ in range(rows))
    return path


def powers(command, folder):
    run_once(command, output := folder / "output.csv")
    return [float(line.rpartition(",")[2]) for line in output.read_text().splitlines()[1:]]


def main(python, rows, runs, folder):
    ours = [INDUCE, "fuzzy", ROOT / "examples" / "thermostat.fcl"]
    fuzzylite, skfuzzy = ([python, PEERS / f"fuzzy_{name}.py"] for name in ("pyfuzzylite", "skfuzzy"))
    few, some = rows // 200, rows // 10
    tables = {size: readings(folder, size) for size in (few, rows, 10 * rows)}

    expected = powers([*ours, tables[few]], folder)
    for name, peer in ("pyfuzzylite", fuzzylite), ("scikit-fuzzy", [*skfuzzy, "arrays"]):
        gap = max(abs(a - b) for a, b in zip(expected, powers([*peer, tables[few]], folder), strict=True))
        print(f"{name} differs from induce by at most {gap:.3f} on {few:,} rows")
        if gap > TOLERANCE:
            sys.exit("that is too much for them to be the same controller")

    commands = {
        "induce": [*ours, tables[rows]],
        "pyfuzzylite, at its defaults": [*fuzzylite, tables[rows]],
        # induce samples the thermostat's output at 240 places; the peer's default is 1,000.
        "pyfuzzylite, at 240 samples": [*fuzzylite, tables[rows], "240"],
        "imports alone": [sys.executable, "-c", "import click, lark, numpy, polars"],
    }
    timings = compare(f"{rows:,} rows through the thermostat", commands, runs)
    seconds = timings["induce"].seconds
    for name in list(commands)[1:3]:
        print(f"  induce is {timings[name].seconds / seconds:.1f} times as fast as {name} (target: 4)")

    for mode, size in ("rows", some // 5), ("arrays", 2 * some):
        # Two sizes, so that the peer's start-up is counted once and not scaled with the rows.
        short, long = (run_once([*skfuzzy, mode, table]).seconds for table in (tables[few], readings(folder, size)))
        scaled = long + (long - short) * (rows - size) / (size - few)
        print(f"scikit-fuzzy, given {mode}: {short:.2f} s for {few:,} rows and {long:.2f} s for {size:,}")
        print(f"  scaled, not measured: {scaled:.1f} s for {rows:,} rows")
        print(f"  induce is {scaled / seconds:.0f} times as fast as that (target: 50)")

    large = run_once([*ours, tables[10 * rows]])
    print(f"induce on {10 * rows:,} rows: {large.seconds:.2f} s and {large.megabytes:.0f} MB", end=", ")
    print(f"against {timings['induce'].megabytes:.0f} MB on {rows:,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="the python of the environment that holds the peers")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, only to see that it runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.python, *((4000, 1) if arguments.quick else (100_000, 3)), Path(scratch))
