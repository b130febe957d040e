"""`Distributed`: results that are computed piece by piece, in Spark or in place, through the same code."""

import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import pairwise
from math import ceil
from operator import add
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

import pyarrow as pa

from sparkjobs.spark.placement import SMALL, fits_on_driver, opening, runs_in_place
from sparkjobs.spark.session import Session
from sparkjobs.spark.threads import map_ahead
from sparkjobs.spark.transport import PACKED, map_in_arrow, pack, unpack
from udfs.batching import in_batches
from udfs.errors import InputError
from udfs.schema import conform
from udfs.sums import aggregated, fold

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Task = TypeVar("Task")
Chunk = TypeVar("Chunk")
Other = TypeVar("Other")
Transform: TypeAlias = Callable[[pa.Table], pa.Table]

NO_SCHEMA = pa.schema([])
SHUFFLED_SECONDS = 2  # in each partition of a shuffle, which a worker holds whole
FILE_BYTES = 512 << 20
WAVE_SECONDS = 120


@dataclass(frozen=True)
class Distributed(Generic[Chunk]):
    """A lazy series of chunks: Arrow tables of `schema`, or any Python values. Make one with `distribute`.

    >>> squares = distribute(Session(), [1, 2, 3], lambda number: number**2, seconds=0)
    >>> squares.map(str).gather()
    ['1', '4', '9']
    """

    session: Session
    source: "Sequence[Any] | DataFrame"
    """A list of tasks, or a frame that Spark has shuffled or cached."""
    compute: Callable[[Iterable[Any]], Iterable[Chunk]]
    """From one partition's tasks, or its batches of the frame, to its chunks."""
    seconds: float
    """The estimate of the work."""
    partitions: int
    schema: pa.Schema = NO_SCHEMA
    in_memory: bool = False
    """The tasks are data on the driver, too much to send to the executors."""
    native: "Callable[[], DataFrame | None] | None" = None
    """Gives the same rows as a frame that Spark reads by itself, if it can."""
    read: Callable[[Any], Any] | None = None
    """What each task goes through before `compute`."""
    threads: int = 0
    """How many run `read` on the driver."""

    def map(self, function: Callable[[Chunk], Other], schema: pa.Schema = NO_SCHEMA) -> "Distributed[Other]":
        return self.map_partitions(partial(map, function), schema)

    def map_partitions(
        self, function: Callable[[Iterable[Chunk]], Iterable[Other]], schema: pa.Schema = NO_SCHEMA
    ) -> "Distributed[Other]":
        compute = self.compute
        changes: dict[str, Any] = {"compute": lambda items: function(compute(items)), "schema": schema, "native": None}
        return replace(self, **changes)  # type: ignore[return-value]

    def costing(self, seconds: float) -> "Distributed[Chunk]":
        """The same chunks, split up for so much further work on them."""
        total = self.seconds + seconds
        if not isinstance(self.source, Sequence):
            return replace(self, seconds=total)
        return replace(self, seconds=total, partitions=_partitions(self.session, len(self.source), total))

    def coalesced(self) -> "Distributed[Chunk]":
        """In fewer, larger partitions, so that summing within each leaves little to shuffle."""
        if not isinstance(self.source, Sequence):
            return self
        # Opening files is work that no sum shortens, so it stays spread over the cores.
        seconds = max(self.seconds / SMALL, opening(self.session, len(self.source)))
        return replace(self, partitions=_partitions(self.session, len(self.source), seconds))

    def gather(self) -> list[Chunk]:
        """Every chunk, on the driver and in the order of the tasks. An InputError in a task is raised as itself."""
        if self._runs_in_place:
            return list(self.stream())
        chunks = [unpack(row.value) for row in self.map_partitions(_ending_in_fault)._packed().collect()]
        if fault := next((chunk for chunk in chunks if isinstance(chunk, InputError)), None):
            raise fault
        return chunks

    def gather_after(self, write: Callable[[Chunk], Other]) -> list[Other]:
        """As `map` and then `gather`. On the driver, a thread writes each chunk while the next is computed."""
        return list(map_ahead(write, self.stream(), threads=1)) if self._runs_in_place else self.map(write).gather()

    def total(self, zero: Chunk) -> Chunk:
        """The sum of chunks that can be added, such as arrays of one shape."""
        return reduce(add, self.map_partitions(lambda chunks: [reduce(add, chunks, zero)]).gather(), zero)

    def stream(self) -> Iterator[Chunk]:
        """Each chunk in turn, on the driver, without holding them all."""
        if not isinstance(tasks := self.source, Sequence):
            return (unpack(row.value) for row in self._packed().toLocalIterator())
        cuts = [len(tasks) * number // self.partitions for number in range(self.partitions + 1)]
        read = partial(map_ahead, self.read, threads=self.threads) if self.read else iter
        return (chunk for start, end in pairwise(cuts) for chunk in self.compute(read(tasks[start:end])))

    @contextmanager
    def cached(self, seconds: float) -> Iterator["Distributed[Chunk]"]:
        """Computed once, for several passes. `seconds` is the size of the chunks."""
        if fits_on_driver(self.session, seconds):
            yield in_memory(self.session, self.gather(), self.schema)
            return
        frame = self._packed().persist()
        try:
            yield replace(self, source=frame, compute=_unpack_all, in_memory=False, native=None, read=None)
        finally:
            frame.unpersist()

    def exchange(self, deal: Callable[[Iterable[Chunk]], Iterable[tuple[int, Other]]]) -> "Distributed[list[Other]]":
        """`deal` splits a partition's chunks into shares for numbered buckets. Each new chunk is one bucket's shares.

        A share crosses the shuffle as one value, which is far quicker than its rows would.
        """
        dealt = self.map_partitions(lambda chunks: (pack(share, bucket) for bucket, share in deal(chunks)), PACKED)
        shuffled = dealt._shuffle(["bucket"], self.seconds, self.partitions)
        return shuffled.map_partitions(_by_bucket)

    # The rest is for chunks that are Arrow tables.

    def collect(self: "Distributed[pa.Table]") -> pa.Table:
        return concatenate(self.map(partial(conform, schema=self.schema)).gather(), self.schema)

    def frame(self: "Distributed[pa.Table]") -> "DataFrame":
        if self.native and (native := self.native()) is not None:
            return native
        if not isinstance(self.source, Sequence):
            return map_in_arrow(self.source, self.compute, self.schema)
        # Each task is pickled alone, so that a worker unpickles only its own.
        tasks = [pickle.dumps(task) for task in (self.gather() if self.in_memory else self.source)]
        compute = iter if self.in_memory else self._read_and_compute

        def run(batches: Iterable[pa.RecordBatch]) -> Iterable[pa.Table]:
            return compute(pickle.loads(tasks[number]) for batch in batches for number in batch[0].to_pylist())

        return map_in_arrow(self.session.spark.range(0, len(tasks), 1, self.partitions), run, self.schema)

    def held(self: "Distributed[pa.Table]", seconds: float, rows: int) -> "Distributed[pa.Table]":
        """If its size, `seconds`, is small: read once, and kept in chunks of so many rows. Else read at each pass."""
        if not fits_on_driver(self.session, seconds):
            return self
        whole = self.collect()
        chunks = [whole.slice(start, rows).combine_chunks() for start in range(0, len(whole), rows)]
        return in_memory(self.session, chunks, self.schema)

    def shuffle(self: "Distributed[pa.Table]", key: Sequence[str], seconds: float) -> "Distributed[pa.Table]":
        """Rows that agree in the SQL expressions of `key` end in one chunk. `seconds` is the size of the rows."""
        return self._shuffle(key, seconds, ceil(seconds / SHUFFLED_SECONDS))

    def reduce(
        self: "Distributed[pa.Table]", key: Sequence[str], merge: Transform, seconds: float
    ) -> "Distributed[pa.Table]":
        """What `merge` makes of all the rows of each key. It must accept its own results among its input."""
        merged = self._merged_within_partitions(merge)
        return merged if merged._is_one_chunk else merged.shuffle(key, seconds).map(merge, self.schema)

    def aggregate(
        self: "Distributed[pa.Table]", how: Mapping[str, str], seconds: float | None = None
    ) -> "Distributed[pa.Table]":
        """The `sum`, `min` or `max` of the columns of `how`, for each value of the others.

        `seconds` is the size of the sums. Without it, those of each partition are taken to be of a vocabulary's size.
        """
        add_up = partial(aggregated, how=how)
        sums = self._merged_within_partitions(add_up)
        if sums._is_one_chunk:
            return sums
        if fits_on_driver(self.session, seconds := seconds or sums.partitions):
            return in_memory(self.session, [add_up(sums.collect())], self.schema)
        from pyspark.sql import functions as F

        groups = sums.frame().groupBy(*(name for name in self.schema.names if name not in how))
        totals = groups.agg(*(F.call_function(how[name], F.col(name)).alias(name) for name in how))
        return from_frame(self.session, totals, self.schema, seconds)

    def in_files(self: "Distributed[pa.Table]") -> "Distributed[pa.Table]":
        """A chunk for each partition that has rows, or several if that would make too large a file."""
        return self.map_partitions(partial(_file_sized, schema=self.schema), self.schema)

    @property
    def _read_and_compute(self) -> Callable[[Iterable[Any]], Iterable[Chunk]]:
        read, compute = self.read, self.compute
        return (lambda tasks: compute(map(read, tasks))) if read else compute

    @property
    def _runs_in_place(self) -> bool:
        if not isinstance(self.source, Sequence):
            return False
        seconds = 0 if self.partitions == 1 else self.seconds  # one task gains nothing from Spark
        return self.in_memory or not self.source or runs_in_place(self.session, seconds)

    @property
    def _is_one_chunk(self) -> bool:
        return self.partitions == 1 and self._runs_in_place

    def _packed(self) -> "DataFrame":
        return self.map(pack, PACKED).frame()

    def _merged_within_partitions(self: "Distributed[pa.Table]", merge: Transform) -> "Distributed[pa.Table]":
        schema = self.schema
        return self.coalesced().map_partitions(lambda chunks: [fold(chunks, merge, schema)], schema)

    def _shuffle(
        self: "Distributed[pa.Table]", key: Sequence[str], seconds: float, partitions: int
    ) -> "Distributed[pa.Table]":
        if self.in_memory or fits_on_driver(self.session, seconds):
            return in_memory(self.session, [self.collect()], self.schema)
        from pyspark.sql import functions as F

        partitions = max(2, partitions)
        frame = self.frame().repartition(partitions, *map(F.expr, key))
        return Distributed(self.session, frame, partial(_whole, schema=self.schema), seconds, partitions, self.schema)


def distribute(
    session: Session,
    tasks: Sequence[Task],
    function: Callable[[Task], Chunk],
    seconds: float,
    schema: pa.Schema = NO_SCHEMA,
    threads: int = 0,
) -> Distributed[Chunk]:
    """What `function` gives for each task. `seconds` is the `estimate` of them all.

    On the driver, so many `threads` run it at once. That suits one that mostly waits or releases the interpreter.
    """
    compute, read = (iter, function) if threads else (partial(map, function), None)
    partitions = _partitions(session, len(tasks), seconds)
    return Distributed(session, tasks, compute, seconds, partitions, schema, read=read, threads=threads)


def in_memory(session: Session, chunks: Sequence[Chunk], schema: pa.Schema = NO_SCHEMA) -> Distributed[Chunk]:
    return Distributed(session, chunks, iter, 0, 1, schema, in_memory=True)


def from_frame(session: Session, frame: "DataFrame", schema: pa.Schema, seconds: float = 0) -> Distributed[pa.Table]:
    def chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
        return _file_sized(map(pa.table, batches), schema)

    return Distributed(session, frame.select(*schema.names), chunks, seconds, max(1, round(seconds)), schema)


def chained(first: Distributed[Chunk], second: Distributed[Chunk]) -> Distributed[Chunk]:
    """The chunks of both, which must come straight from `distribute` or `map`."""
    assert isinstance(first.source, Sequence)
    assert isinstance(second.source, Sequence)
    computes = first._read_and_compute, second._read_and_compute
    tasks = [(which, task) for which, source in enumerate([first.source, second.source]) for task in source]

    def compute(some: Iterable[tuple[int, Any]]) -> Iterator[Chunk]:
        return (chunk for which, task in some for chunk in computes[which]([task]))

    def native() -> "DataFrame":
        return first.frame().unionByName(second.frame())

    both = replace(first, source=tasks, compute=compute, native=native if first.native else None, read=None)
    return both.costing(second.seconds)


def in_waves(tasks: Sequence[Task]) -> Iterator[Sequence[Task]]:
    """Groups of tasks to commit after. They grow until one takes minutes, whatever the size of the cluster."""
    done, size = 0, 2 * SMALL
    while done < len(tasks):
        size = size if len(tasks) - done >= 2 * size else len(tasks) - done
        began = time.monotonic()
        yield tasks[done : done + size]
        done += size
        if time.monotonic() - began < WAVE_SECONDS / 2:
            size *= 2


def concatenate(tables: Sequence[pa.Table], schema: pa.Schema) -> pa.Table:
    return pa.concat_tables(tables) if tables else schema.empty_table()


def _partitions(session: Session, tasks: int, seconds: float) -> int:
    """A second's work in each. Where Spark is forced there are two at least, so that results must be merged."""
    return max(1, min(tasks, max(round(seconds), 2 * session.force_spark)))


def _ending_in_fault(chunks: Iterable[Any]) -> Iterator[Any]:
    try:
        yield from chunks
    except InputError as fault:
        yield fault


def _unpack_all(batches: Iterable[pa.RecordBatch]) -> Iterator[Any]:
    return (unpack(value.as_buffer()) for batch in batches for value in batch["value"])


def _by_bucket(chunks: Iterable[pa.Table]) -> Iterator[list[Any]]:
    """Shares stay compressed until it is their bucket's turn."""
    packed = defaultdict(list)
    for rows in chunks:
        for bucket, value in zip(rows["bucket"].to_pylist(), rows["value"], strict=True):
            packed[bucket].append(value)
    return ([unpack(value.as_buffer()) for value in packed[bucket]] for bucket in sorted(packed))


def _whole(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> list[pa.Table]:
    received = list(batches)
    return [conform(pa.Table.from_batches(received), schema)] if received else []


def _file_sized(chunks: Iterable[pa.Table], schema: pa.Schema) -> Iterator[pa.Table]:
    conformed = (conform(chunk, schema) for chunk in chunks if len(chunk))
    return map(pa.concat_tables, in_batches(conformed, lambda chunk: chunk.nbytes, FILE_BYTES))
