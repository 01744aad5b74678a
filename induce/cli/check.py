"""`induce check`."""

from collections import Counter
from itertools import islice
from typing import TYPE_CHECKING

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, json_option, output_options, proof_effort_option, table_options
from induce.engine.prepared import Engine
from induce.kb.storage import open_kb
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_sheet
from induce.values import spell
from induce.verify.check import check as find_faults
from induce.verify.findings import Finding
from induce.words import count, listing

if TYPE_CHECKING:
    from induce.verify.trials import Trial

_MOST_OVERLAPS_SHOWN = 5
_MOST_WRONG_CASES = 100_000


def _report(findings: list[Finding], rules: int, accuracy: str | None) -> list[str]:
    overlaps = [finding for finding in findings if finding.kind == "overlap"]
    shown = [finding for finding in findings if finding.kind != "overlap"] + overlaps[:_MOST_OVERLAPS_SHOWN]
    lines = []
    for finding in sorted(shown, key=lambda finding: not finding.is_fault):
        file = f" of {finding.file}" if finding.file else ""
        place = f" (line {finding.line}{file})" if finding.line and finding.kind != "wrong-case" else ""
        lines.append(f"{finding.kind}{place}: {finding.message}")
    if len(overlaps) > _MOST_OVERLAPS_SHOWN:
        lines.append(
            f"... and {count(len(overlaps) - _MOST_OVERLAPS_SHOWN, 'more overlap')}; --json lists them with examples"
        )
    if any(finding.kind == "unfinished" and "circle is broken" not in finding.message for finding in findings):
        lines.append(
            "--effort allows a longer search, though some questions about exp, ln and powers stay out of reach."
        )
    faults = Counter(finding.kind for finding in findings if finding.is_fault)
    found = f"{count(faults.total(), 'fault')} ({listing((f'{n:,} {kind}' for kind, n in faults.items()), 9)})"
    return [
        *lines,
        *[""] * bool(lines),
        *filter(None, [accuracy]),
        f"Checked {count(rules, 'rule')}: {found if faults else 'no faults'}.",
    ]


def _measures(trial: "Trial") -> tuple[dict[str, float], str]:
    """How well the rules did on the cases, for JSON and in words."""
    right, judged, error = int(trial.right.sum()), int(trial.judged.sum()), trial.mean_error
    facts = {"accuracy": right / judged, "right": right, "cases": judged}
    verdict = "Right on" if trial.scores.low is None else "The 80% interval holds the right answer in"
    sentences = [f"{verdict} {right:,} of {count(judged, 'case')} ({right / judged:.1%})."]
    if error is not None:
        facts["mean_error"] = error
        sentences += [f"The mean error is {spell(float(f'{error:.4g}'))}."] * (trial.is_estimate or right < judged)
    return facts, " ".join(sentences)


@click.command()
@click.argument("kb", type=FILE)
@click.option("--cases", type=FILE, metavar="TABLE", help="Also try the rules on cases whose answers are known.")
@goal_option
@proof_effort_option
@json_option
@table_options
@output_options
@click.pass_context
def check(
    ctx: click.Context,
    kb: str,
    cases: str | None,
    goal: str | None,
    effort: float,
    as_json: bool,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Find gaps, rules that can never fire, circles and misspelt values in KB.

    The exit status is 1 if there is a fault, or if a check could not be finished. Overlaps
    are listed but are no fault, since the first rule that holds wins.

    \b
    Example:
      induce check examples/car-fault.kb
    """
    stored = open_kb(kb, reading.encoding)
    streams.claim_outputs([output], [*stored.paths, *(input_paths(cases) if cases else [])], force)
    findings = find_faults(stored.kb, effort, goal)
    facts: dict[str, float] = {}
    accuracy = None
    if cases:
        from induce.verify.trials import Trial

        engine = Engine(stored.kb, goal)
        trial = Trial(engine, read_sheet(cases, reading, wanted=engine.inputs), reading)
        streams.warn(*trial.cases.notices)
        findings += [*islice(trial.wrong_cases(), _MOST_WRONG_CASES), *trial.unused_rules()]
        facts, accuracy = _measures(trial)
        if sum(finding.kind == "wrong-case" for finding in findings) == _MOST_WRONG_CASES:
            streams.warn(f"only the first {_MOST_WRONG_CASES:,} wrong cases are listed")
    if as_json:
        listed = [{key: it for key, it in finding._asdict().items() if it is not None} for finding in findings]
        streams.write_json({"findings": listed} | facts, output)
    else:
        streams.write_lines(_report(findings, stored.kb.rule_count, accuracy), output)
    ctx.exit(int(any(finding.is_fault for finding in findings)))
