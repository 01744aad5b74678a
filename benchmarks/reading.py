"""What one odd cell costs in a million rows: python benchmarks/reading.py"""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import PYTHON, big_table, compare

ROWS = 1_000_000
READ = "import sys; from induce.tables.reading import read_table; read_table(sys.argv[1])"


def reading(cells: pl.DataFrame, path: Path) -> list[str | Path]:
    cells.write_csv(path)
    return [PYTHON, "-c", READ, path]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cells = pl.read_csv(big_table(folder / "big.csv", ROWS), infer_schema=False)
        broken = cells.with_columns(cells["n9"].clone().scatter(ROWS // 2, "two\nlines"))
        compare(
            "One cell of two lines",
            {"with it": reading(broken, folder / "two.csv"), "clean": reading(cells, folder / "clean.csv")},
        )
        seconds = np.random.default_rng(0).integers(1_600_000_000, 1_700_000_000, ROWS)
        moments = pl.Series("at", seconds * 1000).cast(pl.Datetime("ms"))
        patterns = {"day first": "%d/%m/%Y %H:%M:%S", "year first": "%Y-%m-%d %H:%M:%S"}
        compare(
            "A column of timestamps",
            {
                order: reading(moments.dt.to_string(pattern).to_frame().hstack(cells), folder / f"{order}.csv")
                for order, pattern in patterns.items()
            },
        )


if __name__ == "__main__":
    main()
