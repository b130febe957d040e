"""The two forms in which a job may hand over a table, and what can be done with either."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import pyarrow as pa

from sparkjobs.spark.distributed import Distributed, in_memory
from sparkjobs.spark.session import Session
from udfs.schema import conform

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Rows: TypeAlias = pa.Table | Distributed
Receipt = TypeVar("Receipt")


def write_chunks(rows: Rows, schema: pa.Schema, write: Callable[[pa.Table], Receipt]) -> list[Receipt]:
    """Call `write` on each file's worth of the rows, where it lies; on an empty table if there are no rows."""
    if isinstance(rows, pa.Table):
        return [write(conform(rows, schema))]
    receipts = rows.in_files().gather_after(lambda chunk: write(conform(chunk, schema)))
    return receipts or [write(schema.empty_table())]


def as_frame(session: Session, rows: Rows, schema: pa.Schema) -> "DataFrame":
    distributed = in_memory(session, [rows], schema) if isinstance(rows, pa.Table) else rows
    return distributed.frame().select(*schema.names)
