"""Real-valued search beside pymoo's GA, on shifted landscapes and with at most as many evaluations."""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from peers.landscapes import DIMENSIONS, REACH
from timing import INDUCE, PEERS, PYTHON, run_once

POPULATION = 100
FITNESS = """import sys
sys.path.append({peers!r})
from landscapes import shifted
fitness_batch = shifted({name!r}, {seed})
"""


def ours(name, seed, evaluations, folder):
    fitness, result = folder / "fitness.py", folder / "result.json"
    fitness.write_text(FITNESS.format(peers=str(PEERS), name=name, seed=seed))
    # The first population is generation 0.
    plan = f"--population {POPULATION} --generations {evaluations // POPULATION - 1} --seed {seed}"
    ranges = f"{-REACH[name]}..{REACH[name]}x{DIMENSIONS}"
    timing = run_once([INDUCE, "ga", "run", fitness, "--real", ranges, "--minimise", "--json", *plan.split()], result)
    return json.loads(result.read_text())["fitness"], timing.seconds


def theirs(name, seed, evaluations, folder, python):
    result = folder / "result.txt"
    timing = run_once([python, PEERS / "ga_pymoo.py", name, str(seed), str(evaluations)], result)
    return float(result.read_text().split()[-1]), timing.seconds


def report(who, runs):
    values, seconds = zip(*runs, strict=True)
    figures = f"median {statistics.median(values):<10.3g} worst {max(values):<10.3g}"
    print(f"  {who:16}{figures}{statistics.median(seconds):6.2f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    parser.add_argument("--peer-python", default=PYTHON, help="a Python that has pymoo")
    parser.add_argument("--evaluations", type=int, default=20_000)
    parser.add_argument("--seeds", type=int, default=11)
    options = parser.parse_args()
    evaluations, seeds = (500, range(1)) if options.quick else (options.evaluations, range(options.seeds))
    with tempfile.TemporaryDirectory() as scratch:
        for name in REACH:
            print(f"{name}, {DIMENSIONS} numbers, {evaluations:,} evaluations, {len(seeds)} seeds; the least is 0")
            report("induce ga run", [ours(name, seed, evaluations, Path(scratch)) for seed in seeds])
            report("pymoo", [theirs(name, seed, evaluations, Path(scratch), options.peer_python) for seed in seeds])
