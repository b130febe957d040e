"""A topic's counts, kept so that the search for synonyms can query them many times."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from sparkjobs.spark.distributed import Distributed
from sparkjobs.spark.placement import estimate
from udfs.schema import LONG, conform, with_columns
from udfs.sums import aggregated
from udfs.synonyms.counts import MEASURES, RowChoice, commonest_first, totals_schema

TOTALS = MEASURES | {"rows": "sum"}


@dataclass(frozen=True)
class TopicCounts:
    rows: Distributed[pa.Table]
    """All those of a subject are in one chunk, so a total by subject needs no shuffle."""

    def total(self, select: RowChoice, keys: Sequence[str], limit: int | None = None) -> pa.Table:
        schema = totals_schema(keys)

        def total_in_chunk(rows: pa.Table) -> pa.Table:
            chosen = select(rows)
            counted = with_columns(chosen, rows=pa.repeat(pa.scalar(1, LONG), len(chosen)))
            return aggregated(conform(counted, schema), TOTALS)

        def commonest(totals: pa.Table) -> pa.Table:
            return commonest_first(totals, keys)[:limit]

        totals = self.rows.map(total_in_chunk, schema)
        if "subject" not in keys:
            totals = totals.aggregate(TOTALS)
        return commonest(totals.map(commonest, schema).collect())


@contextmanager
def summed(batches: Distributed[pa.Table]) -> Iterator[TopicCounts]:
    """From the rows of COUNTS of each batch of citations. If the sums are few, the driver holds them."""
    totals = batches.reduce(["subject"], partial(aggregated, how=MEASURES), batches.seconds)
    with totals.cached(batches.seconds) as cached:
        rows = sum(cached.map(len).gather())
        yield TopicCounts(cached.held(estimate(rows=rows), max(rows, 1)))
