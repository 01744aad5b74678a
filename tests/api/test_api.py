import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import induce as api

pytestmark = pytest.mark.filterwarnings("ignore::induce.api.rules.InduceWarning")


def support():
    return pd.read_csv("examples/support.csv", keep_default_na=False, na_values=[""])


def test_a_path_and_both_frames_give_the_commands_rules(induce):
    expected = induce("build", "examples/support.csv").stdout
    for data in "examples/support.csv", support(), pl.read_csv("examples/support.csv", infer_schema_length=None):
        assert str(api.build(data)) == expected


def test_notices_are_warnings(folder):
    with pytest.warns(api.InduceWarning) as caught:
        api.build("examples/support.csv", method="zeror")
    assert any("ticket" in str(warning.message) for warning in caught)


def test_predict_answers_in_kind(folder):
    rules = api.build("examples/profit.ex")
    cases = {"Competition": ["yes", None, "no"], "age": ["midlife", "midlife", "new"], "notes": [[1], [2], [3]]}
    result = rules.predict(pd.DataFrame(cases, index=[7, 8, 9]))
    assert result["predicted"].to_dict() == {7: "down", 8: None, 9: "up"}
    assert rules.predict(pl.DataFrame(cases))["rule"].to_list() == [3, None, 4]


def test_typed_pandas_columns():
    days = pd.date_range("2024-01-01", periods=6)
    frame = pd.DataFrame({"day": days, "ok": [True, False] * 3, "n": pd.array([1, None, 1, 1, 1, 1]), "c": [*"yynnny"]})
    rules = api.build(frame)
    assert "2024-01" in str(rules) and rules.predict(frame)["predicted"].tolist() == [*"yynnny"]


def test_save_never_loses_a_file(folder):
    rules = api.build("examples/profit.ex")
    rules.save("p.kb")
    with pytest.raises(api.InduceError, match="force"):
        rules.save("p.kb")
    assert not api.load("p.kb").diff(rules).differences and api.load("p.kb").check("examples/profit.ex") == []


def test_stepping_through_a_consultation(folder):
    session = api.build("examples/profit.ex").consult()
    assert session.question.choices == ("old", "midlife", "new")
    session.answer("old")
    assert session.back() == "age"
    session.answer("midlife")
    session.answer("no")
    assert session.question is None and session.outcome.value == "up"


def test_the_classifier_takes_text_columns(folder):
    frame = support()
    assert cross_val_score(api.InduceClassifier("rules"), frame.drop(columns="fix"), frame["fix"], cv=2).mean() > 0.8


def test_the_classifier_in_a_pipeline_keeps_the_labels_type():
    numbers = np.random.default_rng(0).normal(size=(200, 3))
    labels = (numbers[:, 1] > 0.2) * 7
    model = make_pipeline(StandardScaler(), api.InduceClassifier()).fit(numbers, labels)
    assert model.score(numbers, labels) > 0.98 and model.predict(numbers).dtype == labels.dtype
    assert model.predict_proba(numbers).sum(1) == pytest.approx(1)


def test_durations_are_seconds_from_either_library():
    frame = pd.DataFrame({"wait": pd.to_timedelta([100, 200, 700, 900], unit="ms"), "class": list("aabb")})
    rules = api.build(frame)
    assert 0.2 <= rules.kb.rules[0].conditions[0].bound <= 0.7
    assert str(api.build(pl.from_pandas(frame))) == str(rules)


def test_labels_and_blanks_as_pandas_has_them():
    rules = api.build(pd.DataFrame([["y", "p", "k"], ["n", "q", "l"]]), 0, reading=api.ReadOptions(ignore="2"))
    assert list(rules.kb.goals) == ["0"]
    assert rules.consult({"1": pd.NA}).answers == {"1": ""}


def test_the_working_the_tree_and_the_picture(folder):
    lines = []
    rules = api.build("examples/tennis.ex", trace=lines.append)
    assert rules.tree.startswith("(outlook") and "0.94" in "".join(lines)
    api.build("examples/loans.csv", method="points").plot("effects.png")
    assert (folder / "effects.png").read_bytes().startswith(b"\x89PNG")
    assert "left the rules undecided" in api.build("examples/support.csv", method="rules").report()
