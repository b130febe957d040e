"""Spark's Delta connector shares no code with the library that writes the export. It needs a JVM of its own."""

import json
import os
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from tests.pubmed import article, deletion, write_pubmed

CONNECTOR = os.environ.get("DELTA_SPARK")
TABLES = ["citations", "mentions", "predications", "headings", "concepts", "vertices", "predication_edges"]
READER = """
import json, sys
from pyspark.sql import SparkSession

connector, folder, *tables = sys.argv[1:]
settings = {
    "spark.jars.packages": connector,
    "spark.jars.excludes": "io.unitycatalog:unitycatalog-client,io.unitycatalog:unitycatalog-hadoop",
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
}
spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
rows = {table: spark.read.format("delta").load(f"{folder}/{table}.delta").toArrow().to_pylist() for table in tables}
print(json.dumps(rows, default=str))
"""


@pytest.mark.skipif(not CONNECTOR, reason="set DELTA_SPARK, as to io.delta:delta-spark_4.3_2.13:4.5.0")
def test_spark_reads_an_updated_export_as_it_would_a_fresh_one(job, store, tmp_path):
    job("export", table=TABLES, format="delta", store=store, out=tmp_path / "lake")
    update = article(1, "Insulin treats gout.", revised="2026-01-01"), article(5, "Gout"), deletion(3)
    job("ingest", paths=write_pubmed(tmp_path / "c.xml", *update), store=store)
    job("export", table=TABLES, format="delta", store=store, out=tmp_path / "lake")
    job("export", table=TABLES, store=store, out=tmp_path / "fresh")

    command = [sys.executable, "-c", READER, CONNECTOR, tmp_path / "lake", *TABLES]
    printed = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout
    read = json.loads(printed.splitlines()[-1])
    assert sorted(row["pmid"] for row in read["citations"]) == [1, 2, 4, 5]
    for table in TABLES:
        fresh = pq.read_table(tmp_path / f"fresh/{table}.parquet").to_pylist()
        assert sorted(map(json.dumps, read[table])) == sorted(json.dumps(row, default=str) for row in fresh), table
