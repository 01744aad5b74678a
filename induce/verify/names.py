"""Faults that show in the text alone: circles, misspelt values, and text that belongs to nothing."""

import re
from collections import Counter
from collections.abc import Iterator

from induce.kb.model import KnowledgeBase, Rule
from induce.values import Kind, parse_ordered
from induce.verify.findings import Finding
from induce.words import fold, listing, nearest, quoted, suggestion

_MOST_VALUES_COMPARED = 200
_LAST_CONCLUSION = re.compile(r'(?i)\n[ \t]*(?:then|otherwise)[ \t]+"?([^\n"]+?)"?[ \t]+is[ \t][^\n]*\Z')
_COMPARISON = re.compile(r"[<>]=? +[-+]?[0-9.]+")


def cycles(kb: KnowledgeBase) -> Iterator[Finding]:
    """One circle for each way back that a depth-first walk meets."""

    def needs(name: str) -> Iterator[tuple[str, Rule]]:
        first: dict[str, Rule] = {}
        for rule in kb.rules_for[name]:
            for test in rule.conditions:
                if test.attribute in kb.rules_for:
                    first.setdefault(test.attribute, rule)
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
                yield Finding(
                    "cycle",
                    tuple(rule.number for rule in rules),
                    f"these rules go round in a circle: {circle}",
                    line=rules[0].line,
                )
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
    uses: dict[str, Counter[str]] = {}
    for test in kb.conditions():
        uses.setdefault(test.attribute, Counter()).update(test.values)
    possible = {name: dict.fromkeys(values) for name, values in kb.values.items()}
    possible |= {
        name: dict.fromkeys(rule.value for rule in rules)
        for name, rules in kb.rules_for.items()
        if name not in possible and not kb.askable(name)
    }
    slips = {name: _slips(counts) for name, counts in uses.items() if name not in possible}
    for rule in kb.rules:
        named = [(test.attribute, value) for test in rule.conditions for value in test.values]
        for name, value in [*named, (rule.attribute, rule.value)]:
            kind = kb.attributes[name].kind
            if name not in possible:
                if close := slips.get(name, {}).get(value):
                    message = (
                        f"only this rule gives {quoted(name)} the value {quoted(value)}; did you mean {quoted(close)}?"
                    )
                    yield Finding("unknown-value", (rule.number,), message, line=rule.line)
            elif value not in possible[name] and (
                kind is Kind.SYMBOL
                or parse_ordered(value, kind) not in [parse_ordered(it, kind) for it in possible[name]]
            ):
                why = "its Values do not list it" if name in kb.values else "no rule concludes that"
                message = f"{quoted(name)} is never {quoted(value)}, as {why}; {suggestion(value, possible[name])}"
                yield Finding("unknown-value", (rule.number,), message, line=rule.line)


def slips_of_syntax(kb: KnowledgeBase) -> Iterator[Finding]:
    """What the grammar accepts, though the writer hardly meant it."""
    texts = {f"Prompt for {quoted(name)}": text for name, text in kb.prompts.items()}
    texts |= {f"Advice for {quoted(value)}": text for (_, value), text in kb.advice.items()}
    for owner, text in texts.items():
        if (found := _LAST_CONCLUSION.search(text)) and found[1] in kb.attributes:
            message = f'the text of the {owner} runs on into a rule; end the text with a line that has only "."'
            yield Finding("swallowed-rule", (), message)
    for rule in kb.rules:
        for test in rule.conditions:
            name = test.attribute
            for value in () if name in kb.values else test.values:
                if _COMPARISON.fullmatch(value):
                    message = f'{quoted(value)} is text here; to compare numbers, leave out "is"'
                elif " or " in value and name not in kb.prompts:
                    message = f'{quoted(value)} is one value; for a choice, write "is one of a, b"'
                else:
                    continue
                yield Finding("note", (rule.number,), message, line=rule.line)


def loose_ends(kb: KnowledgeBase) -> Iterator[Finding]:
    for number, times in Counter(rule.number for rule in kb.rules).items():
        if times > 1:
            yield Finding("note", (number,), f"{times} rules have the number {number}")
    for keyword, names in ("Prompt", kb.prompts), ("Values", kb.values):
        for name in names:
            if name not in kb.attributes:
                yield Finding(
                    "note", (), f"no rule uses the {keyword} for {quoted(name)}; {suggestion(name, kb.attributes)}"
                )
    for name, value in kb.advice:
        concluded = dict.fromkeys(rule.value for rule in kb.rules_for.get(name, ()))
        if value not in concluded:
            hint = suggestion(value, concluded) if concluded else suggestion(name, kb.rules_for)
            yield Finding(
                "unknown-value",
                (),
                f"there is Advice for {quoted(name)} being {quoted(value)}, which no rule concludes; {hint}",
            )
    spellings: dict[str, list[str]] = {}
    for name in kb.attributes:
        spellings.setdefault(fold(name), []).append(name)
    for alike in spellings.values():
        if len(alike) > 1:
            yield Finding(
                "note", (), f"{listing(map(quoted, alike))} are different attributes; were they meant to be one?"
            )
