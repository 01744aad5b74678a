"""Learning a base again, or counting its evidence again, without losing an edit."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from induce.errors import InduceError, option
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.record import COMMENT, COUNTED, DECLARATIONS, LIST, REMOVED, RULES, Record, rule_fingerprint
from induce.kb.storage import Stored, stored_in_text
from induce.kb.writer import comment_text, condition_text, kb_text, result_text
from induce.learn.model import Model
from induce.learn.record import History, declaration_fingerprints, record_of, size_lines
from induce.learn.settings import Progress, unwatched
from induce.learn.source import Source, TableSource
from induce.learn.weights import row_weights
from induce.notices import Notice, merged
from induce.tables.table import Array, Size, Table
from induce.upkeep.around import EditedBase
from induce.upkeep.counting import evidence_for, recounted, says_the_same, scores_on
from induce.upkeep.fitting import fitted, with_rows
from induce.upkeep.judging import errors, is_better
from induce.upkeep.rewriting import Rewrite
from induce.words import count, listing, on_lines, quoted

_CHANGES_SHOWN = 8


class Unrecorded(Notice):
    """Rules were replaced in a base that does not say which of them were learned."""


class Relearned(NamedTuple):
    stored: Stored
    removed: list[Rule]
    added: list[Rule]
    kept_by_hand: int
    recounted: int
    """How many rules that stayed have new evidence."""
    fixed: list[int]
    broken: list[int]
    """Lines of the table. For a number, those whose error fell or rose by more than the old rules' mean error."""
    notices: list[str]

    def summary(self) -> Iterator[str]:
        if self.removed or self.added:
            yield f"The new rules are better: {count(len(self.removed), 'rule')} went, and {len(self.added):,} came."
            for sign, rules in ("-", self.removed), ("+", self.added):
                yield from (f"  {sign} {_in_one_line(rule)}" for rule in rules[:_CHANGES_SHOWN])
                yield from [f"  {sign} and {len(rules) - _CHANGES_SHOWN:,} more"] * (len(rules) > _CHANGES_SHOWN)
        elif self.recounted:
            yield f"The rules stay as they are. The evidence of {count(self.recounted, 'rule')} was counted again."
        else:
            yield "Nothing has changed."
        if self.kept_by_hand:
            yield f"Kept {count(self.kept_by_hand, 'rule')} that did not come from learning."
        if self.removed or self.added or self.fixed or self.broken:
            for title, lines in ("Fixed", self.fixed), ("Broken", self.broken):
                noun = (
                    count(len(lines), "case") if self.removed or self.added else count(len(lines), "guess", "guesses")
                )
                yield f"{title}: {noun}" + (f" ({on_lines(lines, 10)})." if lines else ".")


def _in_one_line(rule: Rule) -> str:
    tests = " and ".join(map(condition_text, rule.conditions))
    return f"{rule.label}: if {tests} then {result_text(rule)}" if tests else f"{rule.label}: {result_text(rule)}"


def goal_to_relearn(kb: KnowledgeBase, wanted: str | None) -> str:
    """The goal that was learned, even if rules written by hand now build on it."""
    counted = [name for name, rules in kb.rules_for.items() if any(rule.evidence for rule in rules)]
    choices = [name for name in kb.learned if name in kb.rules_for] or counted
    if wanted is None and len(choices) > 1:
        raise InduceError(f"{listing(map(quoted, choices))} were each learned; choose one with {option('goal')}")
    goal = kb.choose_goal(wanted or next(iter(choices), None))
    if goal in kb.collected:
        raise InduceError(f"{quoted(goal)} has several values at once, and such rules are not learned")
    return goal


def _marks(rules: Iterable[Rule]) -> list[str]:
    return list(map(rule_fingerprint, rules))


class _Relearner:
    def __init__(self, stored: Stored, goal: str, table: Table, history: History, source: Source | None) -> None:
        if source and history.settings.exact and table.sampled_from:
            table = source.sample(None, history.settings.seed)
        self.source = source if table.sampled_from else None
        self.stored = stored if stored.document else stored_in_text(kb_text(stored.kb))
        assert self.stored.document is not None
        self.kb, self.goal, self.rewrite = self.stored.kb, goal, Rewrite(self.stored.document)
        self.settings, self.reading = history.settings, history.reading
        self.table = TableSource(fitted(table, self.kb, goal)).table
        if isinstance(risk := self.settings.risk, str) and risk not in self.table.classes.values:
            raise InduceError(f"no row has the class {quoted(risk)}, whose risk the rules give", table.source)
        self.base = EditedBase(self.kb, goal, self.table, self.settings)
        own_names = (column.name for column in table.attributes if column.name != goal)
        self.columns = {it.name: own for it, own in zip(self.table.attributes, own_names, strict=True)}
        """The table's name for each attribute."""
        self._leave_out_strangers()
        self.grown = self.base.with_new_values(self.table)
        self.old = self.base.countable(self.grown)
        self.notices = [*table.notices, *self.base.notices]

    def _all_rows(self, source: Source, *bases: KnowledgeBase) -> Iterator[Table]:
        needed = [own for name, own in self.columns.items() if any(name in kb.attributes for kb in (self.kb, *bases))]
        return (fitted(batch, self.kb, self.goal) for batch in source.batches(needed))

    def _leave_out_strangers(self) -> None:
        strange, notices = self.base.strangers(self.table)
        if strange.all():
            raise InduceError(notices[-1].message, self.table.source)
        if strange.any() and self.source:
            rows, weight, found = 0, 0.0, []
            for batch in self._all_rows(self.source):
                left_out, more = self.base.strangers(batch)
                rows, weight = rows + int((~left_out).sum()), weight + float(row_weights(batch)[~left_out].sum())
                found += more
            size, notices = Size(rows, self.table.size.weight and weight), merged(found)
            self.table = replace(with_rows(self.table, ~strange), sampled_from=size)
        elif strange.any():
            self.table = with_rows(self.table, ~strange)
        self.base.notices += notices

    def _batches(self, kb: KnowledgeBase) -> Iterable[Table]:
        """Every row that counts, with the columns that this base and the old one need."""
        if not self.source:
            return [self.table]
        return filter(len, (it.take(~self.base.strangers(it)[0]) for it in self._all_rows(self.source, kb)))

    def _errors(self, kb: KnowledgeBase, table: Table) -> Array:
        return errors(scores_on(self.base.countable(kb), self.goal, table), table)

    def _is_improvement(self, model: Model, progress: Progress) -> bool:
        base = self.base
        has_same_rules = sorted(_marks(base.learned)) == sorted(_marks(model.kb.rules))
        if has_same_rules and self.kb.risks.get(self.goal) == model.kb.risks.get(self.goal):
            return False
        if self.settings.exact:
            return bool(self._errors(base.around(model.kb), self.table).sum() < self._errors(self.kb, self.table).sum())
        settings = self.settings._replace(method=model.method)

        def relearned(rows: Table) -> KnowledgeBase:
            return base.countable(base.around(base.learn(rows, settings).kb))

        return is_better(self.old, relearned, base.names, self.table, settings, progress)

    def _write_record(self, record: Record, newly_counted: Container[Rule] = ()) -> None:
        """Exact rules need none until a person's rules stand among them."""
        base, had_record = self.base, self.goal in self.kb.learned
        counted = [
            it for it in base.by_hand if it in newly_counted or (had_record and it.evidence and not it.unmeasured)
        ]
        if had_record or base.by_hand or not self.settings.exact:
            self.rewrite.set_record(self.goal, record.changed({COUNTED: _marks(counted)}))

    def _record_as_it_stands(self) -> Record:
        """A base from version 1 gets its record when it is first changed."""
        base, lines = self.base, size_lines(self.table)
        if self.goal not in self.kb.learned:
            lines |= {"method": self.settings.method, "exact": self.settings.exact or None}
            lines[LIST if self.settings.method == "rules" else RULES] = _marks(
                it for it in base.rules if it in base.learned
            )
        lines[DECLARATIONS] = [it for key, it in declaration_fingerprints(self.grown).items() if key in base.renewable]
        return base.record.changed(lines)

    def recount(self, with_hand_edits: bool) -> int:
        rules = set(self.base.rules) if with_hand_edits else self.base.learned
        evidence = {
            rule: it
            for rule, it in evidence_for(self.old, self.goal, self.base.names, self._batches(self.old)).items()
            if rule in rules and (rule.unmeasured or not says_the_same(rule.evidence, it))
            if it.decided
            # Exact rules have evidence only where they get a row wrong.
            if not (self.settings.exact and rule.evidence is None and it.right == it.decided)
        }
        if evidence:
            self.rewrite.set_evidence(evidence)
        if evidence or self.grown.values != self.kb.values:
            self.rewrite.renew_declarations(self.kb, self.grown, self.base.renewable)
            self._write_record(self._record_as_it_stands(), evidence)
        return len(evidence)

    def _replace_by(self, model: Model) -> list[Rule]:
        base = self.base
        rules = self.rewrite.numbered(model.kb.rules, base.learned)
        whole = base.around(replace(model.kb, rules=tuple(rules)))
        if (base.by_hand or self.source) and not self.settings.exact:
            # The new rules were counted on a sample, or without the hand-made ones, which may leave rows undecided.
            counted = recounted(base.countable(whole), self.goal, base.names, self._batches(whole))
            rules = [rule for rule in counted.rules if rule.line is None]
        if self.goal not in self.kb.learned and not self.settings.exact:
            cause = "this base has no Learned entry, so every rule with evidence was taken for a learned one"
            self.notices.append(
                Unrecorded(f"{cause}; to keep one that you changed, delete its evidence and run this again")
            )
        self.rewrite.replace_rules(base.learned, rules, after=base.leading, before=base.closing)
        self.rewrite.renew_declarations(self.kb, whole, base.renewable)
        self.rewrite.renew_comment(base.record.fingerprints(COMMENT), comment_text(model.kb))
        by_a_person = declaration_fingerprints(self.kb).keys() - base.renewable
        marks = [mark for key, mark in declaration_fingerprints(whole).items() if key not in by_a_person]
        record = record_of(model, self.table, self.settings, self.reading)
        self._write_record(record.changed({DECLARATIONS: marks, REMOVED: base.removed}))
        return rules

    def relearn(self, progress: Progress) -> tuple[list[Rule], int]:
        """The new rules, if they are better; and how many of the old ones were counted again, if not."""
        model = self.base.learn(self.table, self.settings, lambda share: progress(share / 2))
        self.notices += model.warnings
        now, then = (
            {(rule_fingerprint(it), it.evidence) for it in rules} for rules in (model.kb.rules, self.base.learned)
        )
        if now == then and not self.source:
            return [], 0
        if self._is_improvement(model, lambda share: progress((1 + share) / 2)):
            return self._replace_by(model), 0
        return [], self.recount(with_hand_edits=False)

    def result(self, new_rules: list[Rule], recounted: int) -> Relearned:
        base, stored = self.base, stored_in_text(str(self.rewrite), path=self.stored.paths[0])
        before, after = self._errors(self.kb, self.table), self._errors(stored.kb, self.table)
        if self.settings.exact and base.by_hand and after.any():
            self.notices += base.overruled(self.table, after > 0)
        margin = before.mean() if self.kb.attributes[self.goal].calculated else 0
        gains: Iterable[tuple[Array, Array]] = [(self.table.lines, before - after)]
        if self.source and (new_rules or recounted):
            gains = (
                (it.lines, self._errors(self.kb, it) - self._errors(stored.kb, it)) for it in self._batches(stored.kb)
            )
        fixed, broken = list[int](), list[int]()
        for lines, gain in gains:
            fixed += lines[gain > margin].tolist()
            broken += lines[gain < -margin].tolist()
        old_marks, new_marks = set(_marks(base.learned)), set(_marks(new_rules or base.learned))
        removed = [rule for rule in base.rules if rule in base.learned and rule_fingerprint(rule) not in new_marks]
        added = [rule for rule in new_rules if rule_fingerprint(rule) not in old_marks]
        return Relearned(stored, removed, added, len(base.by_hand), recounted, fixed, broken, self.notices)


def relearn(
    stored: Stored,
    goal: str,
    table: Table,
    history: History,
    recount: bool = False,
    progress: Progress = unwatched,
    source: Source | None = None,
) -> Relearned:
    """With `recount`, the rules all stay, and only their evidence is renewed. A sample needs its `source`."""
    relearner = _Relearner(stored, goal, table, history, source)
    return relearner.result(*([], relearner.recount(with_hand_edits=True)) if recount else relearner.relearn(progress))
