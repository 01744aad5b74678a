"""Signs that a table will teach the wrong lesson, however good the learner."""

import re
from itertools import permutations

import numpy as np

from induce.errors import option
from induce.learn.grid import Scale
from induce.learn.source import sample_of
from induce.notices import Notice
from induce.tables.association import cross_table
from induce.tables.table import EXACT_BELOW_ROWS, Array, Column, Table
from induce.words import count, fold, listing, on_lines, quoted

_ROWS_LOOKED_AT = 2000
_FEWEST_TO_EXPLAIN = 10
"""With fewer rows outside the commonest class, some column may part them from it by luck."""
_LEFT_UNEXPLAINED = 0.02
"""A column gives the class away if it leaves at most this share of the errors that the commonest class makes."""
_SAME_NUMBER = 0.999
"""The correlation at which a column is the target under another name."""
_MOST_CLASSES = 200
_SLIP_SHARE = 0.1
"""A slip has at most this share of the rows of the class that was meant."""
_SHORTEST_WORD = 3
"""Shorter words differ by one letter on purpose, as in "grade A" and "type II"."""
_FIGURES = re.compile(r"-(?!\w)|-?[0-9]+|[+<>=]")
"""So do numbers and signs."""


class GivesClassAway(Notice):
    """A column that predicts the class so well that it is probably a result of it."""


class SlipOfAClass(Notice):
    """A small class whose name is one keystroke from a large one's."""


def _errors_left(column: Column, labels: Array, label_count: int) -> float:
    """Of the best rules on this column alone. A rule that fits by luck counts as an error."""
    scale = Scale.exact(column)
    counts = cross_table(scale.slots(column.data), labels, scale.size, label_count)
    counts = counts[counts.any(1)]
    errors = int(counts.sum() - counts.max(1).sum())
    if not column.ordered:
        return errors + int(np.count_nonzero(counts.sum(1) == 1))
    # One row out of place ends a run of its neighbours' class, and starts another.
    return errors + max(0, int(np.count_nonzero(np.diff(counts.argmax(1)))) - label_count) / 2


def _is_the_number(column: Column, target: Array) -> bool:
    known = ~column.blanks()
    if not column.ordered or 2 * known.sum() < len(known):
        return False
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(column.data[known], target[known])[0, 1]) >= _SAME_NUMBER)


def _giveaways(table: Table) -> list[str]:
    part = sample_of(table, _ROWS_LOOKED_AT, np.random.default_rng(0))
    columns = [column for column in part.attributes if not column.set_aside]
    if len(columns) < 2 or part.target is None:
        return []
    if part.target.ordered:
        return [column.name for column in columns if _is_the_number(column, part.target.data)]
    labels, label_count = part.target.data, len(part.target.values)
    if (to_explain := len(part) - np.bincount(labels).max()) < _FEWEST_TO_EXPLAIN or label_count > _MOST_CLASSES:
        return []
    return [it.name for it in columns if _errors_left(it, labels, label_count) <= _LEFT_UNEXPLAINED * to_explain]


def _one_keystroke_apart(slip: str, meant: str) -> bool:
    """A letter added, dropped, changed or swapped with the next. A first letter added is a prefix, as in "atypical"."""
    at = next((at for at, (one, other) in enumerate(zip(slip, meant, strict=False)) if one != other), None)
    if at is None:
        return abs(len(slip) - len(meant)) == 1
    slip, meant = slip[at:], meant[at:]
    swapped = slip[1::-1] + slip[2:] == meant
    return swapped or (at > 0 and (slip[1:] in (meant, meant[1:]) or slip == meant[1:]))


def _is_slip(slip: str, meant: str) -> bool:
    words = [re.findall(r"[^\W_]+", fold(name)) for name in (slip, meant)]
    if _FIGURES.findall(slip) != _FIGURES.findall(meant) or not words[1]:
        return False
    if "".join(words[0]) == "".join(words[1]):
        return fold(slip) != fold(meant)
    differing = [pair for pair in zip(*words, strict=False) if pair[0] != pair[1]]
    if len(words[0]) != len(words[1]) or len(differing) != 1:
        return False
    return max(map(len, differing[0])) >= _SHORTEST_WORD and _one_keystroke_apart(*differing[0])


def _slips(table: Table, classes: Column) -> list[Notice]:
    stand_for = table.weights if table.size.weight is None else None
    sizes, names = (
        np.bincount(classes.data, stand_for, len(classes.values)).round().astype(int).tolist(),
        classes.values,
    )
    found: dict[int, Notice] = {}
    for slip, meant in permutations(range(len(names)), 2):
        if 0 < sizes[slip] <= max(1, _SLIP_SHARE * sizes[meant]) < sizes[meant] and _is_slip(names[slip], names[meant]):
            lines = on_lines(table.lines[classes.data == slip].tolist())
            found[slip] = SlipOfAClass(
                f"the class {quoted(names[slip])} ({lines}) looks like a slip for {quoted(names[meant])} "
                f"({count(sizes[meant], 'row')}); it was learned as a class of its own"
            )
    return list(found.values())


def suspicions(table: Table) -> list[Notice]:
    """What a person should look at before trusting rules from this table."""
    if table.target is None:
        return []
    found = _slips(table, table.target) if 0 < len(table.target.values) <= _MOST_CLASSES else []
    if not table.examples and len(table) >= EXACT_BELOW_ROWS and (names := _giveaways(table)):
        gives, it = ("alone gives", "it") if len(names) == 1 else ("each give", "one")
        found.append(
            GivesClassAway(
                f"{listing(map(quoted, names))} {gives} the class away; "
                f"if {it} is only known once the class is, leave it out with {option('ignore')}"
            )
        )
    return found
