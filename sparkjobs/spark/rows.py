"""The three forms in which a job may hand over a table, and what can be done with any of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar, Union

import pyarrow as pa

from sparkjobs.spark.session import Session
from sparkjobs.spark.tasks import Distributed, frame_of, gather_chunks
from udfs.schema import conform

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Rows: TypeAlias = Union[pa.Table, Distributed, "DataFrame"]
Receipt = TypeVar("Receipt")


def write_chunks(rows: Rows, schema: pa.Schema, write: Callable[[pa.Table], Receipt]) -> list[Receipt]:
    """Call `write` on each chunk of the rows, where it lies; on one empty chunk if there are no rows."""
    if isinstance(rows, pa.Table):
        return [write(conform(rows, schema))]
    if isinstance(rows, Distributed):
        # A small topic may lie in thousands of shards, and should not become thousands of files.
        written = rows.in_groups(rows.partitions).each(
            lambda chunk: [write(conform(chunk, schema))] if len(chunk) else []
        )
        receipts = [receipt for chunk in written for receipt in chunk]
    else:
        receipts = gather_chunks(rows, schema, write)
    return receipts or [write(schema.empty_table())]


def as_frame(session: Session, rows: Rows, schema: pa.Schema) -> "DataFrame":
    if isinstance(rows, pa.Table):
        return frame_of(session, conform(rows, schema))
    return (rows.frame() if isinstance(rows, Distributed) else rows).select(*schema.names)
