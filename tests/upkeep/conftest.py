import numpy as np
import polars as pl
import pytest


@pytest.fixture
def month():
    """Tickets whose route follows a policy, with 5% of slips. `limit` and `urgent` change the policy."""

    def draw(seed, rows=600, limit=500, urgent="north"):
        rng = np.random.default_rng(seed)
        amount, age = rng.integers(0, 1000, rows), rng.integers(18, 80, rows)
        region = rng.choice(["north", "south", "east", "west"], rows)
        route = np.where(
            amount > limit, np.where(age > 50, "senior", "review"), np.where(region == urgent, "fast", "desk")
        )
        route = np.where(rng.random(rows) < 0.05, rng.choice(["senior", "review", "fast", "desk"], rows), route)
        return pl.DataFrame({"amount": amount, "age": age, "region": region, "route": route})

    return draw
