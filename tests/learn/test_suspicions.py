import numpy as np
import pytest

from induce.learn.suspicions import GivesClassAway, SlipOfAClass, suspicions
from tests.learn.helpers import table


@pytest.mark.parametrize("kind", ["blank", "symbol", "number"])
@pytest.mark.parametrize("rows", [200, 20_000])
def test_a_column_that_gives_the_class_away_is_named(kind, rows):
    rng = np.random.default_rng(0)
    left, x = rng.random(rows) < 0.15, rng.random(rows)
    after = {"blank": np.where(left, x, None), "symbol": np.where(left, "closed", "open"), "number": x + left}[kind]
    (notice,) = suspicions(table(left, tenure=rng.random(rows) + left / 2, after=after.tolist()))
    assert isinstance(notice, GivesClassAway) and '"after" alone gives' in notice and "tenure" not in notice


def test_a_strong_column_and_one_of_many_values_are_not_suspected():
    rng = np.random.default_rng(1)
    ill = rng.random(500) < 0.4
    assert not suspicions(table(ill, test=(ill ^ (rng.random(500) < 0.03)) * 1.0, name=[f"n{it}" for it in range(500)]))


@pytest.mark.parametrize(
    ("small", "large", "slip"),
    [
        *((small, "approve", True) for small in ("aprove", "approev", "apptove", "approved", "approve.")),
        ("yse", "yes", True),
        ("high-risk", "high risk", True),
        ("atypical", "typical", False),
        ("grade A", "grade B", False),
        ("type II", "type I", False),
        ("level 10", "level 1", False),
        ("A+", "A", False),
        ("cat", "bat", False),
    ],
)
def test_a_slip_of_a_class_is_named_with_its_line(small, large, slip):
    notices = suspicions(table([large] * 30 + [small] + ["other"] * 9))
    assert [type(it) for it in notices] == [SlipOfAClass] * slip
    assert all("line 32" in it for it in notices)
    assert not suspicions(table([large, small] * 20))
