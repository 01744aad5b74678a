"""Running exports in the real engines."""

from datetime import timedelta

from induce.export.options import ExportOptions
from induce.export.targets import export_of
from induce.values import EPOCH, Kind, spell


def exported(kb, target, goal=None, options=None):
    return export_of(kb, target, goal, options).content


def native(value, kind):
    if value is None or kind not in (Kind.DATE, Kind.TIME):
        return value
    return EPOCH + timedelta(seconds=value) if kind is Kind.DATE else timedelta(seconds=value)


def as_text(value, kind):
    return None if value is None else spell(value, kind)


def python_module(kb):
    module = {}
    exec(exported(kb, "python"), module)
    return module


class Database:
    """Any DB-API connection."""

    def __init__(self, connection, dialect):
        self.connection, self.dialect = connection, dialect

    def load(self, types, rows):
        self.connection.execute("DROP TABLE IF EXISTS cases")
        columns = ", ".join('"{}" {}'.format(name.replace('"', '""'), kind) for name, kind in types.items())
        self.connection.execute(f"CREATE TABLE cases ({columns})")
        row_marks = "({})".format(", ".join(["%s" if self.dialect == "postgresql" else "?"] * len(types)))
        cells = [cell for row in rows for cell in row]
        if self.dialect == "sqlite":
            cells = [cell.isoformat() if hasattr(cell, "isoformat") else cell for cell in cells]
        self.connection.execute(f"INSERT INTO cases VALUES {', '.join([row_marks] * len(rows))}", cells)

    def run(self, statement):
        self.connection.execute(statement)

    def query(self, text):
        cursor = self.connection.execute(text)
        return [column[0] for column in cursor.description], [tuple(row) for row in cursor.fetchall()]

    def score(self, kb, types, rows, explain=True):
        """The new columns of each row, having checked that the table's own rows and columns come before them."""
        self.load({"row id": "INTEGER"} | types, [(at, *row) for at, row in enumerate(rows)])
        names, scored = self.query(exported(kb, "sql", options=ExportOptions(dialect=self.dialect, explain=explain)))
        scored.sort(key=lambda row: row[0])
        own = 1 + len(types)
        assert names[:own] == ["row id", *types] and names[-1].startswith("predicted")
        assert repr([row[:own] for row in scored]) == repr(sorted(self.query("SELECT * FROM cases")[1]))
        return [dict(zip(names[own:], row[own:], strict=True)) for row in scored]

    def predict(self, kb, types, rows):
        return [row["predicted"] for row in self.score(kb, types, rows, explain=False)]


class Spark(Database):
    def load(self, types, rows):
        from pyspark.sql import types as spark

        known = {
            "INTEGER": spark.IntegerType(),
            "TEXT": spark.StringType(),
            "BOOLEAN": spark.BooleanType(),
            "DOUBLE PRECISION": spark.DoubleType(),
            "REAL": spark.FloatType(),
            "DATE": spark.DateType(),
            "TIMESTAMP": spark.TimestampNTZType(),
            "TIMESTAMPTZ": spark.TimestampType(),
        }
        schema = spark.StructType([spark.StructField(name, known[kind]) for name, kind in types.items()])
        self.connection.createDataFrame(rows, schema).createOrReplaceTempView("cases")

    def run(self, statement):
        self.connection.sql(statement)

    def query(self, text):
        frame = self.connection.sql(text)
        return frame.columns, [tuple(row) for row in frame.collect()]


def run_clips(kb, cases, path):
    """Each case's predicted fact, as the columns of the SQL."""
    import clips

    path.write_bytes(exported(kb, "clips").encode())
    shell = clips.Environment()
    shell.load(str(path))
    results = []
    for case in cases:
        shell.reset()
        for name, value in case.items():
            if value is not None:
                shell.find_template("given").assert_fact(attribute=name, value=value)
        shell.run()
        found = [dict(fact) for fact in shell.find_template("predicted").facts()]
        assert len(found) <= 1
        slots = {slot: it for fact in found for slot, it in fact.items() if it != "nil" or type(it) is str}
        results.append({"predicted": slots.get("value")} | {it: slots.get(it) for it in ("confidence", "rule", "risk")})
    return results
