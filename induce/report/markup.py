"""Building HTML and SVG. Any text that is not already Markup is escaped."""

from collections.abc import Iterable
from html import escape

from induce.assess.text import Grid
from induce.words import printable


class Markup(str):
    """Text that this package built, and that is safe as it stands."""


Content = str | Iterable["Content"] | None


def joined(content: Content) -> Markup:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else Markup(escape(printable(content), quote=False))
    return Markup("".join(map(joined, content or ())))


def tag(name: str, *content: Content, **attributes: object) -> Markup:
    """`kind` is the attribute `class`, and an underscore in a name is a hyphen."""
    pairs = (
        ("class" if key == "kind" else key.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else value)
        for key, value in attributes.items()
        if value not in (None, "")
    )
    opening = "".join([name, *(f' {key}="{escape(str(value))}"' for key, value in pairs)])
    return Markup(f"<{opening}>{joined(content)}</{name}>" + "\n" * (name not in ("b", "span", "small")))


def paragraphs(*texts: Content) -> Markup:
    return joined(tag("p", text) for text in texts if text)


def bullets(items: Iterable[Content]) -> Markup:
    return tag("ul", (tag("li", item) for item in items))


def table(grid: Grid) -> Markup:
    def row(cells: Iterable[object], name: str) -> Markup:
        return tag(
            "tr",
            (
                tag(name, it if isinstance(it, str) else str(it), kind="words" * (at in grid.left))
                for at, it in enumerate(cells)
            ),
        )

    heading, *rows = grid.rows
    caption = tag("caption", grid.title) if grid.title else None
    whole = tag("table", caption, tag("thead", row(heading, "th")), tag("tbody", (row(it, "td") for it in rows)))
    return tag("div", whole, kind="wide")
