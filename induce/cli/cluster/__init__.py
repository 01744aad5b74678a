"""`induce cluster`."""

import click

from induce.cli.cluster import generate, methods
from induce.cli.main import quiet_option


@click.group(commands=[methods.kmeans, methods.bisect, methods.agnes, generate.generate])
@quiet_option
def cluster() -> None:
    """Find groups of similar rows, and explain them as rules.

    The result is CSV: the rows as they came, then cluster. Every column is used, except identifiers,
    those in --ignore, and a class that --class or the file names. A summary goes to standard error.

    \b
    Example:
      induce cluster kmeans examples/customers.csv
      induce cluster kmeans examples/customers.csv --explain > segments.kb
    """
