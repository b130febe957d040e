"""Gathers the postings of some shards, and lays them out in blocks, sorted by key.

A posting says that a record has a key. It is one number: the record's row, and then 32 bits for a place within it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, group_starts, pair_keys, ranges, to_numpy
from udfs.index.tables import INDEX

PLACE_BITS = 32
BLOCK_POSTINGS = 1 << 15
"""The least that a look-up reads. Smaller blocks make a longer list of blocks, which every question reads."""


class Postings(NamedTuple):
    """The first `counts[0]` postings are those of the first key, in order, and so on."""

    keys: pa.Array
    counts: Ints
    postings: Ints

    @classmethod
    def of(cls, keys: pa.Array, code: Ints, row: Ints, place: Ints | int = 0) -> "Postings":
        """Record `row[i]` has `keys[code[i]]`. Rows and places come in order, and keys may repeat."""
        distinct = keys.dictionary_encode()
        by_key = np.sort(pair_keys(to_numpy(distinct.indices)[code], np.arange(len(code))))
        key, postings = by_key >> 32, ((row.astype(np.int64) << PLACE_BITS) + place)[by_key & 0xFFFFFFFF]
        if isinstance(place, int):
            is_new = group_starts(key, postings)
            key, postings = key[is_new], postings[is_new]
        firsts = np.flatnonzero(group_starts(key))
        return cls(distinct.dictionary.take(key[firsts]), np.diff(firsts, append=len(key)), postings)


def blocks(postings: Iterable[tuple[int, Postings]], size: int = BLOCK_POSTINGS) -> Iterator[pa.Table]:
    """Merge the postings of shards into blocks. They come in order, each with its shard's first row in the piece.

    >>> first = Postings.of(pa.array(["tau", "app"]), code=np.array([0, 1, 0]), row=np.array([0, 2, 3]))
    >>> second = Postings.of(pa.array(["tau"]), code=np.array([0, 0]), row=np.array([1, 4]))
    >>> [block.select(["key", "gaps"]).to_pydict() for block in blocks([(0, first), (10, second)], size=3)]
    [{'key': ['app', 'tau'], 'gaps': [[2], [0, 3]]}, {'key': ['tau'], 'gaps': [[11, 3]]}]
    """
    gathered, group_keys, group_lengths = bytearray(), [pa.array([], pa.string())], [np.zeros(0, np.int32)]
    for first_row, some in postings:
        gathered += (some.postings + (first_row << PLACE_BITS)).data  # grows in place, as a concatenation would not
        group_keys.append(some.keys)
        group_lengths.append(some.counts.astype(np.int32))
    unsorted, lengths = np.frombuffer(gathered, np.int64), np.concatenate(group_lengths)

    # A group is one key's postings in one shard. Sorting the groups sorts the postings.
    keys, key_of_group = _ranked(pa.concat_arrays(group_keys))
    del group_keys
    order = np.sort(pair_keys(key_of_group, np.arange(len(lengths)))) & 0xFFFFFFFF
    key_of_group, source, lengths = key_of_group[order], (np.cumsum(lengths) - lengths)[order], lengths[order]
    ends = np.cumsum(lengths)
    for start in range(0, len(unsorted), size):
        groups = slice(ends.searchsorted(start, "right"), ends.searchsorted(start + size) + 1)
        begins = ends[groups] - lengths[groups]
        first, last = np.maximum(begins, start), np.minimum(ends[groups], start + size)
        opens_key = group_starts(key_of_group[groups])
        inside = unsorted[ranges(source[groups] + first - begins, last - first)]
        yield _block(keys.take(key_of_group[groups][opens_key]), (first - start)[opens_key], inside)


def _ranked(keys: pa.Array) -> tuple[pa.Array, Ints]:
    """The distinct keys in order, and the place of each key among them."""
    encoded = keys.dictionary_encode()
    order = to_numpy(pc.sort_indices(encoded.dictionary))
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    return encoded.dictionary.take(order), rank[to_numpy(encoded.indices)]


def _block(keys: pa.Array, starts: Ints, postings: Ints) -> pa.Table:
    row = (postings >> PLACE_BITS).astype(np.int32)
    gaps = np.diff(row, prepend=np.int32(0))
    gaps[starts] = row[starts]
    offsets = pa.array(np.append(starts, len(postings)).astype(np.int32))
    lists = [pa.ListArray.from_arrays(offsets, values) for values in (gaps, postings.astype(np.int32))]
    return pa.Table.from_arrays([keys, *lists], schema=INDEX.schema)
