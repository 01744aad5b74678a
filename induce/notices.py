"""What the library tells its caller without stopping. Code picks a notice out by its type, never by its words."""

from typing import Self

from induce.errors import for_python


class Notice(str):
    """A sentence for the user. As a string it is worded for Python; `message` has its options still unworded."""

    message: str

    def __new__(cls, message: str) -> Self:
        notice = super().__new__(cls, for_python(message))
        notice.message = message
        return notice


class Layout(Notice):
    """Where the table was found: its sheet, its header, the notes around it."""


class RowsSkipped(Notice):
    """Rows that are not cases, or that cannot be learned from."""


class ColumnsUnused(Notice):
    """Columns that were left out or set aside."""


class ReadAs(Notice):
    """How a column's cells were understood, where there was a choice."""


class TakenAsMissing(Notice):
    """Cells that hold something, but no usable value."""


class UnseenValues(Notice):
    """Values that the model has never met."""
