"""The choices that single targets offer."""

from typing import NamedTuple

DIALECTS = ("sqlite", "duckdb", "postgresql", "spark")


class ExportOptions(NamedTuple):
    table: str = "cases"
    dialect: str = "sqlite"
    title: str | None = None
    max_boxes: int = 60
