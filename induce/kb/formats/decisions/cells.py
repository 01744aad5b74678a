"""The cells of a decision table in a sheet, where words need no quotes."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from induce.errors import InduceError, option
from induce.kb.formats.decisions.expressions import NULL, SUBJECT, TRUE, Expression, Text, apply, joined
from induce.kb.formula import Call, Name, Number, names_in
from induce.kb.formula_parser import parse_formula
from induce.kb.tokens import constant
from induce.values import Kind
from induce.words import quoted, tidy

ANYTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "*")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_END = r"\s*([^\s,\[\]()\"][^,\[\]()\"]{0,60}?)\s*"
_INTERVAL = re.compile(rf"\s*([\[\](]?){_END}\.\.\.?{_END}([\[\])]?)\s*(?=,|$)")
_PIECE = re.compile(rf"{_STRING}|.", re.DOTALL)
_COMPARISON = re.compile(r"(<>|[<>!]=|[<>=≤≥≠])\s*(.+)", re.DOTALL)
_SIGNS = {"<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_NEGATION = re.compile(r"not\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_COMMA_NUMBER = re.compile(r"(?<![\w,])(?<![0-9]\.)[0-9]+(?:\.[0-9]{3})*(?:,[0-9]+)+(?:\.[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_POINTED_THOUSANDS = re.compile(r"(?<![\w,])(?<![0-9]\.)[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?![0-9,]|\.[0-9])")
_NUMERIC = re.compile(r"(?:not\s*\()?[\s<>=!≤≥≠\[\](+-]*[0-9][-0-9\s<>=≤≥\[\]().,%]*|[<>≤≥][^\"(]*", re.IGNORECASE)


def unquoted(text: str) -> str | None:
    """What a JSON string holds, if the text is one."""
    with suppress(ValueError):
        if re.fullmatch(_STRING, text):
            found: str = json.loads(text, strict=False)
            found.encode()
            return found
    return None


def _interval_at(text: str, start: int = 0) -> re.Match[str] | None:
    found = _INTERVAL.match(text, start)
    if found and bool(found[1]) == bool(found[4]) and (found[1] or (constant(found[2]) and constant(found[3]))):
        return found
    return None


def items(text: str) -> Iterator[str]:
    """The parts between the commas that are in no quotes or parentheses."""
    start = position = depth = 0
    while position < len(text):
        is_negation = text[max(position - 4, 0) : position].lower() == "not("
        if (position == start or is_negation) and (found := _interval_at(text, position)):
            position = found.end()
            continue
        piece = (_PIECE.match(text, position) or [""])[0]
        depth = max(depth + (piece == "(") - (piece == ")"), 0)
        position += len(piece)
        if piece == "," and not depth:
            yield text[start : position - 1].strip()
            start = position
    yield text[start:].strip()


def _word(text: str) -> Expression:
    if text in ("?", "null"):
        return NULL
    # A spreadsheet shows true as TRUE.
    found = text.lower() if text.lower() in ("true", "false") else unquoted(text)
    return Text(tidy(text) if found is None else found)


class CellReader:
    """For one column. `decimal` is "point" or "comma" if that has been said, and `commas` whether it is likely."""

    def __init__(self, decimal: str | None = None, commas: bool = False) -> None:
        self.decimal, self.commas, self.unit = decimal, commas, ""

    def _with_points(self, cell: str) -> str:
        """Commas also part the items of a list, so numbers must lose theirs first."""

        def doubt(number: str) -> InduceError:
            choice = f"{option('decimal', 'point')} or {option('decimal', 'comma')}"
            return InduceError(f"{quoted(number)} can be read in two ways; write it plainly, or choose {choice}")

        def plain(found: re.Match[str]) -> str:
            number, is_bound = found[0], bool(re.search(r"[<>≤≥]|\.\.", cell))
            if self.decimal != "comma" and _THOUSANDS.fullmatch(number):
                if self.decimal or "." in number or (is_bound and not self.commas) or ",000" in number:
                    return number.replace(",", "")
                raise doubt(number)
            if number.count(",") > 1 or self.decimal == "point" or not (self.decimal or self.commas or is_bound):
                return number
            if not (self.decimal or self.commas):
                raise doubt(number)
            return number.replace(".", "").replace(",", ".")

        if not _NUMERIC.fullmatch(cell):
            return cell
        if found := _POINTED_THOUSANDS.search(cell):
            if self.decimal == "comma":
                cell = _POINTED_THOUSANDS.sub(lambda it: it[0].replace(".", ""), cell)
            elif self.commas and not self.decimal:
                raise doubt(found[0])
        return _COMMA_NUMBER.sub(plain, cell)

    def _bound(self, text: str) -> Expression:
        if unquoted(text) is not None or not (found := constant(text)):
            try:
                return parse_formula(text)
            except InduceError as fault:
                raise InduceError(f"{quoted(text)} is no number, date, time or formula: {fault.cause}") from None
        if self.unit and found[2] not in ("", self.unit):
            raise InduceError(f"this column has both {self.unit} and {found[2]}; use one unit")
        self.unit = self.unit or found[2]
        return Number(found[0], found[1])

    def _item(self, text: str) -> Expression:
        if found := _NEGATION.fullmatch(text):
            return apply("not", self._any(found[1]))
        if found := _interval_at(text):
            low = apply(">=" if found[1] in "[" else ">", SUBJECT, self._bound(found[2]))
            return apply("and", low, apply("<=" if found[4] in "]" else "<", SUBJECT, self._bound(found[3])))
        if found := _COMPARISON.fullmatch(text):
            op = _SIGNS.get(found[1], found[1])
            return apply(op, SUBJECT, _word(found[2]) if op in ("=", "!=") else self._bound(found[2]))
        if ".." in text and text[0] in "[](":
            raise InduceError(f"{quoted(text)} is not a range such as [5..8]; put it in quotes if it is a value")
        return apply("=", SUBJECT, _word(text))

    def _any(self, text: str) -> Expression:
        return joined("or", map(self._item, filter(None, items(text))))

    def test(self, cell: str) -> Expression:
        return TRUE if cell in ANYTHING else self._any(self._with_points(cell))

    def result(self, cell: str, sign: str, names: Collection[str]) -> Expression:
        """`sign` is "is" for a value and "=" for a formula. Without one, a formula must use only these `names`."""
        if cell in ANYTHING:
            return NULL
        if sign == "is":
            return _word(cell)
        plain = self._with_points(cell)
        if sign == "=":
            return parse_formula(plain)
        found = None if unquoted(cell) is not None else constant(plain)
        if found and found[1:] == (Kind.NUMBER, "") and not re.match(r"0[0-9]|[0-9]{16}|\+", cell):
            return Number(found[0])
        with suppress(InduceError):
            formula = parse_formula(cell.removeprefix("="))
            is_marked = isinstance(formula, Call) or (cell[0] == "=" and isinstance(formula, Name))
            if is_marked and names_in(formula) and all(name in names for name in names_in(formula)):
                return formula
        return _word(cell)
