"""PRISM (Cendrowska, "PRISM: an algorithm for inducing modular rules", 1987), with numbers and blanks."""

from collections.abc import Iterator

import numpy as np

from induce.errors import InduceError, option
from induce.kb.model import Condition, Op, Rule
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, SPARE_SLOT, Grid, attribute_tiers, run_starts, running_totals
from induce.learn.settings import Progress
from induce.learn.thresholds import comparison, either_side
from induce.learn.trace import Trace, conditions_text
from induce.learn.tree import with_condition
from induce.learn.weights import whole_weights
from induce.tables.table import Array, Table
from induce.words import count

MAX_ROWS = 50_000


def _best_term(
    grid: Grid, rows: Array, wanted: Array, weights: Array, attributes: Array
) -> tuple[Condition, Array] | None:
    """The term under which the class is likeliest, then the one with most cases; and the slots it passes."""
    bins, counts = grid.tally(rows, wanted[rows].astype(np.intp), 2, weights[rows], attributes)
    owner, slot = grid.attribute_of[bins], grid.slot_of[bins]
    stars, blanks = np.zeros((2, 2, len(grid.scales)))
    stars[:, owner[slot == SPARE_SLOT]] = counts[:, slot == SPARE_SLOT]
    blanks[:, owner[slot == BLANK_SLOT]] = counts[:, slot == BLANK_SLOT]
    ranged = grid.ordered[owner] & (slot >= FIRST_VALUE)
    upto = running_totals(counts * ranged, run_starts(owner))
    known = np.bincount(wanted[rows], weights[rows], 2)[:, None] - (stars + blanks)[:, owner]
    # Row 0 is "this value" or "up to here", row 1 "beyond here".
    covered = np.stack([np.where(ranged, upto, counts), (known - upto) * ranged], 1)
    # A rival's don't-care may meet any term. One of the class's own is not wholly covered by any.
    covered[0] += stars[0, owner]
    usable = (covered[1] > 0) & (covered[0] < weights[rows][~wanted[rows]].sum()) & (slot != SPARE_SLOT)
    if not usable.any():
        return None
    purity = covered[1] * usable / np.maximum(covered[0] + covered[1], 1)
    sides, places = (purity == purity.max()).nonzero()
    best = np.lexsort((places, -covered[1, sides, places]))[0]
    side, place = sides[best], places[best]
    scale, at = grid.scales[owner[place]], slot[place]
    slots = np.arange(scale.size)
    if at == BLANK_SLOT:
        condition, passes = Condition(scale.column.name, Op.UNKNOWN), slots == at
    elif not scale.column.ordered:
        condition, passes = (
            Condition(scale.column.name, Op.IS, (scale.column.values[at - FIRST_VALUE],)),
            slots == at,
        )
    elif place + 1 == len(owner) or owner[place + 1] != owner[place]:
        condition, passes = Condition(scale.column.name, Op.KNOWN), slots >= FIRST_VALUE
    else:
        low, high = scale.edges[slot[place : place + 2] - FIRST_VALUE].tolist()
        condition = either_side(scale.column, low, high)[side]
        bound = scale.edges.searchsorted(condition.bound, "right" if condition.op in (Op.LE, Op.GT) else "left")
        passes = (slots >= FIRST_VALUE) & ((slots - FIRST_VALUE >= bound) == side)
    return condition, passes


def _exception(grid: Grid, row: int, rivals: Array) -> Iterator[tuple[Condition, Array]]:
    """Terms that hold a rule to one example's own values, wherever the rivals that it contradicts do not care."""
    for scale, slots in zip(grid.scales, grid.slots, strict=True):
        if slots[row] != SPARE_SLOT and (slots[rivals] == SPARE_SLOT).any():
            column, passes = scale.column, np.arange(scale.size) == slots[row]
            if (value := column.value_at(row)) is None:
                yield Condition(column.name, Op.UNKNOWN), passes
            elif isinstance(value, str):
                yield Condition(column.name, Op.IS, (value,)), passes
            else:
                yield from ((comparison(column, op, value), passes) for op in (Op.GE, Op.LE))


def _working(grid: Grid, rows: Array, wanted: Array, weights: Array, chosen: Condition) -> Iterator[str]:
    """Each attribute's best term, with the rows of the class among those that it covers."""
    yield f"  among {count(len(rows), 'row')}:"
    for attribute, slots in enumerate(grid.slots):
        if term := _best_term(grid, rows, wanted, weights, np.array([attribute])):
            covered = rows[term[1][slots[rows]]]
            share = np.average(wanted[covered], weights=weights[covered])
            figures = f"{wanted[covered].sum()} of {len(covered)} = {share:.4f}"
            yield f"    {conditions_text(term[:1])}: {figures}" + "  <- chosen" * (term[0] == chosen)


def _one_rule(
    grid: Grid, rows: Array, wanted: Array, weights: Array, tiers: list[Array], trace: Trace
) -> tuple[tuple[Condition, ...], Array]:
    conditions: tuple[Condition, ...] = ()
    position = {scale.column.name: at for at, scale in enumerate(grid.scales)}
    undecided = rows[~wanted[rows]]

    def add(condition: Condition, passes: Array) -> None:
        nonlocal conditions, rows, undecided
        slots = grid.slots[position[condition.attribute]]
        rows = rows[passes[slots[rows]] | ((slots[rows] == SPARE_SLOT) & ~wanted[rows])]
        undecided = undecided[passes[slots[undecided]] | (slots[undecided] < FIRST_VALUE)]
        conditions = with_condition(conditions, condition)

    while not wanted[rows].all():
        if term := next(filter(None, (_best_term(grid, rows, wanted, weights, tier) for tier in tiers)), None):
            if trace:
                trace("\n".join(_working(grid, rows, wanted, weights, term[0])))
            add(*term)
            continue
        for term in _exception(grid, int(rows[wanted[rows]][0]), rows[~wanted[rows]]):
            add(*term)
        break
    # A blank would leave this rule undecided for another class's row, and so block that row's own rule.
    for name in dict.fromkeys(test.attribute for test in conditions if test.op is not Op.UNKNOWN):
        if (blank := grid.slots[position[name], undecided] == BLANK_SLOT).any():
            undecided = undecided[~blank]
            if Condition(name, Op.KNOWN) not in conditions:
                conditions = (Condition(name, Op.KNOWN), *conditions)
    return conditions, rows


def prism(table: Table, progress: Progress, trace: Trace = None) -> list[Rule]:
    if len(table) > MAX_ROWS:
        raise InduceError(
            f"PRISM takes up to {MAX_ROWS:,} rows; {option('method', 'rules')} takes any number", table.source
        )
    grid, classes = Grid.exact(table.attributes, len(table)), table.classes
    tiers, weights = attribute_tiers(table.attributes), whole_weights(table)
    star_counts = (grid.slots == SPARE_SLOT).sum(0)
    found: list[tuple[tuple[float, int], Rule]] = []
    done = 0
    for label, value in enumerate(classes.values):
        wanted = classes.data == label
        remaining = np.ones(len(table), bool)
        while (remaining & wanted).any():
            if trace:
                trace(f"a rule for {value}, with {count(int((remaining & wanted).sum()), 'row')} still to cover")
            conditions, rows = _one_rule(grid, np.flatnonzero(remaining), wanted, weights, tiers, trace)
            remaining[rows[wanted[rows]]] = False
            rank = (
                -float(np.average(wanted[rows], weights=weights[rows])),
                int(star_counts[rows[wanted[rows]]].min()) * (not wanted[rows].all()),
            )
            found.append((rank, Rule(0, conditions, classes.name, value)))
            if trace:
                trace(f"  so: if {conditions_text(conditions, 'anything')} then {value}")
            done += int(wanted[rows].sum())
            progress(done / len(table))
    # Only contradictory rows make rules overlap. The purer rule goes first, and so wins; then the more specific.
    rules: dict[frozenset[Condition], Rule] = {}
    for _, rule in sorted(found, key=lambda pair: pair[0]):
        rules.setdefault(frozenset(rule.conditions), rule)
    # Nothing after a rule without conditions could ever fire.
    return list(rules.values())[: list(rules).index(frozenset()) + 1 if frozenset() in rules else None]
