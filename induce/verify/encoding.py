"""What docs/kb-format.md says that a base means, as terms over its inputs.

An unknown input still has some hidden value, and all that is concluded has the value that would follow from the
hidden ones. Whatever the engine settles holds for every way of filling in the unknowns, and so for this one.
Where the first rule that is not false also holds, the terms are `sure`: they give just what the engine gives.
Elsewhere the engine may settle, guess or give up, and only running it can tell which.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from induce.engine.compiling.goals import has_evidence
from induce.kb.attributes import takes_no_other
from induce.kb.formula import Formula, names_in
from induce.kb.model import Attribute, Condition, KnowledgeBase, Op, Rule
from induce.kb.record import SHARES, WIDENING, figures_for_sum, learned_from_blanks
from induce.same_value import value_finder
from induce.values import Kind
from induce.verify.arithmetic import Calculation, counted
from induce.verify.inputs import Input, extent_of, number_of
from induce.verify.terms import (
    FALSE,
    TRUE,
    ZERO,
    Extent,
    Term,
    all_of,
    any_of,
    choice,
    compare,
    constant,
    first_of,
    flag,
    implies,
    no,
    term,
    total,
    variable,
)

_PROBABILITY = Extent(Fraction(0), Fraction(1))


class Quantity(NamedTuple):
    """The value of an attribute or a formula: a `number`, or for each symbol whether it is `among` the values."""

    number: Term = ZERO
    among: Mapping[str, Term] = {}
    exists: Term = TRUE
    """False where all its rules are false."""
    known: Term = TRUE
    sure: Term = TRUE
    spoilt: Term = FALSE
    """Whether a fault of arithmetic, such as a division by zero, has reached it."""
    blank: Term = FALSE
    """Whether it is an empty cell in a record, which is all that a learned `?` speaks of."""
    bounded: Term = FALSE
    """Whether it is an unknown input with a `Range`, which may settle what is calculated from it."""

    @property
    def has_value(self) -> Term:
        return all_of(self.exists, self.known)


class Truth(NamedTuple):
    """Of a condition, or of all the conditions of a rule."""

    passes: Term
    """Going by the hidden values."""
    decided: Term
    """Whether each condition is sure to be true, or sure to be false."""
    may_hold: Term
    alive: Term
    """Whether it is not sure to be false."""
    spoilt: Term

    @property
    def holds(self) -> Term:
        return all_of(self.passes, self.decided)


class Refusal(NamedTuple):
    happens: Term
    number: Term
    """What the rules give."""


def first_wins(kb: KnowledgeBase, name: str) -> bool:
    """Whether one rule decides the attribute. In a sum or a collection, all that hold count."""
    return not kb.is_summed(name) and name not in kb.collected


def rests_on_fallible(kb: KnowledgeBase, goal: str) -> bool:
    """Whether a sub-goal may be wrong, which lends weight to rules that are false. A sum never is."""
    return any(has_evidence(kb, name) for name in subgoals_first(kb, goal) if name != goal and not kb.is_summed(name))


def inputs_for(kb: KnowledgeBase, goal: str) -> list[str]:
    needs = (need for name in reversed(list(subgoals_first(kb, goal))) for need in kb.needs[name])
    return [name for name in dict.fromkeys(needs) if name != goal and kb.askable(name)]


def subgoals_first(kb: KnowledgeBase, goal: str, done: Mapping[str, object] = {}) -> Iterator[str]:
    """The goal and its sub-goals, each after those that it needs, except round a circle."""
    seen, stack = {goal}, [(goal, iter(kb.needs[goal]))]
    while stack:
        name, needs = stack[-1]
        if (
            need := next((it for it in needs if it in kb.rules_for and it not in seen and it not in done), None)
        ) is None:
            stack.pop()
            yield name
        else:
            seen.add(need)
            stack.append((need, iter(kb.needs[need])))


def _first(options: Sequence[tuple[Term, Quantity]]) -> Quantity:
    """The first quantity whose claim holds, or else the last."""
    fields = [name for name in Quantity._fields if name != "among"]
    chosen = first_of([(claim, {name: getattr(it, name) for name in fields}) for claim, it in options])
    return Quantity(**chosen, among=first_of([(claim, it.among) for claim, it in options]))


class Encoding:
    def __init__(self, kb: KnowledgeBase, inputs: Mapping[str, Input]) -> None:
        self.kb, self.inputs = kb, inputs
        self.faults: dict[Term, str] = {}
        """For each fault of arithmetic, when it happens and a clause that tells of it."""
        self.refusals: dict[str, Refusal] = {}
        """For each concluded number with a `Range` or `Values`, when its rules give one that it cannot be."""
        self._learned = learned_from_blanks(kb)
        self._concluded: dict[str, Quantity] = {}
        self._seen: dict[str, Quantity] = {}
        self._identities: dict[str, Term] = {}
        self._tests: dict[str, dict[tuple[Condition, bool], Truth]] = {}
        self._truths: dict[int, tuple[Rule, Truth]] = {}

    def prepare(self, goal: str) -> None:
        """Encode the sub-goals of a goal, which must come before anything is asked about its rules."""
        for name in subgoals_first(self.kb, goal, self._concluded):
            if name != goal:
                self._conclude(name)

    def concluded(self, goal: str) -> Quantity:
        """What its own rules make of it."""
        if goal not in self._concluded:
            self.prepare(goal)
            self._conclude(goal)
        return self._concluded[goal]

    def identity(self, name: str) -> Term:
        """One object for two attributes that are defined alike all the way down, and so are always equal."""
        kb, attribute = self.kb, self.kb.attributes[name]
        if name in self._identities:
            return self._identities[name]
        declared = frozenset(attribute.values), attribute.closed, attribute.kind, attribute.range, kb.clips.get(name)
        return term("identity", detail=(name, declared, kb.askable(name), name in kb.collected, kb.risks.get(name)))

    def _conclude(self, name: str) -> None:
        kb, rules = self.kb, self.kb.rules_for[name]
        # The order of the conditions shows the shape of a tree, which goes into a guess.
        ordered = tuple if has_evidence(kb, name) else frozenset
        definition = tuple(
            (ordered(rule.conditions), rule.conclusion, rule.evidence, rule.unmeasured, self._speaks_of_blanks(rule))
            for rule in rules
        )
        needs = frozenset(map(self.identity, kb.needs[name]))
        detail: Hashable = definition
        if kb.is_summed(name):
            # The order of the terms is of no account, but the figures that go into a guess are.
            figures = tuple(frozenset(figures_for_sum(kb, name, line).items()) for line in (SHARES, WIDENING))
            detail = frozenset(Counter(definition).items()), figures
        identity = term("identity", self.identity(name), detail=(needs, detail))
        truths, results = [self.truth(rule) for rule in rules], [self.result(rule) for rule in rules]
        combine = self._summed if kb.is_summed(name) else self._collected if name in kb.collected else self._decided
        own = combine(truths, results)
        own = self._clipped(name, own) if kb.attributes[name].calculated else own
        seen = own if name in kb.collected else self._admitted(kb.attributes[name], own)
        if kb.attributes[name].calculated:
            own = seen
        elif name in self.refusals:
            refused = self.refusals[name].happens
            own = own._replace(known=all_of(own.known, no(refused)), spoilt=seen.spoilt)
        self._concluded[name], self._identities[name] = own, identity
        if kb.askable(name):
            seen = _first([(own.exists, seen), (TRUE, self.given(name))])._replace(sure=own.sure, spoilt=seen.spoilt)
            # While some rule may hold, the engine does not look at the answer.
            seen = seen._replace(blank=all_of(own.sure, seen.blank))
        self._seen[name] = seen._replace(known=choice(own.sure, seen.known, flag(identity)))

    def _admitted(self, attribute: Attribute, own: Quantity) -> Quantity:
        """What is concluded outside the attribute's own `Values` or `Range` is unknown."""
        if attribute.kind is Kind.SYMBOL:
            outside = any_of(*(claim for value, claim in own.among.items() if value not in attribute.values))
            if outside is FALSE:
                return own
            hidden = self._hidden_symbol(attribute, "hidden")
            own = own._replace(among={it: choice(outside, hidden[it], own.among.get(it, FALSE)) for it in hidden})
            return own._replace(known=all_of(own.known, no(outside)))
        return self._admitted_number(attribute, own) if attribute.range or attribute.closed else own

    def _admitted_number(self, attribute: Attribute, own: Quantity) -> Quantity:
        extent = extent_of(attribute, attribute.kind)
        # A calculated number need not be whole.
        allowed = extent._replace(whole=False) if attribute.calculated else extent
        outside = all_of(own.exists, no(allowed.holds(own.number)))
        # Where it is not sure, the engine may instead have ends for it, and those are not held to the Range.
        is_hidden = all_of(outside, any_of(own.sure, flag(("hidden", attribute.name))))
        number = choice(is_hidden, variable(("hidden", attribute.name), extent), own.number)
        seen = own._replace(number=number, known=all_of(own.known, no(outside)))
        # A goal still gives a plain value that its Values do not list.
        binding = allowed if attribute.calculated else allowed._replace(only=None)
        refused = all_of(own.has_value, no(binding.holds(own.number)))
        self.refusals[attribute.name] = Refusal(refused, own.number)
        return seen._replace(spoilt=any_of(own.spoilt, refused))

    def _decided(self, truths: Sequence[Truth], results: Sequence[Quantity]) -> Quantity:
        pairs = list(zip(truths, results, strict=True))
        value = _first([*((truth.passes, it) for truth, it in pairs), (TRUE, Quantity())])
        standing = [
            (truth.alive, {"sure": all_of(truth.decided, it.sure), "spoilt": any_of(truth.spoilt, it.spoilt)})
            for truth, it in pairs
        ]
        leader = first_of([*standing, (TRUE, {"sure": TRUE, "spoilt": FALSE})])
        exists = any_of(*(truth.passes for truth in truths))
        return value._replace(exists=exists, sure=leader["sure"], spoilt=leader["spoilt"])

    def _summed(self, truths: Sequence[Truth], results: Sequence[Quantity]) -> Quantity:
        pairs = list(zip(truths, results, strict=True))
        return Quantity(
            total(*(choice(truth.passes, it.number, ZERO) for truth, it in pairs)),
            sure=all_of(*(implies(truth.alive, all_of(truth.decided, it.sure, it.known)) for truth, it in pairs)),
            spoilt=any_of(*(all_of(truth.alive, any_of(truth.spoilt, it.spoilt)) for truth, it in pairs)),
        )

    def _collected(self, truths: Sequence[Truth], results: Sequence[Quantity]) -> Quantity:
        ways: dict[str, list[Term]] = {}
        for truth, result in zip(truths, results, strict=True):
            for value in result.among:
                ways.setdefault(value, []).append(truth.passes)
        among = {value: any_of(*claims) for value, claims in ways.items()}
        return self._summed(truths, results)._replace(among=among, exists=any_of(*among.values()))

    def _clipped(self, name: str, quantity: Quantity) -> Quantity:
        number = quantity.number
        if clip := self.kb.clips.get(name):
            for op, end in ("<", clip.low), (">", clip.high):
                if isfinite(end):
                    bound = constant(counted(end, clip.kind))
                    number = choice(compare(quantity.number, op, bound), bound, number)
        return quantity._replace(number=number)

    def given(self, name: str) -> Quantity:
        """An input as this base takes it. What only the other base allows is unknown to this one."""
        attribute, source = self.kb.attributes[name], self.inputs[name]
        if source.ordered:
            extent = extent_of(attribute, source.kind)
            known = all_of(source.known, TRUE if len(source.extents) == 1 else extent.holds(source.given))
            number = choice(known, source.given, variable(("hidden", name), extent))
            listed = attribute.values if attribute.kind is Kind.SYMBOL else ()
            among = {value: compare(number, "=", constant(number_of(value, source.kind) or 0)) for value in listed}
            bounded = no(known) if attribute.range and name not in self.kb.rules_for else FALSE
            return self._clipped(name, Quantity(number, among, known=known, blank=source.blank, bounded=bounded))
        find, ways = value_finder(attribute.values), dict[str | None, list[Term]]()
        for position, symbol in enumerate(source.symbols):
            ways.setdefault(find(symbol), []).append(source.is_symbol(position))
        known = all_of(source.known, no(any_of(*ways.get(None, ()))) if takes_no_other(attribute) else TRUE)
        hidden = self._hidden_symbol(attribute, "hidden")
        among = {value: choice(known, any_of(*ways.get(value, ())), hidden[value]) for value in attribute.values}
        return Quantity(among=among, known=known, blank=source.blank)

    def _hidden_symbol(self, attribute: Attribute, purpose: str) -> dict[str, Term]:
        values = tuple(sorted(attribute.values))
        last = len(values) - takes_no_other(attribute)
        position = variable((purpose, attribute.name, values), Extent(Fraction(0), Fraction(last), whole=True))
        return {value: compare(position, "=", constant(at)) for at, value in enumerate(values)}

    def seen(self, name: str) -> Quantity:
        """An attribute as the rules that need it see it."""
        if name not in self._seen:
            if name in self.kb.rules_for:
                # It is still being worked out, round a circle.
                among = self._hidden_symbol(self.kb.attributes[name], "circle")
                return Quantity(variable(("circle", name)), among, known=FALSE)
            self._seen[name] = self.given(name)
        return self._seen[name]

    def is_sure_in_formula(self, names: Iterable[str]) -> Term:
        """That each of these is either one number, or nothing that arithmetic can use."""
        named = [self.seen(name) for name in names]
        return all_of(*(all_of(quantity.sure, no(quantity.bounded)) for quantity in named))

    def calculated(self, formula: Formula, owner: str) -> Quantity:
        named = [self.seen(name) for name in names_in(formula)]
        calculation = Calculation(formula, lambda name: self.seen(name).number)
        ready = all_of(*(it.has_value for it in named))
        faults = {all_of(ready, when): f"{owner} {fault}" for when, fault in calculation.faults.items()}
        for when, fault in faults.items():
            self.faults.setdefault(when, fault)
        return Quantity(
            calculation.value,
            known=all_of(ready, no(any_of(*calculation.faults))),
            sure=self.is_sure_in_formula(names_in(formula)),
            spoilt=any_of(*faults, *(it.spoilt for it in named)),
        )

    def impossible_risk(self, name: str) -> Refusal:
        """When the `Risk` formula of an attribute that has been encoded is sure to give no probability."""
        risk = self.kb.risks.get(name)
        if risk is None or risk.formula is None:
            return Refusal(FALSE, ZERO)
        stated = self.calculated(risk.formula, "its Risk")
        return Refusal(all_of(stated.sure, stated.known, no(_PROBABILITY.holds(stated.number))), stated.number)

    def result(self, rule: Rule) -> Quantity:
        """What the rule concludes, or adds."""
        if rule.formula:
            return self.calculated(rule.formula, f"the formula of rule {rule.label}")
        kind = self.kb.attributes[rule.attribute].kind
        if kind is Kind.SYMBOL:
            return Quantity(among={rule.value: TRUE})
        return Quantity(constant(number_of(rule.value, kind) or 0))

    def _passes(self, test: Condition, subject: Quantity, bound: Term) -> Term:
        if test.compares:
            return all_of(subject.exists, compare(subject.number, test.op.value, bound))
        kind = self.kb.attributes[test.attribute].kind
        if kind is Kind.SYMBOL:
            listed = any_of(*(subject.among.get(value, FALSE) for value in test.values))
        else:
            equal = (compare(subject.number, "=", constant(number_of(value, kind) or 0)) for value in test.values)
            listed = all_of(subject.exists, any_of(*equal))
        # `is ?` lists no value and `is not ?` shuts none out, so only whether it is known is left to tell.
        return listed if test.op in (Op.IS, Op.UNKNOWN) else no(listed)

    def tests_of(self, name: str) -> Iterable[Truth]:
        """The different conditions in the rules for an attribute that has been encoded."""
        return self._tests.get(name, {}).values()

    def test(self, test: Condition, rule: Rule) -> Truth:
        # Round a circle, one condition can mean different things to the rules of two attributes.
        known = self._tests.setdefault(rule.attribute, {})
        only_blanks = test.mentions_unknown and self._speaks_of_blanks(rule)
        if (test, only_blanks) not in known:
            known[test, only_blanks] = self._encoded(test, rule, only_blanks)
        return known[test, only_blanks]

    def _speaks_of_blanks(self, rule: Rule) -> bool:
        return bool(self._learned) and rule in self._learned

    def _encoded(self, test: Condition, rule: Rule, only_blanks: bool) -> Truth:
        subject = self.seen(test.attribute)
        if test.formula:
            bound = self.calculated(test.formula, f"a condition of rule {rule.label}")
        else:
            bound = Quantity(constant(counted(test.bound, test.kind)) if test.compares else ZERO)
        passes = self._passes(test, subject, bound.number)
        sure = self.is_sure_in_formula(test.names) if test.formula else subject.sure
        known = any_of(no(subject.exists), bound.known)
        if only_blanks:
            is_empty = any_of(no(subject.exists), subject.blank)
            passes = no(is_empty) if test.op is Op.KNOWN else any_of(is_empty, passes)
            known = any_of(is_empty, all_of(subject.known, bound.known))
        elif test.op is Op.KNOWN:
            passes = subject.has_value
        elif test.mentions_unknown:
            passes, known = any_of(no(subject.has_value), passes), any_of(no(subject.has_value), bound.known)
        else:
            known = all_of(subject.known, known)
        decided = all_of(sure, known)
        may_hold, alive = all_of(passes, implies(sure, known)), implies(decided, passes)
        return Truth(passes, decided, may_hold, alive, all_of(no(decided), any_of(subject.spoilt, bound.spoilt)))

    def truth(self, rule: Rule) -> Truth:
        # Hashing a rule takes as long as encoding it.
        if id(rule) not in self._truths:
            self._truths[id(rule)] = rule, self._all_of([self.test(test, rule) for test in rule.conditions])
        return self._truths[id(rule)][1]

    @staticmethod
    def _all_of(tests: Sequence[Truth]) -> Truth:
        passes, decided, may_hold, alive, spoilt = zip(*tests, strict=True) if tests else [()] * len(Truth._fields)
        holds = all_of(*passes)
        possible, standing = (holds if it == passes else all_of(*it) for it in (may_hold, alive))
        return Truth(holds, all_of(*decided), possible, standing, any_of(*spoilt))
