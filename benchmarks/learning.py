"""Time reading and learning, as whole commands from a file to a printed model.

python benchmarks/learning.py [--quick] [--peers PYTHON] [PART]...

The peers' Python needs lightgbm, polars, pandas and scikit-learn.
"""

from pathlib import Path

import numpy as np
import polars as pl
from timing import INDUCE, PEERS, PYTHON, ROOT, SHARED, big_table, compare, run_once, run_parts

from induce.kb.storage import load_kb

READ = "import sys; from induce.tables.reading import read_table; read_table(sys.argv[1])"


class Benchmark:
    def __init__(self, folder: Path, quick: bool, peers: str) -> None:
        self.folder, self.peers = folder, peers
        self.shrink, self.runs = (200, 1) if quick else (1, 3)
        self.rows = 1_000_000 // self.shrink

    def big(self) -> Path:
        path = self.folder / "big.csv"
        return path if path.exists() else big_table(path, self.rows)

    def builds(self, table: Path) -> dict[str, list[str | Path]]:
        return {f"induce, {method}": [INDUCE, "build", table, "--method", method] for method in ("tree", "rules")}

    def startup(self) -> None:
        commands = {
            "induce build profit.ex": [INDUCE, "build", ROOT / "examples" / "profit.ex"],
            "import click, lark, numpy": [PYTHON, "-c", "import click, lark, numpy"],
        }
        compare("Start-up (goal: at most 1.4)", commands, 3 * self.runs)

    def parsing(self) -> None:
        commands = {}
        for rows in 40_000 // self.shrink, 10_000 // self.shrink, 1:
            lines = (f"c{row % 3}, {row % 97}.5, v{row % 7} (* example {row} *)\n" for row in range(rows))
            (path := self.folder / f"{rows}.ex").write_text("class, x:number, a\n" + "".join(lines))
            commands[f"{rows:,} rows"] = [PYTHON, "-c", READ, path]
        long, short, empty = (it.seconds for it in compare("Parsing .ex", commands, self.runs).values())
        print(f"  beyond start-up, 4 times the rows take {(long - empty) / (short - empty):.1f} times as long")

    def reading(self) -> None:
        commands = {
            "induce's Table": [PYTHON, "-c", READ, self.big()],
            "polars.read_csv": [PYTHON, "-c", "import sys, polars; polars.read_csv(sys.argv[1])", self.big()],
        }
        compare(f"Reading {self.rows:,} rows (goal: at most 2)", commands, 3 * self.runs)

    def beside_peer(self, title: str, table: Path, peer: str, script: str) -> None:
        timings = compare(title, self.builds(table) | {peer: [self.peers, PEERS / script, table]}, self.runs)
        ratio = timings["induce, rules"].seconds / timings["induce, tree"].seconds
        print(f"  the rules take {ratio:.1f} times as long as the tree (goal: at most 5)")

    def million(self) -> None:
        title = f"Building from {self.rows:,} rows (goal: at most 0.8 of LightGBM, and no more memory)"
        self.beside_peer(title, self.big(), "polars and one LightGBM tree", "learning_lightgbm.py")

    def adult(self) -> None:
        table = self.folder / "adult.csv"
        lines = (SHARED / "data" / "uci" / "adult.csv").read_text().splitlines(keepends=True)
        table.write_text("".join(lines[: len(lines) // self.shrink]))
        self.beside_peer("adult.csv (goal: at most 0.5 of scikit-learn)", table, "scikit-learn", "learning_sklearn.py")

    def accuracy(self) -> None:
        kb, scored = self.folder / "big.kb", self.folder / "scored.csv"
        other = big_table(self.folder / "other.csv", self.rows // 5, seed=2)
        run_once([INDUCE, "build", self.big(), "--method", "rules"], kb)
        run_once([INDUCE, "predict", kb, other], scored)
        right = pl.read_csv(scored).select(pl.col("predicted").eq_missing(pl.col("class")).mean()).item()
        print("The rules on a table of another seed (goal: at most 8 rules, 94.7%; the ceiling is 95%)")
        print(f"  {len(load_kb(str(kb)).rules)} rules, {right:.2%}")

    def shapes(self) -> None:
        rng = np.random.default_rng(0)

        def time_shape(title: str, numbers: np.ndarray, classes: np.ndarray, **more: list[str]) -> None:
            classes = np.where(rng.random(len(classes)) < 0.05, rng.permutation(classes), classes).astype(int)
            columns = {f"x{at}": column for at, column in enumerate(numbers)} | more
            pl.DataFrame(columns | {"class": [f"c{it}" for it in classes]}).write_csv(path := self.folder / "shape.csv")
            compare(f"{title}, {len(classes):,} rows", self.builds(path), runs=1)

        x = rng.random((500, 20_000 // self.shrink)).round(3)
        time_shape("500 columns", x, (x[0] > 0.5) & (x[1] < 0.7) | (x[2] > 0.9))
        x = rng.random((10, 100_000 // self.shrink)).round(3)
        time_shape("100 classes", x, (x[0] * 9.99).astype(int) * 10 + (x[1] * 9.99).astype(int))
        towns = rng.integers(10_000 // self.shrink, size=x.shape[1])
        time_shape("A column of 10,000 values", x, (towns % 4 == 0) | (x[0] > 0.7), town=[f"t{it}" for it in towns])


PARTS = ("startup", "parsing", "reading", "million", "adult", "accuracy", "shapes")


if __name__ == "__main__":
    run_parts(Benchmark, PARTS, __doc__)
