"""The weighted cases that a pruned model is searched on."""

from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, Grid
from induce.learn.objective import Objective, Prices, Survey
from induce.learn.pruned.scales import coarse_grid
from induce.learn.pruned.teacher import Lesson, teach
from induce.learn.settings import Settings
from induce.learn.source import sample_of
from induce.learn.weights import row_weights, with_counts_written_out
from induce.tables.table import Array, Column, Table


class Sample(NamedTuple):
    grid: Grid
    statistics: Array
    """A row for each label and a column for each case. They add up to the number of real rows."""
    real: Grid
    """Rows of the table alone."""
    target: Array
    stands_for: Array
    """How many rows of the table each of them stands for."""
    objective: Objective
    prices: Prices
    dearness: list[float]
    """Of each attribute's question."""
    own: Array | None
    """Where there was a teacher, the cases' statistics without its opinions."""

    @property
    def taught(self) -> bool:
        return self.own is not None

    def described(self) -> str:
        rows = f"{len(self.real):,} rows" + f", and {tuning.MADE_UP_ROWS:,} made up by a teacher" * self.taught
        least, brevity, allowance = self.prices[:3]
        cost = f"{self.objective.name} + {least:.3g} a part + {brevity:.3g} ln(conditions + {allowance}) + small fees"
        return f"searching on {rows}; the cost is {cost}"

    def for_checking(self) -> "Sample":
        """The same cases, as the real rows alone judge them. A teacher blurs a sharp edge into a slope."""
        assert self.own is not None
        statistics = self.own + tuning.CHECK_OPINION * self.statistics
        prices = self.prices._replace(least=self.objective.least_real_gain, brevity=0)
        return self._replace(statistics=statistics, prices=prices)


def usable_columns(table: Table) -> list[Column]:
    return [column for column in table.attributes if not column.set_aside]


def _filled(grid: Grid, slots: Array, rng: np.random.Generator) -> Array:
    """With each blank that tells nothing given the value of a random row, as the engine's guess would weigh it."""
    filled = slots
    for attribute in np.flatnonzero(~grid.telling & (slots == BLANK_SLOT).any(1)):
        if len(known := grid.slots[attribute][grid.slots[attribute] != BLANK_SLOT]):
            filled = slots.copy() if filled is slots else filled
            blank = slots[attribute] == BLANK_SLOT
            filled[attribute, blank] = rng.choice(known, np.count_nonzero(blank))
    return filled


def _cases(grid: Grid, truth: Array, lesson: Lesson, rng: np.random.Generator) -> tuple[Grid, Array, Array]:
    """The real and the made-up rows together, with identical cases made one: their statistics, and the real part."""
    copies = np.where((grid.slots[~grid.telling] == BLANK_SLOT).any(0), tuning.FILLED_COPIES, 1)
    slots = _filled(grid, np.hstack([grid.slots.repeat(copies, 1), lesson.slots]), rng)
    _, first, inverse = np.unique(rng.integers(1, 1 << 62, len(slots)) @ slots, return_index=True, return_inverse=True)

    def totals(real: Array, made_up: Array) -> Array:
        return np.array([np.bincount(inverse, row) for row in np.hstack([(real / copies).repeat(copies, 1), made_up])])

    cases = Grid(grid.scales, slots.take(first, 1))
    return cases, totals(lesson.real, lesson.statistics), totals(truth, np.zeros_like(lesson.statistics))


def _search_rows(table: Table, label_count: int, shape: str, effort: float) -> int:
    room = min(1, tuning.ROOMY_COLUMNS / len(usable_columns(table)), tuning.ROOMY_CLASSES / label_count)
    return int(max(tuning.FEWEST_SEARCH_ROWS, tuning.SEARCH_ROWS[shape] * room) * max(1, effort))


def draw_sample(whole: Table, objective: Objective, shape: str, settings: Settings, rng: np.random.Generator) -> Sample:
    most_rows = _search_rows(whole, objective.label_count, shape, settings.effort)
    table = sample_of(with_counts_written_out(whole, most_rows), most_rows, rng)
    assert table.target is not None
    columns, target, stands_for = usable_columns(table), table.target.data, row_weights(table)
    weights = stands_for / stands_for.mean()
    raw = coarse_grid(
        columns, weights, objective.labels(target), objective.label_count, objective.most_slots(len(table))
    )
    grid = real = raw if (filled := _filled(raw, raw.slots, rng)) is raw.slots else Grid(raw.scales, filled)
    statistics, noisy_rows = objective.statistics(target), len(table) * tuning.USUAL_NOISE
    costs = [(settings.question_costs or {}).get(column.name, 1) for column in columns]
    # In made-up rows a cheap column no longer agrees with a dear one, and so could never stand in for it.
    style = objective.teaching() if len(table) <= tuning.TAUGHT_ROWS and max(costs) <= 1 else None
    if style:
        lesson = teach(raw, statistics, weights, style, rng)
        (grid, statistics, own), noisy_rows = _cases(raw, statistics * weights, lesson, rng), lesson.noisy_rows
        own_share = (1 - style.say) * len(table) / float(statistics.sum())
        statistics *= len(table) / statistics.sum()
    else:
        statistics, own, own_share = statistics * weights, None, 1.0
    tests = int((raw.sizes - FIRST_VALUE - 1).sum())
    prices = objective.prices(shape, Survey(statistics.sum(1), noisy_rows, tests, own_share))
    # Uneven weights leave fewer rows' worth of evidence, and so more to luck (Kish's design effect).
    prices = prices._replace(least=prices.least * float((weights**2).mean()))
    return Sample(grid, statistics, real, target, stands_for, objective, prices, list(map(prices.dearness, costs)), own)
