"""A picture of what each attribute does to a sum."""

import math
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import numpy as np

from induce.kb.model import KnowledgeBase
from induce.learn.sums.effects import Effect, effects, sum_name
from induce.pictures import drawing
from induce.tables.table import Table
from induce.values import EPOCH, Kind, spell
from induce.words import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PANELS = 24
_ACROSS = 4
_PANEL_INCHES = (3.2, 2.6)
_LONGEST_LABEL = 24
_LEVEL_CHARACTERS = 30
"""Labels that come to more than this under one panel are slanted."""
_INK = "#1f5f99"


def _label(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…")


def _draw_panel(axes: "Axes", effect: Effect) -> None:
    axes.axhline(0, color="0.75", linewidth=0.8)
    axes.set_title(_label(effect.name), fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9)
    slanted = effect.kind is Kind.DATE
    if effect.kind is Kind.SYMBOL:
        places, labels = range(len(effect.values)), [_label(str(value)) for value in effect.values]
        axes.bar(places, effect.mean, color=_INK, width=0.6)
        axes.vlines(places, effect.low, effect.high, color="0.2", linewidth=1)
        axes.set_xticks(places, labels)
        slanted = len(labels) * max(map(len, labels)) > _LEVEL_CHARACTERS
    else:
        values: Any = effect.values
        if effect.kind is Kind.DATE:
            values = [EPOCH + timedelta(seconds=value) for value in values]
        elif effect.kind is Kind.TIME:
            axes.xaxis.set_major_formatter(lambda seconds, _: spell(round(seconds / 60) * 60, Kind.TIME))
        axes.fill_between(values, effect.low, effect.high, color=_INK, alpha=0.18, linewidth=0)
        axes.plot(values, effect.mean, color=_INK)
    for label in axes.get_xticklabels() if slanted else ():
        label.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")


def draw_effects(kb: KnowledgeBase, table: Table | None, path: str) -> None:
    """One panel for each attribute, the weightiest first, all on one scale."""
    found = effects(kb, table)
    shown = found[:_MOST_PANELS]
    across = max(2, min(_ACROSS, math.ceil(math.sqrt(len(shown)))))
    down = max(1, math.ceil(len(shown) / across))
    with drawing(path, across * _PANEL_INCHES[0], down * _PANEL_INCHES[1] + 0.6) as figure:
        panels = np.ravel(figure.subplots(down, across, sharey=True, squeeze=False))
        for axes, effect in zip(panels, shown, strict=False):
            _draw_panel(axes, effect)
        for axes in panels[len(shown) :]:
            axes.remove()
        which = f"the {len(shown)} weightiest attributes add" if len(found) > len(shown) else "each attribute adds"
        title = f"What {which} to {_label(str(sum_name(kb)))}, against its average"
        figure.suptitle(title if shown else "No attribute changes the sum")
        if any(not np.allclose(effect.low, effect.high) for effect in shown):
            figure.supxlabel("Bands and whiskers hold 8 cases of 10, where other attributes change the effect.", size=9)
