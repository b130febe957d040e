"""Counts some phrases in each citation. Where the index covers a shard, it gives the counts and no text is read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from sparkjobs.spark.distributed import Distributed, distribute
from sparkjobs.spark.placement import estimate
from sparkjobs.stages.registry import CITATION_INDEX, Covered
from sparkjobs.store.batches import Batch, BatchReader, Task
from sparkjobs.store.pieces import open_postings
from sparkjobs.store.scan import Scan
from sparkjobs.store.workspace import Workspace
from udfs.errors import InputError
from udfs.index.words import IndexedWords, overlong_rows
from udfs.medline.tables import CITATIONS
from udfs.query.citations import column_names
from udfs.query.conditions import Phrase
from udfs.query.fields import WORD_FIELDS, QueryField

Answer = TypeVar("Answer")

PATHS = WORD_FIELDS[QueryField.TITLE_ABSTRACT]
MOST_PHRASES = 2_000
"""To look up more takes as long as to read the text."""


def map_with_phrases(
    workspace: Workspace, scan: Scan, keys: pa.Array, function: Callable[[Batch, csr_array | None], Answer]
) -> Distributed[Answer]:
    """As `scan.map`, for a scan that reads the text of `[tiab]` only to find the phrases with these keys.

    `function` gets how often each citation has each phrase, and a batch without that text; or else None, and the text.
    """
    covered = CITATION_INDEX.coverage(workspace.store)[0] if len(keys) <= MOST_PHRASES else []
    left = {task[0].id: task for task in scan.tasks}
    indexed = [(each, [left.pop(shard.id) for shard in each.standing if shard.id in left]) for each in covered]
    groups = [*(group for group in indexed if group[1]), *((None, [task]) for task in left.values())]
    phrases = [Phrase(PATHS, tuple((word,) for word in key.split(" "))) for key in keys.to_pylist()] if covered else []
    everything, scanned = (sum(shard.current for shard, _ in tasks) for tasks in (scan.tasks, left.values()))
    seconds = estimate(files=len(scan.tasks), read=everything - scanned, parsed=scanned)
    answers = distribute(workspace.session, groups, partial(_answers, scan.reader, phrases, function), seconds)
    return answers.map_partitions(chain.from_iterable)


def _answers(
    read: BatchReader,
    phrases: Sequence[Phrase],
    function: Callable[[Batch, csr_array | None], Answer],
    group: tuple[Covered | None, list[Task]],
) -> Iterator[Answer]:
    covered, tasks = group
    if covered is None or (counts := _counts(read, covered, phrases)) is None:
        yield from (function(read(task), None) for task in tasks)
        return
    others = [name for name in read.reads[CITATIONS] if name not in column_names(PATHS)]
    read = replace(read, reads={**read.reads, CITATIONS: others})
    first_row = {
        member.shard: span.start for member, span in zip(covered.piece.members, covered.piece.spans, strict=True)
    }
    for batch in map(read, tasks):
        yield function(batch, counts[first_row[batch.shard.id] + batch.shard_rows])


def _counts(read: BatchReader, covered: Covered, phrases: Sequence[Phrase]) -> csr_array | None:
    """None if the piece is damaged, or lacks a text."""
    try:
        with open_postings(read.root, covered.piece) as lookup:
            if len(overlong_rows(lookup)):
                return None
            rows = list(map(IndexedWords.read(lookup, phrases).rows, phrases))
    except (InputError, OSError):
        return None
    row = np.concatenate([np.zeros(0, np.int64), *rows])
    phrase = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64))
    return csr_array((np.ones(len(row)), (row, phrase)), shape=(covered.piece.records, len(phrases)))
