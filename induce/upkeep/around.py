"""Learning new rules around those that a person has added or changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from induce.engine.batch.stages import SummedRows
from induce.engine.reference.conditions import TRUE
from induce.errors import InduceError
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.record import DECLARATIONS, Record, rule_fingerprint
from induce.learn.building import build_model
from induce.learn.model import Model
from induce.learn.record import declaration_fingerprints
from induce.learn.settings import Progress, Settings, unwatched
from induce.notices import Found, Notice
from induce.tables.table import Array, Table
from induce.upkeep.authorship import authorship
from induce.upkeep.counting import scores_on, with_rules
from induce.upkeep.fitting import lacking, with_rows, with_values
from induce.upkeep.rewriting import Key
from induce.words import listing, on_lines, quoted

_LEARNED_FIELDS = {"Values": "values", "Risk": "risks", "Clip": "clips", "Interval": "intervals"}


class NotCounted(Notice):
    """A rule or some rows that the base and the table do not both know of."""


class NewValues(Notice):
    """Values that the table has, and a learned list did not."""


class Overruled(Notice):
    """Examples that a hand-made rule gets wrong."""


def _left_out(name: str, rows: Found) -> Notice:
    cause = f"is not among the Values that you wrote for {quoted(name)}"
    return NotCounted.about(rows, lambda it: f"left out {it.where}, as {it.what} {cause}")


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

    def _new_values(self, table: Table) -> dict[str, list[str]]:
        columns = (it for it in (*table.attributes, table.target) if it and it.name in self.kb.values)
        found = {it.name: [value for value in it.values if value not in self.kb.values[it.name]] for it in columns}
        return {name: values for name, values in found.items() if values}

    def strangers(self, table: Table) -> tuple[Array, list[Notice]]:
        """A value that a person's own list leaves out is a blank to the engine, so its rows would teach nonsense."""
        strange, notices = np.zeros(len(table), bool), []
        columns = {column.name: column for column in (*table.attributes, table.target) if column}
        for name, values in self._new_values(table).items():
            rows = np.isin(columns[name].data, [columns[name].values.index(value) for value in values])
            if ("Values", name) not in self.renewable and rows.any():
                notices.append(_left_out(name, Found.on(table.lines[rows], texts=values)))
                strange |= rows
        return strange, notices

    def with_new_values(self, table: Table) -> KnowledgeBase:
        """The base with the table's new values added to the lists that were learned."""
        new = {name: values for name, values in self._new_values(table).items() if ("Values", name) in self.renewable}
        for name, values in new.items():
            self.notices.append(NewValues(f"added {listing(map(quoted, values))} to the Values of {quoted(name)}"))
        return replace(self.kb, values={name: (*it, *new.get(name, ())) for name, it in self.kb.values.items()})

    def overruled(self, table: Table, wrong: Array) -> Iterator[Notice]:
        """An exact rule that examples now contradict looks just like one that a person changed."""
        kb = self.countable(self.kb)
        deciding = scores_on(kb, self.goal, table).rules
        for position, rule in enumerate(kb.rules_for[self.goal]):
            if rule in self.by_hand and (lines := table.lines[wrong & (deciding == position)].tolist()):
                cause = (
                    f"rule {rule.label} contradicts {on_lines(lines)} of {table.source}, and was taken for a hand edit"
                )
                yield Overruled(f"{cause}; if the examples are right, delete the rule and run this again")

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
        if isinstance(run.top, SummedRows) and table.target:
            rest = table.target.data - np.nan_to_num(run.top.estimates.numbers)
            return replace(table, target=table.target._replace(data=rest))
        taken = np.any([run.truths(rule) == TRUE for rule in rules], 0)
        return table if taken.all() else with_rows(table, ~taken)

    def learn(self, table: Table, settings: Settings, progress: Progress = unwatched) -> Model:
        """A rule that a person deleted does not come back, nor an `Otherwise` in place of theirs."""
        rows = with_values(self._left_to_learn(table), self.kb.values)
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
