"""`induce describe`."""

import click

from induce.cli import streams
from induce.cli.options import FILE, json_option, output_options, table_options
from induce.sources.opening import description_of
from induce.tables.describing import Description
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths
from induce.words import count, on_lines, quoted

_MOST_CLASSES_SHOWN = 30


def _class_lines(found: Description) -> list[str]:
    if found.target is None:
        return []
    which = f"The class is {quoted(found.target.name)} ({found.class_reason})"
    if not found.classes:
        return [f"{which}, a number from {found.target.values}.", ""]
    shares = [[value, f"{size:,}", f"{size / found.rows:.1%}"] for value, size in found.classes.items()]
    shown = streams.aligned(shares[:_MOST_CLASSES_SHOWN]) + ["..."] * (len(shares) > _MOST_CLASSES_SHOWN)
    return [f"{which}, with {count(len(shares), 'value')}:", *(f"  {line}" for line in shown), ""]


def _report(found: Description) -> list[str]:
    rows = [["column", "type", "distinct", "blanks", "gain (bits)", "values"]]
    for it in found.columns:
        gain = "-" if it.gain is None else f"{it.gain:.3f}"
        values = f"set aside: {it.set_aside}" if it.set_aside else it.values
        rows.append([it.name, it.type, f"{it.distinct:,}", f"{it.blanks:,}", gain, values])
    repeats, disputes = found.duplicates, found.contradictions
    return [
        f"{found.source}: {count(found.rows, 'row')}",
        "",
        *streams.aligned(rows, left=(0, 1, 5)),
        "",
        *_class_lines(found),
        f"Duplicates: {count(len(repeats), 'row')} ({on_lines(repeats)})" if repeats else "Duplicates: none",
        f"Contradictions: {count(len(disputes), 'case') if disputes else 'none'}",
        *(f"  {on_lines(group)} give one case different classes" for group in disputes[:5]),
    ]


@click.command()
@click.argument("table", type=FILE)
@json_option
@table_options
@output_options
def describe(table: str, as_json: bool, reading: ReadOptions, output: str | None, force: bool) -> None:
    """Show each column of TABLE with its type, values, blanks and information gain; then the
    balance of the classes, duplicate rows and contradictions.

    \b
    Example:
      induce describe examples/support.csv
    """
    streams.claim_outputs([output], input_paths(table), force)
    found = description_of(table, reading, streams.watcher())
    streams.warn(*found.notices)
    if as_json:
        streams.write_json(found.to_json(), output)
    else:
        streams.write_lines(_report(found), output)
