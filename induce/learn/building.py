"""From a table to a knowledge base, by any of the methods."""

from dataclasses import replace

import numpy as np

from induce.errors import InduceError, option
from induce.kb.attributes import is_yes_or_no
from induce.kb.model import KnowledgeBase
from induce.learn import tuning
from induce.learn.methods import DEFAULT_FOR_NUMBERS, DEFAULT_METHOD, METHODS, SHAPING_OPTIONS
from induce.learn.model import Job, Model
from induce.learn.settings import Progress, Settings, unwatched
from induce.learn.source import Source, TableSource
from induce.learn.trace import Trace
from induce.learn.weights import cases_seen, class_sizes, weights_are_counts
from induce.notices import Notice
from induce.same_value import same_value
from induce.tables.table import EXACT_BELOW_ROWS, Table, named_columns
from induce.words import listing, quoted, suggestion

__all__ = ["MAX_CLASSES", "MAX_PRUNED_CLASSES", "Model", "build_model", "exact_or_pruned", "sample_rows", "settled"]

MAX_CLASSES = 5000
MAX_PRUNED_CLASSES = 1000
_DEFAULTS = Settings()


class LastResort(Notice):
    """A column that was set aside had to be used after all."""


def _concludes_number(table: Table) -> bool:
    return table.target is not None and table.target.ordered


def _method_for(table: Table, asked: str | None) -> str:
    if asked is not None and asked not in METHODS:
        raise InduceError(f"the method must be {listing(METHODS, len(METHODS), 'or')}, not {quoted(str(asked))}")
    numeric = _concludes_number(table)
    able = [name for name, method in METHODS.items() if (method.numbers if numeric else method.classes)]
    if asked not in (None, *able):
        what = "a number" if numeric else "a class"
        cause = f"{option('method', asked)} cannot conclude {what}; the methods that can are {listing(able)}"
        raise InduceError(cause, table.source)
    return asked or (DEFAULT_FOR_NUMBERS if numeric else DEFAULT_METHOD)


def exact_or_pruned(table: Table, settings: Settings) -> tuple[bool, str]:
    """Whether to reproduce the rows, and why."""
    name = _method_for(table, settings.method)
    method = METHODS[name]
    asked = [field for field in SHAPING_OPTIONS if getattr(settings, field)]
    shaping = [field for field in asked if field != "question_costs"]
    if refused := [field for field in asked if field not in method.options]:
        raise InduceError(f"{listing(map(option, refused))} cannot go with {option('method', name)}")
    if settings.exact and shaping:
        raise InduceError(f"{listing(map(option, shaping))} cannot go with {option('exact', True)}")
    if _concludes_number(table):
        if refused := [field for field in ("exact", "risk", "miss_cost", "balance") if getattr(settings, field)]:
            raise InduceError(f"{option(refused[0])} needs classes, and the class here is a number", table.source)
        return False, "for accuracy on new cases"
    if settings.exact is not None or shaping:
        return bool(settings.exact and method.exact), "as asked"
    if not method.exact:
        return False, "for accuracy on new cases"
    if table.examples:
        return True, "as for any .ex file"
    if cases_seen(table) < EXACT_BELOW_ROWS:
        return True, f"as for any table of under {EXACT_BELOW_ROWS} rows"
    sizes = class_sizes(table) if weights_are_counts(table) else np.bincount(table.classes.data)
    if 2 * sizes[sizes <= 2].sum() > sizes.sum():
        return True, "as most classes have only a row or two"
    return False, "for accuracy on new cases"


def _has_rare_outcome(table: Table) -> bool:
    if _concludes_number(table) or len(table.classes.values) != 2:
        return False
    sizes = class_sizes(table)
    return bool(0 < sizes.min() < tuning.UNEVEN_SHARE * sizes.mean())


def _risk_class(table: Table, settings: Settings, possible: bool) -> str | bool:
    """The class whose probability the rules are to estimate, or False."""
    by_default = settings.risk is None and possible and _has_rare_outcome(table)
    if not (by_default or settings.risk or settings.miss_cost):
        return False
    if settings.risk is False:
        raise InduceError(f"{option('miss_cost')} weighs a risk, so cannot go with {option('risk', False)}")
    values = table.classes.values
    if not isinstance(settings.risk, str):
        if len(values) != 2:
            cause = (
                f"{quoted(table.classes.name)} does not have two classes; name the one at risk with {option('risk')}"
            )
            raise InduceError(cause, table.source)
        return values[int(class_sizes(table).argmin())]
    asked = settings.risk
    if (found := same_value(asked, values)) is None:
        raise InduceError(
            f"{option('risk')}: no class is called {quoted(asked)}; {suggestion(asked, values)}", table.source
        )
    return found


def settled(table: Table, settings: Settings) -> Settings:
    """The settings checked, with every choice made that was left to the table, and names spelled as it spells them."""
    settings.check()
    names = [column.name for column in table.attributes]
    increasing, decreasing = (
        tuple(named_columns(option(field), getattr(settings, field), names, table.source))
        for field in ("increasing", "decreasing")
    )
    if both := [quoted(name) for name in increasing if name in decreasing]:
        raise InduceError(f"{listing(both)} cannot be both {option('increasing')} and {option('decreasing')}")
    costs = {
        name: float(cost)
        for asked, cost in (settings.question_costs or {}).items()
        for name in named_columns(option("question_costs"), [asked], names, table.source)
    }
    method, exact = _method_for(table, settings.method), exact_or_pruned(table, settings)[0]
    return settings._replace(
        method=method,
        exact=exact,
        risk=_risk_class(table, settings, "risk" in METHODS[method].options and not exact),
        question_costs=costs,
        increasing=increasing,
        decreasing=decreasing,
    )


def _limit_classes(table: Table, pruning: bool) -> None:
    classes = table.classes
    for most, words in [(MAX_CLASSES, "the limit is"), *[(MAX_PRUNED_CLASSES, "pruning takes up to")] * pruning]:
        if len(classes.values) > most:
            cause = f"{quoted(classes.name)} has {len(classes.values):,} classes; {words} {most:,}"
            raise InduceError(f"{cause}. Is {option('class_name')} needed?", table.source)


def _last_resorts(table: Table, model: Model) -> list[Notice]:
    tested = {test.attribute for test in model.kb.conditions()}
    names = [quoted(column.name) for column in table.attributes if column.set_aside and column.name in tested]
    return [LastResort(f"used {listing(names)} as a last resort: nothing else tells some examples apart")] * bool(names)


def _with_third_values(kb: KnowledgeBase, table: Table) -> KnowledgeBase:
    """Beside yes and no, any other word is unknown. So a column that has others needs them listed."""
    values = dict(kb.values)
    for column in table.attributes:
        named = kb.attributes[column.name].values if column.name in kb.attributes and column.name not in values else ()
        if is_yes_or_no(named) and not set(named).issuperset(column.values):
            values[column.name] = column.values
    return kb if values == kb.values else replace(kb, values=values)


def sample_rows(settings: Settings) -> int:
    return int(tuning.SAMPLE_ROWS * max(1, settings.effort))


def build_model(
    data: Table | Source, settings: Settings = _DEFAULTS, progress: Progress = unwatched, trace: Trace = None
) -> Model:
    settings.check()
    source = TableSource(data) if isinstance(data, Table) else data
    table = source.sample(sample_rows(settings), settings.seed)
    chosen = settled(table, settings)
    name, exact = str(chosen.method), bool(chosen.exact)
    method = METHODS[name]
    if not _concludes_number(table):
        _limit_classes(table, bool(method.options) and not exact)
    if exact or not method.options:
        table = source.sample(None, settings.seed)
    model = method.learner(exact)(Job(table, source, chosen, progress, trace))
    return model._replace(
        kb=_with_third_values(model.kb, table),
        warnings=[*model.warnings, *_last_resorts(table, model)],
        method=model.method or name,
        exact=exact,
        reason=exact_or_pruned(table, settings)[1],
    )
