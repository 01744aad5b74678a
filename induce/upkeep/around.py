"""Learning new rules around those that a person has added or changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from induce.errors import InduceError
from induce.infer.deciding.total import Added
from induce.infer.domain import TRUE
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.record import DECLARATIONS, Record, rule_fingerprint
from induce.learn.building import build_model
from induce.learn.model import Model
from induce.learn.record import declaration_fingerprints
from induce.learn.settings import Progress, Settings, unwatched
from induce.notices import Notice
from induce.tables.table import Table
from induce.upkeep.authorship import authorship
from induce.upkeep.counting import scores_on, with_rules
from induce.upkeep.fitting import lacking, with_rows, within
from induce.upkeep.rewriting import Key
from induce.words import listing, quoted

_LEARNED_FIELDS = {"Values": "values", "Risk": "risks", "Clip": "clips", "Interval": "intervals"}


class NotCounted(Notice):
    """A hand-made rule asks about something that the table does not record."""


class EditedBase:
    """A base, with what is known of who made each part of it."""

    def __init__(self, kb: KnowledgeBase, goal: str, table: Table, settings: Settings) -> None:
        self.kb, self.goal, self.record = kb, goal, Record(kb.learned.get(goal, ""))
        self.names, self.rules, self.learned, self.removed = found = authorship(kb, goal, table, settings)
        if files := {rule.file for rule in self.rules} - {""}:
            raise InduceError(f"{quoted(goal)} is concluded in {listing(sorted(files))}; relearn that file instead")
        self.by_hand = found.by_hand
        self.leading = [rule for rule in self.by_hand if rule.conditions or kb.is_summed(rule.attribute)]
        """The hand-made rules that go before new ones: all but a closing `Otherwise`."""
        self.closing = [rule for rule in self.by_hand if rule not in self.leading]
        self.notices: list[Notice] = []
        self.uncountable = [rule for rule in self.rules if self._lacks_a_column(rule, table)]
        self.renewable = self._renewable(settings)
        """The declarations that were learned with the rules, and are still as they were."""

    def _lacks_a_column(self, rule: Rule, table: Table) -> bool:
        absent = listing(map(quoted, lacking(self.kb, rule, table)))
        if absent and rule in self.learned:
            raise InduceError(f"there is no column called {absent}, which rule {rule.label} needs", table.source)
        if absent:
            cause = f"rule {rule.label} needs {absent}, which the table lacks"
            self.notices.append(NotCounted(f"{cause}, so it is taken to hold for no row"))
        return bool(absent)

    def _renewable(self, settings: Settings) -> set[Key]:
        found = declaration_fingerprints(self.kb)
        if self.goal in self.kb.learned:
            return {key for key, mark in found.items() if mark in self.record.fingerprints(DECLARATIONS)}
        listed = {name for rule in self.learned for name in (self.goal, *rule.names)}
        return {key for key in found if key[0] == "Values" and key[1] in listed and not settings.exact}

    def countable(self, kb: KnowledgeBase) -> KnowledgeBase:
        """Without the hand-made rules that would leave every row of the table undecided."""
        marks = set(map(rule_fingerprint, self.uncountable))
        return (
            replace(kb, rules=tuple(rule for rule in kb.rules if rule_fingerprint(rule) not in marks)) if marks else kb
        )

    def _left_to_learn(self, table: Table) -> Table:
        """The rows that no hand-made rule takes; or for a sum, the part of it that they do not add."""
        rules = [rule for rule in self.leading if rule.attribute == self.goal and rule not in self.uncountable]
        # A cut on a scorecard's total takes no rows from the card.
        if not (rules := [rule for rule in rules if set(self.names).isdisjoint(rule.names)]):
            return table
        kb = replace(with_rules(self.kb, [self.goal], rules), clips={}, risks={}, intervals={})
        run = scores_on(kb, self.goal, table).run
        if isinstance(run.top, Added) and table.target:
            rest = table.target.data - np.nan_to_num(run.top.estimate.numbers)
            return replace(table, target=table.target._replace(data=rest))
        taken = np.any([run.facts.all_of(rule.conditions).grades == TRUE for rule in rules], 0)
        return table if taken.all() else with_rows(table, ~taken)

    def learn(self, table: Table, settings: Settings, progress: Progress = unwatched) -> Model:
        """A rule that a person deleted does not come back, nor an `Otherwise` in place of theirs."""
        own_lists = {name: it for name, it in self.kb.values.items() if ("Values", name) not in self.renewable}
        rows = within(self._left_to_learn(table), own_lists)
        if isinstance(settings.risk, str) and settings.risk not in rows.classes.values:
            settings = settings._replace(risk=False, miss_cost=None)
        model = build_model(rows, settings, progress)
        rules = [rule for rule in model.kb.rules if rule_fingerprint(rule) not in self.removed]
        rules = [rule for rule in rules if rule.conditions or model.kb.is_summed(rule.attribute) or not self.closing]
        new = replace(model.kb, rules=tuple(rules) or model.kb.rules)
        if self.leading and self.kb.is_summed(self.goal):
            # Its limits would be those of the learned part alone.
            new = replace(new, clips={name: it for name, it in new.clips.items() if name != self.goal})
        return model._replace(kb=new)

    def _value_lists(self, new: KnowledgeBase, staying: Sequence[Rule]) -> dict[str, tuple[str, ...]]:
        """A learned list never loses a value, and holds all that the rules that stay name."""
        lists = {name: it for name, it in self.kb.values.items() if name not in new.attributes or name in new.values}
        for name, values in new.values.items():
            named = [value for rule in staying for it in rule.conditions if it.attribute == name for value in it.values]
            named += [rule.value for rule in staying if rule.attribute == name and not rule.formula]
            lists[name] = tuple(dict.fromkeys([*lists.get(name, ()), *values, *named]))
        return lists

    def around(self, new: KnowledgeBase) -> KnowledgeBase:
        """The base with new rules in place of those that were learned, and with their declarations."""
        kb = with_rules(self.kb, {*self.names, *new.rules_for}, [*self.leading, *new.rules, *self.closing])
        staying = [rule for rule in self.kb.rules if rule not in self.learned]
        new = replace(new, values=self._value_lists(new, staying), risks=self.kb.risks | new.risks)
        fields: dict[str, Any] = {"prompts": new.prompts | kb.prompts, "costs": new.costs | kb.costs}
        for keyword, field in _LEARNED_FIELDS.items():
            own = {name: it for name, it in getattr(kb, field).items() if (keyword, name) not in self.renewable}
            fields[field] = getattr(new, field) | own
        return replace(kb, **fields)
