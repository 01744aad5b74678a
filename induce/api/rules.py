"""Learning, loading and using rules from Python."""

import os
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from induce.api.arguments import PLAIN_READING, Path, path_or_sheet, table_in, warn, with_target, writable
from induce.api.arguments import InduceWarning as InduceWarning
from induce.api.frames import class_type_of, like, sheet_of, text_of, with_class_type
from induce.assess.watching import weight_columns
from induce.engine.batch.cases import Cases, score_goals, wanted_columns
from induce.engine.batch.results import result_columns
from induce.engine.consultation import Answer, Consultation
from induce.engine.prepared import Engine, engines_for
from induce.errors import InduceError
from induce.export.targets import export_of, options_for
from induce.files import replacing
from induce.importing.remarks import remarks_on
from induce.kb.model import KnowledgeBase
from induce.kb.storage import Stored, open_kb, stored_in_text, text_for
from induce.learn.building import build_model
from induce.learn.record import history, recorded
from induce.learn.settings import Settings
from induce.learn.source import Source
from induce.learn.summary import tree_text
from induce.learn.suspicions import suspicions
from induce.learn.trace import Trace
from induce.sources.opening import description_of, open_cases
from induce.sources.scoring import Scoring
from induce.tables.describing import Description, describe_sheet
from induce.tables.options import ReadOptions, listed
from induce.tables.sheet import Sheet
from induce.tables.stores import Ask, open_store
from induce.tables.table import Table
from induce.tables.typing import table_of
from induce.words import Matcher, count

# Each method imports the package that does its work, so that a program that only scores loads no prover.
if TYPE_CHECKING:
    from induce.assess.saved import Assessment
    from induce.upkeep.relearning import Relearned
    from induce.verify.diff import Comparison
    from induce.verify.findings import Finding
    from induce.verify.trials import Changes


def _sheets(data: Any, engines: Sequence[Engine], reading: ReadOptions) -> Generator[Sheet]:
    wanted = wanted_columns(engines)
    if isinstance(data, str | os.PathLike):
        with open_store(os.fspath(data), reading) as store:
            yield from store.batches(Ask(verbatim=True, to_score=True, wanted=wanted))
        return
    # Columns that the rules never test need not even be converted.
    named = [
        *wanted,
        *weight_columns(engines, reading),
        *(name for it in (reading.ignore, reading.nominal, reading.numeric) for name in listed(it)),
    ]
    matchers = [Matcher([name]) for name in named]
    yield sheet_of(data, reading, lambda name: any(it.find(name) for it in matchers))


def score_data(engines: Sequence[Engine], frame: Any, reading: ReadOptions) -> list[Cases]:
    (sheet,) = _sheets(frame, engines, reading)
    goals = score_goals(engines, sheet, reading)
    warn(dict.fromkeys(notice for cases in goals for notice in cases.notices))
    return goals


class Rules:
    """A knowledge base. `str(rules)` is its `.kb` text, and `rules.kb` its parts."""

    def __init__(self, kb: KnowledgeBase | Stored) -> None:
        self._stored = kb if isinstance(kb, Stored) else Stored(kb, None, [])
        self.kb = self._stored.kb
        self.tree: str | None = None
        """The text of the tree, if `build` has just learned one."""
        self.changes: Relearned | None = None
        """What `relearn` did, if it made these rules."""
        self._class_type: Any = None
        """The type of the class in the frame that the rules were learned from."""

    def __str__(self) -> str:
        return text_for(self._stored)

    def __repr__(self) -> str:
        return f"<Rules: {count(self.kb.rule_count, 'rule')} for {', '.join(self.kb.goals)}>"

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write `.kb` text, with its comments. A file may hold hand edits, so replacing one takes `force`."""
        with replacing(writable(path, force), overwrite=force) as file:
            file.write(text_for(self._stored, os.fspath(path)).encode())

    def export(
        self, target: str, path: Path | None = None, *, goal: str | None = None, force: bool = False, **options: Any
    ) -> Any:
        """What `induce export --to TARGET` writes, which is also saved if there is a `path`. It takes its options."""
        result, notices = export_of(self.kb, target, goal, options_for(target, path, **options))
        warn(notices)
        if path is not None:
            if os.path.exists(path) and any(
                os.path.exists(it) and os.path.samefile(it, path) for it in self._stored.paths
            ):
                raise InduceError(
                    "holds these rules, so it will not be overwritten; choose another name", os.fspath(path)
                )
            with replacing(writable(path, force), overwrite=force) as file:
                file.write(result.encode(errors="backslashreplace") if isinstance(result, str) else result)
        return result

    def predict(
        self,
        data: Any,
        *,
        goal: str | None = None,
        explain: bool = False,
        probabilities: bool = False,
        reading: ReadOptions = PLAIN_READING,
    ) -> Any:
        """The columns that `induce predict` adds: a pandas frame for a pandas frame, and a polars one for the rest."""
        scoring, batches = Scoring(engines := engines_for(self.kb, goal), reading), []
        with closing(_sheets(data, engines, reading)) as sheets:
            for _, goals in scoring.scored(sheets):
                batches.append(result_columns(goals, explain, probabilities))
        warn([*scoring.notices, *scoring.watch.warnings()])
        columns = [pl.concat(parts) for parts in zip(*batches, strict=True)]
        for cases in goals:
            name = cases.scores.run.engine.goal
            if cases.scores.classes and name not in self.kb.collected:
                at = [it.name for it in columns].index(f"predicted {name}" if len(goals) > 1 else "predicted")
                own_type = self._class_type or class_type_of(data, name)
                columns[at] = with_class_type(columns[at], cases.scores.classes, own_type)
        return like(data, columns)

    def plot(self, path: Path, *, force: bool = False) -> None:
        """Draw each attribute's effect on a sum, as `induce build --plot` does."""
        from induce.learn.sums.effects import sum_name
        from induce.learn.sums.picture import draw_effects

        if not sum_name(self.kb):
            raise InduceError("only a sum, such as a scorecard or a learned number, has effects to draw")
        draw_effects(self.kb, None, writable(path, force))

    def relearn(
        self, data: Any, *, recount: bool = False, goal: str | None = None, reading: ReadOptions = PLAIN_READING
    ) -> "Rules":
        """New rules, as `induce relearn` gives them. Their `changes` says what came of it."""
        from induce.upkeep.fitting import reading_for
        from induce.upkeep.relearning import goal_to_relearn, relearn

        name = goal_to_relearn(self.kb, goal)
        past, given = history(self.kb, name), path_or_sheet(data, reading)
        options_for = partial(reading_for, self.kb, past.reading, reading)
        if isinstance(given, str):
            with open_cases(given, reading, past.settings, options_for=options_for) as (table, source):
                result = relearn(self._stored, name, table, past, recount, source=source)
        else:
            result = relearn(self._stored, name, table_of(given, options_for(given.names)), past, recount)
        warn(result.notices)
        rules = Rules(result.stored)
        rules.changes, rules._class_type = result, self._class_type
        return rules

    def consult(self, given: Mapping[str, Answer] | None = None, *, goal: str | None = None) -> Consultation:
        session = Consultation(self.kb, goal, given)
        warn(session.notices)
        return session

    def evaluate(self, data: Any, *, goal: str | None = None, reading: ReadOptions = PLAIN_READING) -> "Assessment":
        """The rules' measures on cases with right answers, each rule's figures then and now, and `drift`."""
        from induce.api.assessing import assessed

        return assessed(self.kb, data, goal, reading)

    def report(
        self,
        data: Any = None,
        path: Path | None = None,
        *,
        goal: str | None = None,
        title: str | None = None,
        force: bool = False,
        reading: ReadOptions = PLAIN_READING,
    ) -> str:
        """The page that `induce report` writes, as HTML. With a `path`, it is saved there too."""
        from induce.api.assessing import reported

        place = None if path is None else writable(path, force)
        html = reported(self.kb, data, goal, title, reading)
        if place:
            with replacing(place, overwrite=force) as file:
                file.write(html.encode())
        return html

    def check(
        self, cases: Any = None, *, goal: str | None = None, effort: float = 1.0, reading: ReadOptions = PLAIN_READING
    ) -> "list[Finding]":
        from induce.verify.check import check
        from induce.verify.trials import Trial

        findings = check(self.kb, effort, goal)
        if cases is not None:
            trial = Trial(Engine(self.kb, goal), sheet_of(cases, reading), reading)
            warn(trial.cases.notices)
            findings += [*trial.wrong_cases(), *trial.unused_rules()]
        return findings

    def diff(
        self, new: "Rules", *, goal: str | None = None, unknowns: bool = False, effort: float = 1.0
    ) -> "Comparison":
        from induce.verify.diff import diff

        return diff(self.kb, new.kb, goal, unknowns, effort)

    def diff_on(
        self, new: "Rules", cases: Any, *, goal: str | None = None, reading: ReadOptions = PLAIN_READING
    ) -> "Changes":
        """The lines of the cases that the new rules have `fixed`, `broken` and `changed`."""
        from induce.verify.trials import changes

        found = changes(self.kb, new.kb, goal, sheet_of(cases, reading), reading)
        warn(found.notices)
        return found


def learn_from(
    table: Table,
    settings: Settings,
    reading: ReadOptions = PLAIN_READING,
    source: Source | None = None,
    trace: Trace = None,
) -> Rules:
    model = build_model(source or table, settings, trace=trace)
    warn([*table.notices, *suspicions(table), *model.warnings])
    rules = Rules(recorded(model, table, settings, reading))
    rules.tree = tree_text(model) or None
    return rules


def build(
    data: Any,
    target: str | int | None = None,
    *,
    method: str | None = None,
    exact: bool | None = None,
    max_rules: int | None = None,
    max_depth: int | None = None,
    effort: float = 1.0,
    balance: bool = False,
    seed: int = 0,
    risk: Any = None,
    miss_cost: float | None = None,
    question_costs: Mapping[str, float] | None = None,
    increasing: Sequence[str] = (),
    decreasing: Sequence[str] = (),
    weight: str | None = None,
    trace: Trace = None,
    reading: ReadOptions = PLAIN_READING,
) -> Rules:
    """Learn from a path, or a pandas or polars frame, as `induce build` does. `target` is its `--class`."""
    reading = with_target(reading, target)._replace(weight=weight or reading.weight)
    risk = risk if risk is None or isinstance(risk, bool) else text_of(risk)
    controls = max_rules, max_depth, effort, balance, seed, risk, miss_cost, question_costs
    settings = Settings(method, exact, *controls, listed(increasing), listed(decreasing))
    if isinstance(data, str | os.PathLike):
        with open_cases(os.fspath(data), reading, settings) as cases:
            return learn_from(cases.table, settings, reading, cases.source, trace)
    rules = learn_from(table_in(data, reading), settings, reading, trace=trace)
    rules._class_type = class_type_of(data, rules.kb.goals[0])
    return rules


def describe(data: Any, target: str | int | None = None, *, reading: ReadOptions = PLAIN_READING) -> Description:
    """How a path or a frame is read, and what is in it, as `induce describe` shows."""
    reading = with_target(reading, target)
    given = path_or_sheet(data, reading)
    found = description_of(given, reading) if isinstance(given, str) else describe_sheet(given, reading)
    warn(found.notices)
    return found


def load(path: Path, encoding: str | None = None) -> Rules:
    """Read a `.kb` file, a DMN model, or the JSON that `induce export` writes."""
    warn(remarks_on(stored := open_kb(os.fspath(path), encoding)))
    return Rules(stored)


def import_rules(path: Path, target: str | None = None, *, reading: ReadOptions = PLAIN_READING) -> Rules:
    """Read a DMN model or a sheet of decision tables, as `induce import` does. `target` is its `--class`."""
    from induce.importing.importer import import_tables

    warn(remarks_on(stored := import_tables(os.fspath(path), with_target(reading, target))))
    return Rules(stored)


def parse(text: str) -> Rules:
    """Read `.kb` text. What it includes is sought from the working folder."""
    return Rules(stored_in_text(text))
