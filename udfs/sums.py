"""Grouped sums within one process."""

from collections.abc import Mapping

import pyarrow as pa

from udfs.schema import conform


def aggregated(rows: pa.Table, how: Mapping[str, str]) -> pa.Table:
    """The `sum`, `min` or `max` of the columns of `how`, for each value of the others."""
    key = [name for name in rows.column_names if name not in how]
    groups = rows.group_by(key, use_threads=False).aggregate(list(how.items()))
    return conform(groups.rename_columns({f"{name}_{how[name]}": name for name in how}), rows.schema)
