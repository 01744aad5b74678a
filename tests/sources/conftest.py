import numpy as np
import polars as pl
import pytest

from induce.learn import tuning
from induce.tables import sampling
from induce.tables.stores import store

ROWS, SAMPLE = 6000, 1000


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """A few thousand rows then take the way of millions."""
    monkeypatch.setattr(store, "BATCH_BYTES", 30_000)
    monkeypatch.setattr(tuning, "SAMPLE_ROWS", SAMPLE)
    monkeypatch.setattr(sampling, "MOST_VALUES", 100)


@pytest.fixture
def in_one_piece(monkeypatch):
    """Calls a function with room for all the rows at once."""

    def call(function, *arguments, **options):
        with monkeypatch.context() as patch:
            patch.setattr(store, "BATCH_BYTES", 1 << 24)
            return function(*arguments, **options)

    return call


@pytest.fixture(scope="session")
def loans():
    """Sorted by class, with blanks, a rare class, and a value that one row has."""
    rng = np.random.default_rng(0)
    income, age = rng.integers(1000, 9000, ROWS) / 10, rng.integers(18, 80, ROWS)
    region = rng.choice(["north", "south", "east"], ROWS).astype(object)
    good = ((income > 400) & (region != "east") | (age > 70)) ^ (rng.random(ROWS) < 0.05)
    verdict = np.where(income > 896, "fraud", np.where(good, "grant", "refuse"))
    region[4321] = "abroad"
    frame = pl.DataFrame(
        {
            "income": pl.Series(np.where(rng.random(ROWS) < 0.03, np.nan, income), nan_to_null=True),
            "age": age,
            "region": region.tolist(),
            "owner": rng.integers(0, 2, ROWS),
            "limit": (income * 3 + np.maximum(age - 50, 0) * 20 + rng.normal(0, 30, ROWS)).round(1),
            "verdict": verdict,
        }
    )
    return frame.sort("verdict", maintain_order=True)


@pytest.fixture(scope="session")
def has_exact_evidence():
    """Counts by scoring the frame in memory, which takes neither a sample nor batches nor SQL."""

    def check(rules, frame, weight=None):
        goal = rules.kb.goals[0]
        rows = frame.with_columns(rule=rules.predict(frame)["rule"], w=pl.col(weight) if weight else pl.lit(1))
        assert len(rules.kb.rules_for[goal]) > 1
        for rule in rules.kb.rules_for[goal]:
            own = rows.filter(pl.col("rule") == rule.number, pl.col(goal).is_not_null())
            if (low := rule.evidence.figure("low")) is None:
                right = own.filter(pl.col(goal) == rule.value)
            else:
                right = own.filter(pl.col(goal).is_between(low, rule.evidence.figure("high")))
            assert rule.evidence[:2] == pytest.approx((right["w"].sum(), own["w"].sum()), abs=0.01)

    return check
