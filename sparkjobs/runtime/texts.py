"""A topic's citations, for a job that works through their text more than once.

A small topic may lie thinly over thousands of shards, where each pass would open them all and repeat in each
the work that is done per distinct word. So it is read once, and held on the driver in full batches.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
import pyarrow as pa

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.topics import topic_of
from sparkjobs.spark.session import Session
from sparkjobs.spark.tasks import Distributed
from sparkjobs.store.scan import Scan, Topic
from udfs.arrays import Ints, Mask, to_numpy
from udfs.medline.ledger import SHARD_RECORDS
from udfs.medline.tables import CITATIONS

Answer = TypeVar("Answer")

HELD_CITATIONS = 60_000
READING_EFFORT = 0.05


class Texts(Protocol):
    """Each function is given one batch of rows of `citations` at a time."""

    def __len__(self) -> int: ...

    def gather(self, function: Callable[[pa.Table], Answer]) -> list[Answer]: ...

    def map(self, function: Callable[[pa.Table], pa.Table], schema: pa.Schema) -> Distributed: ...

    def where(self, predicate: Callable[[pa.Table], Mask]) -> "Texts": ...

    def only(self, pmids: Ints) -> "Texts":
        """Some of its own citations, found without reading the text of the others."""


@dataclass(frozen=True)
class HeldTexts:
    session: Session
    rows: pa.Table

    def __len__(self) -> int:
        return len(self.rows)

    def gather(self, function: Callable[[pa.Table], Answer]) -> list[Answer]:
        starts = range(0, len(self), SHARD_RECORDS)
        return [function(self.rows.slice(start, SHARD_RECORDS).combine_chunks()) for start in starts]

    def map(self, function: Callable[[pa.Table], pa.Table], schema: pa.Schema) -> Distributed:
        return Distributed(self.session, self.gather(function), lambda rows: rows, schema, partitions=1)

    def where(self, predicate: Callable[[pa.Table], Mask]) -> Texts:
        return HeldTexts(self.session, self.rows.filter(np.concatenate(self.gather(predicate))))

    def only(self, pmids: Ints) -> Texts:
        return HeldTexts(self.session, self.rows.filter(np.isin(to_numpy(self.rows["pmid"]), pmids)))


@dataclass(frozen=True)
class StoredTexts:
    context: Context
    topic: Topic
    columns: Sequence[str]

    def __len__(self) -> int:
        return self.topic.citations

    def gather(self, function: Callable[[pa.Table], Answer]) -> list[Answer]:
        return self._scan.gather(lambda batch: function(batch[CITATIONS]))

    def map(self, function: Callable[[pa.Table], pa.Table], schema: pa.Schema) -> Distributed:
        return self._scan.map(lambda batch: function(batch[CITATIONS]), schema)

    def where(self, predicate: Callable[[pa.Table], Mask]) -> Texts:
        chosen = self._scan.choose(self.topic.description, lambda batch: predicate(batch[CITATIONS]))
        return read_texts(self.context, chosen, self.columns)

    def only(self, pmids: Ints) -> Texts:
        return read_texts(self.context, topic_of(self.context, pmids, retracted=self.topic.retracted), self.columns)

    @property
    def _scan(self) -> Scan:
        return self.context.scan({CITATIONS: self.columns}, self.topic)


def read_texts(context: Context, topic: Topic, columns: Sequence[str]) -> Texts:
    """`columns` must have `pmid`."""
    if topic.citations > HELD_CITATIONS:
        return StoredTexts(context, topic, columns)
    scan = context.scan({CITATIONS: columns}, topic, effort=READING_EFFORT)
    return HeldTexts(context.session, scan.rows(CITATIONS).collect())
