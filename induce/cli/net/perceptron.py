"""`induce net perceptron`."""

import click

from induce.cli import streams
from induce.cli.limits import within
from induce.cli.options import FILE, output_options, seed_option, table_options
from induce.files import STANDARD_STREAM
from induce.neural.perceptron import DEFAULT_RATE, LIMITS, train_perceptron
from induce.neural.storage import model_text
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_table
from induce.words import count


@click.command(short_help="Train one threshold neuron.")
@click.argument("table", type=FILE)
@click.option("--positive", metavar="VALUE", help="The class for which the neuron fires.")
@click.option(
    "--learning-rate",
    "--rate",
    type=within(LIMITS["learning_rate"]),
    metavar="X",
    default=DEFAULT_RATE,
    show_default=True,
    help="The size of each correction.",
)
@click.option("--epochs", type=within(LIMITS["epochs"]), metavar="N", help="Give up after N passes over the rows.")
@click.option("--trace", is_flag=True, help="Show each sum and each correction, on standard error.")
@seed_option
@table_options
@output_options
def perceptron(
    table: str,
    positive: str | None,
    learning_rate: float,
    epochs: int | None,
    trace: bool,
    seed: int,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Train one threshold neuron on TABLE, and print its weights and bias before and after.

    -o saves the neuron as a model for induce net predict.

    \b
    Example:
      induce net perceptron examples/and4.csv --trace
      induce net perceptron examples/xor.csv
    """
    streams.claim_outputs([output], input_paths(table), force)
    cases = read_table(table, reading)
    streams.warn(*cases.notices)
    if trace:
        neuron = train_perceptron(cases, positive, learning_rate, epochs, seed, trace=streams.show)
    else:
        with streams.progress_bar("Training") as progress:
            neuron = train_perceptron(cases, positive, learning_rate, epochs, seed, progress)
    model = neuron.model
    streams.say(f"{cases.overview}.")
    for notice in neuron.notices:
        streams.say(f"note: {notice}")
    if output:
        streams.write(model_text(model), output)
    if output != STANDARD_STREAM:
        weights = zip(neuron.inputs, neuron.before, neuron.after, strict=True)
        rows = [(label, f"{before:.6g}", f"{after:.6g}") for label, before, after in weights]
        meaning = (
            f"{model.class_name} is {model.classes[1]} when the weighted inputs and the bias add up to more than 0."
        )
        streams.write_lines([*streams.aligned([("input", "before", "after"), *rows]), "", meaning])
    if neuron.wrong:
        streams.warn(neuron.failure)
    else:
        streams.say(f"Converged after {count(neuron.epochs, 'epoch')}: every row is right.")
