"""Fuzz a parser with atheris: every input must give a result, or an error that names its file.

Usage: python benchmarks/fuzz.py ex|kb|dmn|sheet|csv|fcl|arff|c45|tsplib [SECONDS]
"""

import sys
import tempfile
import warnings
from pathlib import Path
from xml.sax.saxutils import escape

import atheris
import polars  # noqa: F401  (loaded first, so that it is not instrumented)
from timing import ROOT, SHARED

with atheris.instrument_imports(include=["induce"]):
    from induce.engine.consultation import Consultation
    from induce.errors import InduceError
    from induce.fuzzy.reader import parse_fcl
    from induce.genetic.tsplib import read_problem
    from induce.importing.importer import import_tables
    from induce.kb.formats.json import kb_json, parse_json_kb
    from induce.kb.parser import parse_kb
    from induce.kb.storage import stored_in
    from induce.kb.writer import kb_text
    from induce.learn.building import build_model
    from induce.tables.formats.arff import read_arff
    from induce.tables.formats.c45 import read_c45
    from induce.tables.formats.ex import ExampleFile, table_of_examples
    from induce.tables.options import ReadOptions
    from induce.tables.reading import Source, table_from
    from induce.values import Kind

LONGEST = 1500
EXAMPLE_ANSWERS = {Kind.SYMBOL: None, Kind.NUMBER: "2", Kind.DATE: None, Kind.TIME: "9:30"}
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


def ex(text):
    kb = build_model(table_of_examples(ExampleFile(text, "input"), ReadOptions())).kb
    try:
        assert [rule[:5] for rule in parse_kb(kb_text(kb)).rules] == [rule[:5] for rule in kb.rules]
    except InduceError as fault:
        raise AssertionError(f"the rules do not read back: {fault}") from None


def kb(text):
    """What is read must be written so that it reads back, and must run."""
    base = parse_kb(text, "input")
    try:
        assert [rule[1:5] for rule in parse_kb(kb_text(base)).rules] == [rule[1:5] for rule in base.rules]
        parse_json_kb(kb_json(base), "input")
    except InduceError as fault:
        raise AssertionError(f"the rules do not read back: {fault}") from None
    session = Consultation(base, base.goals[0])
    while question := session.question:
        session.why()
        session.give(question.attribute, question.choices[0] if question.choices else EXAMPLE_ANSWERS[question.kind])
    assert session.verdict() and session.how()


def sheet(text):
    (path := FOLDER / "input.csv").write_text(text, encoding="utf-8")
    parse_kb(kb_text(import_tables(str(path), ReadOptions()).kb))


def dmn(text):
    """The text is the cells of a small model, so that the fuzzer spends its time on FEEL and not on XML."""
    cells = [escape(cell) for cell in (text.split("\n") + [""] * 5)[:5]]
    parse_kb(kb_text(stored_in(SMALL_DMN.format(*cells).encode(), "input.dmn").kb))


def csv(text):
    table_from(Source("input.csv", text.encode(), "csv"), ReadOptions())


def c45(text):
    for extension, part in zip(("names", "data"), text.partition("====")[::2], strict=True):
        (FOLDER / f"input.{extension}").write_text(part, encoding="utf-8")
    read_c45(str(FOLDER / "input.names"), None)


def texts(folder, pattern):
    return [path.read_text(errors="replace") for path in sorted(folder.glob(pattern))]


DATA = SHARED / "data"
SMALL_KB = """1\nIf a is one of p, "q"\nand x >= 2 or ?\nand s is not ?\nthen g is y [1 of 2]\n.\nOtherwise g is n\n.
If d < 2024-01-01\nthen s is m\n.\nPrompt s\nWhich?\n.\nValues a\np, q\n.\nAdvice g is y\nGo.\n.\nGoal g\n.\n"""
CALCULATING_KB = """Let r = round(w / (h * h), 1)\n.\nIf r >= 2 * m\nand t < 17:00\nthen c is y [3 of 4, n 1]
and add -2 ^ m to s\n.\nAdd max(1, w) to s [2 of 2, mean 1, spread 2]\n.\nIf s > 1 kg\nand c is y\nthen g is y\n.
Collect c\n.\nRange m\n1 to 9, whole\n.\nClip w\nat most 5\n.\nCost h\n3\n.\nRisk g is y = 1 / (1 + exp(s))\n.
Interval s\ns - 1 to s + 1\n.\nLet d = b - 2024-01-01\n.\nLearned g\nrows: 5\nrules: 00000\n.\n"""
SMALL_DMN = """<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision name="d" id="d">
<decisionTable hitPolicy="FIRST"><input><inputExpression><text>{}</text></inputExpression></input><output/>
<rule><inputEntry><text>{}</text></inputEntry><outputEntry><text>{}</text></outputEntry></rule>
<rule><inputEntry><text>{}</text></inputEntry><outputEntry><text>{}</text></outputEntry></rule>
</decisionTable></decision></definitions>"""
FEEL_CELLS = [
    "a * 2 + b\n[1..5), > 9\nif a > 1 and b in (1, 2) then min(a, 3) else -b ** 2\nnot(3)\n4.5",
    'x\n"p", "q"\ntrue\n-\nnull',
    'when\n< date("2024-01-01")\n"old"\n>= @"2024-01-01" + duration("P1D")\n"new"',
]
SMALL_C45 = "c.\nc: y, n.\nx: continuous.\nd: date.\nz := x + 1.\nk: label.\n====\ny, 1.5, 2020/01/02, k1\nn,?,?,k2.\n"
TARGETS = {
    "ex": (ex, texts(ROOT / "examples", "*.ex")),
    "kb": (kb, [SMALL_KB, CALCULATING_KB]),
    "dmn": (dmn, FEEL_CELLS),
    "sheet": (sheet, texts(DATA / "faults", "dish.csv")),
    "csv": (csv, [text[:300] for text in texts(DATA / "faults", "*.csv")]),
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
