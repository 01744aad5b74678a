import numpy as np
import polars as pl
import pytest


@pytest.fixture(scope="session")
def loans():
    """Makes a sample of a population whose policy can be changed."""

    def sample(seed, rows=1000, longest=24, number=False):
        rng = np.random.default_rng(seed)
        months, income = rng.integers(3, 61, rows), rng.lognormal(3.5, 0.5, rows).round(1)
        owner = rng.choice(["own", "rent", "other"], rows)
        strain = 2.5 * (months > longest) * (owner != "own") + 1.5 * (income < 25)
        defaults = np.where(rng.random(rows) < 1 / (1 + np.exp(3 - strain)), "yes", "no")
        outcome = (100 * strain + 2 * months + rng.normal(0, 40, rows)).round() if number else defaults
        noise = {"age": rng.integers(20, 70, rows), "region": rng.choice(list("abcde"), rows)}
        return pl.DataFrame({"months": months, "income": income, "home": owner, **noise, "outcome": outcome})

    return sample
