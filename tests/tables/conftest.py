import pytest

from induce.errors import InduceError
from induce.tables.reading import read_table
from induce.tables.table import ReadOptions


@pytest.fixture
def read(file):
    """Reads the content as a table."""
    return lambda content, name="t.csv", **options: read_table(file(name, content), ReadOptions(**options))


@pytest.fixture
def refusal(read):
    """The message with which the content is refused."""

    def message(*arguments, **options):
        with pytest.raises(InduceError) as caught:
            len(read(*arguments, **options).classes)
        return str(caught.value)

    return message


@pytest.fixture(scope="session")
def cells():
    """A table's values, by column name."""

    def by_name(table):
        columns = [*table.attributes, table.target]
        return {column.name: [column.value_at(row) for row in range(len(table))] for column in columns}

    return by_name
