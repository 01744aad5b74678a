"""Which of a goal's rules were learned, and which a person wrote or changed. In doubt a rule is the person's."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

import numpy as np

from induce.engine.prepared import Engine
from induce.engine.reference.conditions import holds_in
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.record import LIST, REMOVED, RULES, Record, positions_of, rule_fingerprint
from induce.learn.building import build_model
from induce.learn.settings import Settings
from induce.tables.table import Table
from induce.upkeep.counting import evidence_for, with_rules
from induce.upkeep.fitting import with_rows

_EXAMPLES_UNDONE = 30
"""How many of the latest examples are taken away, one by one, in search of the table that gave an exact tree."""
_MOST_ROWS_UNDONE = 2000
"""A larger table was not typed by hand, and takes too long to learn from thirty times."""
_MOST_RULES_COMPARED = 500


class Authorship(NamedTuple):
    names: tuple[str, ...]
    """The attributes that the learned rules conclude."""
    rules: list[Rule]
    """All the rules for those, in the order of the file."""
    learned: set[Rule]
    removed: list[str]
    """The fingerprints of learned rules that a person deleted."""

    @property
    def by_hand(self) -> list[Rule]:
        return [rule for rule in self.rules if rule not in self.learned]


def _from_record(kb: KnowledgeBase, goal: str) -> Authorship:
    record, rules = Record(kb.learned[goal]), [kb.rules[position] for position in positions_of(kb, goal)]
    learned = {rule for rule, is_learned in zip(rules, record.learned_among(rules), strict=True) if is_learned}
    recorded, found = record.fingerprints(RULES, LIST), list(map(rule_fingerprint, rules))
    # A rule that has gone with nothing in its place was deleted; otherwise it was changed.
    edits = SequenceMatcher(None, recorded, found, autojunk=False).get_opcodes()
    gone = [it for edit, start, end, *_ in edits if edit == "delete" for it in recorded[start:end] if it not in found]
    return Authorship(record.attributes(goal), rules, learned, [*record.fingerprints(REMOVED), *gone])


def _by_evidence(kb: KnowledgeBase, goal: str, table: Table, is_list: bool) -> set[Rule]:
    """Pruned rules have evidence. If this is the table it was counted on, a rule that it does not fit was changed."""
    counted = [rule for rule in kb.rules_for[goal] if rule.evidence]
    now = evidence_for(with_rules(kb, [goal], counted), goal, [goal], [table])
    misfits = [rule for rule in counted if rule in now and rule.votes[:2] != now[rule][:2]]
    if 2 * len(misfits) > len(counted):
        return set(counted)
    # In a list, a changed rule also changes the rows that reach those after it.
    first_moved = [rule for rule in misfits if rule.votes.decided != now[rule].decided][: 1 if is_list else None]
    return set(counted) - {*first_moved, *(rule for rule in misfits if rule.votes.decided == now[rule].decided)}


def _overlap(engine: Engine, one: Rule, other: Rule) -> bool:
    tests = [test for rule in (one, other) for test in engine.compiled[rule].tests if not test.formula]
    for name in {test.attribute for test in tests}:
        own = [test for test in tests if test.attribute == name]
        share_a_region = any(all(holds_in(test, region) for test in own) for region in engine.attributes[name].possible)
        if not share_a_region and not all(test.if_blank for test in own):
            return False
    return True


def _leaves_with_support(kb: KnowledgeBase, goal: str, rules: Sequence[Rule], table: Table) -> set[Rule]:
    """The rules that could be the leaves of a tree for these examples: they overlap no other, and one agrees."""
    if len(rules) > _MOST_RULES_COMPARED:
        return set()
    engine = Engine(kb, goal)
    pairs = [pair for pair in combinations(rules, 2) if _overlap(engine, *pair)]
    leaves = list(rules)
    while pairs:
        leaves.remove(worst := max(leaves, key=lambda rule: sum(rule in pair for pair in pairs)))
        pairs = [pair for pair in pairs if worst not in pair]
    evidence = evidence_for(with_rules(kb, [goal], leaves), goal, [goal], [table])
    return {rule for rule in leaves if evidence[rule].right}


def _by_examples(kb: KnowledgeBase, goal: str, table: Table, settings: Settings) -> set[Rule]:
    """Exact rules bear no mark. Examples are mostly added at the end, so the rules are sought among earlier trees."""
    rules, best = [rule for rule in kb.rules_for[goal] if not rule.file], set[Rule]()
    undone = _EXAMPLES_UNDONE if len(table) <= _MOST_ROWS_UNDONE else 0
    for size in range(len(table), max(len(table) - undone - 1, 0), -1):
        for method in dict.fromkeys([settings.method, "tree"]):
            earlier = build_model(with_rows(table, np.arange(size)), Settings(method, exact=True)).kb
            marks = set(map(rule_fingerprint, earlier.rules))
            best = max(best, {rule for rule in rules if rule_fingerprint(rule) in marks}, key=len)
        if len(best) == len(rules):
            break
    return best if 2 * len(best) >= len(rules) else best | _leaves_with_support(kb, goal, rules, table)


def authorship(kb: KnowledgeBase, goal: str, table: Table, settings: Settings) -> Authorship:
    if goal in kb.learned:
        found = _from_record(kb, goal)
    else:
        is_list = settings.method == "rules"
        learned = _by_examples(kb, goal, table, settings) if settings.exact else _by_evidence(kb, goal, table, is_list)
        found = Authorship((goal,), kb.rules_for[goal], learned, [])
    # A learned rule to which someone has added a conclusion is now theirs.
    extended = {rule.line for rule in kb.rules if rule.continues and not rule.file}
    return found._replace(learned={rule for rule in found.learned if rule.line not in extended})
