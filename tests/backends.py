import os
import shutil
import sqlite3
import sys

import pytest

from tests.export.runners import Database, Spark


def _spark(folder):
    from pyspark.sql import SparkSession

    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    settings = {
        "spark.ui.enabled": "false",
        # Spark keeps the plan of each past query, and a hundred large ones fill its default heap.
        "spark.sql.ui.retainedExecutions": "1",
        "spark.driver.memory": "4g",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": str(folder),
    }
    return SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()


@pytest.fixture(
    scope="session",
    params=["sqlite", "duckdb", *(pytest.param(name, marks=pytest.mark.warehouse) for name in ("postgresql", "spark"))],
)
def database(request, tmp_path_factory):
    if request.param == "spark":
        with _spark(tmp_path_factory.mktemp("spark")) as session:
            yield Spark(session, "spark")
        return
    if request.param == "postgresql":
        if not (address := os.environ.get("INDUCE_TEST_POSTGRES")):
            pytest.fail("run these tests with .ci/warehouse, which starts PostgreSQL")
        import psycopg

        connection = psycopg.connect(address, autocommit=True)
    elif request.param == "duckdb":
        import duckdb

        connection = duckdb.connect(config={"threads": 1})
    else:
        connection = sqlite3.connect(":memory:")
    yield Database(connection, request.param)
    connection.close()


def _program(name):
    if (path := shutil.which(name)) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not on PATH")
    return path


@pytest.fixture
def graphviz():
    return _program("dot")
