"""The counts of a topic: on the driver if it is small, and otherwise in Spark."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

import pyarrow as pa

from sparkjobs.spark.tasks import Distributed, collect_frame, map_partitions
from udfs.synonyms.counts import (
    COUNTS,
    KEYS,
    MEASURES,
    Counts,
    CountsInMemory,
    Selection,
    commonest_first,
    totals_schema,
)

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SCAN_PARTITIONS_MERGED = 2  # into one that is read whole: about a million rows


@dataclass(frozen=True)
class CountsInSpark:
    rows: "DataFrame"

    def total(self, select: Selection, keys: Sequence[str], limit: int | None = None) -> pa.Table:
        from pyspark.sql import functions as F

        totals = _add_up(map_partitions(self.rows, select, COUNTS), keys)
        if limit is not None:
            totals = totals.orderBy(F.desc("occurrences"), *keys).limit(limit)
        return commonest_first(collect_frame(totals, totals_schema(keys)), keys)


def _add_up(rows: "DataFrame", keys: Sequence[str]) -> "DataFrame":
    from pyspark.sql import functions as F

    measures = (getattr(F, how)(name).alias(name) for name, how in MEASURES.items())
    return rows.groupBy(*keys).agg(*measures, F.count("*").alias("rows"))


@contextmanager
def held(batches: Distributed, on_driver: bool) -> Iterator[Counts]:
    if on_driver:
        yield CountsInMemory.of(batches.collect())
        return
    partitions = ceil(batches.partitions / SCAN_PARTITIONS_MERGED)
    rows = _add_up(batches.frame().repartition(partitions, *KEYS), KEYS).select(*COUNTS.names).persist()
    try:
        rows.count()  # the scan happens here, once
        yield CountsInSpark(rows)
    finally:
        rows.unpersist()
