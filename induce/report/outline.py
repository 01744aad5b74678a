"""The rules for one attribute as a picture. Rules that begin alike share a branch, and a bar shows each one's cases."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from induce.assess.rounding import share_text
from induce.assess.saved import RuleFigures
from induce.engine.compiling.words import condition_words
from induce.kb.formula import Number
from induce.kb.model import Amount, Condition, Rule
from induce.kb.writer import condition_text
from induce.report.charts import line, svg, text, wrapped
from induce.report.markup import Markup, tag

MOST_RULES_DRAWN = 150
_WIDTH, _RESULTS, _BARS, _LONGEST_BAR = 700, 366, 564, 88
"""The picture's width, and where its columns begin."""
_INDENT, _DEEPEST, _LINE, _GAP, _LETTER = 18, 10, 14, 9, 6.3
_COLOURS = 6
_MOST_VALUES_IN_WORDS = 12
_RESULT_WIDTH, _RESULT_LETTERS = 166, 24


class _Step(NamedTuple):
    """One line of the picture: a branch, or the end of a rule."""

    words: str
    trunks: tuple[bool, ...]
    """For each level down to its own, whether more branches follow there."""
    figures: RuleFigures | None


def in_words(tests: Sequence[Condition]) -> str:
    """A consultation cuts a long list of values short, but a reader of the report must see them all."""
    parts = [condition_text(it) if len(it.values) > _MOST_VALUES_IN_WORDS else condition_words(it) for it in tests]
    return (", and " if any(" or " in part for part in parts) else " and ").join(parts)


def _steps(group: Sequence[RuleFigures], shared: int, trunks: tuple[bool, ...]) -> Iterator[_Step]:
    """The rules have their first `shared` conditions in common. Only neighbours join, so their order stands."""

    def branch_of(it: RuleFigures) -> object:
        can_share = len(it.rule.conditions) > shared and len(trunks) < _DEEPEST
        return it.rule.conditions[shared] if can_share else id(it)

    branches = [list(members) for _, members in groupby(group, branch_of)]
    for at, members in enumerate(branches):
        tests = zip(*(it.rule.conditions[shared:] for it in members), strict=False)
        common = next((list(run) for alike, run in groupby(tests, lambda it: len(set(it)) == 1) if alike), [])
        words = in_words([test for test, *_ in common])
        is_always = isinstance(members[0].rule.conclusion, Amount) or (len(group) == 1 and not shared)
        own = (*trunks, at < len(branches) - 1)
        yield _Step(words or ("always" if is_always else "otherwise"), own, members[0] if len(members) == 1 else None)
        if len(members) > 1:
            yield from _steps(members, shared + len(common), own)


def _result(rule: Rule) -> tuple[str, bool]:
    """Its words, and whether it takes something away."""
    if not isinstance(rule.conclusion, Amount):
        return rule.value, False
    is_less = rule.value.startswith("-")
    return rule.value if is_less else f"+{rule.value}", is_less and isinstance(rule.formula, Number)


def _ending(it: RuleFigures, colours: Sequence[str], now: bool) -> tuple[list[Markup], int]:
    """The rule's result and its bar, and how many lines they need."""
    words, is_less = _result(it.rule)
    lines = wrapped(words, _RESULT_LETTERS, 3)
    colour = colours.index(it.rule.value) % _COLOURS if it.rule.value in colours else int(is_less)
    parts = [
        tag("rect", x=_RESULTS, y=2, width=_RESULT_WIDTH, height=len(lines) * _LINE + 5, rx=4, kind=f"tint{colour}")
    ]
    parts += [text(part, _RESULTS + 6, 15 + at * _LINE, "result") for at, part in enumerate(lines)]
    parts.append(text(str(it.rule.number), _BARS - 8, 15, "tick end"))
    share, right = (it.share_now, it.accuracy_now) if now else (it.share_then, it.accuracy_then)
    if share is not None:
        length = max(_LONGEST_BAR * share, float(share > 0))
        parts.append(tag("rect", x=_BARS, y=6, width=length, height=11, kind="less"))
        parts.append(tag("rect", x=_BARS, y=6, width=length * (1 if right is None else right), height=11, kind="more"))
        parts.append(text(share_text(share), _BARS + length + 4, 15, "tick"))
    return parts, len(lines)


def _drawn(step: _Step, colours: Sequence[str], now: bool) -> Markup:
    """Each line is a picture of its own, so that a printed page can end between any two."""
    left = _INDENT * len(step.trunks) + 4
    lines = wrapped(step.words, int((_RESULTS - left - 8) / _LETTER))
    parts, result_lines = _ending(step.figures, colours, now) if step.figures else ([], 0)
    height = max(len(lines), result_lines) * _LINE + _GAP
    for level, goes_on in enumerate(step.trunks):
        x = _INDENT * level + 8
        parts += [line([(x, 0), (x, height)], "branch")] * goes_on
    parts.append(line([(x, 0), (x, 11), (left - 3, 11)], "branch"))
    parts += [text(part, left, 15 + at * _LINE) for at, part in enumerate(lines)]
    if step.figures and (end := left + len(lines[0]) * _LETTER + 6) < _RESULTS - 12:
        parts.append(line([(end, 11), (_RESULTS - 4, 11)], "leader"))
    return svg(_WIDTH, height, step.words, parts)


def outline(rules: Sequence[RuleFigures], now: bool) -> Markup:
    """The bars are of the new cases if `now`, and otherwise of the evidence."""
    colours = list(dict.fromkeys(it.rule.value for it in rules if isinstance(it.rule.conclusion, str)))
    has_bars = any((it.share_now if now else it.share_then) is not None for it in rules)
    names = {"when": 0, wrapped(rules[0].rule.attribute, _RESULT_LETTERS, 1)[0] + " ": _RESULTS, "rule": _BARS - 28}
    heading = [
        text(name, x, 12, "tick") for name, x in (names | ({"share of cases": _BARS} if has_bars else {})).items()
    ]
    steps = (_drawn(step, colours, now) for step in _steps(rules[:MOST_RULES_DRAWN], 0, ()))
    return tag("div", svg(_WIDTH, 18, "headings", heading), steps, kind="outline")
