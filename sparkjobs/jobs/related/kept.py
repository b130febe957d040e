"""Keeps what was read from each shard for a second pass: on the driver if the store is small, or else in Spark."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import ceil
from typing import TYPE_CHECKING, NamedTuple, Protocol

import pyarrow as pa
from isal import isal_zlib

from sparkjobs.spark.tasks import BATCH_ROWS, collect_frame
from sparkjobs.store.scan import Batch, Scan
from udfs.related.hits import Searched

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

SHARDS_PER_PARTITION, MAX_PARTITIONS = 4, 256  # each partition merges its answers, so the shuffle stops growing
UNMERGED_ROWS = 1_000_000
PACKED = pa.schema([("shard", pa.binary())])


class Merging(NamedTuple):
    """How the answers of shards become one."""

    schema: pa.Schema
    keys: Sequence[str]
    merge: Callable[[pa.Table], pa.Table]
    """Gives the same for a key's rows at once as for its own results on parts of them."""

    def fold(self, answers: Iterable[pa.Table]) -> pa.Table:
        """Merges as the answers come, so that memory does not grow with their number."""
        held, unmerged = [self.schema.empty_table()], 0
        for answer in answers:
            held.append(answer)
            unmerged += len(answer)
            if unmerged > UNMERGED_ROWS:
                held, unmerged = [self.merge(pa.concat_tables(held))], 0
        return self.merge(pa.concat_tables(held))


class Kept(Protocol):
    def ask(self, question: Callable[[Searched], pa.Table], merging: Merging) -> pa.Table:
        """The merged answers of all the shards."""


@dataclass(frozen=True)
class KeptOnDriver:
    shards: Sequence[Searched]

    def ask(self, question: Callable[[Searched], pa.Table], merging: Merging) -> pa.Table:
        return merging.fold(map(question, self.shards))


@dataclass(frozen=True)
class KeptInSpark:
    packed: "DataFrame"

    def ask(self, question: Callable[[Searched], pa.Table], merging: Merging) -> pa.Table:
        from pyspark.sql.pandas.types import from_arrow_schema

        def answer(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            shards = (_unpack(packed.as_py()) for batch in batches for packed in batch["shard"])
            yield from merging.fold(map(question, shards)).to_batches(BATCH_ROWS)

        def merge(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            yield from merging.fold(pa.table(batch) for batch in batches).to_batches(BATCH_ROWS)

        schema = from_arrow_schema(merging.schema)
        by_key = self.packed.mapInArrow(answer, schema).repartition(*merging.keys)
        return merging.merge(collect_frame(by_key.mapInArrow(merge, schema), merging.schema))


@contextmanager
def keep(scan: Scan, read: Callable[[Batch], Searched], on_driver: bool) -> Iterator[Kept]:
    if on_driver:
        yield KeptOnDriver(scan.gather(read))
        return
    partitions = min(ceil(len(scan.tasks) / SHARDS_PER_PARTITION), MAX_PARTITIONS)
    packed = replace(scan.map(lambda batch: _pack(read(batch)), PACKED), partitions=partitions).frame().persist()
    try:
        yield KeptInSpark(packed)
    finally:
        packed.unpersist()


def _pack(shard: Searched) -> pa.Table:
    return pa.table([[isal_zlib.compress(pickle.dumps(shard))]], schema=PACKED)


def _unpack(packed: bytes) -> Searched:
    shard: Searched = pickle.loads(isal_zlib.decompress(packed))
    return shard
