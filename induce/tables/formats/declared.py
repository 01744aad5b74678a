"""The rows of a format that declares its columns, checked against the declarations a column at a time."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.tables.sheet import Sheet, sheet_of_rows
from induce.tables.typing.quantities import finite
from induce.values import Kind


class Declaration(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> Kind | None: ...

    def cell(self, token: str) -> str | None:
        """What the token stands for. One that does not fit is an InduceError."""


def _cells(tokens: pl.Series, declaration: Declaration, sheet: Sheet) -> pl.Series:
    # A plain number stands for itself, and any other token needs reading only once.
    unread = tokens.filter(np.isnan(finite(tokens))) if declaration.kind is Kind.NUMBER else tokens
    changes = {}
    for token in unread.unique(maintain_order=True).to_list():
        try:
            if (cell := declaration.cell(token)) != token:
                changes[token] = cell
        except InduceError as fault:
            raise InduceError(fault.cause, sheet.source, int(sheet.lines[(tokens == token).arg_true()[0]])) from None
    return tokens.replace(changes) if changes else tokens


def declared_sheet(
    source: str, declarations: Sequence[Declaration], rows: Sequence[Sequence[str]], lines: Sequence[int]
) -> Sheet:
    """Each row has a token for each declaration. Of several faults, the one on the earliest line is raised."""
    sheet = sheet_of_rows(source, [it.name for it in declarations], rows, lines)
    columns, faults = [], []
    for name, declaration in zip(sheet.names, declarations, strict=True):
        sheet.kinds[name] = declaration.kind or Kind.SYMBOL
        try:
            columns.append(_cells(sheet.column(name), declaration, sheet).alias(name))
        except InduceError as fault:
            faults.append(fault)
    if faults:
        raise min(faults, key=lambda fault: fault.line or 0)
    sheet.cells = pl.DataFrame(columns)
    return sheet
