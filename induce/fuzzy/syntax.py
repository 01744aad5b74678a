"""From FCL text to its syntax tree, and the errors that point into it."""

import math
import re
from collections.abc import Collection
from functools import cache
from typing import Any, Protocol

from lark import Lark, Token, Tree, UnexpectedInput

from induce.errors import InduceError
from induce.parsing import load_parser
from induce.words import listing, quoted, suggestion


class Node(Protocol):
    """A branch of the syntax tree. The grammar fixes which of its children are tokens and which are branches."""

    data: str
    children: list[Any]


MAX_DEPTH = 100
MAX_NUMBER = 1e100
_DESCRIPTIONS = {"NAME": "a name", "NUMBER": "a number", "LABEL": "the rule's number", "$END": "the end of the file"}
_UNSUPPORTED = {"VAR": "local variables (VAR) are", "OPTION": "OPTION blocks are", "^": "powers (^) are"}


@cache
def _parser() -> Lark:
    return load_parser("fcl")


def fault_at(token: Token, cause: str) -> InduceError:
    return InduceError(cause, line=token.line)


def _explain(fault: UnexpectedInput, text: str) -> InduceError:
    ended = getattr(getattr(fault, "token", None), "type", "") == "$END"
    position = len(text.rstrip()) if ended else fault.pos_in_stream or 0
    start = text.rfind("\n", 0, position) + 1
    word = found[0] if (found := re.match(r"[\w.]+|\S", text[position : position + 60])) else ""
    if re.search(r"[(/]\*", text[max(position - 1, 0) : position + 2]):
        cause = "this comment is never closed"
    elif word.upper() in _UNSUPPORTED:
        cause = f"{_UNSUPPORTED[word.upper()]} not supported"
    else:
        expected = sorted(
            _DESCRIPTIONS.get(name) or quoted(_parser().get_terminal(name).pattern.value)
            for name in fault.interactive_parser.accepts()  # type: ignore[no-untyped-call]
        )
        met = "the file ends" if ended else f"found {quoted(word)}"
        cause = f"expected {listing(expected, 8, 'or')}, but {met}"
    return InduceError(cause, None, text.count("\n", 0, position) + 1, position - start + 1)


def syntax_tree(text: str) -> Node:
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as fault:
        raise _explain(fault, text) from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        token = next(child for node in level[0].iter_subtrees() for child in node.children if isinstance(child, Token))
        raise fault_at(token, f"this is nested more than {MAX_DEPTH} deep")
    return tree


def parts(node: Node, kind: str) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree) and child.data == kind]


def number(token: Token) -> float:
    if math.isnan(value := float(token)) or abs(value) > MAX_NUMBER:
        raise fault_at(token, f"{quoted(token)} is not supported here; a number must lie within 1e100 of 0")
    return value


def supported(token: Token, known: Collection[str], what: str) -> str:
    """The known spelling of a word of the language."""
    for word in known:
        if word.lower() == token.lower():
            return word
    raise fault_at(token, f"the {what} {quoted(token)} is not supported; use {listing(known, 20, 'or')}")


class Names:
    """The names declared in one scope. As in all of IEC 61131, letter case does not tell two apart."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._declared: dict[str, Token] = {}

    def declare(self, token: Token) -> str:
        if earlier := self._declared.get(token.casefold()):
            raise fault_at(token, f"there is already a {self._what} called {quoted(earlier)}, on line {earlier.line}")
        self._declared[token.casefold()] = token
        return str(token)

    def has(self, token: Token) -> bool:
        return token.casefold() in self._declared

    def find(self, token: Token) -> str:
        if declared := self._declared.get(token.casefold()):
            return str(declared)
        hint = suggestion(token, self._declared.values())
        raise fault_at(token, f"there is no {self._what} called {quoted(token)}; {hint}")


def settings_of(node: Node, choices: dict[str, Collection[str]]) -> dict[str, Token]:
    """The `KEY : VALUE;` lines of a block, each value in its known spelling."""
    settings: dict[str, Token] = {}
    for setting in parts(node, "setting"):
        name, value, *others = setting.children
        if not choices:
            raise fault_at(name, f"the setting {quoted(name)} is not supported here")
        key = supported(name, choices, "setting")
        if others or key in settings:
            raise fault_at(name, f"{key} is given twice")
        settings[key] = value.update(value=supported(value, choices[key], key))
    return settings
