"""Serves the Parquet files of the working folder as tables, on the given local port, until standard input closes."""

import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
settings = {
    "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.connect.grpc.binding.port": sys.argv[1],
    "spark.sql.shuffle.partitions": "2",
    "spark.ui.enabled": "false",
}
with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
    for path in Path().glob("*.parquet"):
        session.read.parquet(str(path)).write.saveAsTable(path.stem)
    print("ready", flush=True)
    sys.stdin.read()
