"""Conditions, conclusions and ranges as parts of a sentence."""

from induce.engine.reference.wording import extent_words, say
from induce.kb.model import Amount, Condition, Op, Range, Rule
from induce.kb.writer import bound_text
from induce.values import Kind
from induce.words import count, listing

_MOST_VALUES = 12
"""That one condition lists before it counts the rest."""


def condition_words(test: Condition, is_learned: bool = False, is_collected: bool = False) -> str:
    """A learned `?` speaks of a blank, and that of a collection of its being empty."""
    prefix = "collected " if is_collected else "learned " if is_learned else ""
    if test.compares:
        key = f"date {test.op.value}" if test.kind is Kind.DATE else test.op.value
        words = say(key, bound=bound_text(test))
    elif test.op is Op.IS_NOT and len(test.values) == 2:
        words = say("is neither", first=test.values[0], second=test.values[1])
    elif test.op is Op.IS_NOT and len(test.values) > 2:
        words = say("is none of", values=listing(test.values, _MOST_VALUES))
    elif test.op in (Op.UNKNOWN, Op.KNOWN):
        words = say(prefix + test.op.value)
    else:
        words = say(test.op.value, values=listing(test.values, _MOST_VALUES, "or"))
    if test.or_unknown:
        words = say(prefix + "or ?", test=words)
    return f"{test.attribute} {words}"


def result_words(rule: Rule) -> str:
    """What a rule does, to follow "which"."""
    if isinstance(rule.conclusion, str):
        return say("concludes", name=rule.attribute, value=rule.value)
    return say("adds" if isinstance(rule.conclusion, Amount) else "calculates", name=rule.attribute, formula=rule.value)


def evidence_words(rule: Rule) -> tuple[str, str] | None:
    """How often a rule was right, and in how many cases. The evidence of a learned number says something else."""
    if rule.evidence is None or (rule.formula and rule.evidence.figure("low") is not None):
        return None
    return f"{rule.evidence.right:,}", count(rule.evidence.decided, "case")


def range_words(extent: Range) -> str:
    """Nothing, if it has no ends."""
    return extent_words(extent.low, extent.high, extent.kind.value)
