"""The store's tables as native DataFrames: Spark reads the parts, and a small broadcast table says which rows count."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from sparkjobs.spark.parquet import read_parquet
from sparkjobs.store.bitmaps import to_words
from sparkjobs.store.blocking import BlockFilter
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import BITMAPS
from udfs.medline.tables import CITATIONS
from udfs.schema import INT, Table

if TYPE_CHECKING:
    from sparkjobs.store.batches import Batch
    from sparkjobs.store.scan import Scan

EXCEPTIONS = "array<struct<_file: string, _left_out: array<long>, _retracted: array<long>>>"


def native_frame(ledgers: "Scan", table: Table, columns: Sequence[str], block: BlockFilter | None) -> DataFrame | None:
    """The rows that a scan of the same topic gives. `ledgers` is that scan, with no table to read."""
    root, spark = ledgers.reader.root, ledgers.session.spark
    by_citation = table.key == ("pmid",)
    addresses = [(root / shard.parts[table.name].path).address for shard, _ in ledgers.tasks]
    rows = read_parquet(spark, addresses, table.schema if by_citation else table.schema.append(pa.field("row", INT)))
    if rows is None:
        return None
    if exceptions := list(filter(None, ledgers.gather(lambda batch: _exceptions(batch, table)))):
        row = F.col("_metadata.row_index") if by_citation else F.col("row").cast("long")
        listed = F.inline(F.from_json(F.lit(json.dumps(exceptions)), EXCEPTIONS))
        rows = _without_left_out(rows, row, spark.range(1, numPartitions=1).select(listed))
        if table == CITATIONS:  # a notice may have come since the part was written
            rows = rows.withColumn("retracted", F.coalesce(F.array_contains("_retracted", F.col("_row")), "retracted"))
    return (rows.where(_is_allowed(block)) if block else rows).select(*columns)


def frame_of_parts(spark: SparkSession, root: Location, parts: Sequence[Part], schema: pa.Schema) -> DataFrame | None:
    """The rows that `read_part` gives."""
    rows = read_parquet(spark, [(root / part.path).address for part in parts], schema)
    bitmaps = [(root / part.replaced.bitmap.path).address for part in parts if part.replaced]
    if rows is None or not bitmaps:
        return rows
    if (replaced := read_parquet(spark, bitmaps, BITMAPS)) is None:
        return None
    standing = _without_left_out(rows, F.col("_metadata.row_index"), replaced.toDF("_file", "_left_out"))
    return standing.select(*schema.names)


def _without_left_out(rows: DataFrame, row: Column, bitmaps: DataFrame) -> DataFrame:
    """`bitmaps` has a `_file` and its `_left_out`, as `to_words` gives them. Its other columns are joined too."""
    placed = rows.withColumns({"_file": F.col("_metadata.file_name"), "_row": row})
    is_left_out = F.expr("getbit(_left_out[cast(_row div 64 as int)], cast(_row % 64 as int)) = 1")
    return placed.join(F.broadcast(bitmaps), "_file", "left").where(~F.coalesce(is_left_out, F.lit(False)))


def _exceptions(batch: "Batch", table: Table) -> dict[str, Any] | None:
    """A bitmap of the shard's records that are not in the topic, and the places of the retracted ones that are."""
    records, retracted = batch.shard.parts[CITATIONS.name].rows, batch.shard_rows[batch.retracted]
    if len(batch) == records and not (table == CITATIONS and len(retracted)):
        return None
    left_out = np.ones(records, bool)
    left_out[batch.shard_rows] = False
    return {
        "_file": batch.shard.parts[table.name].path.rpartition("/")[2],
        "_left_out": to_words(left_out).tolist(),
        "_retracted": retracted.tolist(),
    }


def _is_allowed(block: BlockFilter) -> Column:
    """A blocked term is blocked in any spelling, which takes Python. It sees only the rows that pass other filters."""

    def allowed(terms: pd.DataFrame) -> pd.Series:
        schema = pa.schema(dict.fromkeys(block.columns, pa.string()))
        return pd.Series(block.keep(pa.Table.from_pandas(terms, schema)))

    return F.pandas_udf(allowed, "boolean")(F.struct(*block.columns))  # type: ignore[call-overload]
