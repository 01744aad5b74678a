"""WCAG 2.2 AA, as far as axe-core can judge it, on every kind of screen."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.export.page.bases import BY_HAND, awkward, example, written

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
AUDIT = """runOnly => axe.run({runOnly, resultTypes: ["violations"]}).then(({violations, passes}) => [
  violations.flatMap(fault => fault.nodes.map(node => `${fault.id}: ${node.html}`)), passes.map(rule => rule.id),
])"""
FIGURES = written(
    "If a is yes | then add 2 to score",
    "If score > 1 | and x > 2 | then c is yes [30 of 40]",
    "Otherwise c is no [50 of 60]",
    "Risk c is yes",
    "Advice c is yes | See https://example.org today.",
    "Advice c is no | See https://example.org later.",
    "Add 2 * size to price",
    "Clip size | 1 to 3",
    "Interval price | price - 1 to price + 1",
)
SCREENS = {
    "a menu, with a total and Why": (FIGURES, ["w"]),
    "a field with a refusal": (FIGURES, ["1", "x", "Enter"]),
    "a guess, a risk and an interval, with How": (FIGURES, ["1", "Escape", "d", "9", "Enter", "h"]),
    "a long list": (awkward(), ["n"]),
    "a date": (BY_HAND["dates and times"](), []),
    "no conclusion": (example("car-fault"), ["2", "2", "d"]),
    "a ranking": (example("wine"), ["1", "2"]),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_axe_finds_no_fault_and_nothing_scrolls_sideways(open_page, screen):
    kb, keys = SCREENS[screen]
    page = open_page(kb, color_scheme="light")
    for key in keys:
        page.keyboard.press(key)
    page.evaluate(Axe().axe_script)
    for scheme, width in ("light", 320), ("dark", 1200):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 640})
        faults, passed = page.evaluate(AUDIT, TAGS)
        assert not faults
        assert {"color-contrast", "target-size"} <= set(passed)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
