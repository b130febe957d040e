"""A model reads columns of both `citations` and `features`, as if they were one table."""

from collections.abc import Mapping

import pyarrow as pa

from sparkjobs.store.batches import Reads
from udfs.features.tables import FEATURES
from udfs.medline.tables import CITATIONS
from udfs.schema import Table


def reads_for(columns: list[str]) -> Reads:
    """These columns, by the table that has them."""
    reads = {table: [column for column in columns if column in table.names] for table in (FEATURES, CITATIONS)}
    return {table: names for table, names in reads.items() if names}


def side_by_side(tables: Mapping[str, pa.Table], reads: Mapping[Table, object], **more: object) -> pa.Table:
    """One table from those of a batch that have a row for each citation."""
    columns = {name: tables[table.name][name] for table in reads for name in tables[table.name].column_names}
    return pa.table(columns | more)


def decoded(citations: pa.Table) -> pa.Table:
    """Without dictionary encoding, so that a few rows sent elsewhere do not carry their shard's dictionaries."""
    declared = {field.name: field for field in FEATURES.schema}
    return citations.cast(pa.schema([declared.get(field.name, field) for field in citations.schema]))
