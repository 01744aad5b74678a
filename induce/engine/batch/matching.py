"""The candidates of a list of rules in each of many rows.

A set of rules is cut into words of 64 bits. One word at a time, each subject's code looks up the rules that it makes
false or leaves undecided, and a row drops out as soon as some rule holds for it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from induce.engine.batch.conditions import truths_of
from induce.engine.batch.facts import FactTable
from induce.engine.batch.grouping import group_rows
from induce.engine.reference.conditions import FALSE, TRUE, UNDECIDED, state_of
from induce.engine.reference.facts import State
from induce.engine.reference.matching import Candidates, RuleIndex, SubjectIndex
from induce.engine.reference.rulesets import RuleSet, only
from induce.parallel import each
from induce.tables.table import Array

_ROWS_AT_ONCE = 1 << 15
"""Few enough for their arrays to stay in the processor's cache."""
_WORD_BITS = 64
_STATES_BY_TRUTH = [state_of(truth, askable=False) for truth in (FALSE, UNDECIDED, TRUE)]


class _SubjectColumn(NamedTuple):
    codes: Array
    states: Sequence[State]
    false: Array
    undecided: Array
    """The rules that a code makes false, or leaves undecided, with a row for each word and a column for each code."""


class _Sifted(NamedTuple):
    holding: Array
    """For each row, the position of the first rule that holds; or the number of rules, if none does."""
    open_rows: Array
    """The rows that have undecided rules before that."""
    undecided: Array
    """Those rules, with a row of words for each such row."""


def _as_words(sets: Sequence[RuleSet], word_count: int) -> Array:
    packed = b"".join(rules.to_bytes(word_count * _WORD_BITS // 8, "little") for rules in sets)
    return np.ascontiguousarray(np.frombuffer(packed, "<u8").reshape(len(sets), word_count).T)


def subject_codes(index: SubjectIndex, facts: FactTable) -> tuple[Array, Sequence[State]]:
    """A code for each row, and the state that each code stands for."""
    subject = index.example.subject
    if isinstance(subject, str):
        return facts[subject].codes, facts.codings[subject].states
    return truths_of(index.example, facts), _STATES_BY_TRUTH


def _subject_column(index: SubjectIndex, facts: FactTable, word_count: int) -> _SubjectColumn:
    codes, states = subject_codes(index, facts)
    effects = [index.effect(state) for state in states]
    false = _as_words([effect.false for effect in effects], word_count)
    return _SubjectColumn(codes, states, false, _as_words([effect.undecided for effect in effects], word_count))


def _sift(subjects: Sequence[_SubjectColumn], everything: Array, rule_count: int, start: int, stop: int) -> _Sifted:
    codes = [subject.codes[start:stop].astype(np.intp) for subject in subjects]
    has_unknowns = [subject.undecided.any(0).take(own).any() for subject, own in zip(subjects, codes, strict=True)]
    rows = np.arange(stop - start)
    holding = np.full(len(rows), rule_count)
    open_rules = np.zeros((len(rows) if any(has_unknowns) else 0, len(everything)), np.uint64)
    for word, all_rules in enumerate(everything):
        false, undecided = np.zeros(len(rows), np.uint64), np.zeros(len(rows), np.uint64)
        for subject, own, may_be_open in zip(subjects, codes, has_unknowns, strict=True):
            if not (subject.false[word].any() or subject.undecided[word].any()):
                continue
            # The mode spares numpy from checking every index.
            here = own.take(rows, mode="clip") if word else own
            false |= subject.false[word].take(here, mode="clip")
            if may_be_open:
                undecided |= subject.undecided[word].take(here, mode="clip")
        not_false = all_rules & ~false
        true = not_false & ~undecided
        before_first_true = (true - np.uint64(1)) & ~true
        if len(open_rules):
            open_rules[rows, word] = not_false & before_first_true
        done = true != 0
        holding[rows[done]] = _WORD_BITS * word + np.bitwise_count(before_first_true[done]).astype(int)
        rows = rows[~done]
        if not len(rows):
            break
    open_rows = np.flatnonzero(open_rules.any(1))
    return _Sifted(holding, open_rows + start, open_rules[open_rows])


def _distinctions(subjects: Sequence[_SubjectColumn], sifted: _Sifted) -> Iterator[Array]:
    """What two of the open rows must share to have the same candidates."""
    yield sifted.holding[sifted.open_rows]
    yield from sifted.undecided.T
    for subject in subjects:
        codes = subject.codes[sifted.open_rows]
        matters = (subject.undecided.T[codes] & sifted.undecided).any(1)
        if matters.any():
            yield np.where(matters, codes, -1)


def candidates_in(index: RuleIndex, facts: FactTable) -> tuple[list[Candidates], Array]:
    """Each different set of candidates among the rows, and for each row which is its own."""
    rule_count = len(index.rules)
    word_count = (rule_count + _WORD_BITS - 1) // _WORD_BITS
    subjects = [_subject_column(subject, facts, word_count) for subject in index.subjects.values()]
    everything = _as_words([index.everything], word_count)[:, 0]

    def sift_from(start: int) -> _Sifted:
        return _sift(subjects, everything, rule_count, start, min(start + _ROWS_AT_ONCE, facts.count))

    parts = each(sift_from, range(0, max(facts.count, 1), _ROWS_AT_ONCE), facts.count)
    sifted = _Sifted(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
    open_kinds = group_rows(_distinctions(subjects, sifted), len(sifted.open_rows))

    # The settled rows come first, by their rule; then the open ones, by their kind.
    kinds = sifted.holding
    kinds[sifted.open_rows] = rule_count + 1 + open_kinds.which
    members, which = group_rows([kinds], facts.count)
    settled = [only(position) & index.everything for position in kinds[members].tolist() if position <= rule_count]
    found = [Candidates(rule, holding=rule) for rule in settled]
    examples = sifted.open_rows[open_kinds.members]
    states = [[subject.states[code] for code in subject.codes[examples].tolist()] for subject in subjects]
    return found + [index.candidates_for(row) for row in zip(*states, strict=True)], which
