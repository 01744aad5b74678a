"""A tree whose leaves conclude numbers."""

import math

import numpy as np

from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.kb.formula import Number
from induce.kb.model import Evidence, KnowledgeBase, Rule
from induce.learn import tuning
from induce.learn.model import Job, Model, counts_of, model_of_records, numbered, shown_count
from induce.learn.objective import Squares
from induce.learn.pruned.finishing import Finisher
from induce.learn.pruned.pilot import with_noise_measured
from induce.learn.pruned.sample import draw_sample, usable_columns
from induce.learn.pruned.tree_search import search_tree
from induce.learn.source import score_table
from induce.learn.tree import Tree, rules_of
from induce.learn.weights import row_weights
from induce.tables.table import Array
from induce.words import quoted

_LARGEST = 1e100
_TAIL = 0.1
"""The share of the rows that lie below an 80% interval, and above it."""


def _rounded(number: float, step: float, direction: int = 0) -> float:
    """To a multiple of `step`, a power of ten: the nearest, or the next in a direction."""
    steps = round(number / step, 6)
    whole = math.ceil(steps) if direction > 0 else math.floor(steps) if direction < 0 else round(steps)
    return round(whole * step, -round(math.log10(step))) + 0.0


def _leaf(rule: Rule, numbers: Array, weights: Array) -> Rule:
    """With the mean of its rows, in as few digits as cost nothing, and the range of the middle 80% of them."""
    if not np.ptp(numbers):
        mean = low = high = float(numbers[0])
    else:
        mean = float(np.average(numbers, weights=weights))
        spread = math.sqrt(np.average((numbers - mean) ** 2, weights=weights))
        step = 10.0 ** math.floor(math.log10(max(spread * tuning.ROUNDING_SHARE, np.finfo(float).tiny)))
        # A leaf was chosen because its rows lie close together, so new rows spread wider, most of all in a small one.
        tail = max(0, _TAIL - tuning.TAIL_ROWS / len(numbers))
        ends = np.quantile(numbers, [tail, 1 - tail], weights=weights, method="inverted_cdf")
        mean = _rounded(mean, step)
        low, high = min(mean, _rounded(ends[0], step, -1)), max(mean, _rounded(ends[1], step, 1))
    return rule._replace(conclusion=Number(mean), evidence=Evidence(1, 1, (("low", low), ("high", high))))


def tree_of_constants(job: Job) -> Model:
    table, settings = job.table, job.settings
    assert table.target is not None
    goal, target, weights = table.target.name, table.target.data, row_weights(table)
    if np.abs(target).max() > _LARGEST:
        raise InduceError(
            f"{quoted(goal)} has numbers beyond {_LARGEST:g}, whose squares cannot be added up", table.source
        )
    found = Tree("any")
    if usable_columns(table) and target.var():
        rng = np.random.default_rng(settings.seed)
        sample = draw_sample(table, Squares(target, float(target.var())), "tree", settings, rng)
        sample = with_noise_measured(sample)
        found = Finisher(table, sample).tree(search_tree(sample, settings, rng, job.progress, job.trace))
    rules = rules_of(found, goal)
    places = score_table(Engine(KnowledgeBase(numbered(rules))), table).rules
    rules = [_leaf(rule, target[places == at], weights[places == at]) for at, rule in enumerate(rules)]
    for at, (outside, inside) in enumerate(counts_of(job, rules)[:-1].tolist()):
        ends = rules[at].votes.others
        rules[at] = rules[at]._replace(evidence=Evidence(shown_count(inside), shown_count(inside + outside), ends))
    return model_of_records(job, rules, 0, found)
