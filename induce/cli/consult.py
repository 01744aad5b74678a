"""`induce consult`."""

import json
import os
import re
import select
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from induce.cli import streams
from induce.cli.interview import Abandoned, discuss, interview
from induce.cli.options import FILE, goal_option, json_option, output_options, table_options
from induce.engine.consultation import Consultation
from induce.errors import InduceError
from induce.files import STANDARD_STREAM, decode, read_bytes, source_name
from induce.kb.files import MAX_KB_BYTES, find_kb
from induce.kb.model import KnowledgeBase
from induce.tables.formats import BY_EXTENSION
from induce.tables.options import ReadOptions
from induce.tables.reading import Source, input_paths, open_source, table_from
from induce.words import count, on_lines, quoted

if TYPE_CHECKING:
    from induce.tables.table import Table

_LIKE_RULES = re.compile(
    rb"(?im)\A\W*?(?:\{|<\?xml)|^[ \t\d]*(?:then|otherwise|let|add|include)[ \t].*[\r\n]+[ \t]*\.\s*$"
)


class _Opened(NamedTuple):
    kb: KnowledgeBase
    paths: list[str]
    """Every file that was read for it."""
    table: "Table | None" = None
    """The cases that it has just been learned from, if it has."""
    remarks: Sequence[str] = ()


# Each of these two imports what only it needs: the parser of rules, or numpy and the learners.


def _stored_rules(content: bytes, path: str, reading: ReadOptions) -> _Opened:
    from induce.importing.remarks import remarks_on
    from induce.kb.storage import stored_in

    stored = stored_in(content, path, reading.encoding)
    return _Opened(stored.kb, stored.paths, remarks=remarks_on(stored))


def _learned_rules(source: Source, reading: ReadOptions) -> _Opened:
    from induce.cli.build import learn
    from induce.importing.recognising import examples_only
    from induce.learn.settings import Settings

    table = table_from(examples_only(source, reading), reading)
    kb = learn(table, Settings()).kb
    streams.say(f"{table.overview}. Learned {count(kb.rule_count, 'rule')}.")
    return _Opened(kb, [source.path], table)


def _open(path: str, reading: ReadOptions) -> _Opened:
    """The rules in a file, or those learned from it."""
    path = find_kb(path)
    extension = os.path.splitext(path)[1].lower()
    if extension in (".kb", ".json", ".dmn", ".xml"):
        return _stored_rules(read_bytes(path, MAX_KB_BYTES), path, reading)
    source = open_source(path, reading)
    if not reading.format and extension not in BY_EXTENSION and _LIKE_RULES.search(source.content[:100_000]):
        return _stored_rules(source.content, path, reading)
    return _learned_rules(source, reading)


def _saved_answers(path: str) -> dict[str, Any]:
    source = source_name(path)
    try:
        answers = json.loads(decode(read_bytes(path, MAX_KB_BYTES), source, mend="save it as UTF-8"))
    except (ValueError, RecursionError) as fault:
        raise InduceError("this is not the JSON that --save writes", source, getattr(fault, "lineno", None)) from None
    if not isinstance(answers, dict) or any(isinstance(value, list | dict) for value in answers.values()):
        raise InduceError("saved answers are one JSON object of names and values", source)
    return answers


def _give(session: Consultation, item: str) -> None:
    """A name may itself hold an equals sign, so try each."""
    splits = [(item[: mark.start()], item[mark.end() :].strip()) for mark in re.finditer("=", item)]
    if not splits:
        raise InduceError(f"--given takes NAME=VALUE, not {quoted(item)}")
    name, value = next((split for split in splits if split[0] in session.kb.attributes), splits[0])
    session.give(name, None if value == "?" else "?" if value == '"?"' else value)


def _past_cases(session: Consultation, table: "Table | None") -> list[str]:
    if table is None or table.target is None or table.target.ordered or not (rule := session.outcome.rule):
        return []
    from induce.learn.source import score_table

    rows = score_table(session.engine, table).rules == session.engine.compiled[rule].position
    agree = table.classes.data == table.classes.values.index(rule.value)
    groups = (
        ("Past cases like this", table.lines[rows & agree]),
        ("Cases that went otherwise", table.lines[rows & ~agree]),
    )
    return [f"{title}: {on_lines(lines.tolist(), 8)} of {table.source}." for title, lines in groups if len(lines)]


def _more_input_waits() -> bool:
    """A program that holds the pipe open and has nothing more to say must still get its exit status."""
    try:
        descriptor = sys.stdin.fileno()
        select.select([descriptor], [], [], 0)
        os.set_blocking(descriptor, False)
    except (OSError, ValueError, AttributeError):
        # Windows cannot poll a pipe.
        return True
    try:
        buffered = sys.stdin.buffer.peek(1)  # type: ignore[union-attr]
        return bool(buffered or select.select([descriptor], [], [], 0.3)[0])
    finally:
        os.set_blocking(descriptor, True)


@click.command()
@click.argument("source", metavar="KB_OR_TABLE", type=FILE)
@goal_option
@click.option(
    "--given",
    multiple=True,
    metavar="ATTR=VALUE",
    help="An answer known beforehand; ? is unknown, and nothing is a blank.",
)
@click.option("--save", type=FILE, metavar="FILE", help="Save the answers.")
@click.option("--replay", type=FILE, metavar="FILE", help="Start from saved answers.")
@click.option("--examples", type=FILE, metavar="FILE", help="Where should be VALUE adds a case, if not to the table.")
@json_option
@table_options
@output_options
@click.pass_context
def consult(
    ctx: click.Context,
    source: str,
    goal: str | None,
    given: tuple[str, ...],
    save: str | None,
    replay: str | None,
    examples: str | None,
    as_json: bool,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Answer only the questions that matter, and get a conclusion.

    At any question: why, ? (don't know), back, help or quit. After the result: how,
    why not VALUE, what if NAME is VALUE, or should be VALUE, which adds the case to the
    examples. Piped input gives one answer a line.

    \b
    Example:
      induce consult examples/car-fault.kb
      induce consult examples/profit.ex --given age=old
    """
    streams.claim_outputs(
        [output, save], [find_kb(source), *input_paths(source), replay, examples, STANDARD_STREAM], force
    )
    kb, paths, table, remarks = _open(source, reading)
    streams.claim_outputs([output, save], paths, force=True)
    streams.warn(*remarks)
    menus = {column.name: column.values for column in table.attributes} if table else None
    goals = [kb.choose_goal(goal)] if goal else list(kb.goals)
    session = Consultation(kb, goals[0], _saved_answers(replay) if replay else {}, menus)
    for item in given:
        _give(session, item)
    streams.warn(*session.notices)
    session.notices.clear()
    if streams.is_interactive() and session.question:
        streams.say("Type ? if you don't know, why to see the reason for a question, or help.", dim=True)
    results: dict[str, dict[str, Any]] = {}
    transcript: list[str] = []

    def tell(lines: list[str]) -> None:
        transcript.extend(lines)
        if as_json or output:
            streams.say("\n".join(lines))
        else:
            streams.write_lines(lines)

    def is_open(name: str) -> bool:
        session.pursue(name)
        return session.question is not None

    def conclude() -> None:
        # Going back at a later goal may take away an answer that an earlier one needs.
        while any(map(is_open, goals)):
            interview(session)
        streams.say()
        for name in goals:
            session.pursue(name)
            results[name] = session.result_facts()
            tell(session.verdict() + _past_cases(session, table))

    try:
        conclude()
        if streams.is_interactive() or (not sys.stdin.isatty() and _more_input_waits()):
            discuss(session, goals, conclude, tell, examples or (paths[0] if table else None), reading)
    except Abandoned as reason:
        streams.show(str(reason))
        results.clear()
    finally:
        if save:
            saved = {name: None if it is None else session.answer_text(name) for name, it in session.answers.items()}
            streams.write_json(saved, save)
    if as_json and results:
        streams.write_json(results[goals[0]] | ({"goals": list(results.values())} if len(goals) > 1 else {}), output)
    elif as_json:
        streams.write_json(session.result_facts(abandoned=True), output)
    elif output and results:
        streams.write_lines(transcript, output)
    ctx.exit(0 if results and all(result["value"] is not None for result in results.values()) else 1)
