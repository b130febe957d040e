"""Runs Python functions over lists of tasks, or over partitions, with `mapInArrow` alone.

Work runs in place when it would be a single Spark task, or would be done before a JVM had started.
"""

import gc
import pickle
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import pyarrow as pa

from sparkjobs.spark.session import Session
from udfs.errors import InputError
from udfs.schema import conform

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Batches = Iterable[pa.RecordBatch]

BATCH_ROWS = 50_000
FILE_BYTES = 512 << 20
IN_PLACE_ALONE = 8  # partitions, of about a second each: as long as Spark takes to start
IN_PLACE_BESIDE_SPARK = 1
FIRST_WAVE_TASKS = 2 * IN_PLACE_ALONE
WAVE_SECONDS = 120
_PICKLED = pa.schema([("answer", pa.binary())])


@dataclass(frozen=True)
class Distributed:
    """Rows that `work` gives for each task. Nothing runs until they are asked for."""

    session: Session
    tasks: Sequence[Any]
    work: Callable[[Any], pa.Table]
    schema: pa.Schema
    partitions: int
    """The size of the work, in Spark tasks of about a second each."""

    def frame(self) -> "DataFrame":
        # Each task is pickled alone, so that a worker unpickles only its own.
        tasks, work, schema = [pickle.dumps(task) for task in self.tasks], self.work, self.schema

        def run(numbers: Batches) -> Batches:
            for batch in numbers:
                for number in batch.column(0).to_pylist():
                    yield from _for_spark(work(pickle.loads(tasks[number])), schema)

        partitions = max(1, min(self.partitions, len(tasks)))
        return _map_in_arrow(self.session.spark.range(0, len(tasks), 1, partitions), run, schema)

    def each(self, function: Callable[[pa.Table], Answer]) -> list[Answer]:
        """Apply `function` to each task's rows where they are made, without passing them through the JVM."""
        work, schema = self.work, self.schema
        return distribute(self.session, self.tasks, lambda task: function(conform(work(task), schema)), self.partitions)

    def in_groups(self, groups: int) -> "Distributed":
        """The same rows and work, with the tasks dealt into so many at most."""
        work, schema, groups = self.work, self.schema, min(groups, len(self.tasks))

        def run(tasks: Sequence[object]) -> pa.Table:
            return pa.concat_tables(conform(work(task), schema) for task in tasks)

        return replace(self, tasks=[self.tasks[first::groups] for first in range(groups)], work=run)

    def collect(self) -> pa.Table:
        return concatenate(self.each(lambda rows: rows), self.schema)

    def stream(self) -> Iterator[pa.Table]:
        """Each task's rows in turn, computed on the driver in constant memory."""
        return (conform(self.work(task), self.schema) for task in self.tasks)


def distribute(
    session: Session, tasks: Sequence[Task], work: Callable[[Task], Answer], partitions: int
) -> list[Answer]:
    """The answer to each task, in order. An InputError in a task is raised here as itself."""
    if len(tasks) <= 1 or runs_in_place(session, partitions):
        return [work(task) for task in tasks]

    def answer(task: Task) -> pa.Table:
        try:
            return _pickled([work(task)])
        except InputError as error:
            return _pickled([error])

    return _unpickled(Distributed(session, tasks, answer, _PICKLED, partitions).frame())


def runs_in_place(session: Session, partitions: int) -> bool:
    return partitions <= (IN_PLACE_BESIDE_SPARK if session.is_ready else IN_PLACE_ALONE)


def in_waves(tasks: Sequence[Task]) -> Iterator[Sequence[Task]]:
    """Runs of tasks to commit after. They grow until one takes minutes, whatever the size of the cluster."""
    done, size = 0, FIRST_WAVE_TASKS
    while done < len(tasks):
        size = size if len(tasks) - done >= 2 * size else len(tasks) - done
        began = time.monotonic()
        yield tasks[done : done + size]
        done += size
        if time.monotonic() - began < WAVE_SECONDS / 2:
            size *= 2


def map_partitions(frame: "DataFrame", function: Callable[[pa.Table], pa.Table], schema: pa.Schema) -> "DataFrame":
    """Apply `function` to each partition that has rows, whole. The caller sizes them to fit in memory."""

    def run(batches: Batches) -> Batches:
        if received := list(batches):
            yield from _for_spark(function(pa.Table.from_batches(received)), schema)

    return _map_in_arrow(frame, run, schema)


def gather_partitions(frame: "DataFrame", function: Callable[[pa.Table], Answer]) -> list[Answer]:
    """A small answer from each partition that has rows."""
    return _unpickled(map_partitions(frame, lambda rows: _pickled([function(rows)]), _PICKLED))


def gather_chunks(frame: "DataFrame", schema: pa.Schema, function: Callable[[pa.Table], Answer]) -> list[Answer]:
    """A small answer from each file-sized run of a frame's rows, however large its partitions are."""

    def run(batches: Batches) -> Batches:
        answers = [function(conform(chunk, schema)) for chunk in _chunks(batches)]
        yield from _pickled(answers).to_batches()

    return _unpickled(_map_in_arrow(frame.select(*schema.names), run, _PICKLED))


def collect_frame(frame: "DataFrame", schema: pa.Schema) -> pa.Table:
    """A small frame as Arrow on the driver. Spark 3.5 has no `toArrow`."""
    return concatenate(gather_chunks(frame, schema, lambda rows: rows), schema)


def frame_of(session: Session, rows: pa.Table) -> "DataFrame":
    """A small Arrow table as a frame. Spark 3.5 cannot create one from Arrow."""
    return Distributed(session, [rows], lambda rows: rows, rows.schema, 1).frame()


def concatenate(tables: Sequence[pa.Table], schema: pa.Schema) -> pa.Table:
    return pa.concat_tables(tables) if tables else schema.empty_table()


def _chunks(batches: Batches) -> Iterator[pa.Table]:
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        size += batch.nbytes
        if size >= FILE_BYTES:
            yield pa.Table.from_batches(held)
            held, size = [], 0
    if held:
        yield pa.Table.from_batches(held)


def _for_spark(rows: pa.Table, schema: pa.Schema) -> list[pa.RecordBatch]:
    return [batch for batch in conform(rows, schema).to_batches(BATCH_ROWS) if len(batch)]


def _map_in_arrow(frame: "DataFrame", run: Callable[[Batches], Batches], schema: pa.Schema) -> "DataFrame":
    from pyspark.sql.pandas.types import from_arrow_schema

    def run_and_settle(batches: Batches) -> Iterator[pa.RecordBatch]:
        yield from run(batches)
        _spare_modules_from_collection(len(sys.modules))

    return frame.mapInArrow(run_and_settle, from_arrow_schema(schema))


@cache
def _spare_modules_from_collection(_loaded: int) -> None:
    """Spark collects garbage after each task, and spends 50 ms on the libraries unless they are frozen."""
    gc.collect()
    gc.freeze()


def _pickled(answers: Sequence[object]) -> pa.Table:
    return pa.table([[pickle.dumps(answer) for answer in answers]], schema=_PICKLED)


def _unpickled(frame: "DataFrame") -> list[Any]:
    answers = [pickle.loads(row.answer) for row in frame.collect()]
    for answer in answers:
        if isinstance(answer, InputError):
            raise answer
    return answers
