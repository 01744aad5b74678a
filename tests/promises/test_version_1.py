"""What version 1.0 wrote still opens whole and decides as it did, and the programs in its manual still run.

The files beside this one were written by that version. tests/neural holds its network models.
"""

import json
import re
from pathlib import Path

import polars as pl
import pytest

import induce
from induce.kb.attributes import is_yes_or_no
from tests.test_docs import run_examples

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")
HERE = Path(__file__).parent
STORED = sorted((HERE / "version_1").iterdir())
DECISIONS = json.loads((HERE / "decisions.json").read_text())
MANUAL = dict(re.findall(r"(?ms)^## (\S+)\n(.*?)(?=^## |\Z)", (HERE / "manual-1.0.md").read_text(encoding="utf-8")))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_rules_decide_as_they_did(path):
    then = DECISIONS[path.stem]
    rules, cases = induce.load(path), pl.DataFrame(then["cases"])
    now = rules.predict(cases).with_row_index()
    # Beside yes and no, any other word is now unknown.
    for name, attribute in rules.kb.attributes.items():
        if name in cases and is_yes_or_no(attribute.values) and not attribute.closed:
            now = now.filter(pl.col("index").is_in(cases[name].is_in(attribute.values).arg_true().to_list()))
    # A value outside a list of Values is unknown, and what is guessed has changed on purpose.
    for at, predicted, confidence, rule in now.iter_rows():
        if then["rule"][at] is not None:
            assert (predicted, rule, confidence) == (then["predicted"][at], then["rule"][at], then["confidence"][at])
    assert sum(rule is not None for rule in then["rule"]) > 20


@pytest.mark.parametrize("path", [path for path in STORED if path.suffix == ".json"], ids=lambda path: path.name)
def test_stored_rules_open_whole(induce, path):
    for source in filter(Path.exists, [path, path.with_suffix(".kb")]):
        assert induce("export", source, "--to", "json").stdout == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", MANUAL)
def test_the_old_manuals_examples_still_run(page, folder):
    assert run_examples(MANUAL[page])
