"""Scorecards and learned numbers, judged by what the engine makes of the text that is written."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.kb.entries import Amount, Op
from induce.kb.parser import parse_kb
from induce.kb.writer import kb_text
from induce.learn.building import build_model
from induce.learn.settings import Settings
from induce.learn.source import score_table
from induce.learn.sums import tuning
from induce.learn.sums.effects import effects
from induce.learn.sums.fitting import least_squares, logistic
from induce.learn.sums.picture import draw_effects
from induce.learn.sums.selection import Pool, Selection
from induce.learn.sums.terms import Rows
from induce.tables.table import Column, Table, symbols
from induce.values import DAY, Kind


def table_of(target, weights=None, **columns):
    def column(name, cells):
        if isinstance(cells, Column):
            return cells
        cells = np.asarray(cells)
        if cells.dtype == bool:
            cells = np.where(cells, "yes", "no")
        return symbols(name, cells.tolist()) if cells.dtype.kind == "U" else Column(name, Kind.NUMBER, cells * 1.0)

    attributes = [column(*pair) for pair in columns.items()]
    return Table("t.csv", attributes, column("y", target), np.arange(len(target)), weights=weights)


def learned(table, method=None, **settings):
    return parse_kb(kb_text(build_model(table, Settings(method, **settings)).kb), "t.kb")


def scored(kb, table):
    return score_table(Engine(kb), table)


def adding(kb):
    return [rule for rule in kb.rules if isinstance(rule.conclusion, Amount)]


def planted(rows, seed, noise=1.0):
    rng = np.random.default_rng(seed)
    age, area, rooms, idle = rng.uniform(0, 100, (4, rows)).round(1)
    kind = rng.choice(["flat", "house", "farm"], rows)
    truth = 20 + 30 * (age >= 60) + 0.5 * rooms + 0.8 * area * (kind == "house")
    target = truth + noise * rng.normal(size=rows)
    return table_of(target, age=age, area=area, rooms=rooms, idle=idle, kind=kind), truth


def patients(rows, seed):
    rng = np.random.default_rng(seed)
    age, dose, idle = rng.uniform(20, 90, (3, rows)).round()
    smokes = rng.random(rows) < 0.3
    risk = 1 / (1 + np.exp(4.5 - 2 * (age >= 65) - 1.2 * smokes - 0.03 * dose))
    return table_of(rng.random(rows) < risk, age=age, dose=dose, idle=idle, smokes=smokes), risk


def is_yes(table):
    return table.target.data == table.target.values.index("yes")


@pytest.mark.parametrize("seed", range(4))
def test_a_planted_step_slope_and_product_are_recovered(seed):
    table, _ = planted(2000, seed, noise=3)
    kb = learned(table)
    step, slope, product = (
        max((rule for rule in kb.rules if set(rule.names) == names), key=lambda rule: len(rule.conditions))
        for names in ({"age"}, {"rooms"}, {"kind", "area"})
    )
    assert len(kb.rules) <= 6
    assert [slope.formula.arguments[0].value, product.formula.arguments[0].value] == pytest.approx([0.5, 0.8], abs=0.01)
    assert (slope.conditions, product.conditions[0].values) == ((), ("house",))
    assert step.conditions[0].bound == pytest.approx(60, abs=0.3)
    assert step.formula.value == pytest.approx(30, abs=1)
    fresh, truth = planted(2000, 99)
    assert np.median(np.abs(scored(kb, fresh).numbers - truth)) < 0.4


def test_an_exact_formula_is_written_exactly():
    rng = np.random.default_rng(0)
    hours, miles = rng.integers(1, 50, (2, 300))
    kb = learned(table_of(40 + 62.5 * hours + 0.45 * miles, hours=hours, miles=miles))
    assert [rule.value for rule in kb.rules] == ["40", "62.5 * hours", "0.45 * miles"]


def test_two_columns_that_matter_only_together_are_found():
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(size=(3, 1000))
    table = table_of(3 * a * b + 0.3 * rng.normal(size=1000), a=a, b=b, c=c)
    assert np.std(scored(learned(table), table).numbers - 3 * a * b) < 0.1


def test_noise_gets_hardly_any_terms():
    rng = np.random.default_rng(0)
    tables = [
        table_of(rng.normal(size=400), **dict(zip("abcdef", rng.random((6, 400)), strict=True))) for _ in range(8)
    ]
    assert np.mean([len([rule for rule in learned(table).rules if rule.names]) for table in tables]) <= 0.5


def test_the_interval_covers_new_rows_and_widens_with_the_errors():
    rng = np.random.default_rng(0)
    sizes = rng.uniform(1, 10, (2, 3000))
    train, test = (table_of(100 * x * (1 + 0.15 * rng.normal(size=3000)), x=x) for x in sizes)
    scores = scored(learned(train), test)
    inside = (scores.low <= test.target.data) & (test.target.data <= scores.high)
    small, large = sizes[1] < 4, sizes[1] > 7
    assert [inside[small].mean(), inside[large].mean()] == pytest.approx([0.8, 0.8], abs=0.05)
    assert (scores.high - scores.low)[large].mean() > 2.5 * (scores.high - scores.low)[small].mean()


def test_blanks_give_a_guess_and_wild_values_a_sane_number():
    table, _ = planted(500, 0)
    kb = learned(table)
    odd = table_of([0, 0], age=[np.nan, 30], area=[np.nan, 1e9], rooms=[np.nan, -1e9], kind=["house", "house"])
    scores = scored(kb, odd)
    assert scores.guessed.tolist() == [True, False]
    assert scores.numbers == pytest.approx([20 + 12 + 25 + 40, 20 + 80], abs=5)
    assert (scores.low < scores.numbers).all() and (scores.numbers < scores.high).all()
    assert kb.clips["area"].high == 100


def test_a_blank_that_means_something_gets_a_term():
    rng = np.random.default_rng(0)
    x, blank = rng.random(400), rng.random(400) < 0.2
    kb = learned(table_of(np.where(blank, 9, x) + 0.1 * rng.normal(size=400), x=np.where(blank, np.nan, x)))
    assert scored(kb, table_of([0, 0], x=[np.nan, 0.8])).numbers == pytest.approx([9, 0.8], abs=0.1)


def test_a_date_gets_a_slope_in_days_and_thresholds_keep_their_unit():
    rng = np.random.default_rng(0)
    days, kilos = rng.integers(19_000, 20_000, 500), rng.uniform(40, 120, 500)
    when, mass = Column("when", Kind.DATE, days * float(DAY)), Column("mass", Kind.NUMBER, kilos, unit="kg")
    kb = learned(table_of(days / 100 + 5 * (kilos > 80) + rng.normal(size=500), when=when, mass=mass))
    assert len(kb.rules) == 3 and any(rule.value.endswith(" * (when - 2022-01-01)") for rule in kb.rules)
    assert {(it.attribute, it.unit) for it in kb.conditions()} == {("mass", "kg")}
    cases = table_of([0, 0], when=when._replace(data=np.array([19_500.0, 40_000.0]) * DAY), mass=[50, 50])
    assert scored(kb, cases).numbers == pytest.approx([195, 200.5], abs=1)


@pytest.mark.parametrize("seed", range(5))
def test_exact_data_is_not_patched_together_from_bends(seed):
    rng = np.random.default_rng(seed)
    x, member = rng.uniform(0, 100, 300).round(1), rng.random(300) < 0.4
    kb = learned(table_of(1000 + 50 * x + 500 * member, x=x, member=member))
    assert [rule.value for rule in kb.rules] == ["1000", "50 * x", "500"]


def test_one_wild_number_is_named_and_left_out():
    table, truth = planted(800, 0)
    table.target.data[7] = 99_999
    model = build_model(table, Settings())
    assert any("without line 7," in it and "99999" in it for it in model.warnings)
    assert np.std(scored(model.kb, table).numbers - truth) < 1


def test_a_long_tail_is_kept():
    x = np.random.default_rng(0).normal(size=2000)
    assert not build_model(table_of(np.exp(2.5 * x), x=x), Settings()).warnings


def test_an_offset_changes_only_the_constant():
    table, _ = planted(800, 0)
    moved = replace(table, target=table.target._replace(data=table.target.data + 1.7e12))
    assert [it.value for it in learned(moved).rules[1:]] == [it.value for it in learned(table).rules[1:]]


@pytest.mark.parametrize("rows", [400, 800])
def test_rows_with_a_blank_are_not_learned_by_heart(rows):
    rng = np.random.default_rng(0)
    x, z, idle = rng.uniform(0, 100, (3, rows)).round(1)
    target = 2 * x + 0.3 * z + 5 * rng.normal(size=rows)
    kb = learned(table_of(target, x=np.where(rng.random(rows) < 0.07, np.nan, x), z=z, idle=idle))
    assert len(kb.rules) <= 4 and "idle" not in kb.prompts


def test_a_column_of_many_values_is_not_listed():
    rng = np.random.default_rng(0)
    towns = rng.integers(30, size=900)
    kb = learned(table_of(10 * (towns < 3) + rng.normal(size=900), town=[f"t{it}" for it in towns]))
    assert [sorted(test.values) for test in kb.conditions()] == [["t0", "t1", "t2"]]
    assert not kb.values


@pytest.mark.parametrize(("method", "seed"), list(itertools.product(["sum", "points"], range(3))))
def test_directions_hold_against_the_data(method, seed):
    rng = np.random.default_rng(seed)
    a, b, c = rng.uniform(-3, 3, (3, 600))
    wavy = np.sin(2 * a) + a / 2 + a * c / 2 + np.cos(2 * b) - b / 3 + rng.normal(size=600) / 2
    kb = learned(
        table_of(wavy if method == "sum" else wavy > 0.5, a=a, b=b, c=c), method, increasing=["a"], decreasing=["b"]
    )
    assert {"a", "b"} <= set(kb.prompts)
    a, b, c = np.meshgrid(*[np.linspace(-4, 4, 25)] * 3, indexing="ij")
    scores = scored(kb, table_of(a.ravel(), a=a.ravel(), b=b.ravel(), c=c.ravel()))
    results = (scores.numbers if method == "sum" else scores.risk).reshape(a.shape)
    assert np.diff(results, axis=0).min() >= -1e-9 and np.diff(results, axis=1).max() <= 1e-9


def test_a_direction_holds_for_0_and_1_and_is_refused_for_categories():
    flag = symbols("flag", ["1", "0"] * 50)._replace(was_numbers=True)
    table = table_of(np.tile([1.0, 5], 50) + np.linspace(0, 1, 100), flag=flag, kind=["a", "a", "b", "b"] * 25)
    assert "flag" in learned(table, decreasing=["flag"]).prompts
    assert "flag" not in learned(table, increasing=["flag"]).prompts
    with pytest.raises(InduceError, match='"kind" holds categories'):
        learned(table, increasing=["kind"])


@pytest.mark.parametrize("most", [1, 2, 3, 5])
def test_max_rules_counts_every_rule(most):
    assert len(learned(planted(500, 0)[0], max_rules=most).rules) <= most
    assert len(learned(patients(1500, 0)[0], "points", max_rules=most).rules) == (most if most > 2 else 1)


@pytest.mark.parametrize("method", ["sum", "points"])
def test_whole_weights_are_copies(method):
    table = (planted(150, 0, noise=9) if method == "sum" else patients(300, 0))[0]
    copies = np.random.default_rng(0).integers(1, 4, len(table))
    repeated = table.take(np.arange(len(table)).repeat(copies)[::-1])
    assert kb_text(learned(replace(table, weights=copies * 1.0), method)) == kb_text(learned(repeated, method))


@pytest.mark.parametrize("method", ["sum", "points"])
def test_a_costly_question_gives_way_to_a_cheap_one_nearly_as_good(method):
    rng = np.random.default_rng(0)
    scan = rng.normal(size=1500)
    outcome = scan + 0.7 * rng.normal(size=1500)
    table = table_of(outcome if method == "sum" else outcome > 1, scan=scan, look=scan + 0.25 * rng.normal(size=1500))
    assert "scan" in learned(table, method).prompts
    kb = learned(table, method, question_costs={"scan": 100, "look": 2})
    assert list(kb.prompts) == ["look"] and kb.costs == {"look": 2}


def test_a_card_adds_up_by_hand_to_a_calibrated_risk():
    model = build_model(patients(3000, 0)[0], Settings("points"))
    kb, (fresh, truth) = model.kb, patients(5000, 1)
    columns, totals = {column.name: column for column in fresh.attributes}, np.zeros(len(fresh))
    compare = {Op.LT: np.less, Op.LE: np.less_equal, Op.GT: np.greater, Op.GE: np.greater_equal}
    for rule in adding(kb):
        holds = np.ones(len(fresh), bool)
        for test in rule.conditions:
            column = columns[test.attribute]
            if test.values:
                holds &= np.isin(np.array(column.values)[column.data], test.values) == (test.op is Op.IS)
            else:
                holds &= compare[test.op](column.data, test.bound)
        assert rule.formula.value == round(rule.formula.value) and abs(rule.formula.value) <= max(tuning.MOST_POINTS)
        totals += rule.formula.value * holds
    scores = scored(kb, fresh)
    assert ((totals >= kb.rules[-2].conditions[0].bound) == (scores.codes(["no", "yes"]) == 1)).all()
    assert ((scores.risk >= 0.5) == (scores.codes(["no", "yes"]) == 1)).all()
    assert np.abs(scores.risk - truth).mean() < 0.04
    assert roc_auc_score(is_yes(fresh), scores.risk) > roc_auc_score(is_yes(fresh), truth) - 0.02
    for total, risk in zip(*(line.split()[1:] for line in model.notes[1:3]), strict=True):
        assert {f"{it:.0%}" for it in scores.risk[totals == int(total)]} <= {risk}


def test_costs_move_the_cut_and_nothing_else():
    table, _ = patients(1500, 0)
    plain, wary, even = (learned(table, "points", **it) for it in ({}, {"miss_cost": 9}, {"balance": True}))
    assert adding(plain) == adding(wary) == adding(even) and plain.risks == wary.risks
    for kb, cut in (wary, 0.1), (even, is_yes(table).mean()):
        scores = scored(kb, table)
        assert ((scores.risk >= cut) == (scores.codes(["no", "yes"]) == 1)).all()
        assert kb.rules[-2].evidence[:2] == ((is_yes(table) & (scores.risk >= cut)).sum(), (scores.risk >= cut).sum())


def test_a_card_guesses_a_risk_from_blanks():
    table, _ = patients(1500, 0)
    scores = scored(learned(table, "points"), table_of([0], age=[np.nan]))
    assert scores.concluded[0] and scores.risk[0] == pytest.approx(is_yes(table).mean(), abs=0.08)


def test_the_total_makes_way_for_a_column_called_points():
    x = np.arange(100)
    assert adding(learned(table_of(x > 70, Points=x), "points"))[0].attribute == "risk points"


def test_points_need_two_classes():
    with pytest.raises(InduceError, match="needs two classes"):
        learned(table_of(["a", "b", "c"] * 20, x=np.arange(60)), "points")


def test_a_large_table_with_a_rare_class_keeps_its_risk(monkeypatch):
    monkeypatch.setattr(tuning, "SEARCH_ROWS", 1000)
    rng = np.random.default_rng(0)
    x = rng.random(40_000)
    table = table_of(rng.random(len(x)) < np.where(x > 0.9, 0.05, 0.002), x=x)
    assert scored(learned(table, "points"), table).risk.mean() == pytest.approx(is_yes(table).mean(), rel=0.25)


@pytest.mark.parametrize("seed", range(40))
def test_any_small_odd_table_gets_a_result_for_every_row(seed):
    rng = np.random.default_rng(seed)
    rows, scale = rng.choice([2, 3, 12, 60]), 10.0 ** rng.choice([-30, 0, 0, 30])
    x = rng.normal(size=rows) * scale
    odd = {
        "x": np.where(rng.random(rows) < rng.choice([0, 0.5, 1]), np.nan, x),
        "twin": x,
        "far": x + 1e9 * scale,
        "same": np.ones(rows),
        "kind": rng.choice(list("abcdefg")[: rng.integers(1, 7)], rows),
    }
    columns = {name: cells for name, cells in odd.items() if rng.random() < 0.6}
    numbers = table_of(x * rng.choice([0, 3]) + rng.normal(size=rows) * scale * rng.choice([0, 1]), **columns)
    scores = scored(learned(numbers), numbers)
    assert (scores.low <= scores.numbers).all() and (scores.numbers <= scores.high).all()
    classes = table_of(x > np.median(x), **columns)
    assert np.isfinite(scored(learned(classes, "points"), classes).risk).all()


def test_the_logistic_fit_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    design, weights = (rng.random((4, 300)) < 0.3) * 1.0, rng.uniform(0.5, 2, 300)
    target = (rng.random(300) < 0.1 + 0.5 * design[0]) * 1.0
    fit = logistic(design, Rows({}, target, weights), 1.0)
    peer = LogisticRegression(C=1.0, tol=1e-10).fit(design.T, target, sample_weight=weights)
    assert [fit.constant, *fit.amounts] == pytest.approx([*peer.intercept_, *peer.coef_[0]], abs=1e-4)


def test_the_price_of_every_move_is_that_of_refitting():
    rng = np.random.default_rng(0)
    design = rng.normal(size=(7, 200)) + rng.normal(size=200)
    rows = Rows({}, design[[0, 4, 5]].sum(0) + rng.normal(size=200), rng.uniform(0.5, 2, 200))
    pool = Pool(np.ones(7), np.ones(7), np.zeros(7), np.zeros((7, 0)))
    losses = Selection(pool, design.astype(np.float32), least_squares(design[:3], rows, 0.5), 0.5).losses()
    for dropped, added in itertools.product(range(4), range(3, 8)):
        kept = [at for at in range(3) if at != dropped] + [added] * (added < 7)
        assert losses[dropped, added] == pytest.approx(least_squares(design[kept], rows, 0.5).loss, rel=1e-4)


HAND_WRITTEN = """
If age >= 65
then add 10 to score
.
If $smokes$ is yes
and age >= 65
then add 4 to score
.
Range age
30 to 100
.
"""


def test_effects_of_a_hand_written_sum():
    age, smokes = effects(parse_kb(HAND_WRITTEN, "t.kb"))
    assert (age.name, age.values[0], age.values[-1]) == ("age", 30, 100)
    assert [age.mean[0], age.mean[-1], age.low[-1], age.high[-1]] == pytest.approx([-5.7, 5.7, 5, 7], abs=0.4)
    assert age.values[np.diff(age.mean).argmax()] == pytest.approx(65, abs=0.01)
    assert smokes.values[np.argmax(smokes.mean)] == "yes"


def test_effects_follow_the_planted_formula_and_are_drawn(tmp_path):
    table, _ = planted(1000, 0)
    kb = learned(table)
    rooms = next(effect for effect in effects(kb, table) if effect.name == "rooms")
    assert np.polyfit(rooms.values, rooms.mean, 1)[0] == pytest.approx(0.5, abs=0.01)
    draw_effects(kb, table, str(tmp_path / "effects.svg"))
    assert "rooms" in (tmp_path / "effects.svg").read_text()
    with pytest.raises(InduceError, match="no sum"):
        effects(parse_kb("If a is b\nthen c is d\n.\n", "t.kb"))
