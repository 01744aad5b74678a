"""OneMax to the optimum beside DEAP and PyGAD, and how near ten seconds come to two published shortest tours."""

import argparse
import json
import tempfile
from pathlib import Path

from timing import INDUCE, PEERS, PYTHON, SHARED, compare, run_once

OPTIMA = {"pcb442": 50778, "pr1002": 259045}


def one_max(bits, peer_python, folder):
    fitness, result = folder / "ones.py", folder / "result.json"
    fitness.write_text("def fitness(bits):\n    return sum(bits)\n")
    ours = [INDUCE, "ga", "run", fitness, "--bits", str(bits), "--stop-at", str(bits), "--json"]
    run_once(ours, result)
    assert json.loads(result.read_text())["fitness"] == bits
    peers = {name: [peer_python, PEERS / f"ga_{name.lower()}.py", str(bits)] for name in ("DEAP", "PyGAD")}
    compare(f"OneMax, {bits:,} bits, to the optimum", {"induce ga run": ours, **peers})


def tours(seconds, folder):
    print(f"Tours, --seconds {seconds}")
    result = folder / "result.json"
    for name, optimum in OPTIMA.items():
        command = [INDUCE, "ga", "tsp", SHARED / "data" / "tsplib" / f"{name}.tsp", "--json"]
        # This fills the cache of compiled kernels.
        run_once([*command, "--population", "2", "--generations", "0"])
        timing = run_once([*command, "--seconds", str(seconds)], result)
        length = json.loads(result.read_text())["length"]
        gap = f"{length:,} is {length / optimum - 1:.3%} over the optimum"
        print(f"  {name:34}{timing.seconds:8.2f} s{timing.megabytes:7.0f} MB  {gap}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    parser.add_argument("--peer-python", default=PYTHON, help="a Python that has deap and pygad")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        one_max(30 if options.quick else 1000, options.peer_python, Path(scratch))
        tours(0.1 if options.quick else 10, Path(scratch))
