import re
import warnings

import numpy as np
import polars as pl
import pytest

import induce
from induce.api.frames import sheet_of
from induce.assess.drift import drift_in
from induce.assess.evidence import learned_part
from induce.assess.tallies import summed
from induce.assess.watching import learned_tallies
from induce.engine.batch.cases import score_sheet
from induce.engine.prepared import Engine

METHODS = [("tree", False), ("rules", False), ("points", False), ("sum", True), ("tree", True)]


@pytest.fixture(scope="module", params=METHODS, ids=str)
def learned(request, loans):
    method, number = request.param
    return induce.build(loans(0, number=number), method=method, effort=0.2), lambda *a, **k: loans(
        *a, **k, number=number
    )


@pytest.fixture(scope="module")
def listed(loans):
    return str(induce.build(loans(0), method="rules", effort=0.2))


def drift_warnings(rules, cases):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rules.predict(cases.drop("outcome"))
    return [str(it.message) for it in caught if "drift" in str(it.message)]


def in_days(cases):
    return cases.with_columns(pl.col("months") * 30)


def test_a_fresh_sample_seldom_drifts(loans):
    alarms = []
    for seed in range(15):
        method, number = METHODS[seed % len(METHODS)]
        rules = induce.build(loans(seed, (150, 400, 1000)[seed % 3], number=number), method=method, effort=0.2)
        alarms += [
            bool(rules.evaluate(loans([seed, rows], rows, number=number)).drift) for rows in (60, 300, 1000, 5000)
        ]
    assert np.mean(alarms) <= 1 / 20


def test_the_rows_learned_from_are_known_and_have_not_moved(learned):
    rules, sample = learned
    result = rules.evaluate(sample(0))
    assert (result.learned_from, result.drift) == (True, [])
    for it in (it for it in result.rules if it.rule.evidence):
        assert (it.share_now, it.accuracy_now) == pytest.approx((it.share_then, it.accuracy_then))
    assert rules.evaluate(sample(1)).learned_from is False


def test_a_changed_unit_is_caught_without_the_class(learned):
    rules, sample = learned
    (warning,) = drift_warnings(rules, in_days(sample(1, 300)))
    assert '"months"' in warning
    assert not drift_warnings(rules, sample(1, 300))
    assert not drift_warnings(rules, in_days(sample(1, 20)))


def test_a_changed_policy_is_caught(learned):
    rules, sample = learned
    assert {it.kind for it in rules.evaluate(sample(1, longest=48)).drift} & {"accuracy", "bias"}


def test_a_column_that_went_blank_is_named(learned):
    rules, sample = learned
    cases = sample(1).with_columns(months=pl.when(pl.col("age") > 45).then("months"))
    assert ("blanks", "months") in {it[:2] for it in rules.evaluate(cases).drift}


def test_tallies_of_batches_add_up(learned):
    rules, sample = learned
    engine, cases, reading = Engine(rules.kb), in_days(sample(1)), induce.ReadOptions()

    def tallies(part):
        return learned_tallies(learned_part(engine), score_sheet(engine, sheet_of(part, reading), reading), None)

    whole, added = tallies(cases), summed(tallies(cases[:30]), tallies(cases[30:]))
    messages = [[it.message for it in drift_in(learned_part(engine), total)] for total in (whole, added)]
    assert messages[0] == messages[1] != []


def test_a_rule_added_by_hand_is_no_drift_and_hides_none(listed, loans):
    rules = induce.parse("If age < 45\nthen outcome is no\n.\n" + listed)
    with pytest.warns(induce.InduceWarning, match="leave out"):
        result = rules.evaluate(loans(1))
    assert not result.drift
    assert result.rules[0].share_then is None and result.rules[0].share_now == pytest.approx(0.5, abs=0.05)
    assert drift_warnings(rules, in_days(loans(1)))


def test_a_changed_or_deleted_rule_is_no_drift(listed, loans):
    for edited in re.sub(r"(months +[<>]=?) [0-9.]+", r"\1 55", listed), listed[listed.index("\n.\n") + 3 :]:
        assert edited != listed
        assert not drift_warnings(induce.parse(edited), loans(1))


def test_a_base_from_version_1_is_watched_and_a_hand_written_one_is_not(loans):
    text = "If months > 24\nthen outcome is yes{}\n.\nOtherwise outcome is no{}\n.\n"
    counted = induce.parse(text.format(" [221 of 623]", " [341 of 377]"))
    assert drift_warnings(counted, in_days(loans(1))) and not drift_warnings(counted, loans(1))
    for evidence in ("", ""), (" [90 of 100]", " [80 of 100]"), (" [41 of 43]", ""):
        assert not drift_warnings(induce.parse(text.format(*evidence)), in_days(loans(1)))


def test_weighted_evidence_is_compared_only_with_weighted_rows(loans):
    def weighted(seed):
        return loans(seed).with_columns(w=pl.when(pl.col("months") > 40).then(950.5).otherwise(100.0))

    rules = induce.build(weighted(0), "outcome", weight="w", effort=0.2)
    assert rules.evaluate(weighted(0)).learned_from
    assert not any(rules.evaluate(weighted(seed)).drift for seed in range(1, 6))
    assert drift_warnings(rules, in_days(weighted(1)))
    assert not drift_warnings(rules, loans(1))
