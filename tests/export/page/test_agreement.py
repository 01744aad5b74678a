"""The page asks what the command asks, and says what it says: every Why, the result, and How."""

import random

import pytest

from tests.conformance.bases import BASES
from tests.export.page.bases import BY_HAND, EXAMPLES, LEARNED, example, learned, random_page_base
from tests.export.page.consulting import assert_the_page_agrees

THOROUGHLY = [0] * 5 + [0.15] * 5 + [0.4] * 5 + [1]


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.kb")))
def test_examples(open_page, name):
    assert_the_page_agrees(open_page(example(name)).evaluate, example(name), name, THOROUGHLY)


@pytest.mark.parametrize("name", BY_HAND)
def test_bases_written_for_the_corners(open_page, name):
    kb = BY_HAND[name]()
    assert_the_page_agrees(open_page(kb).evaluate, kb, name, THOROUGHLY)


@pytest.mark.parametrize("name", LEARNED)
def test_learned_bases(open_page, name):
    kb = learned(*LEARNED[name])
    assert_the_page_agrees(open_page(kb).evaluate, kb, name, THOROUGHLY)


@pytest.mark.parametrize("name", ["support-tree-blanks", "risk-rules-blanks", "points-blanks"])
def test_bases_learned_from_blanks(open_page, name):
    kb = BASES[name]()
    said = assert_the_page_agrees(open_page(kb).evaluate, kb, name, THOROUGHLY)
    assert "is blank" in str([consultation["how"] for consultation in said])


def test_random_bases_in_every_form(open_page):
    said = ""
    for seed in range(50):
        kb = random_page_base(random.Random(seed))
        said += str(assert_the_page_agrees(open_page(kb).evaluate, kb, f"seed {seed}"))
    kinds = "is a guess", "No conclusion", "The risk", "8 cases of 10", "1. ", "the sum of", "have to ask", "counts as"
    assert all(words in said for words in (*kinds, "There is no"))
