"""Timing whole commands side by side."""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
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


def run_parts(
    make: Callable[[Path, bool, str], object], parts: Sequence[str], about: str | None, *, keeps_tables: bool = False
) -> None:
    """The command line of a benchmark whose parts are methods. `make` takes a folder, --quick and --peers."""
    parser = argparse.ArgumentParser(description=about, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    parser.add_argument("--peers", default=PYTHON, metavar="PYTHON", help="the Python that has the peers")
    parser.set_defaults(folder=None)
    if keeps_tables:
        parser.add_argument("--folder", type=Path, help="where to keep the tables")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {min(unknown)}")
    # An installed package has its byte code; without it, imports cost twice as much.
    compileall.compile_dir(ROOT / "induce", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        benchmark = make(options.folder or Path(folder), options.quick, options.peers)
        for part in options.parts or parts:
            getattr(benchmark, part)()
