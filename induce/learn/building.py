"""From a table to a knowledge base, by any of the methods."""

from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.kb.model import KnowledgeBase, Rule, default_prompt
from induce.learn.id3 import ExactTree, grow_exact
from induce.learn.settings import METHODS, Progress, Settings, unwatched
from induce.learn.tree import Tree, leaves, rules_of, shortest_form, tidy_branches
from induce.tables.table import EXACT_BELOW_ROWS, Table
from induce.words import count, listing, on_lines, printable, quoted

MAX_CLASSES = 5000
MAX_PRUNED_CLASSES = 1000
_CONTRADICTIONS_SHOWN = 5
_DEFAULTS = Settings()


class Model(NamedTuple):
    kb: KnowledgeBase
    tree: Tree | None
    exact: bool
    reason: str
    """Why the rules are exact, or why they are pruned."""
    wrong: int
    """How many of the table's own rows the rules get wrong."""
    warnings: list[str]


def exact_or_pruned(table: Table, settings: Settings) -> tuple[bool, str]:
    limits = settings.max_rules or settings.max_depth or settings.balance
    if limits and (settings.exact or settings.method not in ("tree", "rules")):
        other = "--exact" if settings.exact else f"--method {settings.method}"
        raise InduceError(
            f"--max-rules, --max-depth and --balance shape a pruned tree or rule list, so cannot go with {other}"
        )
    if settings.exact is not None or limits:
        return bool(settings.exact), "as asked"
    if table.examples:
        return True, "as for any .ex file"
    if len(table) < EXACT_BELOW_ROWS:
        return True, f"as for any table of under {EXACT_BELOW_ROWS} rows"
    sizes = np.bincount(table.classes.data)
    if 2 * sizes[sizes <= 2].sum() > len(table):
        return True, "as most classes have only a row or two"
    return False, "for accuracy on new cases"


def _limit_classes(table: Table, most: int, words: str) -> None:
    if len(table.classes.values) > most:
        cause = f"{quoted(table.classes.name)} has {len(table.classes.values):,} classes; {words} {most:,}"
        raise InduceError(f"{cause}. Is --class needed?", table.source)


def _knowledge_base(rules: list[Rule], values: dict[str, tuple[str, ...]]) -> KnowledgeBase:
    tested = dict.fromkeys(test.attribute for rule in rules for test in rule.conditions)
    # The 1986 program wrote its prompts last used first.
    prompts = {name: printable(default_prompt(name)) for name in reversed(tested)}
    listed = {name: values[name] for name in [*tested, rules[0].attribute] if name in values}
    return KnowledgeBase(tuple(rule._replace(number=at) for at, rule in enumerate(rules, 1)), prompts, listed)


def _contradiction_warnings(table: Table, grown: ExactTree) -> list[str]:
    classes, warnings = table.classes, []
    for rows in grown.contradictions[:_CONTRADICTIONS_SHOWN]:
        values = listing(dict.fromkeys(str(classes.value_at(row)) for row in rows))
        lines = on_lines(table.lines[list(rows)].tolist(), 8)
        warnings.append(f"{lines} contradict each other: the same case is given {quoted(classes.name)} {values}")
    if (more := len(grown.contradictions) - _CONTRADICTIONS_SHOWN) > 0:
        warnings.append(f"and {count(more, 'more contradiction')}")
    return warnings


def _last_resort_warnings(table: Table, kb: KnowledgeBase) -> list[str]:
    tested = {test.attribute for test in kb.conditions()}
    names = [quoted(column.name) for column in table.attributes if column.set_aside and column.name in tested]
    return [f"used {listing(names)} as a last resort: nothing else tells some examples apart"] if names else []


def _exact(table: Table, method: str, reason: str, progress: Progress) -> Model:
    grown, classes = grow_exact(table, progress), table.classes
    warnings = _contradiction_warnings(table, grown)
    tree: Tree | None = grown.tree
    if method == "rules":
        from induce.learn.exact_list import exact_list

        rules, tree = exact_list(table, grown), None
        # The leaves' evidence does not fit shortened rules. Scoring counts afresh, but takes `*` for unknown.
        if warnings and all(column.stars is None for column in table.attributes):
            return _measured(table, rules, None, True, reason)._replace(warnings=warnings)
    else:
        rules = rules_of(grown.tree, classes.name)
    wrong = {
        row
        for leaf, rows in grown.rows.items()
        if leaf.evidence
        for row in rows[classes.data[rows] != classes.values.index(leaf.value)].tolist()
    }
    return Model(_knowledge_base(rules, {}), tree, True, reason, len(wrong), warnings)


def _pruned(table: Table, settings: Settings, progress: Progress) -> tuple[list[Rule], Tree | None]:
    from induce.learn import list_search, tree_search
    from induce.learn.baselines import zero_r
    from induce.learn.evidence import with_blanks_barred
    from induce.learn.finishing import finish_list, finish_tree
    from induce.learn.sample import draw_sample

    classes = table.classes
    _limit_classes(table, MAX_PRUNED_CLASSES, "pruning takes up to")
    if not (width := sum(not column.set_aside for column in table.attributes)):
        rules = zero_r(table)
        return rules, Tree(rules[0].value) if settings.method == "tree" else None
    rng = np.random.default_rng(settings.seed)
    most_rows = (tree_search if settings.method == "tree" else list_search).MOST_ROWS
    # Wide tables and many classes make each row dearer.
    most_rows = max(10_000, int(most_rows * min(1, 40 / width, 100 / len(classes.values))))
    sample = draw_sample(table, int(most_rows * max(1, settings.effort)), settings.balance, rng)
    scales = sample.grid.scales
    sizes = np.bincount(classes.data, minlength=len(classes.values))
    weights = 1 / np.maximum(sizes, 1) if settings.balance else np.ones(len(sizes))
    if settings.method == "tree":
        tree = finish_tree(tree_search.search_tree(sample, settings, rng, progress), scales, table, weights)
        return rules_of(tree, classes.name), tree
    rules = finish_list(*list_search.search_list(sample, settings, rng, progress), scales, table, weights)
    telling = {scale.column.name for scale in scales if scale.telling_blanks}
    part = table.take(np.arange(0, len(table), 1 + len(table) // 10_000))
    return with_blanks_barred(rules, part, telling, sample.price + len(part) / 1000, settings.max_depth), None


def _measured(
    table: Table, rules: list[Rule], tree: Tree | None, exact: bool, reason: str, shorten: bool = False
) -> Model:
    """Rules for records get their evidence, and lists of the values there can be."""
    from induce.learn.evidence import try_rules, without_idle_rules

    trial = try_rules(rules, table)
    while shorten and len(shorter := without_idle_rules(rules, trial.evidence)) < len(rules):
        rules, trial = shorter, try_rules(shorter, table)
    values = {} if exact else {c.name: c.values for c in (*table.attributes, table.classes) if c.values}
    rules = [
        rule._replace(
            conditions=tuple(shortest_form(test, values) for test in rule.conditions),
            evidence=None if exact and evidence.right == evidence.decided else evidence,
        )
        for rule, evidence in zip(rules, trial.evidence, strict=True)
    ]
    if tree:
        for (_, leaf), rule in zip(leaves(tree), rules, strict=True):
            leaf.evidence = rule.evidence
        tidy_branches(tree, values)
    return Model(_knowledge_base(rules, values), tree, exact, reason, trial.wrong, [])


def _by_method(table: Table, settings: Settings, progress: Progress) -> Model:
    exact, reason = exact_or_pruned(table, settings)
    if settings.method == "prism":
        from induce.learn.prism import prism

        model = _measured(table, prism(table, progress), None, exact, reason)
        if exact and model.wrong:
            model.warnings.extend(_contradiction_warnings(table, grow_exact(table)))
        return model
    if settings.method in ("oner", "zeror"):
        from induce.learn.baselines import one_r, zero_r

        return _measured(table, (one_r if settings.method == "oner" else zero_r)(table), None, False, reason)
    if exact:
        return _exact(table, settings.method, reason, progress)
    return _measured(table, *_pruned(table, settings, progress), False, reason, shorten=settings.method == "rules")


def build_model(table: Table, settings: Settings = _DEFAULTS, progress: Progress = unwatched) -> Model:
    if settings.method not in METHODS:
        raise InduceError(f"the method must be {listing(METHODS, last='or')}, not {quoted(settings.method)}")
    _limit_classes(table, MAX_CLASSES, "the limit is")
    model = _by_method(table, settings, progress)
    model.warnings.extend(_last_resort_warnings(table, model.kb))
    return model
