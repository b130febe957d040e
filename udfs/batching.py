"""Gathers a stream of items into batches of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Each batch is as full as the limit allows. An item that is over the limit is a batch by itself.

    >>> list(in_batches(["ab", "c", "defg", "h"], size=len, limit=3))
    [['ab', 'c'], ['defg'], ['h']]
    """
    batch: list[Item] = []
    held = 0
    for item in items:
        if batch and held + size(item) > limit:
            yield batch
            batch, held = [], 0
        batch.append(item)
        held += size(item)
    if batch:
        yield batch
