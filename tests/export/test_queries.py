"""The shape of the exported query: its columns, its place in other queries, and its limits."""

import pytest

from induce.export.options import ExportOptions
from induce.export.sql import scored_query
from induce.export.sql.dialects import dialect_named
from induce.export.sql.steps import MOST_STEPS
from induce.kb.parser import parse_kb
from tests.export.runners import exported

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

    assert names(CODES, False) == ["risk", "guess", "predicted"]
    assert names(CODES, True) == ["confidence", "rule", "risk", "guess", "predicted"]
    called_risk = parse_kb("If code is 2\nthen risk is high [3 of 4]\n.\nRisk risk is high\n.\n")
    assert names(called_risk, False) == ["predicted risk", "guess", "predicted"]


def test_several_goals_have_a_column_each(database):
    kb = parse_kb("If x > 1\nthen size is big\nand cost = 2 * x\n.\n")
    expected = {"guess size": False, "guess cost": False, "predicted size": "big", "predicted cost": 6}
    assert database.score(kb, {"x": "INTEGER"}, [(3,)], False) == [expected]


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
    query = scored_query(CODES, database.dialect, source, {"place": "position"})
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


TREE = "If x < 1\nthen c is low [8 of 10]\n.\nIf x >= 1\nthen c is high [27 of 30]\n.\n"


def test_guess_says_which_answers_are_guesses(database):
    rows = database.score(parse_kb(TREE), {"x": "TEXT"}, [("0",), (None,), ("*",), ("$5",)], explain=False)
    assert [(row["predicted"], row["guess"]) for row in rows] == [
        ("low", False),
        ("high", True),
        ("high", True),
        (None, None),
    ]


def test_a_guess_has_no_position(database):
    database.load({"x": "INTEGER"}, [(0,), (None,)])
    query = scored_query(parse_kb(TREE), database.dialect, "cases", {"place": "position", "answer": "predicted"})
    assert set(database.query(query)[1]) == {(0, 0, "low"), (None, None, "high")}


def test_the_results_of_a_long_calculation_can_be_filtered(database):
    kb = parse_kb("".join(f"Let x{at + 1} = round(x{at} / 2 - 1, 2)\n.\n" for at in range(4)))
    database.load({"x0": "INTEGER"}, [(94,), (30,)])
    query = exported(kb, "sql", options=ExportOptions(dialect=database.dialect))
    assert database.query(f"SELECT predicted FROM ({query}) AS scored WHERE predicted > 1")[1] == [(4,)]


def test_rounding_never_changes_a_cent(database):
    amounts = [6000000000.0, 12345678901.23, 0.07, 9007199254740991.0]
    kb = parse_kb("Let total = round(amount, 2)\n.\n")
    assert database.predict(kb, {"amount": "DOUBLE PRECISION"}, [(amount,) for amount in amounts]) == amounts


def test_an_empty_collection_is_a_result(database):
    kb = parse_kb("Collect alert\n.\nIf x > 6\nthen alert is high\n.\n")
    assert database.predict(kb, {"x": "INTEGER"}, [(7,), (5,), (None,)]) == ["high", "", None]


def test_words_in_a_comment_cannot_end_it(database):
    kb = parse_kb('If x > 1\nthen "c\\nd" is "a\\nb \\\\"\n.\nOtherwise "c\\nd" is "${x} */ ?;"\n.\n')
    assert database.predict(kb, {"x": "INTEGER"}, [(2,), (0,)]) == ["a\nb \\", "${x} */ ?;"]


def test_the_rules_stand_after_the_reading_with_their_numbers():
    reading, _, rules = exported(parse_kb(TREE), "sql").partition("-- Step 2.")
    assert "-- Step 1. Read the cells." in reading and "< 1" not in reading
    assert 'WHEN "x" < 1 THEN 1 -- rule 1 concludes c is low' in rules and "trim(" not in rules


def test_the_text_grows_in_step_with_the_rules():
    def length(count):
        rules = (f"If x{at % 7} is v{at}\nand y is w{at}\nthen c is c{at % 3} [3 of 4]\n.\n" for at in range(count))
        return len(exported(parse_kb("".join(rules)), "sql", options=ExportOptions(explain=True)))

    assert length(400) < 4.4 * length(100)


@pytest.mark.warehouse
@pytest.mark.parametrize(
    ("stored", "cell"),
    [("inet", "10.0.0.1"), ("text[]", "{a,b}"), ("money", "12.50"), ("interval", "26:00:00"), ("bytea", "red")],
)
def test_postgresql_names_a_column_whose_type_it_cannot_read(database, stored, cell):
    if database.dialect != "postgresql":
        pytest.skip("only PostgreSQL has these types")
    with pytest.raises(Exception, match=r"cannot read the type of this column.*: code"):
        database.predict(CODES, {"code": stored}, [(cell,)])
    assert database.predict(CODES, {"code": "TEXT", "other": stored}, [("2", cell)]) == ["two"]
