"""`induce describe`."""

from typing import Any

import click
import numpy as np

from induce.cli import streams
from induce.cli.options import FILE, json_option, output_options, table_options
from induce.errors import InduceError
from induce.learn.profile import Profile, profile
from induce.tables.reading import input_paths, open_source, table_from
from induce.tables.table import Column, ReadOptions, Table
from induce.values import spell
from induce.words import count, listing, on_lines, quoted


def _counts(column: Column) -> dict[str, int]:
    """Each value's rows, the commonest first."""
    counts = np.bincount(column.data[~column.blanks()], minlength=len(column.values))
    return {column.values[code]: int(counts[code]) for code in (-counts).argsort(kind="stable")}


def _values(column: Column) -> str:
    if not column.ordered:
        return listing((value if len(value) < 25 else value[:21] + "..." for value in _counts(column)), 5)
    known = column.data[~column.blanks()]
    return f"{spell(known.min(), column.kind)} to {spell(known.max(), column.kind)}" if len(known) else ""


def _facts(table: Table, found: Profile) -> dict[str, Any]:
    return {
        "rows": len(table),
        "class": table.target and table.target.name,
        "classes": _counts(table.target) if table.target else {},
        "columns": [
            {
                "name": column.name,
                "type": column.kind.value,
                "distinct": distinct,
                "blanks": blanks,
                "gain": gain,
                "values": _values(column),
                "set_aside": column.set_aside,
            }
            for column, distinct, blanks, gain in found.columns
        ],
        "duplicates": table.lines[found.duplicates].tolist(),
        "contradictions": [table.lines[rows].tolist() for rows in found.contradictions],
    }


def _report(table: Table, facts: dict[str, Any]) -> list[str]:
    rows: list[list[object]] = [["column", "type", "distinct", "blanks", "gain (bits)", "values"]]
    for it in facts["columns"]:
        gain = "-" if it["gain"] is None else f"{it['gain']:.3f}"
        values = f"set aside: {it['set_aside']}" if it["set_aside"] else it["values"]
        rows.append([it["name"], it["type"], f"{it['distinct']:,}", f"{it['blanks']:,}", gain, values])
    lines = [f"{table.source}: {count(len(table), 'row')}", "", *streams.aligned(rows, left=(0, 1, 5)), ""]
    if table.target:
        shares = [[value, f"{size:,}", f"{size / len(table):.1%}"] for value, size in facts["classes"].items()]
        lines.append(
            f"The class is {quoted(table.target.name)} ({table.class_reason}), with {count(len(shares), 'value')}:"
        )
        lines += [f"  {line}" for line in streams.aligned(shares[:30])] + ["  ..."] * (len(shares) > 30) + [""]
    repeats, disputes = facts["duplicates"], facts["contradictions"]
    lines.append(f"Duplicates: {count(len(repeats), 'row')} ({on_lines(repeats)})" if repeats else "Duplicates: none")
    lines.append(f"Contradictions: {count(len(disputes), 'case') if disputes else 'none'}")
    return lines + [f"  {on_lines(group)} give one case different classes" for group in disputes[:5]]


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
    source = open_source(table, reading)
    try:
        cases = table_from(source, reading)
        cases.classes  # noqa: B018
    except InduceError as fault:
        # A table whose class is in doubt is just the kind that people want described.
        cases = table_from(source, reading, needs_class=False)
        streams.warn(fault.cause)
    streams.warn(*cases.notices)
    facts = _facts(cases, profile(cases))
    if as_json:
        streams.write_json(facts, output)
    else:
        streams.write_lines(_report(cases, facts), output)
