import json
import sqlite3

import numpy as np
import polars as pl
import pytest

import induce as api
from induce.assess import pooling
from induce.sources import describing

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")
CLASSES, NUMBERS = api.ReadOptions(ignore=("limit",)), api.ReadOptions("limit", ignore=("verdict",))


@pytest.fixture
def table(folder, loans):
    loans.write_csv("t.csv")
    return "t.csv"


def evidence(rules):
    return [rule.evidence for rule in rules.kb.rules]


def test_the_terms_of_a_sum_are_counted_over_every_row(table, loans):
    rules = api.build(table, reading=NUMBERS)
    assert max(it.decided for it in evidence(rules)) == len(loans)
    assert evidence(rules.relearn(loans, recount=True)) == evidence(rules)


def test_the_terms_of_a_scorecard_are_counted_over_every_row(folder, loans):
    (frame := loans.filter(pl.col("verdict") != "fraud")).write_parquet("t.parquet")
    rules = api.build("t.parquet", method="points", reading=CLASSES)
    assert len(rules.kb.rules) > 2 and evidence(rules.relearn(frame, recount=True)) == evidence(rules)


@pytest.mark.parametrize("reading", [CLASSES, NUMBERS])
def test_a_recount_in_batches_is_that_of_the_whole(table, loans, reading):
    old = api.build(loans.sample(700, seed=1), reading=reading)
    assert str(old.relearn(table, recount=True)) == str(old.relearn(loans, recount=True)) != str(old)


def test_relearning_counts_and_compares_on_every_row(table, loans, has_exact_evidence):
    old = api.build(loans.sample(700, seed=1).with_columns(income=pl.col("income") * 2), reading=CLASSES)
    new = old.relearn(table)
    has_exact_evidence(new, loans)
    was_right, is_right = (rules.predict(loans)["predicted"] == loans["verdict"] for rules in (old, new))
    assert new.changes.added and new.changes.fixed == ((is_right & ~was_right).arg_true() + 2).to_list()
    assert str(new.relearn(table)) == str(new)


def test_rows_outside_a_persons_list_are_left_out_of_every_batch(table, loans):
    text = str(api.build(loans.filter(pl.col("region") != "abroad"), reading=CLASSES))
    old = api.parse(text.replace("Values region\n", "Values region\nwest, "))
    with pytest.warns(api.InduceWarning, match='as "abroad" is not among'):
        assert str(old.relearn(table, recount=True)) == str(old.relearn(loans, recount=True))


@pytest.mark.parametrize("reading", [CLASSES, NUMBERS])
@pytest.mark.parametrize("weight", [None, "share"])
def test_measures_in_batches_are_those_of_the_whole(folder, loans, reading, weight, monkeypatch):
    (frame := loans.with_columns(share=pl.col("age") / 7)).write_csv("t.csv")
    rules, reading = api.build(loans.sample(700, seed=1), reading=reading), api.ReadOptions(weight=weight)
    whole = rules.evaluate(frame, reading=reading)
    monkeypatch.setattr(pooling, "MOST_ROWS", 2500)
    cut = rules.evaluate("t.csv", reading=reading)
    assert len(cut.measures.rows.actual) < 2500 and cut.rows == len(frame)
    for name, figure in whole.measures.figures.items():
        assert cut.measures.value(name) == pytest.approx(figure.value, rel=1e-9)
        assert cut.measures.margins[name] == pytest.approx(whole.measures.margins[name], rel=0.05)
    assert cut.baseline.value("rmse") == pytest.approx(whole.baseline.value("rmse"))
    assert [it.rows_now for it in cut.rules] == pytest.approx([it.rows_now for it in whole.rules])
    assert [it.message for it in cut.drift] == [it.message for it in whole.drift]


def test_a_description_in_batches_is_that_of_the_whole(induce, table, in_one_piece):
    arguments = "describe", table, "--json", "--ignore", "limit,income"
    whole, cut = json.loads(in_one_piece(induce, *arguments).stdout), json.loads(induce(*arguments).stdout)
    gains = [[column.pop("gain") for column in it["columns"]] for it in (whole, cut)]
    assert cut == whole and whole["duplicates"] and whole["contradictions"]
    assert np.allclose(*gains, atol=0.05)


def test_a_description_says_what_it_estimates(table, loans, monkeypatch):
    monkeypatch.setattr(describing, "MOST_VALUES_HELD", 6000)
    monkeypatch.setattr(describing, "MOST_ROWS_COMPARED", 2000)
    found = api.describe(table)
    assert found.columns[0].distinct == pytest.approx(loans["income"].n_unique(), rel=0.1)
    assert found.columns[0].blanks == loans["income"].null_count()
    assert '"income" and "limit" are estimated' in found.notices[-1] and "first 2,000 rows" in found.notices[-1]


def test_long_work_shows_its_progress_and_ctrl_c_ends_it(terminal):
    sqlite3.connect("t.db").execute("CREATE TABLE t (x)").connection.close()
    endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x, 'a' AS y FROM n WHERE x < 0"
    child = terminal("build", "sqlite:///t.db", "--query", endless)
    child.expect("Sampling")
    child.sendintr()
    child.expect("Interrupted")
    assert child.wait() == 130


def test_many_numbers_fall_in_the_cells_that_few_do():
    rules = api.parse("If x <= 2\nthen y is a\n.\nIf x < 5\nthen y is b\n.\nIf x >= 5\nthen y is c\n.\n")
    few = pl.DataFrame({"x": [-1e300, 2.0, np.nextafter(2, 3), 4.9, 5.0, 1e300, None]})
    assert rules.predict(pl.concat([few] * 1000)).equals(pl.concat([rules.predict(few)] * 1000))
