"""Time every command, reader, export and API call on a small input, a usual one and one ten times larger.

python benchmarks/everything.py [WORD]...    (only the jobs whose names hold a WORD)

The inputs are made with a fresh seed, which is printed. The peers' Python is this one.
"""

import secrets
import sqlite3
import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
from timing import INDUCE, PEERS, PYTHON, ROOT, big_table, run_once

SIZES = (300, 10_000, 100_000)
EXAMPLES = ROOT / "examples"


def write_inputs(folder: Path, rows: int, seed: int) -> None:
    frame = pl.read_csv(big_table(folder / "t.csv", rows, seed))
    rng = np.random.default_rng(seed)
    numeric = [name for name, dtype in frame.schema.items() if dtype.is_numeric()]
    body = frame.write_csv(include_header=False)
    frame.write_parquet(folder / "t.parquet")
    frame.write_csv(folder / "european.csv", separator=";", decimal_comma=True)
    (folder / "ragged.csv").write_text(f"{','.join(frame.columns)}\n{body}Exported today\n")
    kinds = {name: "numeric" if name in numeric else "string" for name in frame.columns}
    declared = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    (folder / "t.arff").write_text(f"@relation t\n{declared}@data\n{body}")
    declared = "".join(f"{name}: {'continuous' if name in numeric else 'discrete 20'}.\n" for name in kinds)
    (folder / "t.names").write_text(f"class.\n{declared}")
    (folder / "t.data").write_text(body)
    # Examples, workbooks, distance matrices and tours are smaller things than tables of records.
    few = frame.head(max(rows // 10, 50))
    few.write_csv(folder / "few.csv")
    named = {name: f"{name}:number" for name in numeric}
    few.select("class", pl.exclude("class")).rename(named).write_csv(folder / "few.ex")
    sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
    for row in [few.columns, *few.rows()]:
        sheet.append(row)
    book.save(folder / "few.xlsx")
    pl.DataFrame(rng.random((max(rows // 100, 15), 2)) * 1000, ["x", "y"]).write_csv(folder / "cities.csv")
    pl.DataFrame(rng.normal(size=(rows, 2)), ["error", "rate"]).write_csv(folder / "readings.csv")
    side = max(int(rows**0.5), 20)
    patterns = pl.DataFrame(rng.integers(2, size=(side // 10, side)))
    patterns.with_columns(label=pl.format("p{}", pl.int_range(pl.len()))).write_csv(folder / "patterns.csv")
    run_once([INDUCE, "build", folder / "t.csv"], folder / "t.kb")
    run_once([INDUCE, "build", folder / "t.csv", "--method", "rules"], folder / "list.kb")
    frame.with_columns(pl.col("class") == frame["class"].value_counts(sort=True)[-1, 0]).write_csv(folder / "risk.csv")
    price = pl.col("x0") * pl.col("x1") / 100 + 20 * (pl.col("n0") == "v1") + pl.Series(rng.normal(size=rows))
    frame.drop("class").with_columns(price=price.round(2)).write_csv(folder / "price.csv")
    pl.read_csv(big_table(folder / "next.csv", rows, seed + 1)).write_csv(folder / "t.csv.gz", compression="gzip")
    with sqlite3.connect(folder / "t.db") as database:
        frame.to_pandas().to_sql("t", database, index=False)
    run_once([INDUCE, "build", folder / "risk.csv", "--method", "points"], folder / "points.kb")
    run_once([INDUCE, "build", folder / "price.csv"], folder / "price.kb")
    run_once([INDUCE, "export", folder / "t.kb", "--to", "dmn"], folder / "t.dmn")
    run_once([INDUCE, "export", folder / "t.kb", "--to", "table"], folder / "rules.csv")
    run_once([INDUCE, "net", "train", folder / "t.csv", "--epochs", "2", "-o", folder / "t.net"])


def jobs(folder: Path, rows: int) -> dict[str, tuple[list[str | Path], list[str | Path] | None]]:
    def ours(words: str) -> list[str | Path]:
        return [INDUCE, *(folder / word if (folder / word).is_file() else word for word in words.split())]

    def python(code: str) -> list[str | Path]:
        return [PYTHON, "-W", "ignore", "-c", f"import os; os.chdir({str(folder)!r}); {code}"]

    plain = [
        *(f"describe {name}" for name in ("t.csv", "european.csv", "ragged.csv", "t.parquet", "t.arff", "t.names")),
        *(
            "describe few.xlsx",
            "describe few.ex",
            "build t.csv",
            "build few.csv --exact",
            "build few.csv --method prism",
        ),
        *(f"build t.csv --method {method}" for method in ("rules", "oner", "zeror")),
        *("evaluate t.csv --folds 3", "consult t.kb", "predict t.kb t.csv", "predict list.kb t.csv --explain"),
        *("check t.kb --cases t.csv", "diff t.kb list.kb"),
        *(f"export t.kb --to {target}" for target in ("python", "sql", "html", "json", "dot", "mermaid", "clips")),
        *(f"export t.kb --to {target}" for target in ("dmn", "table")),
        *("describe t.csv.gz", "build t.csv --method best"),
        *("build risk.csv", "build risk.csv --method rules", "build risk.csv --method points"),
        *("build price.csv", "build price.csv --method tree", "evaluate price.csv --folds 3"),
        *("predict points.kb risk.csv --probabilities", "predict price.kb price.csv --explain", "predict t.dmn t.csv"),
        *("check points.kb", "check price.kb", "import t.dmn", "import rules.csv"),
        *("evaluate t.kb next.csv", "relearn t.kb next.csv", "relearn t.kb next.csv --recount", "report t.kb next.csv"),
        *("ga tsp cities.csv", "ga select t.csv", "net train t.csv", "net predict t.net t.csv"),
        *("net explain t.net t.csv", "net perceptron t.csv", "net hopfield patterns.csv patterns.csv"),
        *(f"cluster {method} t.csv -k 8" for method in ("kmeans", "bisect")),
        *("cluster kmeans few.csv --explain", "cluster agnes few.csv -k 8"),
    ]
    peers = {
        "build t.csv": [PYTHON, PEERS / "learning_lightgbm.py", folder / "t.csv"],
        "predict t.kb t.csv": python("import polars, sys; polars.read_csv('t.csv').write_csv(sys.stdout.buffer)"),
    }
    loaded = "import induce, polars; rules = induce.load('t.kb'); "
    return {words: (ours(words), peers.get(words)) for words in plain} | {
        "build from SQLite": ([INDUCE, "build", f"sqlite:///{folder / 't.db'}", "--table", "t"], None),
        "ga target": (ours(f"ga target {rows // 30}"), None),
        "ga run": ([*ours("ga run"), EXAMPLES / "knapsack.py", "--bits", "20", "--population", str(rows // 30)], None),
        "cluster generate": (ours(f"cluster generate --points {rows}"), None),
        "fuzzy": ([INDUCE, "fuzzy", EXAMPLES / "thermostat.fcl", folder / "readings.csv"], None),
        "API build": (python("import induce, polars; induce.build(polars.read_csv('t.csv'))"), None),
        "API predict": (python(loaded + "rules.predict(polars.read_csv('t.csv'))"), None),
        "API evaluate and relearn": (python(loaded + "rules.evaluate('next.csv'); rules.relearn('next.csv')"), None),
        "API check and consult": (python(loaded + "rules.check(); rules.consult().question"), None),
    }


def main(words: list[str]) -> None:
    seed = secrets.randbelow(1 << 30)
    print(f"seed {seed}; seconds, peak MB, and in brackets the share of the peer's time")
    print(f"{'':44}" + "".join(f"{rows:>16,} rows   " for rows in SIZES))
    with tempfile.TemporaryDirectory() as top:
        by_size = []
        for rows in SIZES:
            (folder := Path(top, str(rows))).mkdir()
            write_inputs(folder, rows, seed)
            by_size.append(jobs(folder, rows))
        for name in by_size[0]:
            if not words or any(word in name for word in words):
                cells = []
                for command, peer in (sized[name] for sized in by_size):
                    timing = run_once(command)
                    share = f"({timing.seconds / run_once(peer).seconds:.2f})" if peer else ""
                    cells.append(f"{timing.seconds:8.2f} s{timing.megabytes:6.0f} {share:7}")
                print(f"{name:44}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
