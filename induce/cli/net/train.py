"""`induce net train`."""

import re
import sys
from typing import Any

import click

from induce.cli import streams
from induce.cli.limits import within
from induce.cli.options import FILE, output_options, seed_option, table_options
from induce.cli.plotting import plot_option
from induce.neural.pictures import plot_loss
from induce.neural.storage import model_text
from induce.neural.training import LIMITS, MAX_LAYERS, Epoch, Recipe, Trained, train_network
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_table
from induce.words import count

_DEFAULTS = Recipe()


def _layer_sizes(_: click.Context, __: click.Parameter, text: str) -> tuple[int, ...]:
    if text.strip().lower() in ("", "0", "none"):
        return ()
    sizes = [size.strip() for size in text.split(",")]
    if len(sizes) > MAX_LAYERS or not all(re.fullmatch("[1-9][0-9]{0,8}", size) for size in sizes):
        raise click.BadParameter(f"give the sizes of up to {MAX_LAYERS} layers, as in 64,32, or none.")
    return tuple(map(int, sizes))


def _show_epoch(epoch: Epoch) -> None:
    """About ten lines, however long the run."""
    if epoch.number == 1 or epoch.number % max(1, round(epoch.planned / 10)) == 0:
        line = f"epoch {epoch.number:>{len(str(epoch.planned))}} of {epoch.planned}: loss {epoch.loss:.4f}"
        if fit := epoch.held_out_fit:
            line += f"; held out: loss {epoch.held_out_loss:.4f}, {fit.measure} {fit.figure}"
        streams.say(line)


def _summarise(trained: Trained) -> None:
    network, kept, last = trained.model.network, trained.kept, trained.history[-1]
    hidden = f"{network.activation} layers" if len(network.sizes) > 2 else "no hidden layer"
    streams.say(f"Network {'-'.join(map(str, network.sizes))} ({hidden}), {count(len(network.parameters), 'weight')}.")
    if fit := kept.held_out_fit:
        stopped = f"Stopped early at epoch {last.number}. " if last.number < last.planned else ""
        again = ", and trained to that point again on all the rows" if trained.retrained else ""
        streams.say(f"{stopped}Kept epoch {kept.number}, whose held-out loss was least{again}.")
        streams.say(f"Held-out {fit.measure}: {fit.figure} on {count(trained.held_out, 'row')}.")
        streams.warn(*trained.doubts)
    else:
        streams.say(f"After {count(last.number, 'epoch')} the loss is {last.loss:.4f}.")
        streams.say(f"{trained.own_fit} None was held out, so new cases are untested.")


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
    type=within(LIMITS["activation"]),
    default=_DEFAULTS.activation,
    show_default=True,
    help="Of the hidden neurons.",
)
@click.option(
    "--optimizer",
    type=within(LIMITS["optimizer"]),
    default=_DEFAULTS.optimizer,
    show_default=True,
    help="sgd is the classic descent with momentum.",
)
@click.option(
    "--learning-rate",
    "--rate",
    type=within(LIMITS["learning_rate"]),
    metavar="X",
    help="At the start; it falls to 0.  [default: by batch and layer size]",
)
@click.option(
    "--momentum",
    type=within(LIMITS["momentum"]),
    metavar="X",
    default=_DEFAULTS.momentum,
    show_default=True,
    help="The share of each step that carries into the next.",
)
@click.option(
    "--decay",
    type=within(LIMITS["decay"]),
    metavar="X",
    default=_DEFAULTS.decay,
    show_default=True,
    help="The pull of weights towards 0.",
)
@click.option("--epochs", type=within(LIMITS["epochs"]), metavar="N", help="At most N passes over the rows.")
@click.option("--batch", type=within(LIMITS["batch"]), metavar="N", help="Rows for each step.  [default: 32 to 256]")
@click.option(
    "--holdout",
    type=within(LIMITS["holdout"]),
    metavar="SHARE",
    help="The rows that decide when to stop; 0 runs every epoch.",
)
@seed_option
@plot_option
@table_options
@output_options
def train(table: str, plot: str | None, reading: ReadOptions, output: str | None, force: bool, **choices: Any) -> None:
    """Train a network on TABLE by backpropagation, and write it as a model file.

    The class may be categories or a number. Inputs are scaled, and text and blanks are encoded.
    Where there are rows to spare, some are held out to decide when to stop. --plot draws the loss.

    \b
    Example:
      induce net train examples/iris.csv -o iris.net
      induce net train examples/xor.csv --hidden 8 --activation tanh -o xor.net
    """
    streams.claim_outputs([output, plot], input_paths(table), force)
    cases = read_table(table, reading)
    streams.warn(*cases.notices)
    streams.say(f"{cases.overview}.")
    trained = train_network(cases, Recipe(**choices), _show_epoch)
    for notice in trained.notices:
        streams.say(f"note: {notice}")
    _summarise(trained)
    if output or not sys.stdout.isatty():
        streams.write(model_text(trained.model), output)
    else:
        streams.warn("the network was not saved; -o FILE saves it")
    if plot:
        plot_loss(plot, trained)
