"""Writing into a learned base how it was built, and reading that back."""

from dataclasses import replace
from typing import Any, NamedTuple

from induce.errors import InduceError
from induce.kb.model import KnowledgeBase
from induce.kb.record import (
    COMMENT,
    DECLARATIONS,
    LIST,
    MISSING_CODES,
    RULES,
    SHARES,
    WIDENING,
    Record,
    fingerprint,
    rule_fingerprint,
)
from induce.kb.writer import comment_text, declaration_texts
from induce.learn.model import Model
from induce.learn.settings import Settings
from induce.tables.options import ReadOptions
from induce.tables.table import Table
from induce.values import spell

MEANING_OPTIONS = ("ignore", "nominal", "numeric", "weight", "missing")
"""The reading options that say what the columns mean. The rest say how one file was saved, which may change."""
LEARNED_DECLARATIONS = ("Values", "Risk", "Clip", "Interval")
"""Those that follow from the data, and so are renewed with the rules unless someone has changed them."""
_RECORDED_SETTINGS = tuple(field for field in Settings._fields if field not in ("method", "exact", "risk", "trace"))


class History(NamedTuple):
    """How a goal's rules were learned. Without a record, this is what the rules themselves suggest."""

    settings: Settings
    reading: ReadOptions
    rows: int | None
    weight: float | None
    """The total weight of those rows, if they had weights."""


def _line_name(field: str) -> str:
    return field.replace("_", " ")


def _set_in(options: Any, fields: tuple[str, ...]) -> dict[str, Any]:
    values = {field: getattr(options, field) for field in fields}
    return {_line_name(field): it for field, it in values.items() if it and it != options._field_defaults[field]}


def size_lines(table: Table) -> dict[str, Any]:
    rows, weight = table.size
    return {"rows": rows, "total weight": weight and round(weight, 3)}


def declaration_fingerprints(kb: KnowledgeBase) -> dict[tuple[str, object], str]:
    return {key: fingerprint(text) for key, text in declaration_texts(kb).items() if key[0] in LEARNED_DECLARATIONS}


def record_of(model: Model, table: Table, settings: Settings, reading: ReadOptions) -> Record:
    kb = model.kb
    sums = [name for name in kb.rules_for if name != kb.goals[0]]
    # The learner of a sum has begun the record, since the engine needs some of it.
    begun = Record(kb.learned.get(kb.goals[0], ""))
    lines = {
        **size_lines(table),
        "method": settings.method or model.method,
        "exact": model.exact or None,
        "sum": sums[0] if sums else None,
        **_set_in(settings, _RECORDED_SETTINGS),
        **_set_in(reading, MEANING_OPTIONS),
        MISSING_CODES: [
            f"{spell(code)} in {it.name}"
            for it in table.attributes
            if it.name in kb.attributes
            for code in it.missing_codes
        ],
        SHARES: begun.get(SHARES),
        WIDENING: begun.get(WIDENING),
        LIST if model.method == "rules" else RULES: list(map(rule_fingerprint, kb.rules)),
        DECLARATIONS: list(declaration_fingerprints(kb).values()),
        COMMENT: [fingerprint(comment_text(kb).strip())] * bool(kb.comment),
    }
    return Record().changed(lines)


def recorded(model: Model, table: Table, settings: Settings, reading: ReadOptions) -> KnowledgeBase:
    """The model's base with its `Learned` entry. Exact rules have none, since the examples are their record."""
    if model.exact:
        return model.kb
    return replace(model.kb, learned={model.kb.goals[0]: str(record_of(model, table, settings, reading))})


def history(kb: KnowledgeBase, goal: str) -> History:
    record, rules = Record(kb.learned.get(goal, "")), kb.rules_for[goal]
    is_list = len(rules) > 1 and not rules[-1].conditions
    is_pruned = goal in kb.values and 2 * sum(rule.evidence is not None for rule in rules) >= len(rules)
    settings = Settings(
        record.get("method", "rules" if is_list else "tree"),
        bool(record.get("exact", False if goal in kb.learned else not is_pruned)),
        risk=kb.risks[goal].value if goal in kb.risks else False,
    )._replace(**{it: record.get(_line_name(it)) for it in _RECORDED_SETTINGS if _line_name(it) in record})
    meanings: dict[str, Any] = {field: record.get(field) for field in MEANING_OPTIONS if field in record}
    texts = [text for it in meanings.values() for text in (it if isinstance(it, list) else [it])]
    sizes = record.get("rows"), record.get("total weight")
    if not all(isinstance(it, str) for it in (*texts, settings.method)) or any(
        isinstance(it, str | list) for it in sizes
    ):
        raise InduceError("the Learned entry has been damaged; build the rules again, or delete the line at fault")
    meanings = {key: tuple(it) if isinstance(it, list) else it for key, it in meanings.items()}
    return History(settings, ReadOptions(goal)._replace(**meanings), *sizes)
