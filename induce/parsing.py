"""Loading the lark grammars."""

import pkgutil
from collections.abc import Sequence
from typing import Any

from lark import Lark, Transformer


def load_parser(
    grammar: str, transformer: Transformer[Any, Any] | None = None, starts: Sequence[str] = ("start",)
) -> Lark:
    text = pkgutil.get_data("induce.grammars", f"{grammar}.lark") or b""
    return Lark(text.decode(), parser="lalr", transformer=transformer, start=list(starts))
