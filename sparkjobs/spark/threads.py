"""Reading on the driver. Arrow releases the interpreter while it decodes, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Read = TypeVar("Read")

FEWEST_THREADS, MOST_THREADS = 4, 8  # S3 keeps each one waiting, and each holds what it has read


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_ahead(read: Callable[[Task], Read], tasks: Sequence[Task]) -> Iterator[Read]:
    """As `map`, but the next few tasks are read while the caller works on this one.

    >>> list(read_ahead(str, range(12))) == list(map(str, range(12)))
    True
    """
    threads = min(max(usable_cores(), FEWEST_THREADS), MOST_THREADS)
    pending: deque[Future[Read]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for task in tasks:
            pending.append(pool.submit(read, task))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
