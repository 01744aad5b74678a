"""Line and bar charts as inline SVG. The style sheet gives their colours."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from induce.assess.rounding import figure
from induce.report.markup import Content, Markup, tag

WIDTH, HEIGHT = 340, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 322, 10, 188
_MOST_TICKS = 5
_BAR_ROW = 22
_LONGEST_LABEL = 18
Points = Sequence[tuple[float, float]]


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    spelled: Callable[[float], str] = figure
    most_ticks: int = _MOST_TICKS
    has_round_numbers: bool = True
    """Dates and times have none."""

    def ticks(self) -> list[float]:
        if not self.has_round_numbers:
            return [self.low + (self.high - self.low) * sixths / 6 for sixths in (1, 3, 5)]
        if not 0 < (least := (self.high - self.low) / self.most_ticks) < math.inf:
            return [self.low]
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least * (1 - 1e-9))
        return [at * step for at in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)]

    def place(self, value: float, start: float, end: float) -> float:
        return start + (end - start) * ((value - self.low) / (self.high - self.low) if self.high > self.low else 1 / 2)


def percent_axis(name: str, high: float = 1) -> Axis:
    return Axis(name, 0, high, lambda share: f"{figure(100 * share)}%")


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def wrapped(text: str, width: int, most_lines: int = 6) -> list[str]:
    return textwrap.wrap(text, width, max_lines=most_lines, placeholder=" …") or [text]


def svg(width: float, height: float, label: str, *content: Content) -> Markup:
    return tag("svg", *content, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)


def text(words: str, x: float, y: float, kind: str = "") -> Markup:
    return tag("text", words, x=x, y=y, kind=kind)


def line(points: Points, kind: str) -> Markup:
    return tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), kind=kind)


def _figure(title: str, picture: Markup) -> Markup:
    return tag("figure", tag("figcaption", title), picture)


def _upright_grid(axis: Axis, left: float, bottom: float) -> Iterator[Markup]:
    for tick in axis.ticks():
        x = axis.place(tick, left, _RIGHT)
        yield line([(x, _TOP), (x, bottom)], "grid")
        yield text(axis.spelled(tick), x, bottom + 15, "tick middle")
    yield text(shortened(axis.name, 48), (left + _RIGHT) / 2, bottom + 34, "middle")


def line_chart(
    title: str, across: Axis, up: Axis, points: Points, guide: Points = (), dots: bool = False, band: Points = ()
) -> Markup:
    """`guide` is a dashed line to compare with, and `band` the outline of a shaded area."""

    def placed(pairs: Points) -> Points:
        return [(across.place(x, _LEFT, _RIGHT), up.place(y, _BOTTOM, _TOP)) for x, y in pairs]

    parts = list(_upright_grid(across, _LEFT, _BOTTOM))
    for tick in up.ticks():
        y = up.place(tick, _BOTTOM, _TOP)
        parts += [line([(_LEFT, y), (_RIGHT, y)], "grid"), text(up.spelled(tick), _LEFT - 5, y + 3.5, "tick end")]
    turn = f"translate(10 {(_TOP + _BOTTOM) / 2}) rotate(-90)"
    parts.append(tag("text", shortened(up.name, 32), transform=turn, kind="middle"))
    parts += [line(placed(it), kind) for kind, it in {"band": band, "guide": guide, "curve": points}.items() if it]
    parts += [tag("circle", cx=x, cy=y, r=3, kind="dot") for x, y in placed(points) if dots]
    return _figure(title, svg(WIDTH, HEIGHT, title, parts))


def bar_chart(title: str, across: Axis, bars: Sequence[tuple[str, float]]) -> Markup:
    """Each bar runs from 0, which the axis must hold."""
    left, bottom = 112, _TOP + _BAR_ROW * len(bars)
    parts = list(_upright_grid(across, left, bottom))
    for at, (label, value) in enumerate(bars):
        start, end = sorted(across.place(it, left, _RIGHT) for it in (0, value))
        y = _TOP + _BAR_ROW * at
        parts.append(
            tag("rect", x=start, y=y + 4, width=max(end - start, 1), height=14, kind="less" if value < 0 else "more")
        )
        parts.append(text(shortened(label, _LONGEST_LABEL), left - 6, y + 15, "end"))
    return _figure(title, svg(WIDTH, bottom + 42, title, parts))


def side_by_side(charts: Sequence[Markup]) -> Markup:
    return tag("div", charts, kind="charts")
