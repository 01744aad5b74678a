"""`induce evaluate`."""

from typing import Any

import click

from induce.assess import validation
from induce.assess.validation import Attempt, Evaluation, Learner
from induce.cli import streams
from induce.cli.learning_options import learning_options
from induce.cli.options import FILE, json_option, output_options, table_options
from induce.learn.methods import METHODS
from induce.learn.settings import Progress, Settings
from induce.tables.reading import input_paths, read_sheet, read_table
from induce.tables.table import ReadOptions, Table
from induce.words import count, listing

_WIDEST_MATRIX = 30


def _network_learner(seed: int) -> Learner:
    from induce.neural.training import Recipe, train_network

    def attempt(train: Table, test: Table, progress: Progress) -> Attempt:
        return Attempt(train_network(train, Recipe(seed=seed)).model.predict(test.attributes)[0])

    return attempt


def _learner(table: Table, settings: Settings) -> Learner:
    if settings.method == "net":
        return _network_learner(settings.seed)
    if settings.method not in ("tree", "rules"):
        settings = Settings(settings.method, settings.exact, seed=settings.seed)
    return validation.rule_learner(table, settings)


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _class_lines(result: Evaluation, classes: tuple[str, ...]) -> list[str]:
    shown = list(range(len(classes))) if len(classes) <= _WIDEST_MATRIX else []
    undecided = [len(classes)] if result.confusion[:, -1].any() else []
    rows: list[list[object]] = [
        [
            "",
            "actual class",
            "precision",
            "recall",
            *(f"({at + 1})" for at in shown),
            *["none"] * len(undecided),
        ]
    ]
    for label, value in enumerate(classes):
        shares = _figure(result.precision(label), ".1%"), _figure(result.recall(label), ".1%")
        rows.append([f"({label + 1})", value, *shares, *result.confusion[label, shown + undecided].tolist()])
    return streams.aligned(rows, left=(0, 1))


def _report(results: dict[str, Evaluation], asked: list[str], classes: tuple[str, ...]) -> list[str]:
    rows = [["method", "accuracy", "rules", "conditions", "questions"]]
    for method, it in results.items():
        sizes = _figure(it.rules, ".1f"), _figure(it.conditions, ".1f"), _figure(it.questions, ".2f")
        rows.append([method + " (baseline)" * (method == "zeror"), f"{it.accuracy:.1%}", *sizes])
    lines = streams.aligned(rows)
    for method in asked:
        lines += [
            "",
            f"{method}: each class, and what its rows were taken for",
            *_class_lines(results[method], classes),
        ]
    return lines


def _facts(method: str, result: Evaluation, classes: tuple[str, ...]) -> dict[str, Any]:
    return {
        "method": method,
        "accuracy": result.accuracy,
        "rules": result.rules,
        "conditions": result.conditions,
        "questions": result.questions,
        "precision": {value: result.precision(label) for label, value in enumerate(classes)},
        "recall": {value: result.recall(label) for label, value in enumerate(classes)},
        "confusion": result.confusion[:, :-1].tolist(),
        "no_conclusion": result.confusion[:, -1].tolist(),
    }


@click.command()
@click.argument("table", type=FILE)
@click.option(
    "--method",
    "methods",
    type=click.Choice([*METHODS, "net"], case_sensitive=False),
    multiple=True,
    help="Repeat it to compare methods.  [default: tree]",
)
@click.option("--folds", type=click.IntRange(2), metavar="N", help="Parts to cross-validate in.  [default: 10]")
@click.option("--test", type=FILE, metavar="FILE", help="Learn from all of TABLE and test on this table.")
@json_option
@learning_options
@table_options
@output_options
def evaluate(
    table: str,
    methods: tuple[str, ...],
    folds: int | None,
    test: str | None,
    as_json: bool,
    reading: ReadOptions,
    output: str | None,
    force: bool,
    **choices: Any,
) -> None:
    """Measure how well rules learned from TABLE do on rows they have not seen.

    It uses stratified cross-validation, or the rows of --test. ZeroR, which always gives the
    commonest class, is shown as the baseline. The method net is the network of induce net train:
    it has no rules, and shows what readable ones cost in accuracy.

    \b
    Example:
      induce evaluate examples/iris.csv --method tree --method rules
    """
    if test and folds:
        raise click.UsageError("--test replaces cross-validation, so it cannot go with --folds.")
    streams.claim_outputs([output], [*input_paths(table), *input_paths(test or table)], force)
    cases = held_out = read_table(table, reading)
    streams.warn(*cases.notices)
    if test:
        from induce.tables.matching import table_like

        held_out = table_like(cases, read_sheet(test, reading), reading)
        streams.warn(*held_out.notices)
    folds = 1 if test else folds or max(2, min(10, len(cases)))
    asked = list(dict.fromkeys(methods or ["tree"]))
    shaped = choices["max_rules"] or choices["max_depth"] or choices["balance"]
    if shaped and (unshaped := [method for method in asked if method not in ("tree", "rules")]):
        streams.warn(f"--max-rules, --max-depth and --balance do not apply to {listing(unshaped, last='or')}")
    results = {}
    for method in dict.fromkeys([*asked, "zeror"]):
        settings = Settings(method, **choices)
        splits = iter([(cases, held_out)]) if test else validation.stratified_folds(cases, folds, settings.seed)
        with streams.progress_bar(f"Evaluating {method}") as progress:
            results[method] = validation.evaluate(_learner(cases, settings), splits, progress, folds)
    classes = held_out.classes.values
    how = (
        f"tested on the {count(len(held_out), 'row')} of {held_out.source}"
        if test
        else f"{folds}-fold cross-validation"
    )
    streams.say(f"{cases.overview}; {how}.")
    if as_json:
        facts = [_facts(method, results[method], classes) for method in asked]
        streams.write_json({"classes": classes, "baseline": results["zeror"].accuracy, "methods": facts}, output)
    else:
        streams.write_lines(_report(results, asked, classes), output)
