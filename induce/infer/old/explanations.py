"""Why a question is asked, how a conclusion was reached, and why another was not."""

from induce.infer.old.consultation import Consultation, Prompt
from induce.infer.old.domain import NO_VALUE, UNKNOWN
from induce.infer.old.engine import State
from induce.kb.model import Condition, Rule
from induce.kb.writer import conclusion_text, condition_text, name_text, value_text
from induce.values import spell
from induce.words import Matcher, count, fold, listing, quoted, suggestion

_MOST_RULES_SHOWN = 8
_DEEPEST_INDENT = 12


def _truth(session: Consultation, state: State, test: Condition) -> bool | None:
    cell = state.cells.get(test.attribute)
    if cell is None or (cell == UNKNOWN and not test.mentions_unknown):
        return None
    return bool(session.engine.domains[test.attribute].holds(test)[cell])


def _fact(session: Consultation, state: State, name: str) -> str:
    """What is known about an attribute, and from where."""
    cell, shown = state.cells.get(name), name_text(name)
    if name in session.engine.stages and cell is not None and (rule := session.engine.outcome(state, name).rule):
        return _headline(rule)
    if cell is None:
        return f"{shown} was not needed"
    if cell in (UNKNOWN, NO_VALUE):
        return f"{shown} is unknown" if cell == UNKNOWN else f"no rule gives {shown} a value"
    value = spell(session.answers[name], session.kb.attributes[name].kind)
    return f"you said {conclusion_text(name, value)}"


def _headline(rule: Rule) -> str:
    return f"{conclusion_text(rule.attribute, rule.value)}, by rule {rule.number}"


def why(session: Consultation, prompt: Prompt) -> list[str]:
    state = session.state
    lines: list[str] = []
    for rule in reversed(prompt.trying):
        lead = "That in turn is needed for" if lines else "I am trying"
        lines.append(f"{lead} rule {rule.number}, which concludes {conclusion_text(rule.attribute, rule.value)}.")
        for test in rule.conditions:
            truth, settled = _truth(session, state, test), test.attribute in state.cells
            lines.append(
                f"  {'known:' if truth else 'unknown:' if settled else 'still needed:':14}{condition_text(test)}"
            )
    if prompt.attribute in session.engine.stages:
        lines.insert(0, f"No rule gives {name_text(prompt.attribute)} a value, so I have to ask.")
    return lines


def how(session: Consultation) -> list[str]:
    state, outcome = session.state, session.outcome
    if outcome.rule is None:
        if not outcome.candidates:
            return [
                "Every rule is false:",
                *_failures(session, state, session.goal, session.kb.rules_for[session.goal]),
            ]
        lines = ["No rule is certain. These remain" + (", and vote with their evidence:" if outcome.guessed else ":")]
        return lines + _failures(session, state, session.goal, list(outcome.candidates))
    lines, proved = [], set()
    stack: list[tuple[int, Rule | str]] = [(0, outcome.rule)]
    while stack:
        depth, step = stack.pop()
        indent = "  " * min(depth, _DEEPEST_INDENT)
        if isinstance(step, str):
            lines.append(indent + step)
            continue
        evidence = (
            f" (right in {step.evidence.right:,} of {count(step.evidence.decided, 'case')})" if step.evidence else ""
        )
        lines.append(
            f"{indent}{_headline(step)}{evidence}, because"
            + (":" if step.conditions else " no earlier rule concludes otherwise")
        )
        for test in reversed(step.conditions):
            name = test.attribute
            below = session.engine.outcome(state, name).rule if name in session.engine.stages else None
            if below and name not in proved and name not in session.engine.circular:
                proved.add(name)
                stack.append((depth + 1, below))
            else:
                stack.append((depth + 1, f"{condition_text(test)} ({_fact(session, state, name)})"))
    return lines


def _failures(session: Consultation, state: State, goal: str, rules: list[Rule]) -> list[str]:
    """What stands in each rule's way, the rules that came nearest first."""
    truths = {rule: [(test, _truth(session, state, test)) for test in rule.conditions] for rule in rules}
    nearest = sorted(rules, key=lambda rule: sum(truth is False for _, truth in truths[rule]))
    winner, lines = session.engine.outcome(state, goal).rule, []
    for rule in nearest[:_MOST_RULES_SHOWN]:
        false = [test for test, truth in truths[rule] if truth is False]
        undecided = [test for test, truth in truths[rule] if truth is None]
        order = session.kb.rules_for[goal]
        if winner and not false and order.index(winner) < order.index(rule):
            reason = f"comes after rule {winner.number}, which holds"
        elif blockers := false or undecided:
            facts = dict.fromkeys(_fact(session, state, test.attribute) for test in blockers)
            reason = f"needs {' and '.join(map(condition_text, blockers))}, but {listing(facts)}"
        else:
            reason = "holds, unless an earlier rule does"
        lines.append(f"  rule {rule.number} ({value_text(rule.value)}) {reason}")
    hidden = len(rules) - _MOST_RULES_SHOWN
    return lines + [f"  and {count(hidden, 'more rule')}"] * (hidden > 0)


def why_not(session: Consultation, text: str) -> list[str]:
    """`text` is a value of the goal or of a sub-goal, alone or as `ATTRIBUTE is VALUE`."""
    conclusions: dict[str, tuple[str, str]] = {}
    for name, stage in session.engine.stages.items():
        for value in stage.concluding:
            conclusions[value] = conclusions[f"{name} is {value}"] = (name, value)
    begun = [value for value in session.engine.top.concluding if fold(value).startswith(fold(text))]
    found = Matcher(conclusions).find(text)
    if found is None and len(begun) == 1:
        found = begun[0]
    if found is None:
        return [f"No rule concludes {quoted(text)}; {suggestion(text, session.engine.top.concluding)}"]
    name, value = conclusions[found]
    state = session.state
    concluded = session.engine.outcome(state, name)
    if concluded.value == value and concluded.rule:
        return [f"But {_headline(concluded.rule)}."]
    rules = [rule for rule in session.kb.rules_for[name] if rule.value == value]
    return [f"For {conclusion_text(name, value)}:", *_failures(session, state, name, rules)]


def verdict(session: Consultation) -> list[str]:
    """The result. Its first line is the conclusion alone."""
    outcome, goal = session.outcome, session.goal
    lines = ["No conclusion." if outcome.value is None else f"{goal} is {outcome.value}"]
    if rule := outcome.rule:
        evidence = (
            f", which was right in {rule.votes.right:,} of {count(rule.votes.decided, 'case')}" if rule.evidence else ""
        )
        lines.append(f"Confidence {outcome.confidence:.0%}, by rule {rule.number}{evidence}.")
    elif outcome.candidates:
        if outcome.guessed:
            lines.append(f"This is a guess, with confidence {outcome.confidence:.0%}.")
        unknowns = session.unknowns()
        waiting = session.state.standings[goal].waiting
        ending = f"; finding out {listing(unknowns)} would {'help to ' * bool(waiting)}settle it" if unknowns else ""
        circle = "" if unknowns else "; the rules for it go round in a circle"
        lines.append(f"{goal} may be {listing(session.possibilities(), last='or')}{ending}{circle}.")
    else:
        lines.append(f"No rule for {goal} fits these answers.")
    return [*lines, "", session.advice] if session.advice else lines
