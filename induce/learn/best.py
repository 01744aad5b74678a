"""Whichever readable method does best in cross-validation, for its length."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from induce.engine.prepared import Engine
from induce.errors import InduceError, option
from induce.learn import tuning
from induce.learn.deciding import class_costs
from induce.learn.methods import METHODS, SHAPING_OPTIONS
from induce.learn.model import Job, Model
from induce.learn.settings import Progress
from induce.learn.source import TableSource, sample_of, score_table
from induce.learn.weights import class_sizes, row_weights, with_counts_written_out
from induce.tables.table import Array, Table
from induce.words import listing

_SUREST = 1e-4
"""The least probability that a held-out row is charged for."""


class _Record(NamedTuple):
    losses: Array
    shown: Array
    """Of each held-out row, as `_losses` gives them."""
    size: float


def _candidates(job: Job) -> list[str]:
    names = ["rules", "tree", *["points"] * (len(job.table.classes.values) == 2)]
    asked = [field for field in SHAPING_OPTIONS if getattr(job.settings, field)]
    if able := [name for name in names if all(field in METHODS[name].options for field in asked)]:
        return able
    raise InduceError(f"no method honours {listing(map(option, asked))} for this table", job.table.source)


def _folds(job: Job) -> Iterator[tuple[Table, Table]]:
    """Training and held-out rows, until enough have been held out."""
    rng, most = np.random.default_rng(job.settings.seed), tuning.CONTEST_ROWS
    table = sample_of(with_counts_written_out(job.table, most), most, rng)
    fold_of = np.empty(len(table), int)
    shuffled = rng.permutation(len(table))
    fold_of[shuffled[table.classes.data[shuffled].argsort(kind="stable")]] = (
        np.arange(len(table)) % tuning.CONTEST_FOLDS
    )
    wanted = math.ceil(tuning.ENOUGH_HELD_OUT * tuning.CONTEST_FOLDS / len(table))
    for fold in range(min(tuning.CONTEST_FOLDS, wanted, len(table))):
        yield table.take(fold_of != fold), table.take(fold_of == fold)


def _losses(model: Model, held_out: Table, job: Job) -> Array:
    """For each row, the loss that the methods are judged on, and the one that is shown: log loss, or an error."""
    scores, classes = score_table(Engine(model.kb), held_out), held_out.classes
    if isinstance(risk := job.settings.risk, str):
        assert scores.risk is not None
        chances = np.where(classes.data == classes.values.index(risk), scores.risk, 1 - scores.risk)
        return np.tile(-np.log(np.fmax(chances, _SUREST)), (2, 1))
    wrong = scores.codes(classes.values) != classes.data
    # Errors alone tell methods apart too poorly on a few hundred rows, so Brier's score is added.
    actual = classes.data[:, None] == [classes.values.index(name) for name in scores.classes]
    brier = ((np.nan_to_num(scores.probabilities) - actual) ** 2).sum(1)
    return np.array([(wrong + brier) * class_costs(job.table, job.settings)[classes.data], wrong])


def _part(progress: Progress, at: int, parts: int) -> Progress:
    return lambda share: progress((at + share) / parts)


def _learned(name: str, job: Job) -> Model:
    return METHODS[name].learner(False)(job._replace(settings=job.settings._replace(method=name)))._replace(method=name)


def _loss_of_a_constant(job: Job) -> float:
    """What knowing only the classes' shares loses on a row. It gives the price of size its scale."""
    shares = (sizes := class_sizes(job.table)) / sizes.sum()
    if isinstance(job.settings.risk, str):
        risk = shares[job.table.classes.values.index(job.settings.risk)]
        return float(-sum(it * np.log(max(it, _SUREST)) for it in (risk, 1 - risk)))
    losses = (np.arange(len(shares)) != shares.argmax()) + 1 - 2 * shares + shares @ shares
    return float(shares @ (losses * class_costs(job.table, job.settings)))


def _choose(records: dict[str, _Record], weights: Array, price: float) -> str:
    """The shortest method whose loss, with the price of its size, is within luck of the least."""
    costs = {name: it.losses + price * math.log(it.size + tuning.CONTEST_FREE_SIZE) for name, it in records.items()}
    least = min(costs.values(), key=lambda cost: float(cost @ weights))

    def keeps_up(name: str) -> bool:
        behind = (costs[name] - least) * weights
        return bool(behind.sum() <= tuning.LUCK * behind.std() * math.sqrt(len(behind)))

    return min(filter(keeps_up, records), key=lambda name: records[name].size)


def best(job: Job) -> Model:
    names = _candidates(job)
    if len(names) == 1 or len(job.table) < tuning.CONTEST_FOLDS:
        return _learned(names[0], job)
    folds = list(_folds(job))
    parts = len(names) * len(folds) + 1
    quick = job.settings._replace(effort=job.settings.effort * tuning.CONTEST_EFFORT)
    records = {}
    for place, name in enumerate(names):
        losses, sizes = [], []
        for fold, (train, held_out) in enumerate(folds):
            progress = _part(job.progress, place * len(folds) + fold, parts)
            model = _learned(name, Job(train, TableSource(train), quick, progress))
            losses.append(_losses(model, held_out, job))
            if job.trace:
                job.trace(
                    f"{name}, fold {fold + 1}: a loss of {losses[-1][0].mean():.4f} on {len(held_out):,} held-out rows"
                )
            sizes.append(sum(1 for _ in model.kb.conditions()))
        judged, shown = np.hstack(losses)
        records[name] = _Record(judged, shown, float(np.mean(sizes)))
    weights = np.concatenate([row_weights(held_out) for _, held_out in folds])
    chosen = _choose(records, weights, tuning.CONTEST_BREVITY * _loss_of_a_constant(job))
    model = _learned(chosen, job._replace(progress=_part(job.progress, parts - 1, parts)))
    measure, form = ("log loss", ".3f") if job.settings.risk else ("error", ".1%")
    figures = listing(
        f"{name} {np.average(it.shown, weights=weights):{form}} with {it.size:.0f} conditions"
        for name, it in records.items()
    )
    note = f"Chose {chosen}, the best for its length. Cross-validated {measure}: {figures}."
    return model._replace(notes=[*model.notes, note])
