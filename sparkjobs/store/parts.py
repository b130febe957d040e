"""Parts: immutable Parquet files with unique names. One exists only once a manifest names it."""

import uuid
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part
from udfs.schema import FLOAT, LONG, Column, Table

PARTS = "parts"
SELDOM_REPEATED = (LONG, FLOAT)  # PMIDs and scores
ZSTD_LEVEL = 3  # a tenth smaller than the default; higher levels cost far more time than they save space
DICTIONARY_BYTES = 16 << 20  # room for every distinct word of a shard, so that none is spelled out twice


def write_parquet(target: Location, rows: pa.Table) -> None:
    buffer = pa.BufferOutputStream()
    pq.write_table(
        rows,
        buffer,
        compression="zstd",
        compression_level=ZSTD_LEVEL,
        use_dictionary=[path for path, kind in _leaves(rows.schema) if kind not in SELDOM_REPEATED],
        dictionary_pagesize_limit=DICTIONARY_BYTES,
    )
    target.write(buffer.getvalue())


def write_part(root: Location, table: str, rows: pa.Table, recipe: str = "") -> Part:
    path = f"{PARTS}/{table}/{uuid.uuid4().hex}.parquet"
    write_parquet(root / path, rows)
    return Part(path=path, rows=len(rows), recipe=recipe)


def read_part(root: Location, part: Part, columns: Sequence[str] | None = None, table: Table | None = None) -> pa.Table:
    """Those of `columns` that the part has. With `table`, its encoded columns come dictionary-encoded."""
    encoded = [path for path, _ in _leaves(column for column in (table.columns if table else ()) if column.encoded)]
    with (root / part.path).open() as stream:
        try:
            return pq.ParquetFile(stream, read_dictionary=encoded, pre_buffer=True).read(columns, use_threads=False)
        except (pa.ArrowInvalid, OSError) as error:
            raise OSError(f"Cannot read {root / part.path}, a part of the store: {error}") from error


def _leaves(fields: Iterable["pa.Field | Column"], prefix: str = "") -> Iterator[tuple[str, pa.DataType]]:
    """The columns that Parquet makes of these fields: the path and the type of each."""
    for field in fields:
        if pa.types.is_list(field.type):
            yield from _leaves([field.type.value_field.with_name("element")], f"{prefix}{field.name}.list.")
        elif pa.types.is_struct(field.type):
            yield from _leaves(field.type, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, field.type
