"""What a learner is given and what it gives back, and the steps from its rules to a knowledge base."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from induce.kb.model import Evidence, KnowledgeBase, Rule, default_prompt
from induce.learn.settings import Progress, Settings
from induce.learn.source import Source
from induce.learn.tree import Tree, leaves, shortest_form, tidy_branches
from induce.tables.table import Array, Table
from induce.words import printable


class Job(NamedTuple):
    table: Table
    """Every row for an exact model. For a pruned one, a weighted sample if there are very many."""
    source: Source
    """For counts over every row."""
    settings: Settings
    progress: Progress


class Model(NamedTuple):
    kb: KnowledgeBase
    tree: Tree | None = None
    wrong: float = 0
    """How many of the table's own rows the rules get wrong, if they conclude a class."""
    warnings: Sequence[str] = ()
    method: str = ""
    exact: bool = False
    reason: str = ""
    """Why the rules are exact, or why they are pruned."""


def numbered(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    return tuple(rule._replace(number=number) for number, rule in enumerate(rules, 1))


def knowledge_base(rules: Sequence[Rule], values: Mapping[str, tuple[str, ...]]) -> KnowledgeBase:
    """The rules numbered, with a prompt for each attribute that they test, and the lists among `values` they need."""
    tested = dict.fromkeys(test.attribute for rule in rules for test in rule.conditions)
    # The 1986 program wrote its prompts last used first.
    prompts = {name: printable(default_prompt(name)) for name in reversed(tested)}
    listed = {name: values[name] for name in [*tested, rules[0].attribute] if name in values}
    return KnowledgeBase(numbered(rules), prompts, listed)


def evidence_of(counts: Array, value: str, classes: Sequence[str]) -> Evidence:
    """For a rule that concludes `value`, and decides so many rows of each class."""
    return Evidence(int(counts[classes.index(value)]), int(counts.sum()))


def counted(job: Job, rules: Sequence[Rule]) -> tuple[list[Rule], float]:
    """The rules with their evidence, and how many rows they get wrong once that guides their guesses."""
    tally, classes = job.source.tally(KnowledgeBase(numbered(rules))), job.table.classes.values
    rules = [
        rule._replace(evidence=evidence_of(counts, rule.value, classes))
        for rule, counts in zip(rules, tally.counts, strict=False)
    ]
    if tally.counts[-1].any():
        tally = job.source.tally(KnowledgeBase(numbered(rules)))
    return rules, tally.wrong


def model_of_records(job: Job, rules: Sequence[Rule], wrong: float, tree: Tree | None = None) -> Model:
    """Rules that were learned from records get lists of the values there can be."""
    values = {column.name: column.values for column in (*job.table.attributes, job.table.classes) if column.values}
    rules = [rule._replace(conditions=tuple(shortest_form(it, values) for it in rule.conditions)) for rule in rules]
    if tree:
        for (_, leaf), rule in zip(leaves(tree), rules, strict=True):
            leaf.evidence = rule.evidence
        tidy_branches(tree, values)
    return Model(knowledge_base(rules, values), tree, wrong)
