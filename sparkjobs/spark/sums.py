"""Sums over the store. A task sums a run of shards, and Spark shuffles those sums only when they are many."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeAlias, Union

import pyarrow as pa

from sparkjobs.spark.rows import Rows
from sparkjobs.spark.tasks import Distributed, collect_frame, map_partitions
from udfs.schema import conform
from udfs.sums import aggregated

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Transform: TypeAlias = Callable[[pa.Table], pa.Table]
Partitioned: TypeAlias = Union[pa.Table, "DataFrame"]
"""Rows in partitions that each fit in a worker. A table is a single partition, on the driver."""

PARTITIONS_IN_A_RUN = 8  # of a scan; some ten million pairs
TASKS_IN_A_RUN = 64  # or a small topic that lies in every shard would keep few cores busy
RUNS_ON_DRIVER = 10


def count_runs(rows: Distributed) -> int:
    runs = max(1, round(rows.partitions / PARTITIONS_IN_A_RUN), round(len(rows.tasks) / TASKS_IN_A_RUN))
    return min(len(rows.tasks), runs)


def in_runs(rows: Distributed, summed: Transform, schema: pa.Schema | None = None) -> Distributed:
    """The tasks dealt into runs, each of which gives what `summed` makes of all its rows."""
    runs = rows.in_groups(count_runs(rows))
    read = runs.work
    return replace(runs, work=lambda tasks: summed(read(tasks)), schema=schema or rows.schema)


def aggregate(rows: Rows, schema: pa.Schema, how: Mapping[str, str]) -> pa.Table:
    """`aggregated` over rows that may lie anywhere, for an answer of a vocabulary's size."""
    if isinstance(rows, Distributed):
        rows = in_runs(rows, partial(aggregated, how=how))
    if isinstance(rows, pa.Table) or (isinstance(rows, Distributed) and len(rows.tasks) <= RUNS_ON_DRIVER):
        return aggregated(on_driver(rows, schema), how)
    from pyspark.sql import functions as F

    groups = _frame(rows).groupBy(*(name for name in schema.names if name not in how))
    return collect_frame(groups.agg(*(F.call_function(how[name], F.col(name)).alias(name) for name in how)), schema)


def merge_by(
    rows: "Distributed | DataFrame", key: Sequence[str], partitions: int, merge: Transform, schema: pa.Schema
) -> Partitioned:
    """What `merge` makes of each partition. Rows that agree in the SQL expressions of `key` are in the same one."""
    if partitions == 1:
        return merge(on_driver(rows, schema))
    from pyspark.sql import functions as F

    return map_partitions(_frame(rows).repartition(partitions, *map(F.expr, key)), merge, schema)


def each_partition(rows: Partitioned, function: Transform, schema: pa.Schema) -> Partitioned:
    return conform(function(rows), schema) if isinstance(rows, pa.Table) else map_partitions(rows, function, schema)


def on_driver(rows: Rows, schema: pa.Schema) -> pa.Table:
    if isinstance(rows, pa.Table):
        return rows
    return rows.collect() if isinstance(rows, Distributed) else collect_frame(rows, schema)


def _frame(rows: "Distributed | DataFrame") -> "DataFrame":
    return rows.frame() if isinstance(rows, Distributed) else rows
