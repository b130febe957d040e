"""Grouped sums within one process."""

from collections.abc import Callable, Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from udfs.schema import conform, with_columns

UNMERGED_ROWS = 1_000_000


def aggregated(rows: pa.Table, how: Mapping[str, str]) -> pa.Table:
    """The `sum`, `min` or `max` of the columns of `how`, for each value of the others."""
    key = [name for name in rows.column_names if name not in how]
    groups = rows.group_by(key, use_threads=False).aggregate(list(how.items()))
    return conform(groups.rename_columns({f"{name}_{how[name]}": name for name in how}), rows.schema)


def negated(rows: pa.Table, columns: Iterable[str]) -> pa.Table:
    return with_columns(rows, **{name: pc.negate(rows[name]) for name in columns})


def fold(chunks: Iterable[pa.Table], merge: Callable[[pa.Table], pa.Table], schema: pa.Schema) -> pa.Table:
    """What `merge` makes of all the chunks. It merges as they come, so memory does not grow with their number."""
    merged, rows = schema.empty_table(), 0
    unmerged: list[pa.Table] = []
    for chunk in chunks:
        if rows > max(UNMERGED_ROWS, len(merged)):
            merged, unmerged, rows = conform(merge(pa.concat_tables([merged, *unmerged])), schema), [], 0
        unmerged.append(conform(chunk, schema))
        rows += len(chunk)
    return conform(merge(pa.concat_tables([merged, *unmerged])), schema)
