"""A finished tree, its rules, and its picture as an s-expression."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from induce.kb.model import Condition, Evidence, Op, Rule
from induce.kb.writer import evidence_text, name_text, predicate_text, string_text, value_text

_DEEPEST_INDENT = 240
_WIDEST_ALIGNED = 24


class Tree:
    """A leaf with a class, or a question with a branch for each answer."""

    __slots__ = ("branches", "evidence", "value")

    def __init__(self, value: str = "", branches: Sequence[tuple[Condition, "Tree"]] = ()) -> None:
        self.value, self.branches = value, list(branches)
        self.evidence: Evidence | None = None

    def collapse(self) -> None:
        """Become a leaf if every branch is a leaf with the same class."""
        children = [child for _, child in self.branches]
        if children and all(not child.branches and child.value == children[0].value for child in children):
            self.value, self.branches = children[0].value, []

    def collapse_all(self) -> None:
        for _, child in self.branches:
            child.collapse_all()
        self.collapse()


def _bounds_above(test: Condition) -> bool:
    return test.op in (Op.LT, Op.LE)


def _combined(old: Condition, new: Condition) -> Condition:
    """One condition for two on the same attribute (and, for numbers, the same side)."""
    if old.op is Op.KNOWN:
        return new
    if new.compares:
        sign = 1 if _bounds_above(new) else -1
        return min(old, new, key=lambda test: (sign * test.bound, test.op in (Op.LE, Op.GE)))
    if old.op is Op.IS_NOT and new.op is Op.IS_NOT:
        return old._replace(values=tuple(dict.fromkeys(old.values + new.values)))
    listed, other = (old, new) if old.op is Op.IS else (new, old)
    others = set(other.values)
    return listed._replace(values=tuple(value for value in listed.values if (value in others) == (other.op is Op.IS)))


def with_condition(conditions: tuple[Condition, ...], new: Condition) -> tuple[Condition, ...]:
    """The conditions and one more, with no attribute bounded twice on the same side.

    Some case must meet them all, so where no value can, that case is a blank.
    """
    places = [at for at, old in enumerate(conditions) if old.attribute == new.attribute]
    if not places:
        return (*conditions, new)
    merged = list(conditions)
    same = [*(conditions[at] for at in places), new]
    if new.op is not Op.KNOWN:
        alike = (at for at in places if merged[at].op is Op.KNOWN or _bounds_above(merged[at]) == _bounds_above(new))
        if (place := next(alike, None)) is None:
            places.append(len(merged))
            merged.append(new)
        else:
            merged[place] = _combined(merged[place], new)
    no_value_left = merged[places[0]].op is Op.IS and not merged[places[0]].values
    if no_value_left or any(test.op is Op.UNKNOWN for test in same):
        return (*(old for old in conditions if old.attribute != new.attribute), Condition(new.attribute, Op.UNKNOWN))
    takes_blanks = all(test.or_unknown for test in same)
    for at in places:
        if merged[at].or_unknown != takes_blanks:
            merged[at] = merged[at]._replace(or_unknown=takes_blanks)
    return tuple(merged)


def shortest_form(condition: Condition, values: Mapping[str, tuple[str, ...]]) -> Condition:
    """`is not c` for `is one of a, b`, and the reverse, where `Values` makes them the same."""
    if not condition.values or condition.attribute not in values:
        return condition
    listed = set(condition.values)
    inside = tuple(value for value in values[condition.attribute] if (value in listed) == (condition.op is Op.IS))
    outside = tuple(value for value in values[condition.attribute] if (value in listed) != (condition.op is Op.IS))
    if inside and (len(inside) <= len(outside) or not outside):
        return condition._replace(op=Op.IS, values=inside)
    return condition._replace(op=Op.IS_NOT, values=outside)


def leaves(tree: Tree) -> Iterator[tuple[tuple[Condition, ...], Tree]]:
    stack: list[tuple[tuple[Condition, ...], Tree]] = [((), tree)]
    while stack:
        conditions, node = stack.pop()
        if not node.branches:
            yield conditions, node
        stack += [(with_condition(conditions, test), child) for test, child in reversed(node.branches)]


def rules_of(tree: Tree, goal: str) -> list[Rule]:
    return [
        Rule(number, conditions, goal, leaf.value, leaf.evidence)
        for number, (conditions, leaf) in enumerate(leaves(tree), 1)
    ]


def tidy_branches(tree: Tree, values: Mapping[str, tuple[str, ...]]) -> None:
    """Make one question of a run of questions about a symbol, and name only the values that can reach a branch."""
    stack = [(tree, dict(values))]
    while stack:
        node, possible = stack.pop()
        pending, node.branches = node.branches[::-1], []
        while pending:
            test, child = pending.pop()
            if child.branches and child.branches[0][0].attribute == test.attribute and test.attribute in values:
                pending += [(with_condition((test,), inner)[0], below) for inner, below in reversed(child.branches)]
                continue
            node.branches.append((shortest_form(test, possible), child))
            listed = set(test.values) if test.attribute in values else set()
            narrowed = (
                {test.attribute: tuple(v for v in possible[test.attribute] if (v in listed) == (test.op is Op.IS))}
                if listed
                else {}
            )
            stack.append((child, possible | narrowed))


def _atom(text: str, written: Callable[[str], str]) -> str:
    """As in a `.kb`, but with parentheses inside quotes too, so that the expression stays balanced."""
    return string_text(text) if any(mark in text for mark in '()"') else written(text)


def _width(text: str) -> int:
    """The columns that the text takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(it) in "WF") for it in text if not unicodedata.combining(it))


def _branch_label(condition: Condition) -> str:
    if not condition.values:
        return predicate_text(condition).removeprefix("is ")
    values = ", ".join(_atom(value, value_text) for value in condition.values)
    words = "" if condition.op is Op.IS else "not " if len(condition.values) == 1 else "none of "
    return words + values + " or ?" * condition.or_unknown


def tree_lines(tree: Tree, goal: str, remarks: Mapping[Tree, str] | None = None) -> Iterable[str]:
    """One line a leaf. As in the 1986 manual, a node's leaves come before its subtrees."""
    stack = [(tree, "", 0)]
    while stack:
        node, text, closing = stack.pop()
        if not node.branches:
            evidence = f" {evidence_text(node.evidence._replace(others=()))}" if node.evidence else ""
            remark = remarks[node] if remarks else ""
            leaf = f"({_atom(goal, name_text)} ({_atom(node.value, value_text)}){evidence}{remark})"
            yield text + leaf + ")" * closing
            continue
        name = node.branches[0][0].attribute
        text += f"({_atom(name, name_text)} "
        branches = sorted(node.branches, key=lambda branch: bool(branch[1].branches))
        labels = [_branch_label(condition) for condition, _ in branches]
        widest = max((width for width in map(_width, labels) if width <= _WIDEST_ALIGNED), default=0)
        indent = " " * min(_width(text), _DEEPEST_INDENT)
        for position, label in reversed(list(enumerate(labels))):
            opening = f"{indent if position else text}({label}{' ' * (widest - _width(label))} "
            stack.append((branches[position][1], opening, closing + 2 if position == len(branches) - 1 else 1))
