"""Faults in the use of names: circles, misspelt values, and entries that belong to nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator

from induce.kb.model import KnowledgeBase, Rule
from induce.values import Kind, parse_ordered
from induce.verify.findings import Finding, about
from induce.words import fold, listing, nearest, quoted, suggestion

_MOST_VALUES_COMPARED = 200


def cycles(kb: KnowledgeBase) -> Iterator[Finding]:
    """One circle for each way back that a depth-first walk meets."""

    def needs(name: str) -> Iterator[tuple[str, Rule]]:
        first: dict[str, Rule] = {}
        for rule in kb.rules_for[name]:
            for other in rule.names:
                if other in kb.rules_for:
                    first.setdefault(other, rule)
        return iter(first.items())

    done: set[str] = set()
    for root in kb.rules_for:
        path = {} if root in done else {root: needs(root)}
        through: dict[str, Rule] = {}
        while path:
            name = next(reversed(path))
            if (need := next(path[name], None)) is None:
                done.add(path.popitem()[0])
                continue
            needed, through[name] = need
            if needed in path:
                names = list(path)[list(path).index(needed) :]
                rules = [through[it] for it in names]
                circle = " needs ".join(map(quoted, [*names[:12], needed]))
                yield about(rules, "cycle", f"these rules go round in a circle: {circle}")
            elif needed not in done:
                path[needed] = needs(needed)


def _slips(uses: Counter[str]) -> dict[str, str]:
    """Where nothing lists the values: those used once that are a slip of the pen from one used more."""
    common = [value for value, times in uses.items() if times > 1][:_MOST_VALUES_COMPARED]
    slips = {}
    for value in [value for value, times in uses.items() if times == 1][:_MOST_VALUES_COMPARED]:
        close = nearest(value, common, 0.75) if len(value) > 2 and not any(map(str.isdigit, value)) else None
        if (
            close
            and abs(len(close) - len(value)) < 2
            and (len(close) > 5 or sorted(fold(close)) == sorted(fold(value)))
        ):
            slips[value] = close
    return slips


def unknown_values(kb: KnowledgeBase) -> Iterator[Finding]:
    uses: dict[str, list[str]] = {}
    for test in kb.conditions():
        uses.setdefault(test.attribute, []).extend(test.values)
    possible = {name: dict.fromkeys(values) for name, values in kb.values.items()}
    possible |= {
        name: dict.fromkeys(rule.value for rule in rules)
        for name, rules in kb.rules_for.items()
        if name not in possible and not kb.askable(name) and not kb.attributes[name].calculated
    }
    slips = {name: _slips(Counter(values)) for name, values in uses.items() if name not in possible}
    for rule in kb.rules:
        named = [(test.attribute, value) for test in rule.conditions for value in test.values if not rule.continues]
        for name, value in named if rule.formula else [*named, (rule.attribute, rule.value)]:
            kind = kb.attributes[name].kind
            if name not in possible:
                if close := slips.get(name, {}).get(value):
                    message = (
                        f"only this rule gives {quoted(name)} the value {quoted(value)}; did you mean {quoted(close)}?"
                    )
                    yield about([rule], "unknown-value", message)
            elif value not in possible[name] and (
                kind is Kind.SYMBOL
                or parse_ordered(value, kind) not in [parse_ordered(it, kind) for it in possible[name]]
            ):
                why = "its Values do not list it" if name in kb.values else "no rule concludes that"
                message = f"{quoted(name)} is never {quoted(value)}, as {why}; {suggestion(value, possible[name])}"
                yield about([rule], "unknown-value", message)


def loose_ends(kb: KnowledgeBase) -> Iterator[Finding]:
    for (number, file), times in Counter((it.number, it.file) for it in kb.rules if not it.continues).items():
        if times > 1:
            yield Finding("note", (number,), f"{times} rules{f' of {file}' * bool(file)} have the number {number}")
    for rule in kb.rules:
        if rule.unmeasured and rule.evidence:
            cause = f"rule {rule.label} has been changed, so its evidence no longer fits"
            yield about([rule], "stale-evidence", f"{cause}; `induce relearn --recount` renews it")
    declared: dict[str, Iterable[str]] = {
        "Prompt": kb.prompts,
        "Values": kb.values,
        "Range": kb.ranges,
        "Clip": kb.clips,
        "Cost": kb.costs,
    }
    for keyword, names in declared.items():
        for name in names:
            if name not in kb.attributes:
                yield Finding(
                    "note", (), f"no rule uses the {keyword} for {quoted(name)}; {suggestion(name, kb.attributes)}"
                )
    for name, value in kb.advice:
        concluded = dict.fromkeys(rule.value for rule in kb.rules_for.get(name, ()))
        if value not in concluded and not (concluded and kb.attributes[name].calculated):
            hint = suggestion(value, concluded) if concluded else suggestion(name, kb.rules_for)
            cause = f"there is Advice for {quoted(name)} being {quoted(value)}, which no rule concludes"
            # A listed value is no slip of the pen: relearning may have dropped its rule.
            is_listed = value in kb.values.get(name, ())
            yield Finding("note", (), cause) if is_listed else Finding("unknown-value", (), f"{cause}; {hint}")
    spellings: dict[str, list[str]] = {}
    for name in kb.attributes:
        spellings.setdefault(fold(name), []).append(name)
    for alike in spellings.values():
        if len(alike) > 1:
            yield Finding(
                "note", (), f"{listing(map(quoted, alike))} are different attributes; were they meant to be one?"
            )
