"""Wording for messages, and the forgiving match of a name that someone typed."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

# Controls drive a terminal; the separators and direction overrides make text read as something else.
UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_UNPRINTABLE = re.compile(f"(?![\n\t])[{UNPRINTABLE}]")


def printable(text: str) -> str:
    """The text with every character that could steer a terminal spelled as an escape."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def count(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(text: str) -> str:
    shown = text if len(text) <= 60 else text[:57] + "..."
    return '"' + shown.replace("\n", "\\n") + '"'


def listing(items: Iterable[object], limit: int = 6, last: str = "and") -> str:
    """`a, b and c`, cut short with a count of the rest."""
    every = list(items)
    shown = [*map(str, every[:limit]), *[f"{len(every) - limit:,} more"] * (len(every) > limit)]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def on_lines(lines: Sequence[int], limit: int = 4) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {listing(lines, limit)}"


def tidy(text: str) -> str:
    """Without outer blanks, and with accents composed, so that what looks the same is the same."""
    return unicodedata.normalize("NFC", text.strip())


def fold(text: str) -> str:
    return " ".join(tidy(text).casefold().split())


class Matcher:
    """Finds a name exactly or, where only one fits, whatever its letter case and spacing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)
        self._folded: dict[str, str | None] = {}
        for name in self._exact:
            key = self._key(name)
            self._folded[key] = None if key in self._folded else name

    @staticmethod
    def _key(text: str) -> str:
        return fold(text).replace(" ", "")

    def find(self, text: str) -> str | None:
        # Under an ASCII locale, Python leaves the bytes of a command-line argument undecoded.
        text = text.encode(errors="surrogateescape").decode(errors="replace")
        for spelling in text, tidy(text):
            if spelling in self._exact:
                return spelling
        return self._folded.get(self._key(text))


def nearest(text: str, names: Collection[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    by_fold = {fold(name): name for name in names}
    close = get_close_matches(fold(text)[:100], by_fold, n=1, cutoff=cutoff)
    return by_fold[close[0]] if close else None


def suggestion(text: str, names: Collection[str]) -> str:
    """The end of a message about a name that is not among `names`."""
    if close := nearest(text, names):
        return f"did you mean {quoted(close)}?"
    return f"there {'is' if len(names) == 1 else 'are'} {listing(map(quoted, names), 10) or 'none'}"
