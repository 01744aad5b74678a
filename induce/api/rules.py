"""Learning, loading and using rules from Python."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from induce.api.frames import like, sheet_of
from induce.errors import InduceError
from induce.files import replacing
from induce.infer.cases import Cases, result_columns, score_sheet
from induce.infer.consultation import Answer, Consultation
from induce.infer.engine import Engine
from induce.kb.model import KnowledgeBase
from induce.kb.parser import parse_kb
from induce.kb.storage import load_kb
from induce.kb.writer import kb_text
from induce.learn.building import build_model
from induce.learn.settings import Settings
from induce.tables.reading import read_table
from induce.tables.table import ReadOptions, Table
from induce.tables.typing import table_of
from induce.verify.check import check
from induce.verify.diff import Comparison, diff
from induce.verify.findings import Finding
from induce.verify.trials import try_on, unused_rules, wrong_cases
from induce.words import Matcher, count

Path = str | os.PathLike[str]
_DEFAULTS = ReadOptions()


class InduceWarning(UserWarning):
    """Something that the command would say on standard error, such as a column set aside."""


def warn(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(notice, InduceWarning, stacklevel=4)


def score_data(engine: Engine, data: Any, reading: ReadOptions) -> Cases:
    # Columns that the rules never test need not even be converted.
    tested = [Matcher([name]) for name in (*engine.inputs, *reading.ignore, *reading.nominal, *reading.numeric)]
    cases = score_sheet(engine, sheet_of(data, reading, lambda name: any(it.find(name) for it in tested)), reading)
    warn(cases.notices)
    return cases


class Rules:
    """A knowledge base. `str(rules)` is its `.kb` text, and `rules.kb` its parts."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb

    def __str__(self) -> str:
        return kb_text(self.kb)

    def __repr__(self) -> str:
        return f"<Rules: {count(len(self.kb.rules), 'rule')} for {', '.join(self.kb.goals)}>"

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write `.kb` text. A file may hold comments and hand edits, so replacing one takes `force`."""
        if os.path.isfile(path) and not force:
            raise InduceError("already exists; force=True replaces it", os.fspath(path))
        with replacing(os.fspath(path)) as file:
            file.write(str(self).encode())

    def predict(
        self, data: Any, *, goal: str | None = None, explain: bool = False, reading: ReadOptions = _DEFAULTS
    ) -> Any:
        """A frame of `predicted`, `confidence` and `rule`: pandas for a pandas frame, polars for the rest."""
        engine = Engine(self.kb, goal)
        return like(data, result_columns(engine, score_data(engine, data, reading), explain))

    def consult(self, given: Mapping[str, Answer] | None = None, *, goal: str | None = None) -> Consultation:
        session = Consultation(self.kb, goal, given)
        warn(session.notices)
        return session

    def check(
        self, cases: Any = None, *, goal: str | None = None, effort: float = 1.0, reading: ReadOptions = _DEFAULTS
    ) -> list[Finding]:
        findings = check(self.kb, effort)
        if cases is not None:
            trial = try_on(Engine(self.kb, goal), sheet_of(cases, reading), reading)
            warn(trial.cases.notices)
            findings += [*wrong_cases(trial), *unused_rules(trial)]
        return findings

    def diff(self, new: "Rules", *, goal: str | None = None, unknowns: bool = False, effort: float = 1.0) -> Comparison:
        return diff(self.kb, new.kb, goal, unknowns, effort)


def learn_from(table: Table, settings: Settings) -> Rules:
    for name in "max_rules", "max_depth", "effort":
        if (value := getattr(settings, name)) is not None and not value > 0:
            raise InduceError(f"{name} must be above 0, not {value}")
    model = build_model(table, settings)
    warn([*table.notices, *model.warnings])
    return Rules(model.kb)


def build(
    data: Any,
    target: str | int | None = None,
    *,
    method: str = "tree",
    exact: bool | None = None,
    max_rules: int | None = None,
    max_depth: int | None = None,
    effort: float = 1.0,
    balance: bool = False,
    seed: int = 0,
    reading: ReadOptions = _DEFAULTS,
) -> Rules:
    """Learn from a path, or a pandas or polars frame, as `induce build` does. `target` is its `--class`."""
    reading = reading._replace(class_name=reading.class_name if target is None else str(target))
    from_file = isinstance(data, str | os.PathLike)
    table = read_table(os.fspath(data), reading) if from_file else table_of(sheet_of(data, reading), reading)
    return learn_from(table, Settings(method, exact, max_rules, max_depth, effort, balance, seed))


def load(path: Path) -> Rules:
    """Read a `.kb` file, or the JSON that `induce export` writes."""
    return Rules(load_kb(os.fspath(path)))


def parse(text: str) -> Rules:
    return Rules(parse_kb(text))
