"""A decision model, whichever form it was read from. Its names are those that the rules will have."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from induce.errors import InduceError
from induce.kb.formats.decisions.expressions import NULL, TRUE, Expression, names_in
from induce.notices import Notice
from induce.words import quoted

NAMESPACE = "urn:induce:dmn:1"
"""Of what an export adds to DMN, so that it can be read back whole."""
EVIDENCE, ORDER = "evidence", "order of tests"
"""The headings of two columns of notes. The order of a rule's tests shows the shape of a learned tree."""


class Policy(Enum):
    """Each by the letter that marks it in the corner of a table."""

    UNIQUE = "U"
    ANY = "A"
    PRIORITY = "P"
    FIRST = "F"
    COLLECT = "C"
    RULE_ORDER = "R"
    OUTPUT_ORDER = "O"
    SUM = "C+"
    MIN = "C<"
    MAX = "C>"
    COUNT = "C#"

    @property
    def words(self) -> str:
        return self.name.replace("_", " ").lower()

    @property
    def gives_a_list(self) -> bool:
        return self in (Policy.COLLECT, Policy.RULE_ORDER, Policy.OUTPUT_ORDER)


class Input(NamedTuple):
    expression: Expression
    label: str = ""


class Output(NamedTuple):
    name: str
    priorities: tuple[str, ...] = ()
    default: Expression = NULL


class Row(NamedTuple):
    number: int | None
    """None unless it is a row of a table."""
    line: int
    tests: tuple[Expression, ...]
    results: tuple[Expression, ...]
    comment: str = ""
    evidence: str = ""
    order: str = ""
    rule_number: int | None = None
    """That of the rule that it was exported from."""


class Decision(NamedTuple):
    """A literal expression is held as a table of one row and no inputs."""

    name: str
    line: int
    outputs: tuple[Output, ...]
    rows: tuple[Row, ...]
    inputs: tuple[Input, ...] = ()
    policy: Policy = Policy.FIRST
    comment: str = ""
    starts_at_zero: bool = False
    """In DMN, a sum to which no row adds has no value."""

    @property
    def names(self) -> list[str]:
        cells = dict.fromkeys(cell for row in self.rows for cell in (*row.tests, *row.results))
        return names_in(*(it.expression for it in self.inputs), *cells, *(it.default for it in self.outputs))


class Variable(NamedTuple):
    type: str = ""
    """One of text, boolean, number, date, time and list; or empty, if nothing says."""
    allowed: Expression = TRUE
    whole: bool = False
    unit: str = ""
    label: str = ""


@dataclass
class Model:
    source: str
    decisions: list[Decision] = field(default_factory=list)
    variables: dict[str, Variable] = field(default_factory=dict)
    entries: list[tuple[str, int]] = field(default_factory=list)
    """The text of declarations that tables have no place for, such as `Advice`, each with its line."""
    comments: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    is_export: bool = False
    """Then it declares all that it means to, and nothing is to be inferred from its types."""


class NotAsWritten(Notice):
    """Where the rules give a result in another shape than the decision model does."""


@contextmanager
def placed(source: str, line: int, decision: str = "", row: int | None = None) -> Iterator[None]:
    """Gives a place to an error that has none."""
    where = f"in {f'row {row} of ' * (row is not None)}{quoted(decision)}, " if decision else ""
    try:
        yield
    except RecursionError:
        raise InduceError(f"{where}something is nested too deeply to be imported", source, line) from None
    except InduceError as fault:
        if fault.source:
            raise
        raise InduceError(where + fault.cause, source, line) from None
