"""Loading the lark grammars."""

import pkgutil
from typing import Any

from lark import Lark, Transformer


def load_parser(grammar: str, transformer: Transformer[Any, Any] | None = None) -> Lark:
    text = pkgutil.get_data("induce.grammars", f"{grammar}.lark") or b""
    return Lark(text.decode(), parser="lalr", transformer=transformer)
