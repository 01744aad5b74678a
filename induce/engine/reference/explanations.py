"""Why a question is asked, how a conclusion was reached, and why another was not. wording.py has the sentences."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from induce.engine.program import Rule, Test
from induce.engine.reference.collecting import Collected
from induce.engine.reference.conditions import FALSE, TRUE, UNDECIDED, is_test_askable
from induce.engine.reference.facts import is_askable
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.knowledge import Knowledge
from induce.engine.reference.rulesets import positions
from induce.engine.reference.session import Session
from induce.engine.reference.sums import Summed
from induce.engine.reference.wording import PHRASES, number_words, percent, say
from induce.words import count, listing

MOST_RULES_SHOWN = 8
"""In one list of rules. More would not fit a screen beside the rest."""
DEEPEST_INDENT = 12
"""Deeper lines would have no room left for their words."""


class Line(NamedTuple):
    text: str
    depth: int = 0

    def __str__(self) -> str:
        return "  " * min(self.depth, DEEPEST_INDENT) + self.text


class _ToProve(NamedTuple):
    """Stands for the lines that say how an attribute got its value."""

    name: str
    depth: int


_Steps = Iterator[Line | _ToProve]


def _checklist_item(is_known: bool, askable: bool, text: str) -> Line:
    label = "known" if is_known else "still needed" if askable else "not known"
    return Line(PHRASES[label].ljust(len(PHRASES["still needed"]) + 1) + text, 1)


def _checklist(known: Knowledge, rule: Rule) -> Iterator[Line]:
    """What a rule needs, and which of that is known."""
    for test in rule.tests:
        holds = known.truth(test) == TRUE
        fact_says_it = known.of(test.attribute).split(",")[0].endswith(test.words)
        words = known.with_facts(test) if holds and not fact_says_it else test.words
        yield _checklist_item(holds, is_test_askable(test, known.facts), words)
    for name in rule.formula.names if rule.formula else ():
        is_known = known.is_known_number(name)
        yield _checklist_item(is_known, is_askable(known.facts[name].state), known.of(name) if is_known else name)


def why(session: Session) -> list[Line]:
    """What the next question is for, from the nearest rule up to the goal."""
    known, lines = Knowledge(session, session.run), list[Line]()
    for _, goal, rule in reversed(session.path):
        if rule is None:
            lines.append(Line(say("for figures", name=goal)))
        else:
            lines.append(Line(say("in turn" if lines else "trying", rule=rule.label, result=rule.words)))
            lines += _checklist(known, rule)
    if session.path and session.path[-1].name in session.run.results:
        lines.insert(0, Line(say("have to ask", name=session.path[-1].name)))
    return lines


def _more_rules(number: int, depth: int) -> list[Line]:
    """A line for those of so many rules that are not shown."""
    if number <= MOST_RULES_SHOWN:
        return []
    return [Line(say("more rules", rules=count(number - MOST_RULES_SHOWN, "more rule")), depth)]


class Explainer(Knowledge):
    """Words for how a session came to its end."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.final_run)
        self.proved: set[str] = set()

    def _tests_that_are(self, truth: int, rule: Rule) -> list[Test]:
        return [test for test in rule.tests if self.truth(test) == truth]

    def _obstacle(self, name: str, rule: Rule) -> str:
        false, winner = self._tests_that_are(FALSE, rule), self.rule(name)
        if winner and not false and winner.position < rule.position:
            return say("comes after", rule=winner.label)
        blockers = false or self._tests_that_are(UNDECIDED, rule)
        if not blockers:
            return say("holds")
        facts = listing(dict.fromkeys(map(self.behind, blockers)))
        return say("needs", tests=" and ".join(test.words for test in blockers), facts=facts)

    def obstacles(self, name: str, rules: Sequence[Rule], depth: int, chances: Mapping[int, float]) -> list[Line]:
        """What stands in each rule's way: the likeliest rules first, or else those that came nearest."""

        def rank(rule: Rule) -> tuple[float, int]:
            return -chances.get(rule.position, 0.0), len(self._tests_that_are(FALSE, rule))

        lines = []
        for rule in sorted(rules, key=rank)[:MOST_RULES_SHOWN]:
            chance = say("chance", chance=percent(chances[rule.position])) if rule.position in chances else ""
            reason = self._obstacle(name, rule)
            lines.append(Line(say("candidate", rule=rule.label, value=rule.value, chance=chance, reason=reason), depth))
        return lines + _more_rules(len(rules), depth)

    def _sub_goals(self, tests: Iterable[Test], depth: int) -> list[_ToProve]:
        names = dict.fromkeys(name for test in tests for name in test.names)
        return [_ToProve(name, depth) for name in names if self.is_concluded(name)]

    def _conditions(self, tests: Iterable[Test], depth: int) -> _Steps:
        for test in tests:
            name, rule = test.attribute, self.rule(test.attribute)
            # The proof of a sub-goal begins with its value, which may say all that the condition does.
            proof_says_it = isinstance(self.run.results.get(name), Collected) or (rule and test.values == (rule.value,))
            if proof_says_it and name not in self.proved and test.op == "is" and self.truth(test) == TRUE:
                yield _ToProve(name, depth)
            else:
                yield Line(self.with_facts(test), depth)
                yield from self._sub_goals([test], depth + 1)

    def _arithmetic(self, name: str, rule: Rule, depth: int) -> _Steps:
        formula, attribute = rule.formula, self.attributes[name]
        if formula is None:
            return
        has_operator = isinstance(formula.tree, tuple)
        if has_operator and all(map(self.is_known_number, formula.names)):
            number = self.facts.number_by(rule, attribute)
            value = "?" if math.isnan(number) else number_words(number, attribute.kind)
            yield Line(say("arithmetic", formula=formula.text, filled=self.filled(formula), value=value), depth)
        for needed in formula.names:
            if self.is_concluded(needed):
                yield _ToProve(needed, depth)
            elif not has_operator or not self.is_known_number(needed) or self.attributes[needed].clip:
                yield Line(self.of(needed), depth)

    def _near_misses(self, rules: Sequence[Rule], winner: Rule) -> list[tuple[Test, list[Rule]]]:
        """The earlier rules with other conclusions, by the test that stopped them, unless the winner's tests show it.

        A bound that was missed stands alone. Values that the same fact rules out stand together.
        """
        shown_already = {test.attribute for test in winner.tests}
        misses: dict[int | str, tuple[Test, list[Rule]]] = {}
        for rule in rules[: winner.position]:
            false = self._tests_that_are(FALSE, rule)
            if not false or rule.conclusion == winner.conclusion:
                continue
            if shown_already.isdisjoint(test.attribute for test in false):
                test = false[0]
                misses.setdefault(test.attribute if test.op.startswith("is") else test.key, (test, []))[1].append(rule)
        return list(misses.values())

    def _ruled_out(self, rules: Sequence[Rule], winner: Rule, depth: int) -> _Steps:
        misses = self._near_misses(rules, winner)
        for test, stopped in misses[:MOST_RULES_SHOWN]:
            if stopped[0].formula:
                key = "passed over"
            else:
                key = "all ruled out" if len(stopped) > 1 and test.op.startswith("is") else "ruled out"
            values = listing(dict.fromkeys(rule.value for rule in stopped), last="or")
            yield Line(say(key, values=values, rule=stopped[0].label, test=test.words, fact=self.behind(test)), depth)
        yield from _more_rules(len(misses), depth)
        yield from self._sub_goals((test for test, _ in misses[:MOST_RULES_SHOWN]), depth)

    def _by_rule(self, fact: str, rule: Rule, reasons: list[Line | _ToProve], depth: int) -> _Steps:
        evidence = ""
        if rule.evidence and rule.evidence.words:
            evidence = say("evidence", right=rule.evidence.words[0], cases=rule.evidence.words[1])
        yield Line(say("because" if reasons else "only rule", fact=fact, evidence=evidence), depth)
        yield from reasons

    def _first_match(self, chosen: Chosen, depth: int) -> _Steps:
        name, verdict, rules = chosen.stage.name, chosen.verdict, chosen.stage.rules
        if rule := verdict.rule:
            reasons = [
                *self._arithmetic(name, rule, depth + 1),
                *self._conditions(rule.tests, depth + 1),
                *self._ruled_out(rules, rule, depth + 1),
            ]
            yield from self._by_rule(self.of(name), rule, reasons, depth)
            return
        key = "covered" if verdict.agreed else "remain" if verdict.candidates.rules else "all false"
        yield Line(say(key, fact=self.of(name), name=name), depth)
        reachable = {rule.conclusion for rule in verdict.possible}
        candidates = [rules[position] for position in positions(verdict.candidates.rules)]
        remaining = [rule for rule in candidates if rule.conclusion in reachable] or list(rules)
        chances = {} if verdict.agreed else {rule.position: weight for rule, weight in verdict.weights}
        yield from self.obstacles(name, remaining, depth + 1, chances)
        unmet = [test for rule in remaining[:MOST_RULES_SHOWN] for test in rule.tests if self.truth(test) != TRUE]
        yield from self._sub_goals(unmet, depth + 1)

    def _term(self, summed: Summed, rule: Rule, is_guess: bool) -> str:
        amount = summed.amount(rule)
        if summed.truth(rule) == TRUE and not math.isnan(amount):
            key = "term"
        elif is_guess:
            key, amount = "term guessed", summed.expected(rule).mean
        else:
            key = "term open"
        if math.isnan(amount):
            return say(key, amount=rule.value, rule=rule.label)
        sign = "+" if amount >= 0 else ""
        return say(key, amount=sign + number_words(amount, summed.attribute.kind), rule=rule.label)

    def _sum(self, summed: Summed, depth: int) -> _Steps:
        name, guess = summed.stage.name, summed.estimate.number
        terms = [rule for rule in summed.stage.rules if summed.truth(rule) != FALSE]
        is_guess = math.isnan(summed.fact.number) and not math.isnan(guess)
        fact = say("value", name=name, value=number_words(guess, summed.attribute.kind)) if is_guess else self.of(name)
        yield Line(say("sum" if terms else "no terms", fact=fact), depth)
        for rule in terms:
            yield Line(self._term(summed, rule, is_guess), depth + 1)
            yield from self._arithmetic(name, rule, depth + 2)
            yield from self._conditions(rule.tests, depth + 2)

    def _collection(self, collected: Collected, depth: int) -> _Steps:
        name, rules = collected.stage.name, collected.stage.rules
        holding = [rule for rule in rules if collected.truth(rule) == TRUE]
        undecided = [rule for rule in rules if collected.truth(rule) == UNDECIDED]
        for rule in holding:
            fact = say("by rule", name=name, value=rule.value, rule=rule.label)
            yield from self._by_rule(fact, rule, list(self._conditions(rule.tests, depth + 1)), depth)
        if undecided or not holding:
            yield Line(say("remain" if undecided else "all false", name=name), depth)
            yield from self.obstacles(name, undecided or rules, depth + 1, {})

    def _steps(self, name: str, depth: int) -> _Steps:
        result = self.run.results[name]
        if isinstance(result, Chosen):
            return self._first_match(result, depth)
        if isinstance(result, Summed):
            return self._sum(result, depth)
        return self._collection(result, depth)

    def proof(self) -> list[Line]:
        """Each sub-goal is proved once. This keeps a stack of its own, as a chain may be too long for recursion."""
        lines: list[Line] = []
        stack: list[Line | _ToProve] = [_ToProve(self.session.goal.name, 0)]
        while stack:
            step = stack.pop()
            if isinstance(step, Line):
                lines.append(step)
            elif step.name not in self.proved:
                self.proved.add(step.name)
                stack += reversed(list(self._steps(step.name, step.depth)))
        return lines


def how(session: Session) -> list[Line]:
    return Explainer(session).proof()


def why_not(session: Session, name: str, value: str) -> list[Line]:
    """What stands in the way of each rule that concludes a value for the goal or a sub-goal."""
    known = Explainer(session)
    result = known.run.results[name]
    rules = [rule for rule in result.stage.rules if rule.value == value]
    for rule in rules:
        gave_it = result.truth(rule) == TRUE if isinstance(result, Collected) else rule is known.rule(name)
        if gave_it:
            return [Line(say("but", fact=say("by rule", name=name, value=value, rule=rule.label)))]
    return [Line(say("for", name=name, value=value)), *known.obstacles(name, rules, 1, {})]
