"""Loading the lark grammars."""

import os
import pkgutil
from collections.abc import Sequence
from importlib.util import cache_from_source
from typing import Any

from lark import Lark, Transformer


def load_parser(
    grammar: str, transformer: Transformer[Any, Any] | None = None, starts: Sequence[str] = ("start",)
) -> Lark:
    """Building a parser takes a quarter of a short command, so lark keeps its tables beside the byte code.

    Only those who can change the program can write there. Where nobody can, lark builds the parser each time.
    """
    text = pkgutil.get_data("induce.grammars", f"{grammar}.lark") or b""
    tables = os.path.join(os.path.dirname(cache_from_source(__file__)), f"{grammar}.{starts[0]}.tables")
    return Lark(text.decode(), parser="lalr", transformer=transformer, start=list(starts), cache=tables)
