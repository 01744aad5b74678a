"""The shape of the exported query: its columns, its place in other queries, and its limits."""

import pytest

from induce.export.options import ExportOptions
from induce.export.sql import scored_query
from induce.export.sql.dialects import dialect_named
from induce.export.sql.steps import MOST_STEPS
from induce.export.targets import exported
from induce.infer.engine import Engine
from induce.kb.parser import parse_kb

CODES = parse_kb("7\nIf code is 2\nthen c is two [3 of 4]\n.\n7\nOtherwise c is other [8 of 8]\n.\nRisk c is two\n.\n")


def test_sql_does_not_score_a_table_that_lacks_a_column(database):
    with pytest.raises(Exception, match="code"):
        database.predict(CODES, {"other": "TEXT"}, [("2",)])


def test_sql_takes_long_chains_and_long_rules(database):
    link = "If s{0} is y\nthen s{1} is y\n.\nIf s{0} is n\nthen s{1} is n\n.\n"
    chain = parse_kb("".join(link.format(at, at + 1) for at in range(MOST_STEPS // 2 - 1)))
    assert database.predict(chain, {"s0": "TEXT"}, [("y",), ("n",), (None,)]) == ["y", "n", None]
    long = parse_kb("If " + "and ".join(f"x > {at}\n" for at in range(1200)) + "then c is y\n.\n")
    assert database.predict(long, {"x": "INTEGER"}, [(1200,), (5,)]) == ["y", None]


def test_the_new_columns(database):
    def names(kb, explain):
        return list(database.score(kb, {"code": "TEXT"}, [("2",)], explain)[0])

    assert names(CODES, False) == ["risk", "predicted"]
    assert names(CODES, True) == ["confidence", "rule", "risk", "predicted"]
    called_risk = parse_kb("If code is 2\nthen risk is high [3 of 4]\n.\nRisk risk is high\n.\n")
    assert names(called_risk, False) == ["predicted risk", "predicted"]


def test_several_goals_have_a_column_each(database):
    kb = parse_kb("If x > 1\nthen size is big\nand cost = 2 * x\n.\n")
    assert database.score(kb, {"x": "INTEGER"}, [(3,)], False) == [{"predicted size": "big", "predicted cost": 6}]


def test_a_view_never_gives_the_tables_own_predicted(database):
    database.load({"code": "TEXT", "predicted": "TEXT"}, [("2", "stale")])
    query = exported(CODES, "sql", options=ExportOptions(dialect=database.dialect))
    try:
        with pytest.raises(Exception, match="predicted"):
            database.run(f"CREATE TEMPORARY VIEW scored AS {query}")
            database.query("SELECT predicted FROM scored")
    finally:
        database.run("DROP VIEW IF EXISTS scored")


def test_rows_are_counted_by_rule_over_a_subquery(database):
    database.load({"code": "TEXT"}, [("2",), ("3",), ("4",), ("5",), (None,)])
    source = f"(SELECT * FROM {dialect_named(database.dialect).table('cases')} WHERE code IS NULL OR code <> '5')"
    query = scored_query(Engine(CODES), database.dialect, source, {"place": "position"})
    counts = database.query(f"SELECT place, count(*) FROM ({query}) AS scored GROUP BY place")[1]
    assert dict(counts) == {0: 1, 1: 2, None: 1}


def test_a_sum_settles_a_test_as_soon_as_its_range_does(database):
    terms = "".join(f"If {name} is yes\nthen add 1 to score\n.\n" for name in "abd")
    kb = parse_kb(f"{terms}If score >= 2\nthen c is high\n.\nOtherwise c is low\n.\n")
    rows = [("yes", "yes", None), ("no", None, "no"), ("yes", "no", None)]
    assert database.predict(kb, dict.fromkeys("abd", "TEXT"), rows) == ["high", "low", None]


def test_a_rule_for_an_unknown_sub_goal_applies(database):
    tree = "If x < 1\nthen s is p [4 of 5]\n.\nIf x >= 1\nthen s is q [4 of 5]\n.\n"
    kb = parse_kb(f"If s is ?\nthen c is refer\n.\nIf s is p\nthen c is y\n.\nOtherwise c is n\n.\n{tree}")
    assert database.predict(kb, {"x": "TEXT"}, [(None,), ("0",), ("$0",)]) == ["refer", "y", None]
