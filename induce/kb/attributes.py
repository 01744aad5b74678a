"""Working out what kind of thing each attribute is from the way the rules use it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from induce.errors import InduceError
from induce.kb.entries import Attribute, Condition, Rule
from induce.kb.formula import Call, Formula, Name, Number, names_in, parts, signed_terms
from induce.values import Kind, parse_ordered
from induce.words import listing, quoted

if TYPE_CHECKING:
    from induce.kb.model import KnowledgeBase

YES_AND_NO = (("yes", "no"), ("true", "false"))
Formulas = list[tuple[Rule | None, Formula]]


def is_yes_or_no(values: Iterable[str]) -> bool:
    """Beside these two, any other word is unknown."""
    words = {value.lower() for value in values}
    return any(words == set(pair) for pair in YES_AND_NO)


def takes_no_other(attribute: Attribute) -> bool:
    """Whether any symbol but its own values is unknown."""
    return attribute.closed or is_yes_or_no(attribute.values)


def fault_in(rule: Rule | None, cause: str) -> InduceError:
    return InduceError(cause, rule.file or None, rule.line) if rule else InduceError(cause)


def kind_of(formula: Formula, kinds: Mapping[str, Kind]) -> Kind:
    """A date or a time, moved by a number, is still one. One less another is a number."""
    if not isinstance(formula, Call):
        return formula.kind if isinstance(formula, Number) else kinds.get(formula.name, Kind.NUMBER)
    terms = signed_terms(formula) if formula.op == "+" else [(1, argument) for argument in formula.arguments]
    found = [(sign, kind_of(term, kinds)) for sign, term in terms]
    moments = {kind for _, kind in found} - {Kind.NUMBER}
    if not moments:
        return Kind.NUMBER
    kind = moments.pop()
    left = sum(sign for sign, other in found if other is kind)
    if not moments and formula.op == "+" and (left in (0, 1) or kind is Kind.TIME):
        return kind if left else Kind.NUMBER
    if not moments and formula.op in ("min", "max") and left == len(found):
        return kind
    if not moments and kind is Kind.TIME:
        return Kind.NUMBER
    raise InduceError("a date can only be taken from another date, or be moved by a number of days")


def _formulas(kb: "KnowledgeBase") -> Iterator[tuple[Rule | None, Formula]]:
    """Every formula, with its rule. A comparison counts as the difference of its two sides."""
    for rule in kb.rules:
        for test in rule.conditions:
            if test.formula:
                opposite = (term if sign < 0 else Call("-", (term,)) for sign, term in signed_terms(test.formula))
                yield rule, Call("+", (Name(test.attribute), *opposite))
        if rule.formula:
            yield rule, rule.formula
    yield from ((None, risk.formula) for risk in kb.risks.values() if risk.formula)
    yield from ((None, end) for interval in kb.intervals.values() for end in interval)


def _differences(formula: Formula) -> Iterator[tuple[Formula, Formula]]:
    """The two sides of each `a - b` in it, where plain numbers may stand beside them."""
    for part in parts(formula):
        terms = [it for it in signed_terms(part) if not (isinstance(it[1], Number) and it[1].kind is Kind.NUMBER)]
        if len(terms) == 2 and terms[0][0] != terms[1][0] and not any(isinstance(it, Call) for _, it in terms):
            yield terms[0][1], terms[1][1]


def date_partners(kb: "KnowledgeBase") -> list[tuple[str, ...]]:
    """Pairs of attributes that may be dates or numbers, but not one of each."""
    pairs = (names_in(*sides) for _, formula in _formulas(kb) for sides in _differences(formula))
    return [pair for pair in dict.fromkeys(pairs) if len(pair) == 2 and kb.attributes[pair[0]].or_date]


def _stated_kinds(kb: "KnowledgeBase", tests: Mapping[str, Mapping[Condition, None]]) -> dict[str, Kind]:
    """The kinds that a bound, a `Range` or a `Clip` shows."""
    kinds = {name: it.kind for name, it in (kb.clips | kb.ranges).items()}
    for name, conditions in tests.items():
        for test in conditions:
            if test.kind is not Kind.SYMBOL and kinds.setdefault(name, test.kind) is not test.kind:
                both = listing(sorted((f"{it.value}s" for it in (kinds[name], test.kind)), reverse=True))
                raise fault_in(_first_use(kb, name), f"{quoted(name)} is compared with both {both}")
    return kinds


def _settle_formulas(kb: "KnowledgeBase", formulas: Formulas, kinds: dict[str, Kind]) -> set[str]:
    """Give a kind to all that formulas name or conclude. The result is those that could as well be dates."""
    pairs = [sides for _, formula in formulas for sides in _differences(formula)]
    uses = Counter(part.name for _, formula in formulas for part in parts(formula) if isinstance(part, Name))
    paired = Counter(side.name for sides in pairs for side in sides if isinstance(side, Name))
    free = {name for name, it in uses.items() if paired[name] == it and name not in kinds and name not in kb.rules_for}
    concluding = [(rule, formula) for rule in kb.rules if (formula := rule.formula) and rule.attribute not in kinds]
    known = None
    while known != (known := dict(kinds)):
        for one, other in (*pairs, *(sides[::-1] for sides in pairs)):
            if isinstance(one, Name) and one.name in free and (kind := kind_of(other, kinds)) is not Kind.NUMBER:
                kinds.setdefault(one.name, kind)
        for rule, formula in concluding:
            # A formula may not make sense until the kinds of its parts are known.
            with suppress(InduceError):
                if (kind := kind_of(formula, kinds)) is not Kind.NUMBER:
                    kinds.setdefault(rule.attribute, kind)
    free -= kinds.keys()
    # What is taken from a number is a number too.
    while (
        bound := {name for sides in pairs if not free.issuperset(names_in(*sides)) for name in names_in(*sides)} & free
    ):
        free -= bound
    for name in [*uses, *(rule.attribute for rule, _ in concluding)]:
        kinds.setdefault(name, Kind.NUMBER)
    return free


def _check_formulas(kb: "KnowledgeBase", formulas: Formulas, kinds: Mapping[str, Kind]) -> None:
    for rule, formula in formulas:
        try:
            kind = kind_of(formula, kinds)
        except InduceError as fault:
            raise fault_in(rule, fault.cause) from None
        if rule is None or Kind.DATE not in (
            kind,
            wanted := kinds[rule.attribute] if formula is rule.formula else None,
        ):
            continue
        if wanted is None:
            raise fault_in(rule, "this compares a date with a number")
        if kind is not wanted or kb.is_summed(rule.attribute):
            raise fault_in(rule, f"{quoted(rule.attribute)} is a {wanted.value}, and cannot take this {kind.value}")


def _first_use(kb: "KnowledgeBase", name: str, value: str | None = None) -> Rule | None:
    def uses(rule: Rule) -> bool:
        tested = any(it.attribute == name and (value is None or value in it.values) for it in rule.conditions)
        return tested or (rule.attribute == name and value in (None, rule.conclusion))

    return next(filter(uses, kb.rules), None) or next((rule for rule in kb.rules if name in rule.names), None)


def _with_partner(values: tuple[str, ...]) -> tuple[str, ...]:
    """Where the rules name only yes, or only no, the other is meant too, in the same letter case."""
    for pair in YES_AND_NO:
        if len(values) == 1 and values[0].lower() in pair:
            case = str.upper if values[0].isupper() else str.title if values[0].istitle() else str.lower
            return tuple(values[0] if word == values[0].lower() else case(word) for word in pair)
    return values


def describe_attributes(kb: "KnowledgeBase") -> dict[str, Attribute]:
    tests: dict[str, dict[Condition, None]] = {}
    for condition in kb.conditions():
        tests.setdefault(condition.attribute, {})[condition] = None
    kinds, formulas = _stated_kinds(kb, tests), list(_formulas(kb))
    or_date = _settle_formulas(kb, formulas, kinds)
    _check_formulas(kb, formulas, kinds)
    in_formulas = names_in(*(formula for _, formula in formulas))

    def describe(name: str) -> Attribute:
        kind, conditions, rules = kinds.get(name, Kind.SYMBOL), tuple(tests.get(name, ())), kb.rules_for.get(name, [])
        concluded = [rule.conclusion for rule in rules if isinstance(rule.conclusion, str)]
        mentioned = tuple(dict.fromkeys([*concluded, *(value for test in conditions for value in test.values)]))
        values = kb.values.get(name) or (mentioned if rules else _with_partner(mentioned))
        calculated = len(concluded) < len(rules)
        for value in [*mentioned, *kb.values.get(name, ())] if kind is not Kind.SYMBOL else ():
            if parse_ordered(value, kind) is None:
                use = "used in arithmetic" if calculated or name in in_formulas else "compared"
                cause = f"{quoted(name)} is {use} as a {kind.value}, so it cannot also be {quoted(value)}"
                raise fault_in(_first_use(kb, name, value), cause)
        if len(units := list(dict.fromkeys(test.unit for test in conditions if test.unit))) > 1:
            raise fault_in(_first_use(kb, name), f"{quoted(name)} is compared in both {listing(units)}; use one unit")
        closed, unit = name in kb.values, "".join(units)
        return Attribute(name, kind, values, closed, conditions, kb.ranges.get(name), unit, calculated, name in or_date)

    return {name: describe(name) for name in dict.fromkeys([*tests, *in_formulas, *kb.rules_for])}
