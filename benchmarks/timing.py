"""Timing whole commands side by side."""

import os
import statistics
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PEERS = ROOT / "benchmarks" / "peers"
PYTHON = sys.executable
INDUCE = str(Path(PYTHON).with_name("induce"))

Command = Sequence[str | Path]


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def run_once(command: Command, output: Path | None = None) -> Timing:
    launcher = [PYTHON, "-S", ROOT / "benchmarks" / "launcher.py", output or os.devnull]
    status, seconds, kilobytes = subprocess.check_output([*launcher, *command], stdin=subprocess.DEVNULL).split()
    # Status 1 is a result: no conclusion, or faults found.
    if int(status) not in ((0, 1) if command[0] == INDUCE else (0,)):
        sys.exit(f"{' '.join(map(str, command))} failed with status {int(status)}")
    return Timing(float(seconds), int(kilobytes) / 1024)


def compare(title: str, commands: Mapping[str, Command], runs: int = 3) -> dict[str, Timing]:
    """Run the commands in turn, `runs` times over. Print each median, and the first command's share of it."""
    rounds = [[run_once(command) for command in commands.values()] for _ in range(runs)]
    medians = {
        name: Timing(statistics.median(it.seconds for it in timings), max(it.megabytes for it in timings))
        for name, timings in zip(commands, zip(*rounds, strict=True), strict=True)
    }
    print(title)
    ours = next(iter(medians.values()))
    for name, timing in medians.items():
        ratio = "" if timing is ours else f"  induce takes {ours.seconds / timing.seconds:.2f} of this"
        print(f"  {name:34}{timing.seconds:8.2f} s{timing.megabytes:7.0f} MB{ratio}", flush=True)
    return medians


def big_table(path: Path, rows: int, seed: int = 1) -> Path:
    run_once([PYTHON, SHARED / "tools" / "big-table", str(rows), "--seed", str(seed)], path)
    return path
