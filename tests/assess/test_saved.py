import json

import pytest
from sklearn import metrics

import induce as api

POLICY = "If x > 5\nthen c is high [8 of 9]\n.\nOtherwise c is low [15 of 18]\n.\n"


def test_the_figures_are_those_of_what_predict_gives(loans):
    rules, cases = api.build(loans(0), effort=0.2), loans(1)
    result, scored, events = rules.evaluate(cases), rules.predict(cases), cases["outcome"] == "yes"
    assert result.accuracy == pytest.approx((scored["predicted"] == cases["outcome"]).mean())
    assert result.auc == pytest.approx(metrics.roc_auc_score(events, scored["risk"]))
    assert result.log_loss == pytest.approx(metrics.log_loss(events, scored["risk"]), abs=1e-5)


def test_each_rule_is_set_beside_its_evidence(induce, file):
    files = file("p.kb", POLICY), file("t.csv", "x,c\n9,high\n8,low\n1,low\n2,LOW\n3,new\n4,\n")
    result = induce("evaluate", *files, "--json")
    facts = json.loads(result.stdout)
    assert (facts["accuracy"], facts["drift"], facts["classes"]) == (0.6, [], ["high", "low", "new"])
    figures = [
        [it[key] for key in ("share_then", "share_now", "accuracy_then", "accuracy_now")] for it in facts["rules"]
    ]
    assert figures == [[1 / 3, 1 / 3, 8 / 9, 1 / 2], [2 / 3, 2 / 3, 15 / 18, 2 / 3]]
    assert '"new"' in result.stderr and "without a right answer" in result.stderr
    assert ["1", "c", "is", "high", "2", "33.3%", "33.3%", "88.9%", "50.0%"] in map(
        str.split, induce("evaluate", *files).stdout.splitlines()
    )


def test_a_formula_is_right_or_off_by_so_much(induce, file):
    files = file("f.kb", "Let y = 2 * x\n.\n"), file("t.csv", "x,y\n1,2\n2,4\n3,9\n,1\n")
    facts = json.loads(induce("evaluate", *files, "--json").stdout)
    assert (facts["accuracy"], facts["mae"], facts["no_conclusion"]) == (0.5, 1, 1)


def test_collected_values_are_right_in_any_order(induce, file):
    kb = file("c.kb", "Collect r\n.\nIf x > 1\nthen r is a\n.\nIf x > 2\nthen r is b\n.\n")
    result = induce("evaluate", kb, file("t.csv", "x,r\n3,b; a\n2,a\n0,\n0,a\n"), "--json")
    assert json.loads(result.stdout)["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("table", "cause"),
    [("x,d\n1,low\n", 'no column is called "c"'), ("x,c\n", "no rows"), ("x,c\n1,\n", "no row gives")],
)
def test_a_table_without_answers_is_refused(induce, file, table, cause):
    assert cause in induce("evaluate", file("p.kb", POLICY), file("t.csv", table), status=2).stderr


def test_saved_rules_take_no_option_of_learning(induce, file):
    result = induce("evaluate", file("p.kb", POLICY), file("t.csv", "x,c\n1,low\n"), "--folds=3", "--prune", status=2)
    assert "cannot go with --folds or --exact/--prune" in result.stderr


def test_the_command_warns_of_drift_when_it_scores(induce, file, loans):
    loans(0).write_csv("old.csv")
    loans(1).with_columns(months=loans(1)["months"] * 30).drop("outcome").write_csv("new.csv")
    induce("build", "old.csv", "--effort=0.2", "-o", "loans.kb")
    assert "drift" not in induce("predict", "loans.kb", "old.csv").stderr
    assert 'drift: every value of "months" lies above' in induce("predict", "loans.kb", "new.csv").stderr


def test_the_api_compares_methods(loans):
    result = api.evaluate(loans(0, 400).to_pandas(), "outcome", method=["tree", "oner"], folds=3, effort=0.1)
    assert result["tree"].auc > 0.7 and result.baseline.auc == pytest.approx(0.5)
    assert [it["method"] for it in result.to_json()["methods"]] == ["tree", "oner"]
    assert api.evaluate(loans(0, 400), test=loans(1, 77), effort=0.1).confusion.sum() == 77
    with pytest.raises(api.InduceError, match="folds must be"):
        api.evaluate(loans(0, 60), folds=1)
