"""`induce net`."""

import click

from induce.cli.main import quiet_option
from induce.cli.net_hopfield import hopfield
from induce.cli.net_perceptron import perceptron
from induce.cli.net_train import train
from induce.cli.net_use import explain, predict


@click.group(commands=[train, predict, explain, perceptron, hopfield])
@quiet_option
def net() -> None:
    """Train and use neural networks.

    \b
    Example:
      induce net train examples/iris.csv -o iris.net
      induce net predict iris.net examples/iris.csv
    """
