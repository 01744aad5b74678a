"""From a table to a trained network, with defaults that follow from the size of the table."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.limits import SEED, Between, Limit, check_limits, whole
from induce.neural.goals import Fit, Goal, goal_of
from induce.neural.inputs import for_arithmetic, network_encoding
from induce.neural.model import Model
from induce.neural.network import ACTIVATIONS, Network, mean_loss, parameter_count
from induce.neural.optimisers import OPTIMISERS
from induce.tables.table import EXACT_BELOW_ROWS, Array, Table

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
_STEPS_TO_FIT = 3000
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
    held_out_fit: Fit | None = None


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
    loss_name: str
    own_fit: str
    """Words for how it does on its own rows, if none was held out."""
    doubts: list[str]
    """Reasons not to trust it."""


class _Plan(NamedTuple):
    batch: int
    epochs: int
    rate: float


class _Cases(NamedTuple):
    features: Array
    targets: Array
    weights: Array | None
    """With a mean of 1."""

    def take(self, rows: Array) -> "_Cases":
        weights = None if self.weights is None else self.weights[rows]
        return _Cases(self.features.take(rows, 0), self.targets[rows], weights)


def _is_specification(table: Table) -> bool:
    """Chosen examples are all to be learned, as they are by an exact tree."""
    return table.examples or len(table) < EXACT_BELOW_ROWS


def held_out_rows(table: Table, goal: Goal, share: float | None, rng: "np.random.Generator") -> Array:
    """A mask of the rows to spare, taken evenly from the classes and never a class's last row."""
    if share is None:
        usual = 0.2 if len(table) < _FEW_ROWS else min(0.1, _MOST_HELD_OUT / len(table))
        share = 0 if _is_specification(table) else usual
    places, dispensable = goal.lined_up(rng)
    spared = dispensable & (np.diff(np.floor(np.arange(len(dispensable) + 1) * share)) > 0)
    return np.asarray(spared[places])


def _plan(recipe: Recipe, rows: int, sizes: list[int], fewest_steps: int) -> _Plan:
    batch = min(rows, recipe.batch or min(_USUAL_BATCH, max(32, rows // 16)))
    for_small_tables = math.ceil(fewest_steps / math.ceil(rows / batch))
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
            features, targets, counts = cases.take(chosen)
            loss += network.backpropagate(features, targets, gradient, counts) / steps
            now = rate * (1 - step / (epochs * steps))
            weights -= optimiser.step(gradient.parameters, now)
            weights *= 1 / (1 + now * decay)
            total += weights
        if not (math.isfinite(loss) and np.isfinite(total).all()):
            raise _divergence(f"the weights overflowed in epoch {epoch + 1}", rate)
        yield Network(sizes, recipe.activation, total / steps), loss


def _divergence(sign: str, rate: float) -> InduceError:
    advice = f"try a {option('learning_rate')} well below {rate:.3g} or a lower {option('momentum')}, or leave both out"
    return InduceError(f"training diverged: {sign}; {advice}")


def _check_recovered(network: Network, goal: Goal, cases: _Cases, history: list[Epoch], rate: float) -> None:
    """Adam's steps are bounded, so a run that blows up can end with finite weights that know nothing."""
    features, targets, weights = cases.take(np.arange(0, len(cases.targets), 1 + len(cases.targets) // 2000))
    loss = mean_loss(network.outputs(features), targets, weights)
    peak = max(loss, *(epoch.loss for epoch in history))
    blind = mean_loss(goal.blind_outputs(len(targets)), targets, weights)
    if not math.isfinite(loss) or (peak > 2 * goal.untrained_loss and loss > 0.9 * blind):
        raise _divergence(f"the loss rose from {goal.untrained_loss:.2f} to {peak:.2f}", rate)


def _own_fit(goal: Goal, network: Network, cases: _Cases) -> str:
    fit = goal.fit(network.outputs(cases.features), cases.targets, None)
    if fit.measure == "accuracy":
        return f"The network gets {round((1 - fit.value) * len(cases.targets)):,} of these rows wrong."
    return f"The network's {fit.measure} on these rows is {fit.figure}."


@np.errstate(all="ignore")  # Overflow is looked for after each epoch.
def train_network(table: Table, recipe: Recipe, watch: Callable[[Epoch], None] = lambda epoch: None) -> Trained:
    recipe.check()
    goal = goal_of(table := for_arithmetic(table))
    encoding, notices = network_encoding(table)
    sizes = [encoding.width, *recipe.hidden, goal.outputs]
    if (size := parameter_count(sizes)) > MAX_PARAMETERS:
        cause = f"the network would have {size:,} weights; the limit is {MAX_PARAMETERS:,}"
        raise InduceError(f"{cause}. Lower {option('hidden')}")
    weights = None if table.weights is None else (table.weights / table.weights.mean()).astype(np.float32)
    cases = _Cases(encoding.matrix(table.attributes), goal.targets, weights)
    spared = held_out_rows(table, goal, recipe.holdout, np.random.default_rng(recipe.seed))
    rows, held_out = np.flatnonzero(~spared), cases.take(np.flatnonzero(spared))
    to_the_letter = _is_specification(table) and not (recipe.epochs or spared.any())
    fewest_steps = _STEPS_TO_FIT if to_the_letter else goal.fewest_steps
    batch, epochs, rate = planned = _plan(recipe, len(rows), sizes, fewest_steps)
    patience = max(2, epochs // 6, math.ceil(_PATIENT_STEPS * batch / len(rows)))

    history: list[Epoch] = []
    least = math.inf
    for number, (network, loss) in enumerate(_descend(sizes, cases, rows, recipe, planned), 1):
        epoch = Epoch(number, epochs, loss)
        if spared.any():
            judged = network.outputs(held_out.features), held_out.targets, held_out.weights
            epoch = Epoch(number, epochs, loss, mean_loss(*judged), goal.fit(*judged))
        history.append(epoch)
        watch(epoch)
        if number == 1 or epoch.held_out_loss is None or epoch.held_out_loss < least:
            best, kept, least = network, epoch, epoch.held_out_loss or 0.0
        if number - kept.number >= patience or (to_the_letter and loss < goal.fitted_loss):
            break

    untainted = best
    if retrained := bool(spared.any()) and len(table) < _FEW_ROWS:
        again = _descend(sizes, cases, np.arange(len(table)), recipe, planned)
        for _ in range(kept.number):
            best, _ = next(again)
    _check_recovered(best, goal, cases, history, rate)
    return Trained(
        goal.model(encoding, best, untainted, spared),
        history,
        kept,
        len(held_out.targets),
        retrained,
        notices,
        table.source,
        goal.loss_name,
        "" if spared.any() else _own_fit(goal, best, cases),
        goal.doubts(kept.held_out_fit, spared) if kept.held_out_fit else [],
    )
