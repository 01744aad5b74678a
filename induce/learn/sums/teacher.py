"""Steadier targets for a small table: what a model that nobody need read makes of its rows.

A sum that is fitted to few outcomes takes its terms from their accidents. Fitted to these targets, it does so less.
"""

import math

import numpy as np

from induce.kb.entries import Op
from induce.learn.model import Job
from induce.learn.settings import unwatched
from induce.learn.sums import tuning
from induce.learn.sums.catalogue import Catalogue
from induce.learn.sums.fitting import Logistic, least_squares
from induce.learn.sums.losses import SquaredError, ridges_for
from induce.learn.sums.sampling import generator
from induce.learn.sums.search import Search
from induce.learn.sums.terms import Rows, Term
from induce.tables.table import Array


def _blocks(catalogue: Catalogue) -> list[Array]:
    """For each column, its values or some of its steps, and the ramp that all its steps make together."""
    families: dict[tuple[str, bool], list[int]] = {}
    for number, (name, test, *_) in enumerate(catalogue.factors[: len(catalogue.matrix)]):
        if test and test.op in (Op.GT, Op.GE, Op.UNKNOWN, Op.IS) and len(test.values) <= 1:
            families.setdefault((name, test.compares), []).append(number)
    most_steps, blocks = tuning.TEACHER_STEPS / len(families), []
    for (_, ordered), numbers in families.items():
        block = catalogue.matrix[numbers]
        if ordered and len(block) > 1:
            stride = math.ceil(len(block) / most_steps)
            steps = block[stride // 2 :: stride]
            block = np.vstack([steps * tuning.WIGGLE / math.sqrt(len(steps) or 1), block.mean(0) * tuning.RAMP])
        blocks.append(block)
    return blocks


def smooth_risks(catalogue: Catalogue, sure: list[Term]) -> Array:
    """A logistic model in which the rows decide how hard each column is drawn to 0, by MacKay's updates.

    `sure` are terms that nobody could doubt. They bring the sharp steps and the products that the columns lack.
    """
    rows = catalogue.rows
    blocks = [*_blocks(catalogue), *rows.design(sure)[:, None]]
    owners = np.arange(len(blocks)).repeat(list(map(len, blocks)))
    ridges = np.full(len(owners), tuning.TEACHER_RIDGE)
    problem = Logistic(np.vstack(blocks, dtype=np.float32), rows, ridges)
    fit = problem.start()
    for _ in range(tuning.TEACHER_ROUNDS):
        fit, variances = problem._replace(ridge=ridges).step(fit)
        freedoms, squares = np.bincount(owners, 1 - ridges * variances), np.bincount(owners, fit.amounts**2)
        common = (freedoms.sum() + 1) / (squares.sum() + 1 / tuning.TEACHER_RIDGE)
        ridges = ((freedoms + tuning.POOLING) / (squares + tuning.POOLING / common))[owners]
        fit = problem._replace(ridge=ridges).at(fit.constant, fit.amounts)
    risks: Array = rows.target - fit.pull / rows.weights
    return risks


def smooth_numbers(catalogue: Catalogue, rows: Rows, job: Job) -> Array:
    """Mostly the average of several sums, each of which was learned without some of the rows."""
    folds = generator(job).permutation(len(rows.target)) % tuning.COMMITTEE
    results = []
    for fold in range(tuning.COMMITTEE):
        # The rows left out keep a trace of weight, since errors are found by dividing by it.
        part = rows._replace(weights=rows.weights * np.where(folds == fold, tuning.EXACT_FIT, 1))
        terms = Search(catalogue, SquaredError(part), tuning.FOR_NUMBERS, job._replace(trace=None)).run(
            np.inf, unwatched
        )
        design = rows.design(terms)
        fit = least_squares(design, part, ridges_for(terms, design, part))
        results.append(np.clip(fit.constant + fit.amounts @ design, rows.target.min(), rows.target.max()))
    smooth: Array = tuning.OWN_TARGET * rows.target + (1 - tuning.OWN_TARGET) * np.mean(results, 0)
    return smooth
