"""`induce diff`."""

from typing import Any

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, json_option, output_options, proof_effort_option, table_options
from induce.infer.old.engine import Engine
from induce.kb.model import KnowledgeBase
from induce.kb.storage import find_kb, load_kb
from induce.tables.reading import input_paths, read_sheet
from induce.tables.table import ReadOptions
from induce.verify.diff import Comparison
from induce.verify.diff import diff as compare
from induce.verify.findings import outcome_text
from induce.verify.search import case_text
from induce.words import count, listing, on_lines, quoted


def _on_cases(bases: list[KnowledgeBase], goal: str | None, path: str, reading: ReadOptions) -> dict[str, list[int]]:
    """The lines of the cases that the new rules fix, break, and get wrong in another way."""
    from induce.verify.trials import try_on

    sheet = read_sheet(path, reading)
    old, new = (try_on(Engine(kb, goal), sheet, reading) for kb in bases)
    streams.warn(*dict.fromkeys(old.cases.notices + new.cases.notices))
    values = tuple(dict.fromkeys([*old.engine.top.concluding, *new.engine.top.concluding]))
    changed = old.cases.scores.codes(values) != new.cases.scores.codes(values)
    groups = {
        "fixed": new.right & ~old.right,
        "broken": old.right & ~new.right,
        "changed": changed & ~old.right & ~new.right,
    }
    return {name: sheet.lines[rows].tolist() for name, rows in groups.items()}


def _report(comparison: Comparison, unknowns: bool, on_cases: dict[str, list[int]]) -> list[str]:
    lines = []
    for goal, example, old, new in comparison.differences:
        if old is None or new is None:
            lines.append(f"Only the {'new' if old is None else 'old'} rules conclude {quoted(goal)}.")
        else:
            lines += [f"When {case_text(example)}:", f"  {goal} was {outcome_text(old)} and is now {outcome_text(new)}"]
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
    streams.claim_outputs([output], [find_kb(old), find_kb(new), *(input_paths(cases) if cases else [])], force)
    bases = [load_kb(old), load_kb(new)]
    comparison = compare(bases[0], bases[1], goal, unknowns, effort)
    on_cases = _on_cases(bases, goal, cases, reading) if cases else {}
    same = not (comparison.differences or comparison.unfinished or any(on_cases.values()))
    if as_json:
        differences: list[dict[str, Any]] = [
            {"goal": it.goal, "example": it.example, "old": it.old and it.old.value, "new": it.new and it.new.value}
            for it in comparison.differences
        ]
        streams.write_json(
            {"same": same, "differences": differences, "unfinished": comparison.unfinished} | on_cases, output
        )
    else:
        streams.write_lines(_report(comparison, unknowns, on_cases), output)
    ctx.exit(int(not same))
