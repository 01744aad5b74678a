import csv
import io
import shutil
from pathlib import Path

import pytest

from induce.errors import InduceError, for_command
from induce.tables.options import ReadOptions
from induce.tables.reading import read_table


@pytest.fixture
def read(file):
    """Reads the content as a table."""
    return lambda content, name="t.csv", **options: read_table(file(name, content), ReadOptions(**options))


@pytest.fixture
def refusal(read):
    """The message with which the content is refused, as the command words it."""

    def message(*arguments, **options):
        with pytest.raises(InduceError) as caught:
            len(read(*arguments, **options).classes)
        return for_command(caught.value.message)

    return message


@pytest.fixture(scope="session")
def cells():
    """A table's values, by column name."""

    def by_name(table):
        columns = [*table.attributes, table.target]
        return {column.name: [column.value_at(row) for row in range(len(table))] for column in columns}

    return by_name


@pytest.fixture
def faults(folder):
    """Puts the generated troublesome files in the working folder, and gives a function that reads one as text."""
    shutil.copytree(Path(__file__).parent / "faults", folder, dirs_exist_ok=True)
    return lambda name: (folder / name).read_text(encoding="utf-8")


@pytest.fixture
def scored(induce, file):
    """The predictions for a table by the rules learned from another."""

    def predictions(learned_from, table, *options):
        file("learned.kb", induce("build", learned_from).stdout)
        run = induce("predict", "learned.kb", table, *options)
        return [row["predicted"] for row in csv.DictReader(io.StringIO(run.stdout))]

    return predictions
