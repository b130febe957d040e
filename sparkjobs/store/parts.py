"""Parts: immutable Parquet files with unique names. One exists only once a manifest names it."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sparkjobs.spark.rows import Rows, write_chunks
from sparkjobs.store.bitmaps import from_words, to_words
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Dataset, Part, Replaced
from udfs.arrays import Mask, to_numpy
from udfs.errors import InputError
from udfs.schema import FLOAT, LONG, TEXT, Column, Table, list_of, with_columns

PARTS = "parts"
SELDOM_REPEATED = (LONG, FLOAT)  # PMIDs and scores
RISING = ("pmid", "position")  # mostly in order, so their differences are small and quick to read
ZSTD_LEVEL = 3  # a tenth smaller than the default; higher levels cost far more time than they save space
DICTIONARY_BYTES = 16 << 20  # room for every distinct word of a shard, so that none is spelled out twice
BITMAPS = pa.schema({"file": TEXT, "words": list_of(LONG)})
GROUP_ROWS = {"citations": 2_048, "predications": 4_096}
"""A topic reads only the row groups that hold its citations. These sizes cost each table about a tenth more space."""


def write_parquet(target: Location, rows: pa.Table, group_rows: int | None = None, rising: Sequence[str] = ()) -> int:
    """Gives the size of the file. `rising` names columns of whole numbers that are best kept as differences."""
    buffer = pa.BufferOutputStream()
    pq.write_table(
        rows,
        buffer,
        row_group_size=group_rows,
        compression="zstd",
        compression_level=ZSTD_LEVEL,
        use_dictionary=[
            path for path, kind in _leaves(rows.schema) if kind not in SELDOM_REPEATED and path not in rising
        ],
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        dictionary_pagesize_limit=DICTIONARY_BYTES,
        write_page_checksum=True,
    )
    target.write(content := buffer.getvalue())
    return len(content)


def new_path(table: str) -> str:
    return f"{PARTS}/{table}/{uuid.uuid4().hex}.parquet"


def write_part(root: Location, table: str, rows: pa.Table, recipe: str = "", **labels: Any) -> Part:
    """`labels` are further fields of the part."""
    rising = [name for name in RISING if name in rows.column_names]
    size = write_parquet(root / (path := new_path(table)), rows, GROUP_ROWS.get(table), rising)
    return Part(path=path, rows=len(rows), size=size, recipe=recipe, **labels)


def write_dataset(root: Location, table: Table, rows: Rows, checksum: str = "") -> Dataset:
    """Write a table's parts. They become visible when the dataset is published."""
    return Dataset(checksum=checksum, parts=write_chunks(rows, table.schema, partial(write_part, root, table.name)))


def read_part(root: Location, part: Part, columns: Sequence[str] | None = None, table: Table | None = None) -> pa.Table:
    """With `table`, its encoded columns come dictionary-encoded, and those that an older part lacks as nulls."""
    with opened(root, part, _encoded(table)) as file:
        rows = file.read(columns, use_threads=False)
    rows = _with_lacking(rows, part.rows, columns, table)
    return rows.filter(~replaced_rows(root, part)) if part.replaced else rows


def replaced_rows(root: Location, part: Part) -> Mask:
    if not part.replaced:
        return np.zeros(part.rows, bool)
    return from_words(to_numpy(read_part(root, part.replaced.bitmap)["words"][0].values), part.rows)


def with_replaced_rows(root: Location, part: Part, is_replaced: Mask) -> Part:
    """The same file, without these rows."""
    folder, _, name = part.path.rpartition("/")
    bitmap = write_part(root, folder.rpartition("/")[2], pa.table([[name], [to_words(is_replaced)]], schema=BITMAPS))
    return part.model_copy(update={"replaced": Replaced(rows=int(is_replaced.sum()), bitmap=bitmap)})


def read_rows(root: Location, part: Part, columns: Sequence[str], table: Table, kept: Mask) -> pa.Table:
    """As `read_part`, for some of the file's rows. Row groups that hold none of them are not read."""
    with opened(root, part, _encoded(table)) as file:
        return _chosen_rows(file, columns, table, kept)


def read_rows_of(root: Location, part: Part, columns: Sequence[str], table: Table, citations: Mask) -> pa.Table:
    """The same from a table with any number of rows to a citation, for some citations, and with their `row`."""
    with opened(root, part, _encoded(table)) as file:
        row = to_numpy(file.read(["row"], use_threads=False)["row"])
        kept = citations[row]
        rows = _chosen_rows(file, columns, table, kept)
    return with_columns(rows, row=row[kept])


def _chosen_rows(file: pq.ParquetFile, columns: Sequence[str], table: Table, kept: Mask) -> pa.Table:
    sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
    is_read = np.array([share.any() for share in np.split(kept, np.cumsum(sizes))[:-1]], bool)
    is_read[-1] |= not is_read.any()  # pyarrow 18 refuses to read none, and the last is the smallest
    rows = file.read_row_groups(np.flatnonzero(is_read).tolist(), list(columns), use_threads=False)
    kept = kept[np.repeat(is_read, sizes)]
    rows = _with_lacking(rows, len(kept), columns, table)
    return rows if kept.all() else rows.filter(kept)


def _encoded(table: Table | None) -> list[str]:
    return [path for path, _ in _leaves(column for column in (table.columns if table else ()) if column.encoded)]


def _with_lacking(rows: pa.Table, count: int, columns: Sequence[str] | None, table: Table | None) -> pa.Table:
    lacking = [field for field in (table.schema if table else ()) if field.name not in rows.column_names]
    nulls = {field.name: pa.nulls(count, field.type) for field in lacking if field.name in (columns or [field.name])}
    return with_columns(rows, **nulls) if nulls else rows


def may_hold(root: Location, part: Part, column: str, value: str) -> bool:
    """Judged from the least and the greatest value, without reading the rows."""
    with opened(root, part) as file:
        leaf = [path for path, _ in _leaves(file.schema_arrow)].index(column)
        ranges = [file.metadata.row_group(group).column(leaf).statistics for group in range(file.num_row_groups)]
        return any(not (each and each.has_min_max) or each.min <= value <= each.max for each in ranges)


@contextmanager
def opened(root: Location, part: Part, encoded: Sequence[str] = ()) -> Iterator[pq.ParquetFile]:
    """Each page is checked as it is read. A fault is an error that names the part."""
    try:
        with (root / part.path).open() as stream:
            yield pq.ParquetFile(
                stream, read_dictionary=encoded, pre_buffer=not root.is_local, page_checksum_verification=True
            )
    except (InputError, pa.ArrowInvalid, OSError) as error:
        # An OSError may be the network's, and is worth a retry.
        raise (OSError if isinstance(error, OSError) else InputError)(
            f"Cannot read {root / part.path}, a part of the store: {str(error).removesuffix('.')}. "
            "`citemill status --verify` says what is damaged, and which job rebuilds it."
        ) from error


def _leaves(fields: Iterable["pa.Field | Column"], prefix: str = "") -> Iterator[tuple[str, pa.DataType]]:
    """The columns that Parquet makes of these fields: the path and the type of each."""
    for field in fields:
        if pa.types.is_list(field.type):
            yield from _leaves([field.type.value_field.with_name("element")], f"{prefix}{field.name}.list.")
        elif pa.types.is_struct(field.type):
            yield from _leaves(field.type, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, field.type
