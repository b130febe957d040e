"""Finds keys in a piece of the index, and reads only the blocks that may hold them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, to_numpy, whole
from udfs.index.postings import PLACE_BITS
from udfs.index.tables import INDEX
from udfs.query.words import WILDCARD, like

BLOCKS_AT_ONCE = 256
LAST_CHARACTER = "\U0010ffff"
_NOTHING = INDEX.schema.empty_table()


class Wanted(NamedTuple):
    spans: Sequence[tuple[str, str]]
    """Inclusive ranges of keys."""
    spellings: Sequence[str] | None = None
    """If given, only the keys that are `like` one of these."""

    @classmethod
    def exactly(cls, key: str) -> Self:
        return cls([(key, key)])

    @classmethod
    def beginning(cls, prefix: str) -> Self:
        return cls([(prefix, prefix + LAST_CHARACTER)])

    @classmethod
    def like(cls, spellings: Sequence[str]) -> Self:
        cut = (spelling.partition(WILDCARD) for spelling in spellings)
        spans = [(prefix, prefix + LAST_CHARACTER * bool(wildcard)) for prefix, wildcard, _ in cut]
        is_one_key = len(spellings) == 1 and WILDCARD not in spellings[0]
        return cls(spans, None if is_one_key else spellings)


@dataclass(frozen=True)
class Entries:
    """Some rows of `INDEX`.

    >>> entries = Entries(pa.table({"key": ["app", "tau"], "gaps": [[2], [1, 0, 3]]}))
    >>> entries.rows().tolist(), entries.counts().tolist()
    ([2, 1, 1, 4], [1, 3])
    """

    table: pa.Table

    @property
    def keys(self) -> pa.Array:
        return whole(self.table["key"])

    def among(self, kept: Mask) -> "Entries":
        return self if kept.all() else Entries(self.table.filter(kept))

    def counts(self) -> Ints:
        return to_numpy(pc.list_value_length(self.table["gaps"]))

    def rows(self) -> Ints:
        gaps, counts = to_numpy(pc.list_flatten(self.table["gaps"])).copy(), self.counts()
        if len(counts) > 1:  # each list starts again from row 0
            firsts = np.cumsum(counts) - counts
            gaps[firsts[1:]] -= np.add.reduceat(gaps, firsts, dtype=gaps.dtype)[:-1]
        return np.cumsum(gaps, out=gaps).astype(np.int64)

    def places(self) -> Ints:
        return to_numpy(pc.list_flatten(self.table["places"]))

    def postings(self) -> Ints:
        return (self.rows() << PLACE_BITS) + self.places()


@dataclass(frozen=True)
class Lookup:
    first_keys: Sequence[str]
    """Of each block."""
    read: Callable[[list[int], list[str]], pa.Table]
    """Gives these columns of these blocks."""

    def one(self, wanted: Wanted, with_places: bool = False) -> Entries:
        return self.each([wanted], with_places)[0]

    def each(self, wanted: Sequence[Wanted], with_places: bool = False) -> list[Entries]:
        """Together, so that a block is read once and S3 is asked for many at a time."""
        columns = ["key", "gaps", "places"] if with_places else ["key", "gaps"]
        blocks = sorted({block for one in wanted for span in one.spans for block in self._blocks(*span)})
        found: list[list[pa.Table]] = [[] for _ in wanted]
        for start in range(0, len(blocks), BLOCKS_AT_ONCE):
            table = self.read(blocks[start : start + BLOCKS_AT_ONCE], columns).combine_chunks()
            for tables, one in zip(found, wanted, strict=True):
                tables += [_chosen(table, one)] if one.spans else []
        return [Entries(pa.concat_tables(tables) if tables else _NOTHING) for tables in found]

    def _blocks(self, first: str, last: str) -> range:
        """A key's postings may begin in the block before the first that it opens."""
        return range(max(bisect_left(self.first_keys, first) - 1, 0), bisect_right(self.first_keys, last))


def _chosen(table: pa.Table, wanted: Wanted) -> pa.Table:
    firsts, lasts = zip(*wanted.spans, strict=True)
    keys = whole(table["key"])
    start = bisect_left(keys, min(firsts), key=pa.StringScalar.as_py)
    spanned = table.slice(start, bisect_right(keys, max(lasts), start, key=pa.StringScalar.as_py) - start)
    return (
        spanned
        if wanted.spellings is None or not len(spanned)
        else spanned.filter(like(spanned["key"], wanted.spellings))
    )
