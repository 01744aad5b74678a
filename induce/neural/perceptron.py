"""One threshold neuron, taught by Rosenblatt's rule: after a mistake, move the weights towards the right answer."""

from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.learn.settings import Progress, unwatched
from induce.learn.trace import Trace
from induce.limits import SEED, Between, Limit, check_limits, whole
from induce.neural.inputs import for_arithmetic, units_of
from induce.neural.model import ClassModel
from induce.neural.network import Network
from induce.neural.perceptron_trace import Narrator
from induce.notices import Notice
from induce.tables.features import Encoding, fit_encoding
from induce.tables.table import Array, Table
from induce.words import Matcher, count, fold, quoted, suggestion

DEFAULT_RATE = 0.1
LIMITS: dict[str, Limit] = {"learning_rate": Between(1e-6, 1e6), "epochs": whole(1, 10**6), "seed": SEED}
_YES = ("1", "+1", "true", "t", "yes", "y", "on", "positive")
_MOST_EPOCHS = 1000
_MOST_ROWS_SEEN = 500_000
_MARGIN = 1e-3
"""A sum this near 0, in steps of the learning rate, is a mistake: rounding alone could tip it."""


class Perceptron(NamedTuple):
    model: ClassModel
    """Its second class is the one for which the neuron fires."""
    before: Array
    after: Array
    """A weight for each feature, in the table's own units, and then the bias."""
    epochs: int
    wrong: int
    rows: int
    notices: list[str]

    @property
    def inputs(self) -> list[str]:
        """A name for each of the weights."""
        return [*self.model.encoding.labels(), "bias"]

    @property
    def failure(self) -> Notice:
        """What to say if some rows are still wrong."""
        return Notice(
            f"did not converge in {count(self.epochs, 'epoch')}; the best weights get {self.wrong:,} of "
            f"{count(self.rows, 'row')} wrong. The classes may not be linearly separable; "
            f"a network with hidden layers does not need them to be, and {option('epochs')} tries for longer"
        )


def _outcomes(table: Table, positive: str | None) -> tuple[str, str]:
    """The names of the classes for which the neuron rests and fires."""
    name, values = quoted(table.classes.name), table.classes.values
    if len(values) < 2 or (len(values) > 2 and positive is None):
        mend = f"; {option('positive', 'VALUE')} sets one against the rest" if len(values) > 2 else ""
        cause = f"a perceptron tells two classes apart, and {name} has {count(len(values), 'value')}"
        raise InduceError(cause + mend, table.source)
    if positive is None:
        fires = max(values, key=lambda value: (fold(value) in _YES, value))
    elif (found := Matcher(values).find(positive)) is not None:
        fires = found
    else:
        raise InduceError(f"{option('positive')}: {name} is never {quoted(positive)}; {suggestion(positive, values)}")
    return (values[1 - values.index(fires)] if len(values) == 2 else f"not {fires}"), fires


def _in_table_units(weights: Array, encoding: Encoding) -> Array:
    converted = weights.copy()
    with np.errstate(over="ignore", invalid="ignore"):
        for coding, span in zip(encoding.codings, encoding.spans().values(), strict=True):
            converted[span.start] /= coding.unit
            converted[-1] -= converted[span.start] * coding.offset
    return converted


def train_perceptron(
    table: Table,
    positive: str | None = None,
    rate: float = DEFAULT_RATE,
    epochs: int | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
    trace: Trace = None,
) -> Perceptron:
    """If no epoch is free of mistakes, the best weights that ended one are kept (Gallant's pocket algorithm)."""
    check_limits(LIMITS, learning_rate=rate, epochs=epochs, seed=seed)
    table = for_arithmetic(table)
    classes = _outcomes(table, positive)
    # Textbook inputs stay as they are, so the weights can be checked by hand. Larger ones would swamp the bias.
    large = any(
        (np.abs(column.data) > 1).any() for column in table.attributes if column.ordered and not column.set_aside
    )
    encoding, notices = fit_encoding(table, scale=large, centre=large)
    if table.weights is not None:
        notices.append("a perceptron does not use the rows' weights; each row counts once")
    signs = np.where(table.classes.data == table.classes.values.index(classes[1]), 1.0, -1.0)
    # With the bias as one more input, and the resting class negated, every row wants a positive sum.
    rows = np.column_stack([encoding.matrix(table.attributes), np.ones(len(table))]) * signs[:, None]
    rng = np.random.default_rng(seed)
    first = rng.uniform(-0.5, 0.5, rows.shape[1]).round(2)
    epochs = epochs or min(_MOST_EPOCHS, max(3, _MOST_ROWS_SEEN // len(rows)))

    weights, margin = first.copy(), _MARGIN * rate
    best, fewest, epoch = first, np.count_nonzero(rows @ first <= margin), 0
    narrator = Narrator(trace, rows, signs) if trace else None
    if narrator:
        narrator.begin(encoding.labels(), classes, rate, first, scaled=large)
    while fewest and epoch < epochs:
        epoch += 1
        order = rng.permutation(len(rows))
        for at, row in zip(order.tolist(), rows[order], strict=True):
            if mistaken := (lead := row.dot(weights)) <= margin:
                weights += rate * row
            if narrator:
                narrator.row(at, lead, mistaken, weights)
        if (wrong := np.count_nonzero(rows @ weights <= margin)) < fewest:
            best, fewest = weights.copy(), wrong
        if narrator:
            narrator.epoch(epoch, int(wrong))
        progress(epoch / epochs)

    # As a network: the resting class has a sum of 0, and the greater sum wins.
    network = Network([encoding.width, 2], "linear")
    network.layers[0][0][1], network.layers[0][1][1] = best[:-1], best[-1]
    model = ClassModel(encoding, table.classes.name, classes, network, units_of(table, encoding))
    mistakes = int(np.count_nonzero(model.predict(table.attributes)[0] != (signs > 0)))
    model = model._replace(confidence=1 - mistakes / len(rows))
    return Perceptron(
        model, _in_table_units(first, encoding), _in_table_units(best, encoding), epoch, mistakes, len(rows), notices
    )
