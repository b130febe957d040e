"""Sums over the store. A task sums a run of shards, and Spark shuffles those sums only when they are many."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sparkjobs.spark.rows import Rows
from sparkjobs.spark.tasks import Distributed, collect_frame, map_partitions
from udfs.schema import conform

Transform: TypeAlias = Callable[[pa.Table], pa.Table]
Partitioned: TypeAlias = pa.Table | DataFrame
"""Rows in partitions that each fit in a worker. A table is a single partition, on the driver."""

PARTITIONS_IN_A_RUN = 8  # of a scan; some ten million pairs
RUNS_ON_DRIVER = 10


def count_runs(rows: Distributed) -> int:
    return min(len(rows.tasks), max(1, round((rows.partitions or len(rows.tasks)) / PARTITIONS_IN_A_RUN)))


def in_runs(rows: Distributed, summed: Transform, schema: pa.Schema | None = None) -> Distributed:
    """The tasks dealt into runs, each of which gives what `summed` makes of all its rows."""
    work, made, runs = rows.work, rows.schema, count_runs(rows)

    def run(tasks: Sequence[object]) -> pa.Table:
        return summed(pa.concat_tables(conform(work(task), made) for task in tasks))

    return Distributed(rows.session, [rows.tasks[first::runs] for first in range(runs)], run, schema or made, runs)


def aggregate(rows: Rows, schema: pa.Schema, how: Mapping[str, str]) -> pa.Table:
    """`aggregated`, for an answer of a vocabulary's size."""
    if isinstance(rows, pa.Table) or (isinstance(rows, Distributed) and len(rows.tasks) <= RUNS_ON_DRIVER):
        return aggregated(on_driver(rows, schema), how)
    groups = on_cluster(rows).groupBy(*(name for name in schema.names if name not in how))
    return collect_frame(groups.agg(*(F.call_function(how[name], F.col(name)).alias(name) for name in how)), schema)


def aggregated(rows: pa.Table, how: Mapping[str, str]) -> pa.Table:
    """The `sum` or `min` of the columns of `how`, for each value of the others."""
    key = [name for name in rows.column_names if name not in how]
    groups = rows.group_by(key, use_threads=False).aggregate(list(how.items()))
    return conform(groups.rename_columns({f"{name}_{how[name]}": name for name in how}), rows.schema)


def each_partition(rows: Partitioned, function: Transform, schema: pa.Schema) -> Partitioned:
    return conform(function(rows), schema) if isinstance(rows, pa.Table) else map_partitions(rows, function, schema)


def on_cluster(rows: Distributed | DataFrame) -> DataFrame:
    return rows.frame() if isinstance(rows, Distributed) else rows


def on_driver(rows: Rows, schema: pa.Schema) -> pa.Table:
    if isinstance(rows, pa.Table):
        return rows
    return rows.collect() if isinstance(rows, Distributed) else collect_frame(rows, schema)
