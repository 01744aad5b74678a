"""From a table to a trained network, with defaults that follow from the size of the table."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.limits import SEED, Between, Limit, check_limits, whole
from induce.neural.inputs import network_encoding
from induce.neural.model import Model
from induce.neural.network import ACTIVATIONS, Network, cross_entropy, parameter_count
from induce.neural.optimisers import OPTIMISERS
from induce.tables.table import EXACT_BELOW_ROWS, Array, Table
from induce.words import quoted

MAX_CLASSES = 1000
MAX_PARAMETERS = 10_000_000
MAX_LAYERS = 20
LIMITS: dict[str, Limit] = {
    "hidden": whole(1),
    "activation": ACTIVATIONS,
    "optimizer": OPTIMISERS,
    "learning_rate": Between(0, low_open=True),
    "momentum": Between(0, 1, high_open=True),
    "decay": Between(0, 100),
    "epochs": whole(1, 10**6),
    "batch": whole(1),
    "holdout": Between(0, 0.5),
    "seed": SEED,
}
_FEW_ROWS = 2000
"""Below this, held-out rows are too precious to waste, and training again with them is cheap."""
_MOST_HELD_OUT = 10_000
_USUAL_BATCH = 256
_USUAL_EPOCHS = 30
_USUAL_WIDTH = 128
_FEWEST_STEPS = 300
_STEPS_TO_FIT = 3000
_FITTED_LOSS = 0.002
_MOST_ROWS_SEEN = 1_000_000
_PATIENT_STEPS = 100


class Recipe(NamedTuple):
    """How to train. None lets the table decide."""

    hidden: tuple[int, ...] = (128, 64)
    activation: str = "relu"
    optimizer: str = "adam"
    learning_rate: float | None = None
    momentum: float = 0.9
    decay: float = 0.1
    epochs: int | None = None
    batch: int | None = None
    holdout: float | None = None
    seed: int = 0

    def check(self) -> None:
        if len(self.hidden) > MAX_LAYERS:
            raise InduceError(f"a network has up to {MAX_LAYERS} hidden layers, not {len(self.hidden):,}")
        for size in self.hidden or [None]:
            check_limits(LIMITS, **self._asdict() | {"hidden": size})


class Epoch(NamedTuple):
    number: int
    planned: int
    loss: float
    held_out_loss: float | None = None
    held_out_accuracy: float | None = None


class Trained(NamedTuple):
    model: Model
    history: list[Epoch]
    kept: Epoch
    held_out: int
    """How many rows chose the epoch to keep."""
    retrained: bool
    """Whether the model then learned from those rows too."""
    notices: list[str]
    source: str
    wrong: int | None
    """How many of its own rows it gets wrong, if none was held out."""
    doubts: list[str]
    """Reasons not to trust it."""


class _Plan(NamedTuple):
    batch: int
    epochs: int
    rate: float


class _Cases(NamedTuple):
    features: Array
    classes: Array


def _is_specification(table: Table) -> bool:
    """Chosen examples are all to be learned, as they are by an exact tree."""
    return table.examples or len(table) < EXACT_BELOW_ROWS


def held_out_rows(table: Table, share: float | None, rng: "np.random.Generator") -> Array:
    """A mask of the rows to spare, taken evenly from the classes and never a class's last row."""
    if share is None:
        usual = 0.2 if len(table) < _FEW_ROWS else min(0.1, _MOST_HELD_OUT / len(table))
        share = 0 if _is_specification(table) else usual
    places, classes = table.lined_up(rng)
    spared = np.diff(np.floor(np.arange(len(classes) + 1) * share)) > 0
    spared &= np.diff(classes, prepend=-1) == 0
    return np.asarray(spared[places])


def _plan(recipe: Recipe, rows: int, sizes: list[int], to_the_letter: bool) -> _Plan:
    batch = min(rows, recipe.batch or min(_USUAL_BATCH, max(32, rows // 16)))
    for_small_tables = math.ceil((_STEPS_TO_FIT if to_the_letter else _FEWEST_STEPS) / math.ceil(rows / batch))
    epochs = min(max(_USUAL_EPOCHS, for_small_tables), max(3, _MOST_ROWS_SEEN // rows))
    # A small batch has a noisy gradient, so wants short steps. Few neurons must each move further than many.
    steadiness, narrowness = min(1, max(batch, 32) / _USUAL_BATCH), _USUAL_WIDTH / max(sizes[:-1])
    rate = OPTIMISERS[recipe.optimizer].default_rate * (steadiness * max(1, narrowness)) ** 0.5
    return _Plan(batch, recipe.epochs or epochs, recipe.learning_rate or rate)


def _descend(
    sizes: list[int], cases: _Cases, rows: Array, recipe: Recipe, planned: _Plan
) -> Iterator[tuple[Network, float]]:
    """After each epoch, the network and its mean loss.

    The rate falls in a straight line to nothing. The network given is the mean of those that the epoch
    passed through, which cancels the jitter of the batches.
    """
    batch, epochs, rate = planned
    rng = np.random.default_rng(recipe.seed)
    network = Network.untrained(sizes, recipe.activation, rng)
    gradient, weights = network.twin(), network.parameters
    optimiser = OPTIMISERS[recipe.optimizer](len(weights), recipe.momentum)
    steps = math.ceil(len(rows) / batch)
    # Decay is stated for Adam's usual rate, and pulls as hard under another optimiser at its own.
    decay = recipe.decay * OPTIMISERS["adam"].default_rate / optimiser.default_rate
    for epoch in range(epochs):
        loss, total = 0.0, np.zeros_like(weights)
        for step, chosen in enumerate(np.array_split(rng.permutation(rows), steps), epoch * steps):
            loss += network.backpropagate(cases.features.take(chosen, 0), cases.classes[chosen], gradient) / steps
            now = rate * (1 - step / (epochs * steps))
            weights -= optimiser.step(gradient.parameters, now)
            weights *= 1 / (1 + now * decay)
            total += weights
        if not (math.isfinite(loss) and np.isfinite(total).all()):
            raise _divergence(f"the weights overflowed in epoch {epoch + 1}", rate)
        yield Network(sizes, recipe.activation, total / steps), loss


def _divergence(sign: str, rate: float) -> InduceError:
    advice = f"try a --learning-rate well below {rate:.3g} or a lower --momentum, or leave both out"
    return InduceError(f"training diverged: {sign}; {advice}")


def _check_recovered(network: Network, cases: _Cases, history: list[Epoch], rate: float) -> None:
    """Adam's steps are bounded, so a run that blows up can end with finite weights that know nothing."""
    untrained, peak = math.log(network.sizes[-1]), max(epoch.loss for epoch in history)
    sample = slice(None, None, 1 + len(cases.classes) // 2000)
    loss = cross_entropy(network.chances(cases.features[sample]), cases.classes[sample])
    shares = np.bincount(cases.classes) / len(cases.classes)
    by_shares_alone = -np.log(shares[cases.classes[sample]]).mean()
    if not math.isfinite(loss) or (max(peak, loss) > 2 * untrained and loss > 0.9 * by_shares_alone):
        raise _divergence(f"the loss rose from {untrained:.2f} to {max(peak, loss):.2f}", rate)


def _check_classes(table: Table) -> None:
    name, found = quoted(table.classes.name), len(table.classes.values)
    if found < 2:
        raise InduceError(f"every row has the same {name}, so there is nothing to learn; see --class", table.source)
    if found > MAX_CLASSES:
        raise InduceError(
            f"{name} has {found:,} classes; the limit is {MAX_CLASSES:,}. Is --class needed?", table.source
        )


@np.errstate(all="ignore")  # Overflow is looked for after each epoch.
def train_network(table: Table, recipe: Recipe, watch: Callable[[Epoch], None] = lambda epoch: None) -> Trained:
    recipe.check()
    _check_classes(table)
    encoding, notices = network_encoding(table)
    sizes = [encoding.width, *recipe.hidden, len(table.classes.values)]
    if (size := parameter_count(sizes)) > MAX_PARAMETERS:
        raise InduceError(f"the network would have {size:,} weights; the limit is {MAX_PARAMETERS:,}. Lower --hidden")
    cases = _Cases(encoding.matrix(table.attributes), table.classes.data)
    spared = held_out_rows(table, recipe.holdout, np.random.default_rng(recipe.seed))
    rows, held_out = np.flatnonzero(~spared), _Cases(cases.features[spared], cases.classes[spared])
    to_the_letter = _is_specification(table) and not (recipe.epochs or spared.any())
    batch, epochs, rate = planned = _plan(recipe, len(rows), sizes, to_the_letter)
    patience = max(2, epochs // 6, math.ceil(_PATIENT_STEPS * batch / len(rows)))

    history: list[Epoch] = []
    least = math.inf
    for number, (network, loss) in enumerate(_descend(sizes, cases, rows, recipe, planned), 1):
        epoch = Epoch(number, epochs, loss)
        if len(held_out.classes):
            chances = network.chances(held_out.features)
            accuracy = float((chances.argmax(0) == held_out.classes).mean())
            epoch = Epoch(number, epochs, loss, cross_entropy(chances, held_out.classes), accuracy)
        history.append(epoch)
        watch(epoch)
        if number == 1 or epoch.held_out_loss is None or epoch.held_out_loss < least:
            best, kept, least = network, epoch, epoch.held_out_loss or 0.0
        if number - kept.number >= patience or (to_the_letter and loss < _FITTED_LOSS):
            break

    if retrained := bool(spared.any()) and len(table) < _FEW_ROWS:
        again = _descend(sizes, cases, np.arange(len(table)), recipe, planned)
        for _ in range(kept.number):
            best, _ = next(again)
    _check_recovered(best, cases, history, rate)
    model = Model(encoding, table.classes.name, table.classes.values, best)
    wrong = None if spared.any() else int((model.predict(table.attributes)[0] != cases.classes).sum())
    doubts = []
    if spared.any() and (kept.held_out_accuracy or 0) <= (baseline := np.bincount(cases.classes).max() / len(table)):
        doubts.append(f"the network is no better than always giving the commonest class, which scores {baseline:.1%}")
    return Trained(model, history, kept, len(held_out.classes), retrained, notices, table.source, wrong, doubts)
