"""Fuzz a parser with atheris: every input must give a result, or an error that names its file.

Usage: python benchmarks/fuzz.py ex|kb|fcl|arff|c45|tsplib [SECONDS]
"""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris
import polars  # noqa: F401  (loaded first, so that it is not instrumented)
from timing import ROOT, SHARED

with atheris.instrument_imports(include=["induce"]):
    from induce.errors import InduceError
    from induce.fuzzy.reader import parse_fcl
    from induce.genetic.tsplib import read_problem
    from induce.kb.parser import parse_kb
    from induce.kb.writer import kb_text
    from induce.learn.building import build_model
    from induce.tables.formats.arff import read_arff
    from induce.tables.formats.c45 import read_c45
    from induce.tables.formats.ex import ExampleFile, table_of_examples
    from induce.tables.table import ReadOptions
    from induce.verify.check import check

LONGEST = 1500
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


def ex(text):
    kb = build_model(table_of_examples(ExampleFile(text, "input"), ReadOptions())).kb
    try:
        assert [rule[:5] for rule in parse_kb(kb_text(kb)).rules] == [rule[:5] for rule in kb.rules]
    except InduceError as fault:
        raise AssertionError(f"the rules do not read back: {fault}") from None


def kb(text):
    check(parse_kb(text, "input"), effort=0.01)


def c45(text):
    for extension, part in zip(("names", "data"), text.partition("====")[::2], strict=True):
        (FOLDER / f"input.{extension}").write_text(part, encoding="utf-8")
    read_c45(str(FOLDER / "input.names"), None)


def texts(folder, pattern):
    return [path.read_text(errors="replace") for path in sorted(folder.glob(pattern))]


DATA = SHARED / "data"
SMALL_KB = """1\nIf a is one of p, "q"\nand x >= 2 or ?\nand s is not ?\nthen g is y [1 of 2]\n.\nOtherwise g is n\n.
If d < 2024-01-01\nthen s is m\n.\nPrompt s\nWhich?\n.\nValues a\np, q\n.\nAdvice g is y\nGo.\n.\nGoal g\n.\n"""
SMALL_C45 = "c.\nc: y, n.\nx: continuous.\nd: date.\nz := x + 1.\nk: label.\n====\ny, 1.5, 2020/01/02, k1\nn,?,?,k2.\n"
TARGETS = {
    "ex": (ex, texts(ROOT / "examples", "*.ex")),
    "kb": (kb, [SMALL_KB]),
    "fcl": (lambda text: parse_fcl(text, "input"), texts(DATA / "fcl", "*.fcl")),
    "arff": (lambda text: read_arff(text, "input"), texts(DATA / "arff", "*.arff")),
    "c45": (c45, [SMALL_C45]),
    "tsplib": (lambda text: read_problem(text, "input"), texts(DATA / "tsplib", "*tsp")),
}


def main(name, seconds="600"):
    parse, samples = TARGETS[name]
    (corpus := FOLDER / "corpus").mkdir()
    for number, sample in enumerate(samples):
        (corpus / str(number)).write_text(sample[:LONGEST], encoding="utf-8")

    def attempt(content):
        try:
            parse(content.decode(errors="ignore"))
        except InduceError as fault:
            assert fault.source, fault

    warnings.simplefilter("error", RuntimeWarning)
    limits = [f"-max_total_time={seconds}", f"-max_len={LONGEST}", "-timeout=60", "-rss_limit_mb=2500"]
    atheris.Setup([sys.argv[0], *limits, str(corpus)], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
