"""A batch is one shard's share of a topic.

The parts of a shard line up by row, so dead records are dropped, topics chosen and tables joined by array indexing.
Nothing is shuffled, and only the columns that are asked for are read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sparkjobs.store.bitmaps import to_mask
from sparkjobs.store.blocking import BlockFilter
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part, Shard
from sparkjobs.store.parts import read_part, read_rows, read_rows_of
from udfs.arrays import Ints, Mask, is_in_sorted, to_numpy
from udfs.medline.ledger import State
from udfs.medline.tables import CITATIONS
from udfs.schema import Table, with_columns

Reads = Mapping[Table, Sequence[str]]


@dataclass(frozen=True)
class Batch:
    """The citations of one shard that are in the topic, and the tables that were asked for.

    A table with one row per citation lines up with `pmid`. Any other has a column `row`, sorted, which
    indexes into `pmid`.
    """

    origin: tuple[Shard, Ints] | None
    """None in a held batch, which joins those of many shards."""
    pmid: Ints
    retracted: Mask
    run: Ints
    """The run of `ingest` that made each citation current."""
    tables: dict[str, pa.Table]

    def __len__(self) -> int:
        return len(self.pmid)

    def __getitem__(self, table: Table) -> pa.Table:
        return self.tables[table.name]

    @property
    def shard(self) -> Shard:
        assert self.origin
        return self.origin[0]

    @property
    def shard_rows(self) -> Ints:
        """Where each citation lies in the shard's parts."""
        assert self.origin
        return self.origin[1]

    def is_among(self, sorted_pmids: Ints) -> Mask:
        return is_in_sorted(self.pmid, sorted_pmids)

    def is_marked(self, marks: Mapping[str, bytes]) -> Mask:
        return to_mask(marks.get(self.shard.id), self.shard.records)[self.shard_rows]


Task = tuple[Shard, bytes | None]


@dataclass(frozen=True)
class BatchReader:
    root: Location
    reads: Reads
    retracted: bool
    block_filters: Mapping[str, BlockFilter] = field(default_factory=dict)
    elsewhere: Mapping[str, tuple[Location, Mapping[str, Part]]] = field(default_factory=dict)
    """For a table that another journal keeps: that journal's root, and its part for each shard's id."""
    former: bool = False

    def __call__(self, task: Task) -> Batch:
        shard, chosen = task
        ledger = read_part(self.root, shard.ledger, ["pmid", "state", "retracted", "run"])
        pmid, state, retracted, run = (to_numpy(column)[: shard.records] for column in ledger.columns)
        kept = self.former | (state == State.CURRENT) & (self.retracted | ~retracted)
        if chosen is not None:
            kept &= to_mask(chosen, shard.records)
        tables = {
            table.name: pa.table({"pmid": pmid[kept]})  # the ledger has them
            if table.key == tuple(columns) == ("pmid",)
            else self._read(shard, table, columns, kept)
            for table, columns in self.reads.items()
        }
        if "retracted" in self.reads.get(CITATIONS, ()):  # a notice may have come since the part was written
            tables[CITATIONS.name] = with_columns(tables[CITATIONS.name], retracted=retracted[kept])
        return Batch((shard, np.flatnonzero(kept)), pmid[kept], retracted[kept], run[kept], tables)

    def _read(self, shard: Shard, table: Table, columns: Sequence[str], kept: Mask) -> pa.Table:
        root, parts = self.elsewhere.get(table.name) or (self.root, {shard.id: shard.parts[table.name]})
        part, block = parts[shard.id], self.block_filters.get(table.name)
        if table.key == ("pmid",):
            return read_rows(root, part, columns, table, kept) if columns else pa.table({})
        rows = read_rows_of(root, part, list({*columns, *(block.columns if block else ())}), table, kept)
        rows = rows.filter(block.keep(rows)) if block else rows
        renumbered = (np.cumsum(kept, dtype=np.int32) - 1)[to_numpy(rows["row"])]
        return with_columns(rows.select(columns), row=renumbered)


class Held(NamedTuple):
    """Batches that lie on the driver."""

    columns: Mapping[str, Sequence[str]]
    """By the table's name."""
    batches: list[Batch]

    def serve(self, reads: Reads) -> list[Batch] | None:
        """With just these columns, and perhaps further fields of a nested one. None if any is not held."""
        if any(table.name not in self.columns or {*reads[table]} - {*self.columns[table.name]} for table in reads):
            return None

        def narrowed(batch: Batch, table: Table) -> pa.Table:
            names = dict.fromkeys(name.partition(".")[0] for name in reads[table])
            return batch[table].select([*names] if table.key == ("pmid",) else [*names, "row"])

        return [
            replace(batch, tables={table.name: narrowed(batch, table) for table in reads}) for batch in self.batches
        ]
