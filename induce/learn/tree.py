"""A finished tree, its rules, and its picture as an s-expression."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from induce.kb.model import Condition, Evidence, Op, Rule
from induce.kb.writer import name_text, predicate_text, value_text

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


def _combined(old: Condition, new: Condition) -> Condition:
    """One condition for two on the same attribute (and, for numbers, the same side)."""
    or_unknown = old.or_unknown and new.or_unknown
    if new.compares:
        below = new.op in (Op.LT, Op.LE)
        tightest = min(old, new, key=lambda test: (test.bound if below else -test.bound, test.op in (Op.LE, Op.GE)))
        return tightest._replace(or_unknown=or_unknown)
    if old.op is Op.IS_NOT and new.op is Op.IS_NOT:
        return old._replace(values=tuple(dict.fromkeys(old.values + new.values)), or_unknown=or_unknown)
    listed, other = (old, new) if old.op is Op.IS else (new, old)
    others = set(other.values)
    values = tuple(value for value in listed.values if (value in others) == (other.op is Op.IS))
    return listed._replace(values=values, or_unknown=or_unknown)


def with_condition(conditions: tuple[Condition, ...], new: Condition) -> tuple[Condition, ...]:
    """The conditions and one more, with no attribute bounded twice on the same side."""
    same = [old for old in conditions if old.attribute == new.attribute]
    if new.op is Op.UNKNOWN:
        return (*(old for old in conditions if old not in same), new)
    if new.op is Op.KNOWN and same:
        return tuple(old._replace(or_unknown=False) if old in same else old for old in conditions)
    for old in same:
        if old.op is Op.KNOWN:
            merged = new._replace(or_unknown=False)
        elif old.op is Op.UNKNOWN:
            return conditions
        elif not new.compares or (old.op in (Op.LT, Op.LE)) == (new.op in (Op.LT, Op.LE)):
            merged = _combined(old, new)
        else:
            continue
        return tuple(merged if test is old else test for test in conditions)
    return (*conditions, new)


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


def _atom(text: str, written: str) -> str:
    """Parentheses in a name or value go inside quotes, so that the expression stays balanced."""
    if written == text and any(mark in text for mark in '()"'):
        return name_text(text + "<")[:-2] + '"'
    return written


def _branch_label(condition: Condition) -> str:
    if not condition.values:
        return predicate_text(condition).removeprefix("is ")
    values = ", ".join(_atom(value, value_text(value)) for value in condition.values)
    words = "" if condition.op is Op.IS else "not " if len(condition.values) == 1 else "none of "
    return words + values + " or ?" * condition.or_unknown


def tree_lines(tree: Tree, goal: str) -> Iterable[str]:
    """One line a leaf. As in the 1986 manual, a node's leaves come before its subtrees."""
    stack = [(tree, "", 0)]
    while stack:
        node, text, closing = stack.pop()
        if not node.branches:
            evidence = f" [{node.evidence.right} of {node.evidence.decided}]" if node.evidence else ""
            leaf = f"({_atom(goal, name_text(goal))} ({_atom(node.value, value_text(node.value))}){evidence})"
            yield text + leaf + ")" * closing
            continue
        name = node.branches[0][0].attribute
        text += f"({_atom(name, name_text(name))} "
        branches = sorted(node.branches, key=lambda branch: bool(branch[1].branches))
        labels = [_branch_label(condition) for condition, _ in branches]
        width = max((len(label) for label in labels if len(label) <= _WIDEST_ALIGNED), default=0)
        for position in reversed(range(len(branches))):
            lead = " " * min(len(text), _DEEPEST_INDENT) if position else text
            closes = closing + 2 if position == len(branches) - 1 else 1
            stack.append((branches[position][1], f"{lead}({labels[position]:{width}} ", closes))
