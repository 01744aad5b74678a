"""Why a question is asked, how a conclusion was reached, and why another was not. wording.py has the sentences."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from induce.infer.consultation import Consultation
from induce.infer.deciding.choice import Chosen
from induce.infer.deciding.collection import Collected
from induce.infer.deciding.total import Added
from induce.infer.domain import FALSE, TRUE, UNDECIDED
from induce.infer.knowledge import Knowledge, number_words
from induce.infer.prompts import Prompt
from induce.infer.rulesets import positions
from induce.infer.wording import PHRASES, condition_words, percent, result_words, say
from induce.kb.formula import Call, Number, names_in
from induce.kb.model import Condition, Op, Rule
from induce.words import Matcher, count, fold, listing, quoted, suggestion

MOST_RULES_SHOWN = 8
_DEEPEST_INDENT = 12


class Line(NamedTuple):
    text: str
    depth: int = 0

    def __str__(self) -> str:
        return "  " * min(self.depth, _DEEPEST_INDENT) + self.text


class _Proof(NamedTuple):
    """Stands for the lines that say how an attribute got its value."""

    name: str
    depth: int


def evidence_figures(rule: Rule) -> dict[str, str] | None:
    """For the phrases that say how often a rule was right."""
    if rule.evidence is None or rule.unmeasured or (rule.evidence.figure("low") is not None and rule.formula):
        return None
    return {"right": f"{rule.evidence.right:,}", "cases": count(rule.evidence.decided, "case")}


def why(session: Consultation, prompt: Prompt) -> list[Line]:
    known, lines = Knowledge(session, session.run), list[Line]()
    width = len(PHRASES["still needed"]) + 1

    def item(is_known: bool, waits: bool, text: str) -> Line:
        return Line(PHRASES["known" if is_known else "still needed" if waits else "not known"].ljust(width) + text, 1)

    for _, goal, rule in reversed(prompt.trying):
        if rule is None:
            lines.append(Line(say("for figures", name=goal)))
            continue
        lines.append(Line(say("in turn" if lines else "trying", rule=rule.label, result=result_words(rule))))
        for test in rule.conditions:
            grades, waits = known.facts.truth(test)
            is_plain = known.of(test.attribute).split(",")[0].endswith(condition_words(test))
            words = known.test(test) if grades[0] == TRUE and not is_plain else condition_words(test)
            lines.append(item(grades[0] == TRUE, bool(waits.any()), words))
        for name in names_in(rule.formula):
            is_known = not math.isnan(known.facts[name].numbers[0])
            lines.append(item(is_known, bool(known.facts.waits(name).any()), known.of(name) if is_known else name))
    if prompt.attribute in session.engine.stages:
        lines.insert(0, Line(say("have to ask", name=prompt.attribute)))
    return lines


def _and_more(lines: list[Line], depth: int) -> list[Line]:
    hidden = len(lines) - MOST_RULES_SHOWN
    return lines[:MOST_RULES_SHOWN] + [Line(say("more rules", rules=count(hidden, "more rule")), depth)] * (hidden > 0)


class _Explainer(Knowledge):
    def obstacles(self, rules: list[Rule], depth: int, chances: Mapping[Rule, float] | None = None) -> list[Line]:
        """What stands in each rule's way: the likeliest rules first, or else those that came nearest."""
        chances = chances or {}
        grades = {rule: [(test, self.grade(test)) for test in rule.conditions] for rule in rules}
        ranked = sorted(rules, key=lambda it: (-chances.get(it, 0), sum(grade == FALSE for _, grade in grades[it])))
        lines = []
        for rule in ranked[:MOST_RULES_SHOWN]:
            false, undecided = ([test for test, it in grades[rule] if it == wanted] for wanted in (FALSE, UNDECIDED))
            winner, order = self.rule(rule.attribute), self.kb.rules_for[rule.attribute]
            if winner and not false and order.index(winner) < order.index(rule):
                reason = say("comes after", rule=winner.label)
            elif blockers := false or undecided:
                facts = listing(dict.fromkeys(map(self.behind, blockers)))
                reason = say("needs", tests=" and ".join(map(condition_words, blockers)), facts=facts)
            else:
                reason = say("holds")
            chance = say("chance", chance=percent(chances[rule])) if rule in chances else ""
            lines.append(Line(say("candidate", rule=rule.label, value=rule.value, chance=chance, reason=reason), depth))
        return _and_more(lines + [Line("")] * (len(rules) - len(lines)), depth)

    def _below(self, names: Iterable[str], depth: int) -> list[_Proof]:
        return [_Proof(name, depth) for name in dict.fromkeys(names) if self.is_concluded(name)]

    def _conditions(self, tests: Iterable[Condition], depth: int) -> Iterator[Line | _Proof]:
        for test in tests:
            rule = self.rule(test.attribute)
            # The proof of a sub-goal begins with its value, which may say all that the condition does.
            says_it = test.attribute in self.kb.collected or (rule and test.values == (rule.value,))
            if says_it and test.attribute not in self.proved and self.grade(test) == TRUE and test.op is Op.IS:
                yield _Proof(test.attribute, depth)
            else:
                yield Line(self.test(test), depth)
                yield from self._below(test.names, depth + 1)

    def _arithmetic(self, rule: Rule, depth: int) -> Iterator[Line | _Proof]:
        if isinstance(rule.formula, Call) and not any(
            math.isnan(self.facts[it].numbers[0]) for it in names_in(rule.formula)
        ):
            number = float(self.facts.value(rule.formula, rule.attribute)[0])
            value = "?" if math.isnan(number) else number_words(number, self.kb.attributes[rule.attribute].kind)
            yield Line(say("arithmetic", formula=rule.value, filled=self.filled(rule.formula), value=value), depth)
        for name in names_in(rule.formula):
            if self.is_concluded(name):
                yield _Proof(name, depth)
            elif not isinstance(rule.formula, Call) or math.isnan(self.facts[name].numbers[0]) or name in self.kb.clips:
                yield Line(self.of(name), depth)

    def _ruled_out(self, winner: Rule, depth: int) -> Iterator[Line | _Proof]:
        """The answers that stopped the earlier rules with other conclusions, unless the winner's tests show them."""
        order, tested = self.kb.rules_for[winner.attribute], {test.attribute for test in winner.conditions}
        # A bound that was missed has a line of its own. Values that the same fact rules out share one.
        missed: dict[object, list[tuple[Rule, Condition]]] = {}
        for rule in order[: order.index(winner)]:
            false = [test for test in rule.conditions if self.grade(test) == FALSE]
            if false and rule.conclusion != winner.conclusion and tested.isdisjoint(it.attribute for it in false):
                missed.setdefault(false[0] if false[0].compares else false[0].attribute, []).append((rule, false[0]))
        lines = []
        for (rule, test), *others in missed.values():
            values = listing(dict.fromkeys([rule.value, *(other.value for other, _ in others)]), last="or")
            key = "passed over" if rule.formula else "all ruled out" if others and not test.compares else "ruled out"
            words = say(key, values=values, rule=rule.label, test=condition_words(test), fact=self.behind(test))
            lines.append(Line(words, depth))
        yield from _and_more(lines, depth)
        shown = list(missed.values())[:MOST_RULES_SHOWN]
        yield from self._below((name for (_, test), *_ in shown for name in test.names), depth)

    def _by_rule(self, fact: str, rule: Rule, reasons: list[Line | _Proof], depth: int) -> list[Line | _Proof]:
        evidence = say("evidence", **figures) if (figures := evidence_figures(rule)) else ""
        return [Line(say("because" if reasons else "only rule", fact=fact, evidence=evidence), depth), *reasons]

    def _choice(self, chosen: Chosen, depth: int) -> Iterator[Line | _Proof]:
        name, verdict, rules = chosen.stage.name, chosen.verdict(), chosen.stage.rules
        if rule := self.rule(name):
            reasons = [*self._arithmetic(rule, depth + 1), *self._conditions(rule.conditions, depth + 1)]
            yield from self._by_rule(self.of(name), rule, [*reasons, *self._ruled_out(rule, depth + 1)], depth)
            return
        key = "covered" if verdict.agreed else "remain" if verdict.standing.live else "all false"
        yield Line(say(key, fact=self.of(name), name=name), depth)
        possible = [chosen.stage.agreeing(it) for it in chosen.stage.endings(verdict) if it]
        remaining = [rules[at] for at in positions(verdict.standing.live & sum(possible))] or rules
        weights = {} if verdict.agreed else {rules[at]: it for at, it in chosen.weights[chosen.which[0]].items()}
        yield from self.obstacles(remaining, depth + 1, weights)
        tests = (it for rule in remaining[:MOST_RULES_SHOWN] for it in rule.conditions if self.grade(it) != TRUE)
        yield from self._below((name for test in tests for name in test.names), depth + 1)

    def _sum(self, added: Added, depth: int) -> Iterator[Line | _Proof]:
        name, guess = added.stage.name, float(added.estimate.numbers[0])
        terms = [(at, rule) for at, rule in enumerate(added.stage.rules) if added.truth(at).grades[0] != FALSE]
        is_guess = math.isnan(added.fact.numbers[0]) and not math.isnan(guess)
        fact = say("value", name=name, value=number_words(guess)) if is_guess else self.of(name)
        yield Line(say("sum" if terms else "no terms", fact=fact), depth)
        for position, rule in terms:
            amount = float(added.amount(position)[0])
            key = "term" if added.truth(position).grades[0] == TRUE and not math.isnan(amount) else "term open"
            if is_guess and key != "term":
                key, amount = "term guessed", float(added.expected(position)[0][0])
            signed = rule.value if math.isnan(amount) else "+" * (amount >= 0) + number_words(amount)
            yield Line(say(key, amount=signed, rule=rule.label), depth + 1)
            yield from () if isinstance(rule.formula, Number) else self._arithmetic(rule, depth + 2)
            yield from self._conditions(rule.conditions, depth + 2)

    def _collection(self, collected: Collected, depth: int) -> Iterator[Line | _Proof]:
        name, rules = collected.stage.name, collected.stage.rules
        grades = [truth.grades[0] for truth in collected.truths]
        for rule in (rule for rule, grade in zip(rules, grades, strict=True) if grade == TRUE):
            fact = say("by rule", name=name, value=rule.value, rule=rule.label)
            yield from self._by_rule(fact, rule, list(self._conditions(rule.conditions, depth + 1)), depth)
        if (
            undecided := [rule for rule, it in zip(rules, grades, strict=True) if it == UNDECIDED]
        ) or TRUE not in grades:
            yield Line(say("remain" if undecided else "all false", name=name), depth)
            yield from self.obstacles(undecided or rules, depth + 1)

    def proof(self, goal: str) -> list[Line]:
        """Each sub-goal is proved once. A chain may be too long for recursion."""
        self.proved: set[str] = set()
        lines: list[Line] = []
        stack: list[Line | _Proof] = [_Proof(goal, 0)]
        while stack:
            if isinstance(step := stack.pop(), Line):
                lines.append(step)
            elif step.name not in self.proved:
                self.proved.add(step.name)
                result = self.run.results[step.name]
                if isinstance(result, Chosen):
                    steps = self._choice(result, step.depth)
                else:
                    steps = (
                        self._sum(result, step.depth)
                        if isinstance(result, Added)
                        else self._collection(result, step.depth)
                    )
                stack += reversed(list(steps))
        return lines


def how(session: Consultation) -> list[Line]:
    return _Explainer(session, session.final_run).proof(session.goal)


def conclusion_named(session: Consultation, text: str) -> tuple[str, str] | None:
    """`text` is a value of the goal or of a sub-goal, alone or as `ATTRIBUTE is VALUE`."""
    conclusions: dict[str, tuple[str, str]] = {}
    for name, stage in session.engine.stages.items():
        for rule in stage.rules if not session.kb.is_summed(name) else ():
            conclusions[rule.value] = conclusions[f"{name} is {rule.value}"] = (name, rule.value)
    own = [value for value, (name, it) in conclusions.items() if name == session.goal and value == it]
    begun = [value for value in own if fold(value).startswith(fold(text))]
    found = Matcher(conclusions).find(text) or (begun[0] if len(begun) == 1 else None)
    return None if found is None else conclusions[found]


def why_not(session: Consultation, text: str) -> list[Line]:
    if (conclusion := conclusion_named(session, text)) is None:
        own = dict.fromkeys(rule.value for rule in session.engine.top.rules if not rule.formula)
        return [Line(f"No rule concludes {quoted(text)}; {suggestion(text, own)}")]
    name, value = conclusion
    known, rules = _Explainer(session, session.final_run), session.kb.rules_for[name]
    holding = (rule for rule in rules if name in session.kb.collected and known.grade(*rule.conditions) == TRUE)
    if winner := next((rule for rule in (known.rule(name), *holding) if rule and rule.value == value), None):
        return [Line(say("but", fact=say("by rule", name=name, value=value, rule=winner.label)))]
    return [Line(say("for", name=name, value=value)), *known.obstacles([it for it in rules if it.value == value], 1)]
