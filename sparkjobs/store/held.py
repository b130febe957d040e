"""Holds a small topic's rows on the driver, for work that passes over them several times.

A small topic may lie thinly over thousands of shards. Each pass would open them all, and pay each algorithm's fixed
cost in each. Held, the topic is read once and worked on in full batches.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.spark.placement import estimate, fits_on_driver
from sparkjobs.store.batches import Batch, Held, Reads
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.batching import in_batches
from udfs.medline.ledger import SHARD_RECORDS
from udfs.schema import Table, with_columns


def hold(workspace: Workspace, topic: Topic, *reads: Reads) -> Topic:
    """The same topic, whose scans of these columns read no file. One that is too large comes back as it was."""
    if not fits_on_driver(workspace.session, estimate(parsed=topic.citations)):
        return topic
    tables = dict.fromkeys(table for each in reads for table in each)
    merged = {table: sorted({name for each in reads for name in each.get(table, ())}) for table in tables}
    batches = workspace.scan(merged, topic, light=True).gather(_decoded)
    columns = {table.name: names for table, names in merged.items()}
    joined = [_joined(some, list(tables)) for some in in_batches(batches, len, SHARD_RECORDS)]
    return replace(topic, held=Held(columns, joined))


def _decoded(batch: Batch) -> Batch:
    """Without the dictionaries, which hold the strings of the whole shard."""

    def plain(kind: pa.DataType) -> pa.DataType:
        if pa.types.is_list(kind):
            return pa.list_(plain(kind.value_type))
        return kind.value_type if pa.types.is_dictionary(kind) else kind

    def decoded(rows: pa.Table) -> pa.Table:
        return rows.cast(pa.schema((field.name, plain(field.type)) for field in rows.schema))

    return replace(batch, tables={name: decoded(rows) for name, rows in batch.tables.items()})


def _joined(batches: Sequence[Batch], tables: Iterable[Table]) -> Batch:
    first_rows = np.array(list(accumulate(map(len, batches), initial=0))[:-1], np.int32)

    def joined(table: Table) -> pa.Table:
        rows = pa.concat_tables(batch[table] for batch in batches).combine_chunks()
        if table.key != ("pmid",):
            shift = np.repeat(first_rows, [len(batch[table]) for batch in batches])
            rows = with_columns(rows, row=pc.add(rows["row"], shift))
        encoded = (column.name for column in table.columns if column.encoded and column.name in rows.column_names)
        return with_columns(rows, **{name: _encoded(rows[name]) for name in encoded})

    pmid, retracted, run = map(np.concatenate, zip(*((b.pmid, b.retracted, b.run) for b in batches), strict=True))
    return Batch(None, pmid, retracted, run, {table.name: joined(table) for table in tables})


def _encoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    strings = pa.dictionary(pa.int32(), pa.string())
    return column.cast(pa.list_(strings) if pa.types.is_list(column.type) else strings)
