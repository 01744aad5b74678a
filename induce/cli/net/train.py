"""`induce net train`."""

import re
import sys
from typing import Any

import click
import numpy as np

from induce.cli import streams
from induce.cli.options import FILE, FiniteRange, output_options, seed_option, table_options
from induce.cli.plotting import drawing, plot_option
from induce.neural.model import model_text
from induce.neural.network import ACTIVATIONS
from induce.neural.optimisers import OPTIMISERS
from induce.neural.training import Epoch, Recipe, Trained, train_network
from induce.tables.reading import input_paths, read_table
from induce.tables.table import ReadOptions, Table
from induce.words import count, quoted

_DEFAULTS = Recipe()
_MOST_LAYERS = 20


def _layer_sizes(_: click.Context, __: click.Parameter, text: str) -> tuple[int, ...]:
    if text.strip().lower() in ("", "0", "none"):
        return ()
    sizes = [size.strip() for size in text.split(",")]
    if len(sizes) > _MOST_LAYERS or not all(re.fullmatch("[1-9][0-9]{0,8}", size) for size in sizes):
        raise click.BadParameter(f"give the sizes of up to {_MOST_LAYERS} layers, as in 64,32, or none.")
    return tuple(map(int, sizes))


def table_line(table: Table) -> str:
    return (
        f"{table.source}: {count(len(table), 'row')}; the class is {quoted(table.classes.name)} ({table.class_reason})."
    )


def _show_epoch(epoch: Epoch) -> None:
    """About ten lines, however long the run."""
    if epoch.number == 1 or epoch.number % max(1, round(epoch.planned / 10)) == 0:
        line = f"epoch {epoch.number:>{len(str(epoch.planned))}} of {epoch.planned}: loss {epoch.loss:.4f}"
        if epoch.held_out_loss is not None:
            line += f"; held out: loss {epoch.held_out_loss:.4f}, accuracy {epoch.held_out_accuracy:.1%}"
        streams.say(line)


def _summarise(table: Table, trained: Trained) -> None:
    network, kept, last = trained.model.network, trained.kept, trained.history[-1]
    hidden = f"{network.activation} layers" if len(network.sizes) > 2 else "no hidden layer"
    streams.say(f"Network {'-'.join(map(str, network.sizes))} ({hidden}), {count(len(network.parameters), 'weight')}.")
    if trained.held_out:
        stopped = f"Stopped early at epoch {last.number}. " if last.number < last.planned else ""
        again = ", and trained to that point again on all the rows" if trained.retrained else ""
        streams.say(f"{stopped}Kept epoch {kept.number}, whose held-out loss was least{again}.")
        streams.say(f"Held-out accuracy: {kept.held_out_accuracy:.1%} on {count(trained.held_out, 'row')}.")
        if (kept.held_out_accuracy or 0) <= (baseline := np.bincount(table.classes.data).max() / len(table)):
            streams.warn(
                f"the network is no better than always giving the commonest class, which scores {baseline:.1%}"
            )
    else:
        wrong = int((trained.model.predict(table.attributes)[0] != table.classes.data).sum())
        streams.say(f"After {count(last.number, 'epoch')} the loss is {last.loss:.4f}.")
        streams.say(f"The network gets {wrong:,} of these rows wrong. None was held out, so new cases are untested.")


def _plot(trained: Trained, source: str, path: str) -> None:
    numbers = [epoch.number for epoch in trained.history]
    with drawing(path) as figure:
        axes = figure.subplots()
        marker = "." if len(numbers) < 60 else ""
        axes.plot(numbers, [epoch.loss for epoch in trained.history], marker=marker, label="training rows")
        if trained.held_out:
            losses = [epoch.held_out_loss or 0 for epoch in trained.history]
            axes.plot(numbers, losses, marker=marker, label="held-out rows")
            axes.axvline(trained.kept.number, color="grey", linestyle=":", label="epoch kept")
        axes.set(title=f"Training on {source}", xlabel="epoch", ylabel="loss (cross-entropy)", ylim=(0, None))
        axes.locator_params("x", integer=True)
        axes.legend()


@click.command(short_help="Train a multilayer network by backpropagation.")
@click.argument("table", type=FILE)
@click.option(
    "--hidden",
    metavar="N,N",
    default=",".join(map(str, _DEFAULTS.hidden)),
    show_default=True,
    callback=_layer_sizes,
    help="Neurons in each hidden layer, or none.",
)
@click.option(
    "--activation",
    type=click.Choice(list(ACTIVATIONS), case_sensitive=False),
    default=_DEFAULTS.activation,
    show_default=True,
    help="Of the hidden neurons.",
)
@click.option(
    "--optimizer",
    type=click.Choice(list(OPTIMISERS), case_sensitive=False),
    default=_DEFAULTS.optimizer,
    show_default=True,
    help="sgd is the classic descent with momentum.",
)
@click.option(
    "--learning-rate",
    "--rate",
    type=FiniteRange(0, min_open=True),
    metavar="X",
    help="At the start; it falls to 0.  [default: by batch and layer size]",
)
@click.option(
    "--momentum",
    type=FiniteRange(0, 1, max_open=True),
    metavar="X",
    default=_DEFAULTS.momentum,
    show_default=True,
    help="The share of each step that carries into the next.",
)
@click.option(
    "--decay",
    type=FiniteRange(0, 100),
    metavar="X",
    default=_DEFAULTS.decay,
    show_default=True,
    help="The pull of weights towards 0.",
)
@click.option("--epochs", type=click.IntRange(1, 10**6), metavar="N", help="At most N passes over the rows.")
@click.option("--batch", type=click.IntRange(1), metavar="N", help="Rows for each step.  [default: 32 to 256]")
@click.option(
    "--holdout",
    type=FiniteRange(0, 0.5),
    metavar="SHARE",
    help="The rows that decide when to stop; 0 runs every epoch.",
)
@seed_option
@plot_option
@table_options
@output_options
def train(table: str, plot: str | None, reading: ReadOptions, output: str | None, force: bool, **choices: Any) -> None:
    """Train a network on TABLE by backpropagation, and write it as a model file.

    Numbers are scaled, and text and blanks are encoded. Where there are rows to spare, some are
    held out to decide when to stop. --plot draws the loss.

    \b
    Example:
      induce net train examples/iris.csv -o iris.net
      induce net train examples/xor.csv --hidden 8 --activation tanh -o xor.net
    """
    streams.claim_outputs([output, plot], input_paths(table), force)
    cases = read_table(table, reading)
    streams.warn(*cases.notices)
    streams.say(table_line(cases))
    trained = train_network(cases, Recipe(**choices), _show_epoch)
    for notice in trained.notices:
        streams.say(f"note: {notice}")
    _summarise(cases, trained)
    if output or not sys.stdout.isatty():
        streams.write(model_text(trained.model), output)
    else:
        streams.warn("the network was not saved; -o FILE saves it")
    if plot:
        _plot(trained, cases.source, plot)
