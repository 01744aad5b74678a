"""`induce net`."""

import click

from induce.cli.main import quiet_option
from induce.cli.net import hopfield, perceptron, train, use


@click.group(commands=[train.train, use.predict, use.explain, perceptron.perceptron, hopfield.hopfield])
@quiet_option
def net() -> None:
    """Train and use neural networks.

    \b
    Example:
      induce net train examples/iris.csv -o iris.net
      induce net predict iris.net examples/iris.csv
    """
