"""Networks whose class is a number."""

import io
import json

import numpy as np
import polars as pl
import pytest

from induce import train_network


def planted(rows, seed):
    """A slope, a step and a product, with noise that grows with the slope's input."""
    rng = np.random.default_rng(seed)
    area, age = rng.uniform(20, 200, rows), rng.uniform(0, 50, rows)
    garden = rng.random(rows) < 0.4
    truth = 5000 + 100 * area + 3000 * garden - 0.5 * area * age
    cases = {"area": area.round(1), "age": age.round(1), "garden": np.where(garden, "yes", "no")}
    return pl.DataFrame(cases | {"price": (truth + rng.normal(0, 5 * area)).round()}), truth


@pytest.fixture
def houses(induce):
    planted(3000, 0)[0].write_csv("houses.csv")
    assert "Held-out RMSE" in induce("net", "train", "houses.csv", "-o", "houses.net").stderr
    return "houses.net"


def scored(induce, model, text):
    done = induce("net", "predict", model, "-", input=text)
    return pl.read_csv(io.StringIO(done.stdout)), done.stderr


def test_a_planted_formula_is_learned_with_an_interval_that_follows_the_noise(induce, houses):
    new, truth = planted(2000, 1)
    rows, said = scored(induce, houses, new.write_csv())
    assert rows.columns == [*new.columns, "predicted", "low", "high"]
    assert np.std(rows["predicted"].to_numpy() - truth) < 0.04 * truth.std()
    assert 0.72 < rows["price"].is_between(rows["low"], rows["high"]).mean() < 0.88
    widths = rows["high"] - rows["low"]
    assert widths.filter(rows["area"] > 160).mean() > 1.8 * widths.filter(rows["area"] < 60).mean()
    errors = (rows["predicted"] - rows["price"]).to_numpy()
    assert f"R² {1 - (errors**2).mean() / new['price'].var(0):.3f}" in said


def test_every_row_gets_a_sane_number(induce, houses):
    rows, said = scored(induce, houses, "area,age,garden\n1e12,3,no\n-1e12,1e9,no\n,,\n100,,pond\n210,3,no\n")
    assert rows["predicted"].is_between(0, 45_000).all() and rows["predicted"].count() == 5
    assert '"area" is far outside' in said and "lines 2 and 3" in said and "can only guess" in said


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_a_few_chosen_rows_are_fitted_at_any_scale_and_get_no_interval(induce, file, scale):
    text = "x,y\n" + "".join(f"{x},{(3 * x + 2) * scale}\n" for x in (1, 2, 2, 3, 5, 5, 8))
    induce("net", "train", file("line.csv", text), "--numeric", "y", "--hidden", "none", "-o", "line.net")
    rows, _ = scored(induce, "line.net", "x\n4\n")
    assert rows["predicted"][0] / scale == pytest.approx(14, rel=0.02)
    assert rows["low"][0] is None


def test_noise_is_called_no_better_than_the_mean(induce):
    noise = np.random.default_rng(0).normal(size=(600, 9))
    pl.DataFrame(noise).write_csv("noise.csv")
    assert "no better than always giving the mean" in induce("net", "train", "noise.csv").stderr


def test_weights_move_the_estimate_to_the_weighted_mean(induce, file):
    text = "x,w,y\n" + "a,1,0\na,3,100\nb,1,10\nb,1,30\n" * 4
    induce("net", "train", file("w.csv", text), "--numeric", "y", "--weight", "w", "-o", "w.net")
    assert scored(induce, "w.net", "x\na\nb\n")[0]["predicted"].to_list() == pytest.approx([75, 20], abs=1)


@pytest.mark.parametrize("change", [{"deviation": 0}, {"spans": {}}, {"bands": [[1]]}, {"mean": "nan"}])
def test_a_damaged_number_model_is_refused(induce, houses, folder, file, change):
    fields = json.loads((folder / houses).read_text())
    damaged = file("damaged.net", json.dumps(fields | {"number": fields["number"] | change}))
    assert "damaged" in induce("net", "predict", damaged, "houses.csv", status=2).stderr


@pytest.mark.parametrize("method", [None, "tree"])
def test_rules_imitate_a_network_for_a_number_as_closely_as_they_say(folder, method):
    network = train_network("examples/iris.csv", "petallength", hidden=8, epochs=60)
    rules = network.explain("examples/iris.csv", method=method)
    theirs, ours = (model.predict("examples/iris.csv")["predicted"].to_numpy() for model in (network, rules))
    claimed = float(rules.agreement.split("RMSE ")[1].split(",")[0])
    assert claimed == pytest.approx(np.sqrt(np.mean((theirs - ours) ** 2)), rel=0.01)
    assert claimed < 0.2 * theirs.std()


def test_rows_that_rest_on_a_blank_are_named(induce, file):
    induce(
        "net",
        "train",
        file("t.csv", "a,b,y\n" + "".join(f"{n % 7},{n % 5},{'pq'[n % 7 > 3]}\n" for n in range(35))),
        "-o",
        "t.net",
    )
    said = induce("net", "predict", "t.net", file("new.csv", "a,b\n1,2\n,3\n4,1\n,2\n")).stderr
    assert '"a" is blank in 2 rows (lines 3 and 5)' in said
