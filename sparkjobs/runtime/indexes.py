"""Asks an index about the shards that it covers. The caller scans the rest, so no question needs an index."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from sparkjobs.spark.distributed import distribute
from sparkjobs.spark.placement import opening
from sparkjobs.spark.threads import READERS
from sparkjobs.stages.refresh import QUESTION_LIMIT
from sparkjobs.stages.registry import Covered, IndexStage
from sparkjobs.store.bitmaps import Marks, to_bitmap
from sparkjobs.store.scan import Scan, Topic
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Mask
from udfs.errors import InputError

Answer = TypeVar("Answer")


def ask_index(
    workspace: Workspace,
    stage: IndexStage,
    scan: Scan,
    ask: Callable[[Covered], Answer],
    files: Callable[[Covered], int] = lambda _: 1,
) -> tuple[list[Answer], Scan]:
    """The answer of each piece that covers a shard of the scan, and a scan of the shards that are left.

    `files` is the cost of asking a piece, as so many files to open. Several threads may run `ask` at once.
    """
    wanted = {shard.id for shard, _ in scan.tasks}
    covered, _ = stage.coverage(workspace.store)
    pieces = [each for each in covered if any(shard.id in wanted for shard in each.standing)]
    seconds = opening(workspace.session, sum(map(files, pieces)))
    asked = distribute(workspace.session, pieces, partial(_attempt, ask), seconds, threads=READERS)
    answers = []
    for piece, answer in zip(pieces, asked.gather(), strict=True):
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
    return {shard.id: to_bitmap(share) for shard, share in shares if shard and share.any()}


def with_marks(topic: Topic, more: Iterable[Marks]) -> Topic:
    """The topic with the citations of further shards."""
    chosen = dict(topic.chosen or {}) | {shard: bitmap for marks in more for shard, bitmap in marks.items()}
    return Topic.of(topic.description, chosen, topic.retracted)


def topic_of_marks(like: Topic, marks: Iterable[Marks]) -> Topic:
    """The topic of just these citations, described as another is."""
    return with_marks(replace(like, chosen={}), marks)


def _attempt(ask: Callable[[Covered], Answer], piece: Covered) -> Answer | Exception:
    try:
        return ask(piece)
    except (InputError, OSError) as error:  # if the fault is not the index's, the scan meets it again
        return error


def _tell_once(workspace: Workspace, message: str) -> None:
    if message not in workspace.notices:
        workspace.notice(message)
