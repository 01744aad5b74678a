"""Whether new rules are really better than the old, and which cases they fix and break."""

from collections.abc import Callable, Collection

import numpy as np

from induce.engine.batch.scores import Scores
from induce.kb.model import KnowledgeBase
from induce.learn.deciding import class_costs
from induce.learn.settings import Progress, Settings
from induce.learn.source import sample_of
from induce.learn.weights import row_weights
from induce.tables.table import Array, Table
from induce.upkeep.counting import recounted, scores_on
from induce.upkeep.fitting import with_rows

FOLDS = 5
STANDARD_ERRORS = 2.0
"""A gain must be this many times its noise. Chance alone gives that about one time in forty for each measure."""
MOST_ROWS = 100_000
"""These show any gain that is worth a change of rules."""
_LEAST_PROBABILITY = 1e-3
"""A case that the rules rule out, or leave open, counts as a great surprise and not an infinite one."""


def errors(scores: Scores, table: Table) -> Array:
    """For each row, 1 if its class is wrong, or the size of the error in its number."""
    assert table.target is not None
    if not table.target.ordered:
        return np.asarray(scores.codes(table.target.values) != table.target.data, float)
    numbers = np.where(scores.concluded, np.asarray(scores.numbers), table.target.data.mean())
    return np.asarray(np.abs(numbers - table.target.data))


def _losses(scores: Scores, table: Table, settings: Settings, costs: Array | None) -> Array:
    """A column for each measure: the cost of the conclusions and, for a risk, its log loss."""
    if costs is None:
        return errors(scores, table)[:, None] ** 2
    measures = [errors(scores, table) * costs[table.classes.data]]
    if scores.risk is not None and isinstance(settings.risk, str):
        happened = np.array(table.classes.values)[table.classes.data] == settings.risk
        risks = np.nan_to_num(scores.risk, nan=float(happened.mean()))
        measures.append(-np.log(np.maximum(np.where(happened, risks, 1 - risks), _LEAST_PROBABILITY)))
    return np.column_stack(measures)


def is_better(
    old: KnowledgeBase,
    relearned: Callable[[Table], KnowledgeBase],
    names: Collection[str],
    table: Table,
    settings: Settings,
    progress: Progress,
) -> bool:
    """Both are tried on rows that the new rules have not seen. The old get fresh evidence, as they do if kept."""
    assert table.target is not None
    goal, rng = table.target.name, np.random.default_rng(settings.seed)
    table = sample_of(table, MOST_ROWS, rng)
    if len(table) < 2 * FOLDS:
        return False
    costs = None if table.target is None or table.target.ordered else class_costs(table, settings)
    folds, gains, weights = rng.permutation(len(table)) % FOLDS, [], []
    for fold in range(FOLDS):
        known, unseen = with_rows(table, folds != fold), table.take(folds == fold)
        bases = (recounted(kb, goal, names, [known]) for kb in (old, relearned(known)))
        before, after = (_losses(scores_on(kb, goal, unseen), unseen, settings, costs) for kb in bases)
        gains.append(before - after)
        weights.append(row_weights(unseen))
        progress((fold + 1) / FOLDS)
    weighted = np.concatenate(gains) * np.concatenate(weights)[:, None]
    evidence = weighted.mean(0) / np.maximum(weighted.std(0) / np.sqrt(len(table)), np.finfo(float).tiny)
    return bool(evidence.max() > STANDARD_ERRORS and evidence.min() > -STANDARD_ERRORS)
