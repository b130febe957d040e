"""A basis lists the records that some sums hold. Comparing it with the ledgers gives what to add and to take away.

It rests on no history, so it stays right through any number of runs and restores.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from sparkjobs.stages.registry import SumStage
from sparkjobs.store.bitmaps import Marks, to_bitmap, to_mask
from sparkjobs.store.manifest import Dataset, Shard, digest
from sparkjobs.store.parts import write_part
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.schema import TEXT, Column, Table

MOST_CHANGED = 250_000
"""Past so many records, the change would not fit on the driver, and the sums are made anew."""

BASIS = Table(
    "basis",
    grain="shard with a record in the sums",
    key=("shard",),
    internal=True,
    columns=(
        Column("shard", TEXT, "Its id."),
        Column("source", TEXT, "A digest of the paths of the parts that were read."),
        Column("records", pa.binary(), "A bitmap of those that were counted."),
    ),
)


class Difference(NamedTuple):
    added: Topic
    removed: Topic


@dataclass(frozen=True)
class Basis:
    """What a stage's sums should hold now."""

    workspace: Workspace
    stage: SumStage
    tables: Sequence[Table]
    """The per-citation tables that are summed."""
    records: Marks

    @classmethod
    def of(cls, workspace: Workspace, stage: SumStage, tables: Sequence[Table]) -> Self:
        workspace.refresh(*tables)
        everything = workspace.scan({}).choose("", lambda batch: np.ones(len(batch), bool))
        return cls(workspace, stage, tables, dict(everything.chosen or {}))

    def difference(self) -> Difference | None:
        """From the stored sums. None if they cannot be brought up to date, or if it is quicker to start again."""
        store = self.workspace.store
        if not self.stage.can_be_updated(store):
            return None
        shards, stored = {shard.id: shard for shard in store.state.shards}, self._stored()
        if not all(key in shards and self._is_as_read(shards[key], row["source"]) for key, row in stored.items()):
            return None
        added: Marks = {}
        removed: Marks = {}
        for key in stored.keys() | self.records.keys():
            bitmaps = stored[key]["records"] if key in stored else None, self.records.get(key)
            then, now = (to_mask(bitmap, shards[key].records) for bitmap in bitmaps)
            for marks, mask in (added, now & ~then), (removed, then & ~now):
                marks.update({key: to_bitmap(mask)} if mask.any() else {})
        difference = Difference(Topic.of("what came", added), replace(Topic.of("what went", removed), former=True))
        changed = sum(topic.citations for topic in difference)
        return difference if changed <= min(MOST_CHANGED, self.workspace.whole_store().citations) else None

    def write(self) -> dict[str, Dataset]:
        store = self.workspace.store
        rows = BASIS.from_rows(
            {"shard": shard.id, "source": self._source(shard), "records": self.records[shard.id]}
            for shard in store.state.shards
            if shard.id in self.records
        )
        part = write_part(store.root, self.stage.basis, rows, recipe=self.stage.method(store.state))
        return {self.stage.basis: Dataset(parts=[part])}

    def _stored(self) -> dict[str, dict[str, Any]]:
        rows = self.workspace.store.read(replace(BASIS, name=self.stage.basis))
        return {row["shard"]: row for row in rows.to_pylist()}

    def _is_as_read(self, shard: Shard, source: str) -> bool:
        is_whole = self.workspace.store.is_whole
        return source == self._source(shard) and all(is_whole(shard.parts[table.name]) for table in self.tables)

    def _source(self, shard: Shard) -> str:
        return digest([shard.parts[table.name].path for table in self.tables if table.name in shard.parts])
