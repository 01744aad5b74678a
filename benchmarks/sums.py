"""Time scorecards and learned numbers, as whole commands from a file to a printed model.

python benchmarks/sums.py [--quick] [--peers PYTHON] [PART]...

The peers' Python needs cubist, fasterrisk, interpret-core, lightgbm, optbinning, pandas and polars.
FasterRisk runs only on numpy below 2.3.
"""

from pathlib import Path

import numpy as np
import polars as pl
from timing import INDUCE, PEERS, SHARED, Command, big_table, compare, run_parts


def number_table(path: Path, rows: int) -> Path:
    """Friedman's first function of five numbers, with five idle ones, and two columns of symbols."""
    rng = np.random.default_rng(1)
    x, region, member = rng.random((10, rows)).round(4), rng.integers(8, size=rows), rng.random(rows) < 0.3
    target = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    target += 3 * (region < 3) - 2 * member + rng.normal(size=rows)
    symbols = {"region": np.array(list("abcdefgh"))[region], "member": np.where(member, "yes", "no")}
    pl.DataFrame({f"x{at}": it for at, it in enumerate(x)} | symbols | {"y": target.round(3)}).write_csv(path)
    return path


class Benchmark:
    def __init__(self, folder: Path, quick: bool, peers: str) -> None:
        self.folder, self.peers = folder, peers
        self.shrink, self.runs = (100, 1) if quick else (1, 3)

    def peer(self, name: str, table: Path) -> dict[str, Command]:
        return {name: [self.peers, PEERS / f"sums_{name.lower()}.py", table]}

    def adult(self) -> None:
        table = self.folder / "adult.csv"
        lines = (SHARED / "data" / "uci" / "adult.csv").read_text().splitlines(keepends=True)
        table.write_text("".join(lines[: len(lines) // self.shrink]))
        ours = {"induce": [INDUCE, "build", table, "--method", "points"]}
        title = "Points from adult.csv (goal: at most 0.5 of the quickest)"
        compare(title, ours | self.peer("optbinning", table), self.runs)
        compare("The slower peers, once", ours | self.peer("interpret", table) | self.peer("FasterRisk", table), 1)

    def points(self) -> None:
        table = big_table(self.folder / "big.csv", rows := 1_000_000 // self.shrink)
        commands = {f"induce, {it}": [INDUCE, "build", table, "--method", it] for it in ("points", "tree")}
        compare(f"Points from {rows:,} rows (goal: at most 2 of the tree)", commands, self.runs)

    def numbers(self) -> None:
        table = number_table(self.folder / "numbers.csv", rows := 10_000 // self.shrink)
        commands = {"induce": [INDUCE, "build", table]} | self.peer("Cubist", table)
        compare(f"A number from {rows:,} rows (goal: at most 0.5)", commands, 2 * self.runs - 1)

    def million(self) -> None:
        table = number_table(self.folder / "million.csv", rows := 1_000_000 // self.shrink)
        ours = {"induce": [INDUCE, "build", table]}
        compare(f"A number from {rows:,} rows (goal: at most 1)", ours | self.peer("LightGBM", table), self.runs)
        compare("The same, once (goal: at most 0.5)", ours | self.peer("Cubist", table), 1)


PARTS = ("adult", "points", "numbers", "million")


if __name__ == "__main__":
    run_parts(Benchmark, PARTS, __doc__)
