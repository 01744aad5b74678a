"""Score 100,000 cases through an imported decision table, beside GoRules' zen-engine.

python benchmarks/decisions.py [PYTHON]    (an interpreter that has zen-engine; by default this one)

Each side reads a CSV file and writes one, and the answers are compared. The seed is fresh, and is printed.
"""

import json
import random
import secrets
import subprocess
import sys
import tempfile
import time
from itertools import pairwise, product
from pathlib import Path
from statistics import median

import polars as pl
from timing import INDUCE, PEERS, PYTHON, compare, run_once

import induce

CASES = 100_000
INPUTS = ("region", "age", "income")
REGIONS = ("north", "east", "south", "west", "coast", "isles")
SHAPES = ((2, 3, 1), (3, 4, 4), (6, 7, 6))
"""How many groups of regions, bands of age and bands of income a table has."""


def bands(rng: random.Random, count: int, top: int) -> list[str]:
    if not (cuts := sorted(rng.sample(range(1, top), count - 1))):
        return [""]
    return [f"< {cuts[0]}", *(f"[{low}..{high})" for low, high in pairwise(cuts)), f">= {cuts[-1]}"]


def write_table(folder: Path, rng: random.Random, groups: int, ages: int, incomes: int) -> int:
    """The same cells for both sides, whose languages agree this far."""
    regions = [", ".join(map(json.dumps, REGIONS[at::groups])) for at in range(groups)]
    tests = product(regions, bands(rng, ages, 100), bands(rng, incomes, 200_000))
    rows = [(*cells, f'"plan {rng.randrange(8)}"') for cells in tests]
    pl.DataFrame(rows, [*INPUTS, "offer"], orient="row").write_csv(folder / "table.csv")
    table = {
        "hitPolicy": "first",
        "inputs": [{"id": name, "name": name, "field": name} for name in INPUTS],
        "outputs": [{"id": "offer", "name": "offer", "field": "offer"}],
        "rules": [{"_id": str(at), **dict(zip([*INPUTS, "offer"], row, strict=True))} for at, row in enumerate(rows)],
    }
    nodes = [{"id": kind, "name": kind, "type": kind} for kind in ("inputNode", "decisionTableNode", "outputNode")]
    nodes[1]["content"] = table
    edges = [{"id": one["id"], "sourceId": one["id"], "targetId": other["id"]} for one, other in pairwise(nodes)]
    (folder / "table.json").write_text(json.dumps({"nodes": nodes, "edges": edges}))
    return len(rows)


def scoring_alone(rules: Path, cases: Path, batch: list[str | Path]) -> None:
    """Without start-up, reading and writing, which are most of the command's time."""
    loaded, frame, ours = induce.load(rules), pl.read_csv(cases), []
    for _ in range(3):
        started = time.process_time()
        loaded.predict(frame)
        ours.append(time.process_time() - started)
    theirs = float(subprocess.run(batch, capture_output=True, check=True).stderr)
    print(f"  scoring alone, in CPU time: {median(ours):.3f} s, and {theirs:.2f} s as zen-engine's batch", flush=True)


def main(peer_python: str = PYTHON) -> None:
    print("seed", seed := secrets.randbelow(1 << 32))
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as name:
        cases = (folder := Path(name)) / "cases.csv"
        rows = [(rng.choice(REGIONS), rng.randrange(100), rng.randrange(200_000)) for _ in range(CASES)]
        pl.DataFrame(rows, INPUTS, orient="row").write_csv(cases)
        for shape in SHAPES:
            size = write_table(folder, rng, *shape)
            run_once([INDUCE, "import", folder / "table.csv"], folder / "table.kb")
            zen = [peer_python, PEERS / "decisions_zen.py", folder / "table.json", cases]
            commands = {
                "induce predict": [INDUCE, "predict", folder / "table.kb", cases],
                "zen-engine, a case at a time": zen,
                "zen-engine, as a batch": [*zen, "batch"],
            }
            answers = []
            for command in list(commands.values())[::2]:
                run_once(command, folder / "scored.csv")
                answers.append(pl.read_csv(folder / "scored.csv")["predicted"])
            if not answers[0].equals(answers[1]):
                sys.exit("the two engines disagree")
            compare(f"{CASES:,} cases, {size} rows", commands)
            scoring_alone(folder / "table.kb", cases, [*zen, "batch"])


if __name__ == "__main__":
    main(*sys.argv[1:])
