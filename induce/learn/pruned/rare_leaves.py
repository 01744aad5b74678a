"""Leaves for rare classes, in a tree that keeps its other splits."""

import numpy as np

from induce.learn import tuning
from induce.learn.pruned.rare import ClearRule, clear_rules, rare_labels
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.tree_builder import Node, Path, TreeBuilder, leaf_rows
from induce.tables.table import Array


def _under_rules(builder: TreeBuilder, tree: Node, rules: list[ClearRule], rows: Array, path: Path) -> Node:
    """The tree under the tests of the rules, so that the cases they pick out get their classes."""
    if not rules or not len(rows):
        return builder.fit(tree, rows, path, builder.prices.of_next_condition(tree.conditions))
    rule = rules[0]
    if not rule.tests:
        return Node(rule.value, 0.0, 1, path.conditions.bit_count())
    test, yes = rule.tests[0], builder.grid.answers(rule.tests[0], rows)
    if not yes.any():
        return _under_rules(builder, tree, rules[1:], rows, path)
    passed = [rule._replace(tests=rule.tests[1:]), *rules[1:]]
    first = _under_rules(builder, tree, passed, rows[yes], builder.after(path, test, True))
    second = _under_rules(builder, tree, rules[1:], rows[~yes], builder.after(path, test, False))
    return builder.joined(second, test, first, second)


def _label(builder: TreeBuilder, leaf: Node) -> int:
    return int(builder.objective.merits(leaf.value).argmax())


def _mended(builder: TreeBuilder, node: Node, rows: Array, path: Path, rare: set[int], lender: Node | None) -> Node:
    """Setting a rare class apart cuts a few other rows off too, too few to pay for the splits that the rest get.

    Their leaves borrow the subtree that the rest went to, where that does much better.
    """
    if node.test is None or node.as_leaf is None:
        if lender is None or _label(builder, node) in rare:
            return node
        borrowed = builder.fit(lender, rows, path, 0)
        wanted = max(tuning.CLEAR_ROWS, tuning.MISSED_SHARE * builder.weights.take(rows).sum())
        return borrowed if builder.priced(node, 0) - builder.priced(borrowed, 0) >= wanted else node
    yes = builder.grid.answers(node.test, rows)
    children = []
    for answer, child, other in zip((True, False), node.children, node.children[::-1], strict=True):
        part = rows[yes == answer]
        leaves = leaf_rows(child, builder.grid, part) if lender is None and 2 * len(part) < len(rows) else []
        lends = other if any(_label(builder, leaf) in rare for leaf, _ in leaves) else lender
        children.append(_mended(builder, child, part, builder.after(path, node.test, answer), rare, lends))
    return builder.joined(node.as_leaf, node.test, *children)


def with_rare_classes(builder: TreeBuilder, tree: Node, sample: Sample, rng: np.random.Generator) -> Node:
    if not (rare := rare_labels(sample)):
        return tree

    def fits(larger: Node, sure: bool) -> bool:
        roomy = sure or larger.leaves <= tuning.LEAVES_FOR_MORE
        return roomy and larger.leaves <= builder.most_leaves and larger.depth() <= builder.deepest

    predicted = np.empty(len(sample.real), int)
    for leaf, rows in leaf_rows(tree, sample.real, np.arange(len(sample.real))):
        predicted[rows] = _label(builder, leaf)
    rules, kept = clear_rules(sample, predicted, rng), tree
    for count in range(1, len(rules) + 1):
        if not fits(
            whole := _under_rules(builder, tree, rules[:count], builder.rows, Path()), count <= tuning.SURE_CLEAR_RULES
        ):
            break
        kept = whole
    if fits(kept, False) and fits(mended := _mended(builder, kept, builder.rows, Path(), set(rare), None), False):
        return mended
    return kept
