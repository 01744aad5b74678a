"""Score a CSV file in DuckDB with an exported query: export_duckdb.py QUERY.sql TABLE OUT.csv."""

import sys
from pathlib import Path

import duckdb

query, table, output = sys.argv[1:]
duckdb.read_csv(table).create_view("cases")
duckdb.sql(Path(query).read_text("utf-8")).write_csv(output)
