"""Puts new rows beside those that the store has. Only overlapping files and sentences call for a shuffle."""

from math import ceil

import pyarrow as pa

from sparkjobs.runtime.context import Context
from sparkjobs.spark.tasks import Distributed, gather_partitions
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import read_part, write_part
from udfs.imports.merging import PARCELS, TABLE_OF, Content, merge_buckets, pack
from udfs.imports.tables import IMPORTED_PREDICATIONS
from udfs.schema import conform

ROWS_IN_A_BUCKET = 500_000


def merge(
    context: Context, source: str, held: list[Part], new: list[Part], files: int, sentences: list[Part]
) -> list[Part]:
    """All the parts of one source, once the new ones, which came from so many files, are added."""
    may_repeat = files + bool(held) > 1
    if not (may_repeat or sentences):
        return held + new
    # Rows that the store has are written again only to be given their sentences.
    staying, written = ([], held + new) if sentences else (held, new)
    parts = {Content.ROWS: written, Content.EARLIER: staying, Content.SENTENCES: sentences}
    tasks = [(content, part) for content in parts for part in parts[content]]
    root, buckets = context.store.root, ceil(sum(part.rows for _, part in tasks) / ROWS_IN_A_BUCKET)

    def deal(task: tuple[Content, Part]) -> pa.Table:
        content, part = task
        table = TABLE_OF[content]
        return pack(conform(read_part(root, part, table.names), table.schema), content, buckets)

    def write(parcels: pa.Table) -> list[Part]:
        merged = merge_buckets(parcels, may_repeat)
        return [write_part(root, IMPORTED_PREDICATIONS.name, rows, source) for rows in merged if len(rows)]

    parcels = Distributed(context.session, tasks, deal, PARCELS, buckets)
    with context.step(f"Merging the rows of {source}"):
        if buckets == 1:
            return staying + write(parcels.collect())
        receipts = gather_partitions(parcels.frame().repartition(buckets, "bucket"), write)
    return staying + [part for parts in receipts for part in parts]
