"""`induce ga`."""

import click

from induce.cli.ga import select, strings, tsp


@click.group(commands=[strings.run_file, strings.target, tsp.tsp, select.select])
def ga() -> None:
    """Search with a genetic algorithm.

    On a terminal a search shows its progress, and Ctrl-C prints the best so far.

    \b
    Example:
      induce ga run examples/knapsack.py --bits 20
      induce ga target 2027
      induce ga tsp examples/capitals.csv
      induce ga select examples/iris.csv
    """
