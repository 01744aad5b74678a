"""The pruned methods, each from a job to a model."""

import numpy as np

from induce.kb.model import Rule
from induce.learn import tuning
from induce.learn.classic.baselines import zero_r
from induce.learn.model import Job, Model, counted, model_of_records
from induce.learn.objective import Errors
from induce.learn.pruned.finishing import Finisher
from induce.learn.pruned.sample import Sample, draw_sample
from induce.learn.source import class_sizes
from induce.learn.tree import Tree, rules_of


def _width(job: Job) -> int:
    return sum(not column.set_aside for column in job.table.attributes)


def _prepare(job: Job, most_rows: int, brevity: tuning.Brevity, rng: np.random.Generator) -> tuple[Sample, Finisher]:
    table, settings = job.table, job.settings
    objective = Errors(len(table.classes.values))
    room = min(1, tuning.ROOMY_COLUMNS / _width(job), tuning.ROOMY_CLASSES / objective.label_count)
    most_rows = int(max(tuning.FEWEST_SEARCH_ROWS, int(most_rows * room)) * max(1, settings.effort))
    sample = draw_sample(table, objective, brevity, most_rows, settings.balance, rng)
    weights = 1 / np.maximum(class_sizes(table), 1) if settings.balance else np.ones(objective.label_count)
    return sample, Finisher(table, sample.grid.scales, objective, weights[table.classes.data])


def tree(job: Job) -> Model:
    from induce.learn.pruned.tree_search import search_tree

    if _width(job):
        rng = np.random.default_rng(job.settings.seed)
        sample, finisher = _prepare(job, tuning.TREE_ROWS, tuning.TREE_BREVITY, rng)
        found = finisher.tree(search_tree(sample, job.settings, rng, job.progress))
    else:
        found = Tree(zero_r(job.table)[0].value)
    return model_of_records(job, *counted(job, rules_of(found, job.table.classes.name)), found)


def _without_idle_rules(rules: list[Rule]) -> list[Rule]:
    """A list without the rules that decide no row. The last that does becomes its `Otherwise`."""
    busy = [rule for rule in rules if rule.evidence and rule.evidence.decided] or rules[-1:]
    return [rule._replace(evidence=None) for rule in (*busy[:-1], busy[-1]._replace(conditions=()))]


def rule_list(job: Job) -> Model:
    from induce.learn.pruned.blanks import with_blanks_barred
    from induce.learn.pruned.list_search import search_list

    table, settings = job.table, job.settings
    if not _width(job):
        return model_of_records(job, *counted(job, zero_r(table)))
    rng = np.random.default_rng(settings.seed)
    sample, finisher = _prepare(job, tuning.LIST_ROWS, tuning.LIST_BREVITY, rng)
    rules = finisher.rule_list(search_list(sample, settings, rng, job.progress))
    telling = {scale.column.name for scale in sample.grid.scales if scale.telling_blanks}
    part = table.take(np.arange(0, len(table), 1 + len(table) // 10_000))
    rules = with_blanks_barred(rules, part, telling, sample.prices.least + len(part) / 1000, settings.max_depth)
    rules, wrong = counted(job, rules)
    while len(shorter := _without_idle_rules(rules)) < len(rules):
        rules, wrong = counted(job, shorter)
    return model_of_records(job, rules, wrong)
