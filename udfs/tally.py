"""Adds up counts that come a table at a time, without holding all the tables."""

from collections.abc import Iterable
from itertools import islice

import pyarrow as pa

from udfs.schema import Table, conform

CHUNKS_AT_A_TIME = 32


def tally(table: Table, chunks: Iterable[pa.Table]) -> pa.Table:
    """One row for each key of `table`, with the sum of each of its other columns."""
    counts = [name for name in table.names if name not in table.key]
    waiting, totals = iter(chunks), table.schema.empty_table()
    while some := list(islice(waiting, CHUNKS_AT_A_TIME)):
        groups = pa.concat_tables([totals, *some]).group_by(table.key, use_threads=False)
        sums = groups.aggregate([(name, "sum") for name in counts])
        totals = conform(sums.rename_columns({f"{name}_sum": name for name in counts}), table.schema)
    return totals
