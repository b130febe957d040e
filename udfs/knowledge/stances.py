"""Where each citation stands on each triple: for it, against it, or only testing it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, group_starts, to_numpy
from udfs.index.arguments import TRIPLE, keys_of
from udfs.knowledge.quotations import STANCES, TESTING, stances_of
from udfs.schema import TEXT


class Stances(NamedTuple):
    """Row i of `citations` takes the stance `STANCES[stance[i]]` on the triple in row `triple[i]` of `triples`.

    They are in order of triple and stance, and then of falling PMID. As on the graph's edges, a citation may be both
    for and against a triple, and is testing it only if it is neither.

    >>> said = {"pmid": [1, 1, 1, 2], "negated": [False, False, False, True], "hedged": [False, False, True, True]}
    >>> found = Stances.of(pa.table(said | dict.fromkeys(TRIPLE, ["x"] * 4)))
    >>> found.citations["pmid"].to_pylist(), [STANCES[each] for each in found.stance]
    ([1, 2], ['for', 'testing'])
    """

    triples: pa.Table
    triple: Ints
    stance: Ints
    citations: pa.Table

    @classmethod
    def of(cls, predications: pa.Table) -> "Stances":
        """Their columns other than the triple's must be the same throughout a citation."""
        triple, pmid = to_numpy(keys_of(predications).dictionary_encode().indices), to_numpy(predications["pmid"])
        stance = to_numpy(pc.index_in(stances_of(predications), pa.array(STANCES)))
        order = np.lexsort((stance, -pmid, triple))
        opens_citation = group_starts(triple[order], pmid[order])
        is_another_finding = group_starts(stance[order]) & (stance[order] != STANCES.index(TESTING))
        kept = order[opens_citation | is_another_finding]
        kept = kept[np.argsort(triple[kept] * len(STANCES) + stance[kept], kind="stable")]
        triples = predications.select(TRIPLE).take(np.unique(triple, return_index=True)[1])
        citations = predications.drop_columns([*TRIPLE, "negated", "hedged"]).take(kept)
        return cls(triples, triple[kept], stance[kept], citations)

    @property
    def count_numbers(self) -> Ints:
        """The number of the count that each row adds to. A triple has one for each stance."""
        return self.triple * len(STANCES) + self.stance

    def latest(self, keys: Collection[str], most: int) -> "Stances":
        """The `most` latest citations of each stance on these triples."""
        wanted = np.flatnonzero(to_numpy(pc.is_in(keys_of(self.triples), pa.array(keys, TEXT)))[self.triple])
        count, year = self.count_numbers[wanted], to_numpy(self.citations["year"].fill_null(0))[wanted]
        latest_first = wanted[np.lexsort((-year, count))]
        kept = np.sort(latest_first[np.arange(len(count)) - np.searchsorted(count, count) < most])
        return Stances(self.triples, self.triple[kept], self.stance[kept], self.citations.take(kept))


def covering_shards(count: Ints, shard: Ints, first: Sequence[int]) -> list[int]:
    """`first`, and few more, so that each count has a citation in one. `count[i]` has a citation in `shard[i]`.

    The shard that serves most of the remaining counts is added, until none remains. Here shard 7 serves two:

    >>> covering_shards(count=np.array([0, 1, 1, 2, 2]), shard=np.array([5, 6, 7, 7, 8]), first=[5])
    [5, 7]
    """
    count, shard = np.unique(np.stack([count, shard]), axis=1)
    chosen = list(first)
    while (remains := ~np.isin(count, count[np.isin(shard, chosen)])).any():
        count, shard = count[remains], shard[remains]
        chosen.append(int(np.bincount(shard).argmax()))
    return chosen
