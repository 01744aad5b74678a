"""`induce import`."""

from typing import Any

import click

from induce.cli import streams
from induce.cli.options import FILE, output_options
from induce.importing.importer import import_tables
from induce.importing.remarks import remarks_on
from induce.kb.storage import text_for
from induce.tables.options import ReadOptions
from induce.words import count, listing, quoted


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--class", "class_name", metavar="A,B", help="A sheet's output columns.  [default: the last]")
@click.option("--ignore", multiple=True, metavar="A,B", help="A sheet's columns to leave out.")
@click.option("--sheet", metavar="NAME", help="The one sheet of a workbook to read, by name or number.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, if 1,234 is ambiguous.")
@click.option("--encoding", metavar="NAME", help="If the CSV is not UTF-8, such as cp1252.")
@output_options
def import_(file: str, output: str | None, force: bool, **reading: Any) -> None:
    """Turn the decision tables in FILE into a knowledge base.

    FILE is a DMN model, or a sheet in CSV or a workbook with one rule in each row, and cells
    such as <= 4, [5..8], "a, b", not(a), and - for anything.

    \b
    Example:
      induce import examples/shipping.csv -o shipping.kb
    """
    streams.claim_outputs([output], [file], force)
    stored = import_tables(file, ReadOptions(**reading))
    streams.write(text_for(stored), output)
    streams.warn(*remarks_on(stored))
    streams.say(f"Imported {count(stored.kb.rule_count, 'rule')} for {listing(map(quoted, stored.kb.goals))}.")
