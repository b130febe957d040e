"""Sets of a shard's records, at one bit each."""

from collections.abc import Mapping

import numpy as np

from udfs.arrays import Ints, Mask

Marks = dict[str, bytes]
"""For each shard with any, a bitmap of some of its records."""


def to_bitmap(mask: Mask) -> bytes:
    return np.packbits(mask).tobytes()


def to_mask(bitmap: bytes | None, records: int) -> Mask:
    """No bitmap marks nothing.

    >>> to_mask(to_bitmap(np.array([True, False, True])), 3).tolist(), to_mask(None, 2).tolist()
    ([True, False, True], [False, False])
    """
    return np.unpackbits(np.frombuffer(bitmap or b"\0", np.uint8), count=records).view(bool)


def to_words(mask: Mask) -> Ints:
    """A bitmap as Spark can read it: item i is bit i % 64 of word i // 64.

    >>> to_words(np.isin(np.arange(70), [0, 2, 65])).tolist()
    [5, 2]
    """
    return np.packbits(np.pad(mask, (0, -len(mask) % 64)), bitorder="little").view("<i8")


def from_words(words: Ints, count: int) -> Mask:
    return np.unpackbits(words.astype("<i8").view(np.uint8), count=count, bitorder="little").view(bool)


def count_marks(marks: Mapping[str, bytes]) -> int:
    return sum(int.from_bytes(bitmap).bit_count() for bitmap in marks.values())
