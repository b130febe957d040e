"""Threads on the driver. Arrow, NumPy and libxml2 release the interpreter, so they can use several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Answer = TypeVar("Answer")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


READERS = min(max(usable_cores(), 4), 8)  # S3 keeps each one waiting, and each holds what it has read
WORKERS = min(usable_cores(), 4)  # for work on whole shards or parts, of some hundreds of megabytes each


def map_ahead(function: Callable[[Task], Answer], tasks: Iterable[Task], threads: int) -> Iterator[Answer]:
    """As `map`, but the next few tasks are done while the caller works on this one.

    >>> list(map_ahead(str, range(12), threads=3)) == list(map(str, range(12)))
    True
    """
    pending: deque[Future[Answer]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
