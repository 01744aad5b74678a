"""Time and memory on large tables, beside polars and LightGBM.

python benchmarks/large.py [--quick] [--peers PYTHON] [--folder FOLDER] [PART]...

The peers' Python needs lightgbm and polars. The tables take 3.5 GB, and LightGBM needs about 9 GB of memory for the
largest. With --folder they are made once and kept.
"""

from pathlib import Path

import polars as pl
from timing import INDUCE, PEERS, PYTHON, big_table, compare, run_once, run_parts

COPY = "import polars, sys; polars.read_csv(sys.argv[1]).write_csv(sys.stdout.buffer)"
SUMS = """Let ratio = x0 / (x1 + x2)
.
Add 85 * x3 to price
.
If ratio > 0.5
then add 12 * x4 to price
.
If n0 is v1
then add 400 to price
.
If price > 5000
then band is high
.
Otherwise band is low
.
"""


class Benchmark:
    def __init__(self, folder: Path, quick: bool, peers: str) -> None:
        self.folder, self.peers = folder, peers
        self.shrink, self.runs = (100, 1) if quick else (1, 5)

    def csv(self, rows: int) -> Path:
        path = self.folder / f"rows-{rows // self.shrink}.csv"
        return path if path.exists() else big_table(path, rows // self.shrink)

    def four_times(self, rows: int, extension: str) -> Path:
        """The same rows four times over, since the generator holds its whole table in memory."""
        if not (path := self.folder / f"rows-{4 * rows // self.shrink}.{extension}").exists():
            getattr(pl.concat([pl.scan_csv(self.csv(rows))] * 4), f"sink_{extension}")(path)
        return path

    def tree(self) -> Path:
        run_once([INDUCE, "build", "-q", self.csv(1_000_000)], path := self.folder / "tree.kb")
        return path

    def beside_lightgbm(self, table: Path, goal: str, runs: int) -> None:
        peer = [self.peers, PEERS / "learning_lightgbm.py", table]
        commands = {"induce": [INDUCE, "build", "-q", table], "polars and one LightGBM tree": peer}
        compare(f"A tree from {table.name} (goal: {goal})", commands, runs)

    def parquet(self) -> None:
        self.beside_lightgbm(self.four_times(5_000_000, "parquet"), "under 1 GB, and at most 0.25", runs=1)

    def memory(self) -> None:
        tables, kb = (self.csv(5_000_000), self.four_times(5_000_000, "csv")), self.tree()
        for command, limit in (["build"], "1 GB"), (["predict", kb], "500 MB"):
            commands = {table.name: [INDUCE, *command, "-q", table] for table in tables}
            compare(f"{command[0]} (goal: under {limit}, and flat)", commands, runs=1)

    def million(self) -> None:
        self.beside_lightgbm(self.csv(1_000_000), "at most 0.5", self.runs)

    def small(self) -> None:
        for rows in 10_000, 100_000:
            self.beside_lightgbm(self.csv(rows), "at most 1", self.runs)

    def scoring(self) -> None:
        table = self.csv(1_000_000)
        (sums := self.folder / "sums.kb").write_text(SUMS)
        for what, kb, goal in ("a tree", self.tree(), 1.4), ("formulas and sums", sums, 2):
            commands = {"induce": [INDUCE, "predict", "-q", kb, table], "a copy by polars": [PYTHON, "-c", COPY, table]}
            compare(f"predict with {what} on {table.name} (goal: at most {goal})", commands, self.runs)


PARTS = ("parquet", "memory", "million", "small", "scoring")


if __name__ == "__main__":
    run_parts(Benchmark, PARTS, __doc__, keeps_tables=True)
