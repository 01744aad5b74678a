"""Exact ID3 (Quinlan, "Induction of decision trees", 1986), with numbers, blanks and don't-cares."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.kb.model import Condition, Op
from induce.learn.grid import (
    BLANK_SLOT,
    FIRST_VALUE,
    SPARE_SLOT,
    Grid,
    attribute_tiers,
    disorder,
    run_starts,
    running_totals,
)
from induce.learn.model import evidence_of
from induce.learn.settings import Progress, unwatched
from induce.learn.thresholds import comparison, either_side
from induce.learn.trace import Trace, conditions_text, counts_text
from induce.learn.tree import Tree
from induce.learn.weights import row_weights, whole_weights
from induce.tables.table import Array, Table

MAX_STAR_NODES = 100_000
"""Don't-cares send a row down every branch, so a few rows can make a tree of any size."""
_MOST_COUNTS = 20_000_000
_TIE = 1e-9
_DEEPEST_INDENT = 20
_CHEAPEST = 0.001
"""A gain is divided by its question's cost, so a free question is given this one."""
_TOKEN_GAIN = 1e-6
"""Added for each row, so that among questions that gain nothing the cheapest wins."""


class ExactTree(NamedTuple):
    tree: Tree
    rows: dict[Tree, Array]
    """The examples that reach each leaf."""
    contradictions: list[tuple[int, ...]]
    """Sets of rows that describe the same case and disagree about it."""
    wrong: float
    """How many rows get another class than their own."""


class _Split(NamedTuple):
    worth: float
    """The information gained for each unit of its cost."""
    bits: float
    """The information gained for each row."""
    attribute: int
    last_below: int
    """For a number, the last slot on the low side; -1 for a branch for each value."""


class _Way(NamedTuple):
    """How a node is reached, the rows that reach it, and the attributes that are left to test."""

    conditions: tuple[Condition, ...]
    rows: Array
    tiers: list[Array]


class _Grower:
    def __init__(self, table: Table, costs: Mapping[str, float]) -> None:
        self.grid = Grid.exact(table.attributes, len(table))
        self.labels = table.classes.data.astype(np.intp)
        self.weights = whole_weights(table)
        self.costs = np.array([max(costs.get(column.name, 1), _CHEAPEST) for column in table.attributes])
        self.star_counts = (self.grid.slots == SPARE_SLOT).sum(0)

    def _best_among(self, rows: Array, labels: Array, label_count: int, attributes: Array) -> _Split | None:
        grid = self.grid
        totals = np.bincount(labels, self.weights[rows], label_count)[:, None]
        bins, counts = grid.tally(rows, labels, label_count, self.weights[rows], attributes)
        owner, slot = attributes.searchsorted(grid.attribute_of[bins]), grid.slot_of[bins]
        blanks, stars = np.zeros((2, label_count, len(attributes)))
        blanks[:, owner[slot == BLANK_SLOT]] = counts[:, slot == BLANK_SLOT]
        stars[:, owner[slot == SPARE_SLOT]] = counts[:, slot == SPARE_SLOT]
        has_blank, has_star = blanks.any(0), stars.any(0)
        valued = slot >= FIRST_VALUE
        owner, slot, counts = owner[valued], slot[valued], counts[:, valued]
        distinct = np.bincount(owner, minlength=len(attributes))
        cuts = grid.ordered[attributes] & (distinct > 1)
        branches = np.where(cuts, 2, distinct + has_star) + has_blank
        # A don't-care is shared out evenly among the branches.
        share = stars / np.maximum(branches, 1)
        fixed = disorder(blanks + share) * has_blank + disorder(share) * ~cuts
        by_value = fixed + np.bincount(owner, disorder(counts + share[:, owner]), len(attributes))
        whole = np.flatnonzero(~cuts & (branches > 1))
        first = run_starts(owner)
        places = np.flatnonzero(cuts[owner] & ~np.roll(first, -1))
        at = owner[places]
        below = running_totals(counts, first)[:, places]
        above = (totals - blanks - stars)[:, at] - below
        left = np.append(by_value[whole], fixed[at] + disorder(below + share[:, at]) + disorder(above + share[:, at]))
        if not len(left):
            return None
        owners, slots = np.append(whole, at), np.append(np.full(len(whole), -1), slot[places])
        gains = disorder(totals) - left
        worth = (gains + _TOKEN_GAIN * totals.sum()) / self.costs[attributes[owners]]
        tied = np.flatnonzero(worth >= worth.max() - _TIE * totals.sum())
        best = tied[owners[tied].argmin()]
        bits = max(0.0, float(gains[best] / totals.sum()) / math.log(2))
        return _Split(float(worth[best]), bits, int(attributes[owners[best]]), int(slots[best]))

    def best_split(self, rows: Array, tiers: list[Array]) -> _Split | None:
        present = np.bincount(self.labels[rows]) > 0
        labels, label_count = (present.cumsum() - 1)[self.labels[rows]], int(present.sum())
        if label_count == 1:
            return None
        step = max(1, _MOST_COUNTS // (len(rows) * label_count))
        for tier in tiers:
            best = None
            for start in range(0, len(tier), step):
                split = self._best_among(rows, labels, label_count, tier[start : start + step])
                if split and (best is None or split.worth > best.worth + _TIE * self.weights[rows].sum()):
                    best = split
            if best:
                return best
        return None

    def branches(self, rows: Array, split: _Split) -> list[tuple[Condition, Array]]:
        """Each branch's condition, and the rows that name a value in it."""
        scale = self.grid.scales[split.attribute]
        column, slots = scale.column, self.grid.slots[split.attribute, rows]
        blank, valued = rows[slots == BLANK_SLOT], slots >= FIRST_VALUE
        branches = [(Condition(column.name, Op.UNKNOWN), blank)] if len(blank) else []
        starred = bool((slots == SPARE_SLOT).any())
        rows, slots = rows[valued], slots[valued]
        if split.last_below >= 0:
            low = slots <= split.last_below
            bounds = scale.edges[[split.last_below - FIRST_VALUE, slots[~low].min() - FIRST_VALUE]]
            return [
                *branches,
                *zip(either_side(column, *bounds.tolist()), (rows[low], rows[~low]), strict=True),
            ]
        if not len(rows) or (column.ordered and not starred):
            return [*branches, (Condition(column.name, Op.KNOWN), rows)]
        if column.ordered:
            # One number beside don't-cares, which claim everything on both sides of it.
            at = comparison(column, Op.GE, float(column.data[rows[0]]))
            return [
                *branches,
                (at._replace(op=Op.LT), rows[:0]),
                (at, rows),
                (at._replace(op=Op.GT), rows[:0]),
            ]
        order = slots.argsort(kind="stable")
        parts = np.split(rows[order], np.flatnonzero(run_starts(slots[order]))[1:])
        values = tuple(column.values[column.data[part[0]]] for part in parts)
        branches += [(Condition(column.name, Op.IS, (value,)), part) for value, part in zip(values, parts, strict=True)]
        return [*branches, (Condition(column.name, Op.IS_NOT, values), rows[:0])] if starred else branches

    def winner(self, rows: Array) -> int:
        """The majority class; on a tie that of the most specific example, and then of the first."""
        counts = np.bincount(self.labels[rows], self.weights[rows])
        tied = rows[counts[self.labels[rows]] == counts.max()]
        return int(self.labels[tied[np.lexsort((tied, self.star_counts[tied]))[0]]])


def _working(grower: _Grower, table: Table, way: _Way, split: _Split | None) -> Iterator[str]:
    """A node's counts and entropy, and what each attribute would gain there."""
    counts = np.bincount(grower.labels[way.rows], row_weights(table)[way.rows])
    entropy = abs(float(disorder(counts[:, None])[0] / counts.sum())) / math.log(2)
    indent = "  " * min(len(way.conditions), _DEEPEST_INDENT)
    line = (
        f"{indent}{conditions_text(way.conditions)}: {counts_text(counts, table.classes.values)}; entropy {entropy:.4f}"
    )
    yield line if split else f"{line}, so a leaf: {table.classes.values[grower.winner(way.rows)]}"
    for attribute in np.concatenate(way.tiers).tolist() if split else ():
        if own := grower.best_split(way.rows, [np.array([attribute])]):
            last = grower.branches(way.rows, own)[-1][0]
            question = conditions_text([last]) if own.last_below >= 0 else last.attribute
            yield f"{indent}  gain({question}) = {own.bits:.4f}" + "  <- chosen" * (
                split is not None and attribute == split.attribute
            )


def _around_one_number(node: Tree) -> list[Tree]:
    """Nest the branches `< 5`, `>= 5`, `> 5` so that they do not overlap. Returns the new node."""
    if len(node.branches) < 3 or node.branches[-1][0].op is not Op.GT or node.branches[-2][0].op is not Op.GE:
        return []
    (at, exactly), (above, beyond) = node.branches[-2:]
    inner = Tree(branches=[(at._replace(op=Op.LE), exactly), (above, beyond)])
    node.branches[-2:] = [(at, inner)]
    return [inner]


def _grow(
    table: Table, progress: Progress, costs: Mapping[str, float], trace: Trace
) -> tuple[Tree, list[Tree], dict[Tree, Array]]:
    """The root, the questions with parents before children, and the rows of each leaf."""
    grower, root = _Grower(table, costs), Tree()
    questions: list[Tree] = []
    leaf_rows: dict[Tree, Array] = {}
    stack = [(root, _Way((), np.arange(len(table)), attribute_tiers(table.attributes)))]
    placed = 0
    while stack:
        node, way = stack.pop()
        rows, tiers = way.rows, way.tiers
        split = grower.best_split(rows, tiers)
        if trace:
            trace("\n".join(_working(grower, table, way, split)))
        if split is None:
            node.value, leaf_rows[node] = table.classes.values[grower.winner(rows)], rows
            placed += len(rows)
            progress(min(1, placed / len(table)))
            continue
        starred = rows[grower.grid.slots[split.attribute, rows] == SPARE_SLOT]
        # A don't-care stays in the rows below a split on its attribute, but has nothing more to say.
        other_tiers = [tier[tier != split.attribute] for tier in tiers]
        for condition, part in reversed(grower.branches(rows, split)):
            node.branches.append((condition, child := Tree()))
            cuts_again = split.last_below >= 0 and condition.compares
            conditions = (*way.conditions, condition) if trace else ()
            stack.append((child, _Way(conditions, np.append(part, starred), tiers if cuts_again else other_tiers)))
        node.branches.reverse()
        questions += [node, *_around_one_number(node)]
        if len(questions) + len(leaf_rows) + len(stack) > MAX_STAR_NODES + 2 * len(table):
            cause = f"its don't-cares (*) make a tree of over {MAX_STAR_NODES:,} nodes; write these cases as .kb rules"
            raise InduceError(cause, table.source)
    return root, questions, leaf_rows


def _simplify(node: Tree, leaf_rows: dict[Tree, Array]) -> None:
    """Make one leaf of a pointless question or threshold, or of `is none of` and the values that agree with it."""

    def merge(leaves: list[Tree], into: Tree) -> None:
        # Sorting is left to Python because np.unique would load numpy.ma.
        leaf_rows[into] = np.array(sorted({row for leaf in leaves for row in leaf_rows.pop(leaf).tolist()}))

    children = [child for _, child in node.branches]
    node.collapse()
    if not node.branches:
        merge(children, node)
        return
    (test, low), (_, high) = node.branches[-2:]
    if test.compares and not low.branches and not high.branches and low.value == high.value:
        # Only the blanks differ, so the threshold parts nothing.
        merge([low, high], low)
        node.branches[-2:] = [(Condition(test.attribute, Op.KNOWN), low)]
    *named, (others, rest) = node.branches
    if others.op is not Op.IS_NOT or rest.branches:
        return
    agreeing = {leaf for test, leaf in named if test.op is Op.IS and not leaf.branches and leaf.value == rest.value}
    merge([rest, *agreeing], rest)
    named = [(test, child) for test, child in named if child not in agreeing]
    values = tuple(value for test, _ in named for value in test.values)
    node.branches = [*named, (others._replace(op=Op.IS_NOT if values else Op.KNOWN, values=values), rest)]


def grow_exact(
    table: Table, progress: Progress = unwatched, costs: Mapping[str, float] | None = None, trace: Trace = None
) -> ExactTree:
    root, questions, leaf_rows = _grow(table, progress, costs or {}, trace)
    labels = table.classes.data
    disputed = {tuple(sorted(rows.tolist())) for rows in leaf_rows.values() if (labels[rows] != labels[rows[0]]).any()}
    for node in reversed(questions):
        _simplify(node, leaf_rows)
    wrong = np.zeros(len(table), bool)
    if disputed:
        classes, weights = table.classes.values, row_weights(table)
        label_of = {value: label for label, value in enumerate(classes)}
        for leaf, rows in leaf_rows.items():
            if len(missed := rows[labels[rows] != label_of[leaf.value]]):
                wrong[missed] = True
                leaf.evidence = evidence_of(np.bincount(labels[rows], weights[rows]), leaf.value, classes)
    return ExactTree(root, leaf_rows, sorted(disputed), float(row_weights(table)[wrong].sum()))
