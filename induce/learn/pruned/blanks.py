"""Keeping blanks from leaving a list's rules undecided."""

from induce.kb.model import Condition, Op, Rule
from induce.learn.model import Job, counted
from induce.learn.settings import Settings, unwatched
from induce.learn.source import TableSource
from induce.tables.table import Table

_MOST_BARS = 80


def _wrong(rules: list[Rule], table: Table) -> float:
    return counted(Job(table, TableSource(table), Settings(), unwatched), rules)[1]


def with_blanks_barred(
    rules: list[Rule], table: Table, telling: set[str], price: float, longest: int | None
) -> list[Rule]:
    """Add `is not ?` to a rule where a blank, by leaving it undecided, costs more errors than `price`.

    One undecided rule is enough to spoil a case, so the bars all go in first and the idle ones come out.
    """
    rules = list(rules)
    bars: list[tuple[int, Condition]] = []
    for position, rule in enumerate(rules):
        doubted = (test.attribute for test in rule.conditions if not test.mentions_unknown)
        for name in dict.fromkeys(name for name in doubted if name in telling):
            if len(bars) < _MOST_BARS and len(rules[position].conditions) != longest:
                bars.append((position, Condition(name, Op.KNOWN)))
                rules[position] = rule._replace(conditions=(*rules[position].conditions, bars[-1][1]))
    if not bars:
        return rules
    order = list(range(len(rules)))
    wrong = _wrong(rules, table)
    # A rule that takes the blanks early spares the rules after it their bars.
    for position, rule in enumerate(rules):
        if position and any(test.or_unknown or test.op is Op.UNKNOWN for test in rule.conditions):
            moved = [position, *(other for other in order if other != position)]
            if (now := _wrong([rules[at] for at in moved], table)) <= wrong:
                order, wrong = moved, now
    for position, bar in bars:
        barred = rules[position]
        rules[position] = barred._replace(conditions=tuple(test for test in barred.conditions if test != bar))
        if (now := _wrong([rules[at] for at in order], table)) <= wrong + price:
            wrong = now
        else:
            rules[position] = barred
    return [rules[at] for at in order]
