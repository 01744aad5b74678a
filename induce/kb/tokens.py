"""Reading the tokens of `.kb` text that stand for names, values, bounds, ranges and evidence."""

import json
import math
import re
from functools import lru_cache

from lark import Token

from induce.errors import InduceError
from induce.kb.entries import Evidence, Range
from induce.kb.writer import RUN_ON
from induce.values import NUMBER, Kind, parse_number, parse_ordered
from induce.words import quoted, tidy

MAX_BARE_VALUE = 2_000
_COUNT = r"[0-9]{1,15}(?:\.[0-9]+)?"
_EVIDENCE = re.compile(rf"\[ *({_COUNT}) +of +({_COUNT}) *(.*)\]", re.IGNORECASE)
_FURTHER_COUNT = re.compile(rf', *("(?:[^"\\]|\\.)*+"|[^,]*?[^,\s]) +({NUMBER.pattern}) *(?=,|$)')
_WITH_UNIT = re.compile(rf"((?>{NUMBER.pattern}))\s*([^\s\d\-+*/^(),.:\"][^\s+*^(),\"]*)")
_RANGE = re.compile(
    r"(?:(?P<low>.+?)\s+to\s+(?P<high>.+?)|at\s+least\s+(?P<least>.+?)|at\s+most\s+(?P<most>.+?))?"
    r"(?P<whole>(?:^|\s*,\s*)whole)?",
    re.IGNORECASE,
)


def fault_at(token: Token, cause: str) -> InduceError:
    return InduceError(cause, line=token.line, column=token.column)


def _unquoted(text: str, token: Token) -> str:
    try:
        found: str = json.loads(text, strict=False)
        found.encode()
    except ValueError:
        raise fault_at(token, r"this quoted text has a bad escape; write a backslash as \\") from None
    return found


def name_of(token: Token) -> str:
    return _unquoted(token, token) if token.type == "STRING" else tidy(token)


def refuse_run_on(token: Token) -> None:
    if RUN_ON.search(token[:MAX_BARE_VALUE]):
        raise fault_at(token, "write one condition a line, or put this value in quotes")


def value_of(token: Token) -> str:
    if token.type != "STRING":
        if token == "?":
            raise fault_at(token, '? stands for unknown; write "is ?", "or ?", or "?" in quotes for a value')
        refuse_run_on(token)
    return name_of(token)


def literal_of(token: Token) -> str:
    return token[:-1].strip("\n").rstrip()


@lru_cache(maxsize=4096)
def constant(text: str) -> tuple[float, Kind, str] | None:
    """A number, date or time standing alone: its value, its kind and its unit."""
    text = tidy(text)
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
    for kind in Kind.NUMBER, Kind.DATE, Kind.TIME:
        if (number := parse_ordered(text, kind)) is not None:
            return number, kind, ""
    if (found := _WITH_UNIT.fullmatch(text)) and (number := parse_number(found[1])) is not None:
        return number, Kind.NUMBER, found[2]
    return None


def _count(text: str) -> float:
    return int(text) if text.isdigit() else float(text)


def evidence_of(token: Token | None) -> Evidence | None:
    if token is None:
        return None
    found = _EVIDENCE.fullmatch(token)
    if not found or _FURTHER_COUNT.sub("", found[3]).strip():
        raise fault_at(token, "write evidence as [41 of 43], or with the other classes as [41 of 43, medium 2]")
    others = tuple(
        (_unquoted(name, token) if name.startswith('"') else tidy(name), _count(number))
        for name, number in _FURTHER_COUNT.findall(found[3])
    )
    return Evidence(_count(found[1]), _count(found[2]), others)


def range_of(token: Token) -> Range:
    advice = 'write a range as "1 to 20", "at least 0" or "at most 5", and add ", whole" for whole numbers'
    if not (found := _RANGE.fullmatch(token.strip())):
        raise fault_at(token, advice)
    texts = found["low"] or found["least"], found["high"] or found["most"]
    ends = [constant(text) if text else None for text in texts]
    kinds = {end[1] for end in ends if end}
    if len(kinds) > 1 or any(text and not end for text, end in zip(texts, ends, strict=True)):
        raise fault_at(token, advice)
    low, high = (end[0] if end else default for end, default in zip(ends, (-math.inf, math.inf), strict=True))
    if low > high:
        raise fault_at(token, "write the lower end of the range first")
    return Range(low, high, bool(found["whole"]), kinds.pop() if kinds else Kind.NUMBER)


def cost_of(token: Token) -> float:
    if (found := constant(token.value)) is None or found[1] is not Kind.NUMBER or found[0] < 0:
        raise fault_at(token, f"a cost is a number, 0 or more, and not {quoted(token)}")
    return found[0]
