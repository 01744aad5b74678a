"""What the library tells its caller without stopping. Code picks a notice out by its type, never by its words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast

from induce.errors import for_python
from induce.words import listing, quoted

_LINES_KEPT = 10
_TEXTS_KEPT = 1000


@dataclass(frozen=True)
class Found:
    """Some rows, in a form that stays small however many they are. Those of two batches add up."""

    count: int = 0
    lines: tuple[int, ...] = ()
    """Of the first few."""
    cells: tuple[str, ...] = ()
    """What the first few hold."""
    texts: tuple[str, ...] = ()
    """The different things that they hold."""

    @classmethod
    def on(cls, lines: Any, cells: Iterable[str] = (), texts: Iterable[str] = ()) -> Self:
        """`lines` is a list or an array."""
        return cls(len(lines), tuple(map(int, lines[:_LINES_KEPT])), tuple(cells), tuple(texts)[:_TEXTS_KEPT])

    def __bool__(self) -> bool:
        return self.count > 0

    def __add__(self, other: "Found") -> "Found":
        lines, cells = (self.lines + other.lines)[:_LINES_KEPT], (self.cells + other.cells)[:_LINES_KEPT]
        return Found(self.count + other.count, lines, cells, (*dict.fromkeys(self.texts + other.texts),)[:_TEXTS_KEPT])

    @property
    def where(self) -> str:
        """As `lines 2, 5, 8, 9 and 40 more`."""
        shown: list[object] = list(self.lines[:4])
        shown += [f"{self.count - len(shown):,} more"] * (self.count > len(shown))
        return f"line{'s' * (self.count != 1)} {listing(shown)}"

    @property
    def what(self) -> str:
        shown = list(map(quoted, self.texts))
        return listing(shown, 3) if len(shown) < _TEXTS_KEPT else listing([*shown[:3], "many more"])


Said = TypeVar("Said", bound=str)
Findings = TypeVar("Findings", Found, dict[tuple[str, Any], Found])
"""Some rows; or some for each of several columns, by name and kind."""


class Notice(str):
    """A sentence for the user. As a string it is worded for Python; `message` has its options still unworded."""

    message: str
    _wording: Callable[[Any], str] | None = None
    _found: Any = None

    def __new__(cls, message: str) -> Self:
        notice = super().__new__(cls, for_python(message))
        notice.message = message
        return notice

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message,)

    @classmethod
    def about(cls, found: Findings, wording: Callable[[Findings], str]) -> Self:
        """A notice that can be joined to those which say the same of other rows. `wording` must cope with none."""
        notice = cls(wording(found))
        notice._wording, notice._found = wording, found
        return notice

    @property
    def subject(self) -> str:
        """What it says, apart from the rows that it says it of."""
        return self._wording(type(self._found)()) if self._wording else self.message

    @property
    def columns(self) -> list[str]:
        """The names of those whose cells it is about."""
        return [name for name, _ in self._found] if isinstance(self._found, dict) else []

    def joined(self, later: "Notice") -> Self:
        if not self._wording:
            return self
        one, other = self._found, later._found
        if isinstance(one, Found):
            return self.about(one + other, self._wording)
        return self.about({key: one.get(key, Found()) + other.get(key, Found()) for key in one | other}, self._wording)


def subject_of(notice: str) -> str:
    return notice.subject if isinstance(notice, Notice) else notice


def merged(*batches: Iterable[Said]) -> list[Said]:
    """The notices of several batches of rows, as the rows would have got them all at once."""
    by_subject: dict[str, Said] = {}
    for notice in (notice for notices in batches for notice in notices):
        earlier = by_subject.get(subject := subject_of(notice))
        if isinstance(earlier, Notice) and isinstance(notice, Notice):
            notice = cast(Said, earlier.joined(notice))
        by_subject[subject] = notice
    return list(by_subject.values())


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
