"""Asks an index about the shards that it covers. The caller scans the rest, so no question needs an index."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from sparkjobs.spark.distributed import distribute
from sparkjobs.spark.placement import estimate
from sparkjobs.stages.refresh import QUESTION_LIMIT
from sparkjobs.stages.registry import Covered, IndexStage
from sparkjobs.store.scan import Scan, Topic
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Mask
from udfs.errors import InputError

Answer = TypeVar("Answer")
Marks = dict[str, bytes]
"""For each shard with any, a bitmap of some of its rows."""

REMOTE_PIECES_AT_ONCE = 4  # threads, since a read mostly waits for S3


def ask_index(
    workspace: Workspace,
    stage: IndexStage,
    scan: Scan,
    ask: Callable[[Covered], Answer],
    seconds: Callable[[Covered], float] = lambda _: estimate(files=1),
) -> tuple[list[Answer], Scan]:
    """The answer of each piece that covers a shard of the scan, and a scan of the shards that are left."""
    wanted = {shard.id for shard, _ in scan.tasks}
    covered, _ = stage.coverage(workspace.store)
    pieces = [each for each in covered if any(shard.id in wanted for shard in each.standing)]
    at_once = 1 if workspace.store.root.is_local else REMOTE_PIECES_AT_ONCE
    tasks = [pieces[start : start + at_once] for start in range(0, len(pieces), at_once)]
    asked = distribute(workspace.session, tasks, partial(_ask_together, ask), sum(map(seconds, pieces)))
    answers = []
    for piece, answer in zip(pieces, (answer for some in asked.gather() for answer in some), strict=True):
        if isinstance(answer, Exception):
            _tell_once(workspace, f"A piece of the index was passed over, and its citations scanned. {answer}")
        else:
            answers.append(answer)
            wanted -= {shard.id for shard in piece.standing}
    rest = replace(scan, tasks=[task for task in scan.tasks if task[0].id in wanted])
    if (scanned := sum(shard.current for shard, _ in rest.tasks)) > QUESTION_LIMIT:
        _tell_once(workspace, f"The index lacks {scanned:,} citations, which makes this slow. Run `citemill index`.")
    return answers, rest


def marks_of(covered: Covered, rows: Mask) -> Marks:
    """Turn a mask over the rows of an index piece into a bitmap for each of its shards."""
    shares = zip(covered.shards, (rows[span] for span in covered.piece.spans), strict=True)
    return {shard.id: np.packbits(share).tobytes() for shard, share in shares if shard and share.any()}


def mask_of(marks: Mapping[str, bytes], shard: str, records: int) -> Mask:
    if shard not in marks:
        return np.zeros(records, bool)
    return np.unpackbits(np.frombuffer(marks[shard], np.uint8), count=records).view(bool)


def with_marks(topic: Topic, more: Iterable[Marks]) -> Topic:
    """The topic with the citations of further shards."""
    chosen = dict(topic.chosen or {}) | {shard: bitmap for marks in more for shard, bitmap in marks.items()}
    return replace(topic, chosen=chosen, citations=sum(int.from_bytes(each).bit_count() for each in chosen.values()))


def topic_of_marks(like: Topic, marks: Iterable[Marks]) -> Topic:
    """The topic of just these citations, described as another is."""
    return with_marks(replace(like, chosen={}), marks)


def _ask_together(ask: Callable[[Covered], Answer], pieces: list[Covered]) -> list[Answer | Exception]:
    def attempt(piece: Covered) -> Answer | Exception:
        try:
            return ask(piece)
        except (InputError, OSError) as error:  # if the fault is not the index's, the scan meets it again
            return error

    with ThreadPoolExecutor(len(pieces)) as pool:
        return list(pool.map(attempt, pieces))


def _tell_once(workspace: Workspace, message: str) -> None:
    if message not in workspace.notices:
        workspace.notice(message)
