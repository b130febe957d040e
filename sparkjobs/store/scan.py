"""Reads per-citation tables a shard at a time, inside the task that uses them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pyarrow as pa

from sparkjobs.spark.distributed import NO_SCHEMA, Distributed, distribute, in_memory
from sparkjobs.spark.placement import estimate, opening
from sparkjobs.spark.session import Session
from sparkjobs.spark.threads import READERS
from sparkjobs.store.batches import Batch, BatchReader, Held, Task
from sparkjobs.store.bitmaps import count_marks, to_bitmap
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part, Shard
from udfs.arrays import Ints, Mask
from udfs.schema import Table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Topic:
    """A set of current citations, at one bit each, so that even all of MEDLINE is a few megabytes."""

    description: str
    citations: int
    retracted: bool = False
    """Retracted citations are in it too."""
    chosen: Mapping[str, bytes] | None = None
    """For each shard with any, a bitmap of its rows. None stands for the whole store."""
    former: bool = False
    """The bitmaps alone decide, so it may hold records that are no longer current."""
    held: Held | None = field(default=None, compare=False, repr=False)
    """What `hold` has read of it."""

    @classmethod
    def of(cls, description: str, chosen: Mapping[str, bytes], retracted: bool = False) -> "Topic":
        return cls(description, count_marks(chosen), retracted, chosen)


@dataclass(frozen=True)
class Scan:
    """One pass over a topic. The function that is given to it runs on the executors, once per batch."""

    session: Session
    reader: BatchReader
    tasks: list[Task]
    light: bool = False
    """Its function only filters or counts the columns, which is about ten times as quick as working through text."""
    held: list[Batch] | None = None
    """The same rows, if the driver has them."""

    def map(self, function: Callable[[Batch], Answer], schema: pa.Schema = NO_SCHEMA) -> Distributed[Answer]:
        """Answers that stay on the executors, and are computed when they are asked for."""
        if self.held is not None:
            return in_memory(self.session, self.held).map(function, schema)
        return distribute(self.session, self.tasks, self.reader, self._seconds, threads=READERS).map(function, schema)

    def gather(self, function: Callable[[Batch], Answer]) -> list[Answer]:
        """A small answer from each batch, on the driver, in the order of the shards."""
        return self.map(function).gather()

    def rows(self, table: Table) -> Distributed:
        """The columns that this scan reads from one table."""
        columns, block = self.reader.reads[table], self.reader.block_filters.get(table.name)

        def native() -> "DataFrame | None":
            from sparkjobs.store.frames import native_frame

            return native_frame(replace(self, reader=replace(self.reader, reads={}), held=None), table, columns, block)

        rows = self.map(lambda batch: batch[table], table.select(columns).schema)
        return rows if table.name in self.reader.elsewhere else replace(rows, native=native)

    def also(self, table: Table, columns: Sequence[str], root: Location, parts: Mapping[str, Part]) -> "Scan":
        """With a table that another journal keeps, such as a model's scores. It has a part for each shard's id."""
        reads, elsewhere = {**self.reader.reads, table: columns}, {**self.reader.elsewhere, table.name: (root, parts)}
        return replace(self, reader=replace(self.reader, reads=reads, elsewhere=elsewhere), held=None)

    def covering(self, sorted_pmids: Ints) -> "Scan":
        """Without the shards that can hold none of these."""
        return replace(self, tasks=[task for task in self.tasks if len(task[0].in_range(sorted_pmids))])

    def choose(self, description: str, predicate: Callable[[Batch], Mask]) -> Topic:
        """The topic of the citations that satisfy `predicate`."""
        return self.choose_and_gather(description, lambda batch: (predicate(batch), None))[0]

    def choose_and_gather(
        self, description: str, examine: Callable[[Batch], tuple[Mask, Answer]]
    ) -> tuple[Topic, list[Answer]]:
        """`choose` and `gather` in one pass."""

        def mark(batch: Batch) -> tuple[str, bytes | None, Answer]:
            kept, answer = examine(batch)
            mask = np.zeros(batch.shard.records, dtype=bool)
            mask[batch.shard_rows[kept]] = True
            return batch.shard.id, to_bitmap(mask) if mask.any() else None, answer

        marked = replace(self, held=None).gather(mark)
        topic = Topic.of(description, {shard: bitmap for shard, bitmap, _ in marked if bitmap}, self.reader.retracted)
        return topic, [answer for *_, answer in marked]

    @property
    def _seconds(self) -> float:
        citations = sum(int.from_bytes(chosen).bit_count() if chosen else shard.current for shard, chosen in self.tasks)
        if any(table.name not in self.reader.elsewhere for table in self.reader.reads):
            work = estimate(read=citations) if self.light else estimate(parsed=citations)
        else:  # a model keeps only a few numbers for most citations
            work = estimate(numbers=citations) if self.reader.reads else 0
        return opening(self.session, len(self.tasks)) + work


def tasks_for(shards: Sequence[Shard], topic: Topic) -> list[Task]:
    if topic.chosen is None:
        return [(shard, None) for shard in shards if shard.current]
    return [(shard, topic.chosen[shard.id]) for shard in shards if shard.id in topic.chosen]
