"""What a learner is given and what it gives back, and the steps from its rules to a knowledge base."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from induce.kb.model import Evidence, KnowledgeBase, Risk, Rule, default_prompt
from induce.learn.settings import Progress, Settings
from induce.learn.source import Source
from induce.learn.trace import Trace
from induce.learn.tree import Tree, leaves, shortest_form, tidy_branches
from induce.tables.table import Array, Table
from induce.words import printable

MOST_VALUES_LISTED = 20
_COUNT_DECIMALS = 3
_DEFAULTS = Settings()


class Job(NamedTuple):
    table: Table
    """Every row for an exact model. For a pruned one, a weighted sample if there are very many."""
    source: Source
    """For counts over every row."""
    settings: Settings
    progress: Progress
    trace: Trace = None


class Model(NamedTuple):
    kb: KnowledgeBase
    tree: Tree | None = None
    wrong: float = 0
    """How many of the table's own rows the rules get wrong, if they conclude a class."""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    """Further lines for the summary."""
    method: str = ""
    exact: bool = False
    reason: str = ""
    """Why the rules are exact, or why they are pruned."""


def numbered(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    return tuple(rule._replace(number=number) for number, rule in enumerate(rules, 1))


def knowledge_base(
    rules: Sequence[Rule], values: Mapping[str, tuple[str, ...]], settings: Settings = _DEFAULTS
) -> KnowledgeBase:
    """The rules numbered, with the prompts, the lists among `values`, the costs and the risk that they need."""
    goal, tested = rules[0].attribute, dict.fromkeys(test.attribute for rule in rules for test in rule.conditions)
    return KnowledgeBase(
        numbered(rules),
        # The 1986 program wrote its prompts last used first.
        {name: printable(default_prompt(name)) for name in reversed(tested)},
        {name: values[name] for name in [*tested, goal] if name in values},
        costs={name: cost for name, cost in (settings.question_costs or {}).items() if name in tested},
        risks={goal: Risk(settings.risk)} if isinstance(settings.risk, str) else {},
    )


def shown_count(weight: float) -> float:
    """A whole number where it is one, and otherwise without the noise that adding up weights leaves."""
    rounded = round(weight, _COUNT_DECIMALS) or float(f"{weight:.1g}")
    return int(rounded) if rounded == int(rounded) else rounded


def evidence_of(counts: Array, value: str, classes: Sequence[str]) -> Evidence:
    """For a rule that concludes `value`, and decides so many rows of each class. The commonest others come first."""
    present = sorted(counts.nonzero()[0].tolist(), key=lambda label: -counts[label])
    shown = {classes[label]: shown_count(float(counts[label])) for label in present}
    decided = shown_count(sum(shown.values()))
    return Evidence(shown.pop(value, 0), decided, tuple(shown.items()))


def counts_of(job: Job, rules: Sequence[Rule]) -> Array:
    return job.source.tally(KnowledgeBase(numbered(rules))).counts


def with_evidence(job: Job, rules: Sequence[Rule], counts: Array) -> list[Rule]:
    classes = job.table.classes.values
    return [
        rule._replace(evidence=evidence_of(own, rule.value, classes)) for rule, own in zip(rules, counts, strict=False)
    ]


def errors_of(job: Job, rules: Sequence[Rule], counts: Array) -> float:
    """The weight of the rows that the rules get wrong, now that their evidence can guide their guesses."""
    if counts[-1].any():
        return job.source.tally(knowledge_base(rules, {}, job.settings)).wrong
    return sum(rule.votes.decided - rule.votes.right for rule in rules)


def counted(job: Job, rules: Sequence[Rule]) -> tuple[list[Rule], float]:
    """The rules with their evidence, and the weight of the rows that they get wrong."""
    counts = counts_of(job, rules)
    rules = with_evidence(job, rules, counts)
    return rules, errors_of(job, rules, counts)


def listed_values(table: Table, rules: Sequence[Rule]) -> dict[str, tuple[str, ...]]:
    """The `Values` lists. A long one would publish names or addresses that no rule needs, so that column stays open."""
    named: dict[str, set[str]] = {}
    for test in (test for rule in rules for test in rule.conditions):
        named.setdefault(test.attribute, set()).update(test.values)
    lists = {
        column.name: column.values
        for column in table.attributes
        if len(column.values) <= max(MOST_VALUES_LISTED, len(named.get(column.name, ())))
    }
    if table.target:
        lists[table.target.name] = table.target.values
    return {name: values for name, values in lists.items() if values}


def model_of_records(job: Job, rules: Sequence[Rule], wrong: float, tree: Tree | None = None) -> Model:
    """Rules that were learned from records get lists of the values there can be."""
    values = listed_values(job.table, rules)
    rules = [rule._replace(conditions=tuple(shortest_form(it, values) for it in rule.conditions)) for rule in rules]
    if tree:
        for (_, leaf), rule in zip(leaves(tree), rules, strict=True):
            leaf.value, leaf.evidence = rule.value, rule.evidence
        tidy_branches(tree, values)
    return Model(knowledge_base(rules, values, job.settings), tree, wrong)
