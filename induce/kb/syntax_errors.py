"""Saying in plain words what is wrong where the `.kb` parser stopped."""

import re

from lark import UnexpectedInput

from induce.errors import InduceError
from induce.words import nearest, quoted

_KEYWORDS = {
    "IF": "If",
    "OTHERWISE": "Otherwise",
    "_AND": "and",
    "_THEN": "then",
    "ADDITION": "Add",
    **{word.upper(): word for word in ("Let", "Prompt", "Values", "Advice", "Goal", "Collect", "Include", "Range")},
    **{word.upper(): word for word in ("Clip", "Cost", "Risk", "Interval", "Learned")},
}
# The first of these that the parser could have taken next describes the place best.
_EXPECTATIONS = {
    "PROMPT": "expected a rule, or a word such as Let, Prompt, Values, Advice or Goal",
    "IF": 'expected "If", "Otherwise", "Let" or "Add" after the rule\'s number',
    "_THEN": 'expected "and" with another condition, or "then" with the conclusion',
    "COMPARISON": 'expected "is", <, <=, > or >= after the name',
    "_IS": 'expected "is" and a value after the name',
    "TEXT": 'expected the text on the next lines, and then a line with only "."',
    "END": 'expected a line with only "." to end this entry',
    "NAME": "expected the name of an attribute",
    "VALUE": "expected a value",
    "CALCULATION": 'expected a name, "=" and a formula; put a name that holds the word "is" in quotes',
    "FORMULA": "expected a number or a formula",
}


def _cause(expected: set[str], rest: str, ended: bool, before: str) -> str:
    word = re.split(r"\s", rest, maxsplit=1)[0]
    keywords = [keyword for terminal, keyword in _KEYWORDS.items() if terminal in expected]
    if rest.startswith("(*"):
        return 'this comment is never closed with "*)"'
    if rest.startswith('"') and "STRING" in expected:
        return "this quote is never closed"
    if rest.startswith(",") and re.search(r"(?i)\bis\s+not\s+one\s+of\b", before):
        return 'write "is none of a, b"'
    if rest.startswith(","):
        return 'for several values write "is one of a, b"; put a value that holds a comma in quotes'
    if word.lower() == "or" and "_THEN" in expected:
        return 'conditions are joined by "and" only; write a second rule, or use "is one of"'
    if word and (keyword := nearest(word, keywords)):
        return f'{quoted(word)} is not a keyword here; did you mean "{keyword}"?'
    cause = next((text for terminal, text in _EXPECTATIONS.items() if terminal in expected), None)
    return ("the file ends too early: " if ended else "") + (cause or "expected the end of the line")


def explain(fault: UnexpectedInput, text: str) -> InduceError:
    # The terminals that the lexer was prepared for are a superset; the parser knows the real ones.
    expected = set(fault.interactive_parser.accepts())  # type: ignore[no-untyped-call]
    ended = getattr(getattr(fault, "token", None), "type", "") == "$END"
    position = len(text) - 1 if ended else fault.pos_in_stream or 0
    line = text.count("\n", 0, position) + 1
    column = position - text.rfind("\n", 0, position)
    rest = "" if ended else text[position : position + 200]
    return InduceError(_cause(expected, rest, ended, text[position - column + 1 : position]), line=line, column=column)
