"""The choices that single targets offer."""

from typing import NamedTuple

DIALECTS = ("sqlite", "duckdb", "postgresql", "spark")
FEWEST_BOXES, MOST_BOXES = 3, 5000
"""A question and two answers; and more than Graphviz lays out in a minute."""


class ExportOptions(NamedTuple):
    table: str = "cases"
    dialect: str = "sqlite"
    title: str | None = None
    max_boxes: int = 60
    explain: bool = False
    extension: str = ""
    """That of the file to be written, for a target that has several formats."""
