"""Sets of a shard's records, at one bit each."""

from collections.abc import Mapping

import numpy as np

from udfs.arrays import Mask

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


def count_marks(marks: Mapping[str, bytes]) -> int:
    return sum(int.from_bytes(bitmap).bit_count() for bitmap in marks.values())
