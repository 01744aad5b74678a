"""The classic methods, each from a job to a model."""

from induce.kb.model import Rule
from induce.learn.classic.id3 import ExactTree, grow_exact
from induce.learn.model import Job, Model, counted, counts_of, knowledge_base, model_of_records
from induce.learn.tree import rules_of
from induce.notices import Notice
from induce.tables.table import Table
from induce.words import count, listing, on_lines, quoted

_CONTRADICTIONS_SHOWN = 5
_LINES_SHOWN = 8


class Contradiction(Notice):
    """Examples that describe the same case and disagree about its class."""


def _contradictions(table: Table, grown: ExactTree) -> list[Notice]:
    classes = table.classes
    warnings: list[Notice] = []
    for rows in grown.contradictions[:_CONTRADICTIONS_SHOWN]:
        values = listing(dict.fromkeys(str(classes.value_at(row)) for row in rows))
        lines = on_lines(table.lines[list(rows)].tolist(), _LINES_SHOWN)
        warnings.append(
            Contradiction(f"{lines} contradict each other: the same case is given {quoted(classes.name)} {values}")
        )
    if (more := len(grown.contradictions) - _CONTRADICTIONS_SHOWN) > 0:
        warnings.append(Contradiction(f"and {count(more, 'more contradiction')}"))
    return warnings


def _model_of_examples(job: Job, rules: list[Rule]) -> Model:
    """Only a rule that gets some example wrong shows its evidence."""
    rules, wrong = counted(job, rules)
    rules = [
        it._replace(evidence=None) if it.evidence and it.evidence.right == it.evidence.decided else it for it in rules
    ]
    return Model(knowledge_base(rules, {}, job.settings), wrong=wrong)


def tree(job: Job) -> Model:
    grown = grow_exact(job.table, job.progress, job.settings.question_costs, job.trace)
    kb = knowledge_base(rules_of(grown.tree, job.table.classes.name), {}, job.settings)
    return Model(kb, grown.tree, grown.wrong, _contradictions(job.table, grown))


def rule_list(job: Job) -> Model:
    from induce.learn.classic.exact_list import exact_list

    table = job.table
    grown = grow_exact(table, job.progress, job.settings.question_costs, job.trace)
    rules, warnings = exact_list(table, grown, job.settings.question_costs or {}), _contradictions(table, grown)
    # The leaves' evidence does not fit shortened rules. Scoring counts afresh, but takes `*` for unknown.
    if warnings and all(column.stars is None for column in table.attributes):
        return _model_of_examples(job, rules)._replace(warnings=warnings)
    return Model(knowledge_base(rules, {}, job.settings), None, grown.wrong, warnings)


def prism_rules(job: Job) -> Model:
    from induce.learn.classic.prism import prism

    rules = prism(job.table, job.progress, job.trace)
    if not job.settings.exact:
        # Where records contradict each other, an earlier rule may have taken all of a rule's rows.
        busy = [rule for rule, own in zip(rules, counts_of(job, rules), strict=False) if own.any()]
        return model_of_records(job, *counted(job, busy or rules))
    model = _model_of_examples(job, rules)
    return model._replace(warnings=_contradictions(job.table, grow_exact(job.table))) if model.wrong else model


def one_rule(job: Job) -> Model:
    from induce.learn.classic.baselines import one_r

    return model_of_records(job, *counted(job, one_r(job.table, job.trace)))


def no_rule(job: Job) -> Model:
    from induce.learn.classic.baselines import zero_r

    return model_of_records(job, *counted(job, zero_r(job.table, job.trace)))
