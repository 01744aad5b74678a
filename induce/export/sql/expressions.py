"""Small pieces of SQL, as text. What is known to be true or false in every row is folded away here.

A truth is TRUE, FALSE or NULL, which is the engine's undecided. A flag is a truth that is never NULL.
"""

import re
from collections.abc import Iterable, Sequence

TRUE, FALSE = "TRUE", "FALSE"
BREAK = "\0|"
"""A line break of the query's own. It begins with NUL, as no name or value can, so indenting never changes those."""
LONGEST_RUN = 50
"""SQLite limits the depth of an expression, and a run of ORs or additions is as deep as it is long."""
LONGEST_REMARK = 60

Branch = tuple[str, str]
"""A condition, and the value if it is true."""


def _joined(word: str, parts: Iterable[str], neutral: str, decisive: str) -> str:
    kept = [part for part in dict.fromkeys(parts) if part != neutral]
    if decisive in kept:
        return decisive
    if len(kept) < 2:
        return kept[0] if kept else neutral
    if len(kept) > LONGEST_RUN:
        return _joined(word, [_joined(word, run, neutral, decisive) for run in runs_of(kept)], neutral, decisive)
    return "(" + f" {word} ".join(kept) + ")"


def runs_of(parts: Sequence[str]) -> list[Sequence[str]]:
    return [parts[start : start + LONGEST_RUN] for start in range(0, len(parts), LONGEST_RUN)]


def both(*parts: str) -> str:
    return _joined("AND", parts, TRUE, FALSE)


def either(*parts: str) -> str:
    return _joined("OR", parts, FALSE, TRUE)


def negation(truth: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(truth, f"(NOT {truth})")


def flag_of(holds: bool) -> str:
    return TRUE if holds else FALSE


def or_else(truth: str, fallback: str) -> str:
    """The truth, or the fallback where that is undecided."""
    return truth if truth in (TRUE, FALSE) else f"COALESCE({truth}, {fallback})"


def is_undecided(truth: str) -> str:
    return FALSE if truth in (TRUE, FALSE) else f"({truth}) IS NULL"


def first_of(*branches: Branch) -> str:
    """The value of the first branch whose condition is true, or NULL."""
    text = ""
    for condition, value in branches:
        if condition == TRUE:
            return f"CASE{text} ELSE {value} END" if text else value
        if condition != FALSE:
            text += f" WHEN {condition} THEN {value}"
    # A bare NULL would have no type.
    return f"CASE{text} END" if text else f"CASE WHEN FALSE THEN {branches[0][1]} END"


def only_if(condition: str, value: str) -> str:
    return first_of((condition, value))


def choice(condition: str, if_true: str, otherwise: str) -> str:
    if if_true == otherwise:
        return otherwise
    if (if_true, otherwise) == (TRUE, FALSE):
        return or_else(condition, FALSE)
    return first_of((condition, if_true), (TRUE, otherwise))


def lines(parts: Iterable[str], separator: str = "") -> str:
    """Each part on an indented line of its own."""
    return separator.join(BREAK + part for part in parts).replace(BREAK, BREAK + "  ")


def case(branches: Iterable[str], subject: str = "") -> str:
    """A long CASE, with a line for each `WHEN ... THEN ...` or `ELSE ...`."""
    opening = f"CASE {subject}" if subject else "CASE"
    return f"{opening}{lines(branches)}{BREAK}END"


def added(terms: Sequence[str]) -> str:
    if len(terms) > LONGEST_RUN:
        return added([added(run) for run in runs_of(terms)])
    if len(terms) > 3:
        return f"({lines([terms[0], *(f'+ {term}' for term in terms[1:])])}{BREAK})"
    return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"


def remark(text: str) -> str:
    """Users' words for a comment, without anything that could end it or that some driver would read as its own."""
    plain = re.sub(r"[^\w .,<>=+*/()-]", "_", text)
    return plain if len(plain) <= LONGEST_REMARK else plain[:LONGEST_REMARK] + "..."
