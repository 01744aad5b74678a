"""`induce diff`."""

from typing import Any

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, json_option, output_options, proof_effort_option, table_options
from induce.kb.model import KnowledgeBase
from induce.kb.storage import open_kb
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_sheet
from induce.verify.diff import Comparison, Difference
from induce.verify.diff import diff as compare
from induce.verify.encoding import first_wins
from induce.verify.findings import case_text
from induce.verify.running import outcome_text
from induce.words import count, listing, on_lines, quoted

_DIGITS_OF_A_RISK = range(3, 13)
"""A risk is shown with the fewest of these that tell it from the other."""


def _difference_lines(difference: Difference, bases: list[KnowledgeBase]) -> list[str]:
    goal, example, old, new = difference
    if old is None or new is None:
        return [f"Only the {'new' if old is None else 'old'} rules conclude {quoted(goal)}."]
    risks = [100 * (it.risk or 0) for it in (old, new)]
    digits = next(
        (it for it in _DIGITS_OF_A_RISK if f"{risks[0]:.{it}g}" != f"{risks[1]:.{it}g}"), _DIGITS_OF_A_RISK[0]
    )
    was, now = (outcome_text(it, first_wins(kb, goal), digits) for it, kb in zip((old, new), bases, strict=True))
    return [f"When {case_text(example)}:", f"  {goal} was {was} and is now {now}"]


def _difference_json(difference: Difference) -> dict[str, Any]:
    goal, example, old, new = difference
    fields = {"goal": goal, "example": example, "old": old and old.value, "new": new and new.value}
    risks = {"old_risk": old and old.risk, "new_risk": new and new.risk}
    return fields | risks if any(risk is not None for risk in risks.values()) else fields


def _report(
    comparison: Comparison, bases: list[KnowledgeBase], unknowns: bool, on_cases: dict[str, list[int]]
) -> list[str]:
    lines = [line for difference in comparison.differences for line in _difference_lines(difference, bases)]
    if comparison.unfinished:
        lines.append(
            f"Not proved either way for {listing(map(quoted, comparison.unfinished))}; --effort allows a longer search."
        )
    if not lines:
        lines.append(
            "They conclude the same in every case"
            + ("." if unknowns else "; --unknowns also tries leaving answers unknown.")
        )
    for name, found in on_cases.items():
        if found or name != "changed":
            title = "Still wrong, but differently" if name == "changed" else name.capitalize()
            lines.append(f"{title}: {count(len(found), 'case')}" + (f" ({on_lines(found, 20)})" if found else ""))
    return lines


@click.command()
@click.argument("old", type=FILE)
@click.argument("new", type=FILE)
@click.option("--cases", type=FILE, metavar="TABLE", help="Also show which of these cases the change fixes and breaks.")
@click.option("--unknowns", is_flag=True, help="Let any answer be unknown, not only those that a rule tests with ?.")
@goal_option
@proof_effort_option
@json_option
@table_options
@output_options
@click.pass_context
def diff(
    ctx: click.Context,
    old: str,
    new: str,
    cases: str | None,
    unknowns: bool,
    goal: str | None,
    effort: float,
    as_json: bool,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Prove that OLD and NEW always conclude the same, or show cases where they differ (exit status 1).

    \b
    Example:
      induce diff before.kb after.kb --cases examples/support.csv
    """
    stored = [open_kb(path, reading.encoding) for path in (old, new)]
    streams.claim_outputs([output], [*stored[0].paths, *stored[1].paths, *(input_paths(cases) if cases else [])], force)
    bases = [it.kb for it in stored]
    comparison = compare(bases[0], bases[1], goal, unknowns, effort)
    on_cases: dict[str, list[int]] = {}
    if cases:
        from induce.verify.trials import changes

        sheet = read_sheet(cases, reading, wanted=[name for name in bases[1].attributes if bases[1].askable(name)])
        found = changes(bases[0], bases[1], goal, sheet, reading)
        streams.warn(*found.notices)
        on_cases = {"fixed": found.fixed, "broken": found.broken, "changed": found.changed}
    same = not (comparison.differences or comparison.unfinished or any(on_cases.values()))
    if as_json:
        differences = list(map(_difference_json, comparison.differences))
        streams.write_json(
            {"same": same, "differences": differences, "unfinished": comparison.unfinished} | on_cases, output
        )
    else:
        streams.write_lines(_report(comparison, bases, unknowns, on_cases), output)
    ctx.exit(int(not same))
