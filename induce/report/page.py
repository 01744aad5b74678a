"""The whole page."""

import os
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

from induce.assess.text import drift_verdict
from induce.engine.prepared import Engine
from induce.errors import InduceError, option
from induce.kb.model import KnowledgeBase
from induce.learn.settings import Progress, unwatched
from induce.report.accuracy import accuracy_parts, headline, standing
from induce.report.data import data_parts, origin_sentence
from induce.report.gathering import Gathered, gather
from induce.report.markup import Content, Markup, bullets, joined, paragraphs, tag
from induce.report.rules import effect_parts, rule_parts
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.verify.check import check
from induce.verify.findings import Finding
from induce.words import Matcher, count, listing

_MOST_LISTED = 25
_OPENINGS = ("the", "rule", "rules", "where", "every", "blank", "no", "not")
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""
_PROOFS = {
    "Whenever all the answers are known, the rules reach a conclusion.": ("gap", "no-value", "unfinished"),
    "Every rule can hold, and none is hidden by the rules before it.": ("impossible", "unreachable", "unfinished"),
    "No conclusion depends on itself.": ("cycle",),
}
"""What is proved if there is no finding of these kinds."""


class Report(NamedTuple):
    html: str
    notices: list[str]


def _section(title: str, parts: Iterable[Content]) -> Markup:
    content = joined(parts)
    return tag("section", tag("h2", title), content) if content else Markup()


def _sentence(words: str) -> str:
    """A message may begin with one of the user's names, whose letter case must stay."""
    first, space, rest = words.partition(" ")
    return (first.capitalize() if first in _OPENINGS else first) + space + rest + "." * (not words.endswith((".", "?")))


def _listed(messages: list[str]) -> Markup:
    more = [f"There are {len(messages) - _MOST_LISTED:,} more."] * (len(messages) > _MOST_LISTED)
    return bullets([*map(_sentence, messages[:_MOST_LISTED]), *more]) if messages else Markup()


def _check_parts(findings: list[Finding]) -> Iterator[Markup]:
    kinds = {it.kind for it in findings}
    if proved := [claim for claim, against in _PROOFS.items() if kinds.isdisjoint(against)]:
        yield paragraphs("This was proved from the rules alone, for every case that there could be:")
        yield bullets(proved)
    if faults := [it.message for it in findings if it.is_fault]:
        yield tag("p", f"The check found {count(len(faults), 'fault')}. Any example is made up.", kind="caution")
        yield _listed(faults)
    if remarks := [it.message for it in findings if not it.is_fault and it.kind != "overlap"]:
        yield paragraphs("These are no faults, but worth knowing:")
        yield _listed(remarks)
    if "overlap" in kinds:
        yield paragraphs("Some rules with different conclusions can hold at once. The earlier one then decides.")


def _drift_line(found: Gathered) -> str:
    assessment = found.assessment
    if assessment is None or assessment.learned_from:
        return "Drift was not measured, as that needs a table of newer cases."
    if assessment.drift:
        return f"The cases have drifted, in {count(len(assessment.drift), 'way')} that chance does not explain."
    return drift_verdict(assessment)


def _goal_sections(found: Gathered, sheet: Sheet | None, findings: list[Finding] | None) -> Iterator[Markup]:
    """With `findings`, this is the only goal, and they belong in its summary."""
    source = os.path.basename(sheet.source) if sheet else ""
    best, drift = standing(found, source), found.assessment.drift if found.assessment else []
    summary = [
        (origin_sentence(found), False),
        (f"{headline(best)} {best.warning}".strip(), best.flattering) if best else (headline(best), False),
        (" ".join([_drift_line(found), *(_sentence(it.message) for it in drift[:1])]), bool(drift)),
    ]
    if findings is not None:
        faults = sum(it.is_fault for it in findings)
        summary.append(
            (f"A check of the rules' logic found {count(faults, 'fault') if faults else 'no fault'}.", bool(faults))
        )
    yield _section(
        "In brief", tag("ul", (tag("li", words, kind="caution" * alarm) for words, alarm in summary), kind="brief")
    )
    yield _section("The rules", rule_parts(found, source))
    yield _section("What moves the result", effect_parts(found, source))
    yield _section("How good they are", accuracy_parts(found, best))
    yield _section("Drift", [paragraphs(_drift_line(found)), _listed([it.message for it in drift])])
    yield _section("What was done to the data", data_parts(found, sheet, source))


def engines_to_report(kb: KnowledgeBase, goal: str | None, reading: ReadOptions) -> list[Engine]:
    named = goal or (Matcher(kb.goals).find(reading.class_name) if reading.class_name else None)
    if reading.class_name and not named and len(kb.goals) > 1:
        raise InduceError(f"there are several goals; say with {option('goal')} which one {option('class_name')} is for")
    return [Engine(kb, name) for name in ([named] if named else kb.goals)]


def report(
    engines: list[Engine],
    sheet: Sheet | None,
    reading: ReadOptions,
    title: str | None = None,
    progress: Progress = unwatched,
) -> Report:
    kb, goals = engines[0].kb, [engine.goal for engine in engines]
    gathered = [gather(engine, sheet, reading, progress) for engine in engines]
    findings = check(kb, goal=goals[0])
    title = title or f"How {listing(goals)} {'is' if len(goals) == 1 else 'are'} decided"
    inputs = list(dict.fromkeys(name for engine in engines for name in engine.inputs))
    rules = len({(it.rule.file, it.rule.number) for found in gathered for it in found.rules})
    about = (
        f"A report on {count(rules, 'rule')}"
        + f", which use{'s' * (rules == 1)} {listing(inputs, 12)}" * bool(inputs)
        + "."
    )
    body = [tag("header", tag("h1", title), tag("p", about))]
    for found in gathered:
        body += [tag("h1", found.engine.goal, kind="goal")] * (len(goals) > 1)
        body += _goal_sections(found, sheet, None if len(goals) > 1 else findings)
    body.append(_section("What was proved", _check_parts(findings)))
    body.append(tag("footer", "Made by induce. This page holds totals and averages, and no individual case."))
    style = Markup(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))
    html = _HEAD + tag("title", title) + tag("style", style) + tag("body", body) + "</html>\n"
    return Report(html, list(dict.fromkeys(notice for found in gathered for notice in found.notices)))
