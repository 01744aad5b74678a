"""The values that rules spell, as the symbols, numbers and dates that a target compares."""

from collections.abc import Iterable

from induce.infer.old.domain import UNKNOWN
from induce.infer.old.engine import Engine
from induce.kb.model import Attribute
from induce.values import Kind, parse_ordered


def typed(attribute: Attribute, texts: Iterable[str]) -> list[str | float]:
    if attribute.kind is Kind.SYMBOL:
        return list(texts)
    return [parse_ordered(text, attribute.kind) or 0.0 for text in texts]


def blanks(attribute: Attribute) -> list[str]:
    """The texts that stand for unknown, as they do in a table, unless the rules make values of them."""
    return [text for text in ("", "?") if text not in attribute.values]


def passed_on(engine: Engine, subgoal: str) -> dict[str, str | float]:
    """What other rules see for each conclusion about a sub-goal. One outside its `Values` is left out: unknown."""
    domain = engine.domains[subgoal]
    texts = [text for text in engine.stages[subgoal].concluding if domain.cell(text) != UNKNOWN]
    return dict(zip(texts, typed(domain.attribute, texts), strict=True))
