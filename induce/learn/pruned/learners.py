"""The pruned methods, each from a job to a model."""

import numpy as np

from induce.kb.model import Rule
from induce.learn import tuning
from induce.learn.deciding import conclusions
from induce.learn.model import Job, Model, counts_of, errors_of, model_of_records, with_evidence
from induce.learn.objective import ClassObjective, Errors, LogLoss
from induce.learn.pruned.finishing import Finisher
from induce.learn.pruned.pilot import with_brevity_for_signal
from induce.learn.pruned.sample import Sample, draw_sample, usable_columns
from induce.learn.tree import Tree, leaves, rules_of
from induce.learn.weights import class_sizes
from induce.tables.table import Array


def _objective(job: Job) -> ClassObjective:
    """Counting errors never sets apart a group in which a rare class is merely likelier, and log loss does."""
    sizes, settings = class_sizes(job.table), job.settings
    if settings.risk:
        return LogLoss(sizes, job.table.classes.values.index(str(settings.risk)))
    present = sizes[sizes > 0]
    if settings.balance and present.min() < tuning.UNEVEN_SHARE * present.mean():
        return LogLoss(sizes)
    return Errors(len(sizes))


def _sample(job: Job, objective: ClassObjective, shape: str, rng: np.random.Generator) -> Sample:
    sample = draw_sample(job.table, objective, shape, job.settings, rng)
    return with_brevity_for_signal(sample) if isinstance(objective, LogLoss) else sample


def _concluded(job: Job, rules: list[Rule], counts: Array) -> list[Rule]:
    values = conclusions(counts[:-1], job.table, job.settings)
    return [rule._replace(conclusion=value) for rule, value in zip(rules, values, strict=True)]


def _decides_afterwards(job: Job) -> bool:
    return bool(job.settings.risk or job.settings.balance)


def tree(job: Job) -> Model:
    if job.table.target and job.table.target.ordered:
        from induce.learn.pruned.constants import tree_of_constants

        return tree_of_constants(job)
    from induce.learn.pruned.tree_search import search_tree

    table, settings, goal = job.table, job.settings, job.table.classes.name
    found = Tree(table.classes.values[int(class_sizes(table).argmax())])
    if usable_columns(table):
        rng = np.random.default_rng(settings.seed)
        sample = _sample(job, _objective(job), "tree", rng)
        found = Finisher(table, sample).tree(search_tree(sample, settings, rng, job.progress, job.trace))
    rules = rules_of(found, goal)
    counts = counts_of(job, rules)
    if _decides_afterwards(job):
        rules = _concluded(job, rules, counts)
        for (_, leaf), rule in zip(leaves(found), rules, strict=True):
            leaf.value = rule.value
    if settings.balance and not settings.risk:
        found.collapse_all()
        counts = counts_of(job, rules := rules_of(found, goal))
    rules = with_evidence(job, rules, counts)
    return model_of_records(job, rules, errors_of(job, rules, counts), found)


def _tidied(job: Job, rules: list[Rule]) -> tuple[list[Rule], Array]:
    """A list and its counts, without the rules that decide no row or that only repeat the `Otherwise` after them."""
    while True:
        counts = counts_of(job, rules)
        busy = [rule for rule, own in zip(rules, counts, strict=False) if own.any()] or rules[-1:]
        while len(busy) > 1 and busy[-2].value == busy[-1].value:
            busy.pop()
        if len(busy) == len(rules):
            return rules, counts
        rules = [*busy[:-1], busy[-1]._replace(conditions=())]


def rule_list(job: Job) -> Model:
    from induce.learn.pruned.list_search import search_list

    table, settings, classes = job.table, job.settings, job.table.classes
    rules = [Rule(0, (), classes.name, classes.values[int(class_sizes(table).argmax())])]
    if usable_columns(table):
        rng, objective = np.random.default_rng(settings.seed), _objective(job)
        sample = _sample(job, objective, "list", rng)
        drafts = search_list(sample, objective, settings, rng, job.progress, job.trace)
        rules = Finisher(table, sample).rule_list(drafts, settings.max_depth)
    rules, counts = _tidied(job, rules)
    if _decides_afterwards(job):
        rules = _concluded(job, rules, counts)
    if settings.balance and not settings.risk:
        rules, counts = _tidied(job, rules)
    rules = with_evidence(job, rules, counts)
    return model_of_records(job, rules, errors_of(job, rules, counts))
