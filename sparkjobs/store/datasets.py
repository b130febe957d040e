"""Passes over the parts of a table that is not split by shard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import pyarrow as pa

from sparkjobs.spark.distributed import NO_SCHEMA, Distributed, distribute
from sparkjobs.spark.placement import estimate, opening
from sparkjobs.spark.session import Session
from sparkjobs.spark.threads import WORKERS
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import read_part
from udfs.schema import Table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Answer = TypeVar("Answer")

ROWS_LIKE_A_FILE = 150_000  # a few encoded columns of so many take as long to read as a file does to open


def over_parts(
    session: Session, parts: Sequence[Part], function: Callable[[Part], Answer], schema: pa.Schema = NO_SCHEMA
) -> Distributed[Answer]:
    """What `function` gives for each part."""
    return distribute(session, parts, function, estimate(files=len(parts), rows=_rows(parts)), schema)


def skim_parts(
    session: Session, parts: Sequence[Part], function: Callable[[Part], Answer], schema: pa.Schema = NO_SCHEMA
) -> Distributed[Answer]:
    """The same, for a function that reads a few columns and gives little. Several threads may run it at once."""
    seconds = opening(session, len(parts) + _rows(parts) // ROWS_LIKE_A_FILE)
    return distribute(session, parts, function, seconds, schema, threads=WORKERS)


def rows_of_parts(session: Session, root: Location, parts: Sequence[Part], table: Table) -> Distributed[pa.Table]:
    def native() -> "DataFrame | None":
        from sparkjobs.store.frames import frame_of_parts

        return frame_of_parts(session.spark, root, parts, table.schema)

    rows = over_parts(session, parts, lambda part: read_part(root, part, table.names), table.schema)
    return replace(rows, native=native)


def _rows(parts: Sequence[Part]) -> int:
    return sum(part.rows for part in parts)
