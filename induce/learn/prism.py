"""PRISM (Cendrowska, "PRISM: an algorithm for inducing modular rules", 1987), with numbers and blanks."""

import numpy as np

from induce.errors import InduceError
from induce.kb.model import Condition, Op, Rule
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, SPARE_SLOT, Grid, run_starts, running_totals
from induce.learn.settings import Progress
from induce.learn.thresholds import either_side
from induce.learn.tree import with_condition
from induce.tables.table import Array, Table

MAX_ROWS = 50_000


def _best_term(grid: Grid, rows: Array, wanted: Array, attributes: Array) -> tuple[Condition, Array] | None:
    """The term under which the class is likeliest, then the one with most cases; and the slots it passes."""
    bins, counts = grid.tally(rows, wanted[rows].astype(np.intp), 2, None, attributes)
    owner, slot = grid.attribute_of[bins], grid.slot_of[bins]
    stars, blanks = np.zeros((2, 2, len(grid.scales)))
    stars[:, owner[slot == SPARE_SLOT]] = counts[:, slot == SPARE_SLOT]
    blanks[:, owner[slot == BLANK_SLOT]] = counts[:, slot == BLANK_SLOT]
    ranged = grid.ordered[owner] & (slot >= FIRST_VALUE)
    upto = running_totals(counts * ranged, run_starts(owner))
    known = np.bincount(wanted[rows], minlength=2)[:, None] - (stars + blanks)[:, owner]
    # Row 0 is "this value" or "up to here", row 1 "beyond here". A don't-care passes any term.
    covered = np.stack([np.where(ranged, upto, counts), (known - upto) * ranged], 1)
    usable = (covered[1] > 0) & (slot != SPARE_SLOT)
    covered += stars[:, None, owner]
    usable = (usable | ((covered[1] > 0) & (covered.sum(0) > stars.sum(0)[owner]))) & (slot != SPARE_SLOT)
    usable &= covered.sum(0) < len(rows)
    if not usable.any():
        return None
    sides, places = usable.nonzero()
    right, total = covered[1][usable], covered.sum(0)[usable]
    best = np.lexsort((places, -right, -right / total))[0]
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
    passes[SPARE_SLOT] = True
    return condition, passes


def _one_rule(grid: Grid, rows: Array, wanted: Array, tiers: list[Array]) -> tuple[tuple[Condition, ...], Array]:
    conditions: tuple[Condition, ...] = ()
    position = {scale.column.name: at for at, scale in enumerate(grid.scales)}
    undecided = rows[~wanted[rows]]
    while not wanted[rows].all():
        terms = (_best_term(grid, rows, wanted, tier) for tier in tiers)
        if (term := next(filter(None, terms), None)) is None:
            break
        condition, passes = term
        slots = grid.slots[position[condition.attribute]]
        rows = rows[passes[slots[rows]]]
        open_to_blanks = not condition.mentions_unknown
        undecided = undecided[passes[slots[undecided]] | ((slots[undecided] == BLANK_SLOT) & open_to_blanks)]
        conditions = with_condition(conditions, condition)
    # A blank would leave this rule undecided for another class's row, and so block that row's own rule.
    for name in dict.fromkeys(test.attribute for test in conditions if test.op is not Op.UNKNOWN):
        if (blank := grid.slots[position[name], undecided] == BLANK_SLOT).any():
            undecided = undecided[~blank]
            if Condition(name, Op.KNOWN) not in conditions:
                conditions = (Condition(name, Op.KNOWN), *conditions)
    return conditions, rows


def prism(table: Table, progress: Progress) -> list[Rule]:
    if len(table) > MAX_ROWS:
        raise InduceError(f"PRISM takes up to {MAX_ROWS:,} rows; --method rules takes any number", table.source)
    grid, classes = Grid.exact(table.attributes, len(table)), table.classes
    aside = np.array([bool(column.set_aside) for column in table.attributes], bool)
    tiers = [tier for tier in (np.flatnonzero(~aside), np.flatnonzero(aside)) if len(tier)]
    found: list[tuple[float, Rule]] = []
    done = 0
    for label, value in enumerate(classes.values):
        wanted = classes.data == label
        remaining = np.ones(len(table), bool)
        while (remaining & wanted).any():
            conditions, rows = _one_rule(grid, np.flatnonzero(remaining), wanted, tiers)
            remaining[rows[wanted[rows]]] = False
            found.append((float(wanted[rows].mean()), Rule(0, conditions, classes.name, value)))
            done += int(wanted[rows].sum())
            progress(done / len(table))
    # Only contradictory rows make rules overlap. The purer rule goes first, and so wins.
    rules: dict[frozenset[Condition], Rule] = {}
    for _, rule in sorted(found, key=lambda pair: -pair[0]):
        rules.setdefault(frozenset(rule.conditions), rule)
    return list(rules.values())
