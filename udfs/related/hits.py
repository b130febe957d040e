"""Runs every search of every paper on one batch of citations, and merges the answers of batches.

Each list is cut to its depth where it is made, so a phrase in half of MEDLINE sends on no more rows than a
rare one. The first row of a list carries the number of all its hits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from udfs.arrays import Floats, Ints, Mask, group_starts, to_numpy
from udfs.related.terms import TERM_COUNTS
from udfs.schema import FLOAT, INT, LONG

# The lists that a paper has besides its searches, which are numbered from 0.
NEAREST, NEAREST_IN_TIME, COMBINATIONS, TICKED_PAIRS = -1, -2, -3, -4
NO_YEAR = 0
UNLISTED = -np.inf
"""The score of a hit that is counted, as PubMed counts a retracted paper, but never listed."""
WORD_BITS = 63
HITS = pa.schema(
    [("paper", INT), ("search", INT), ("pmid", LONG), ("score", FLOAT), ("citations", LONG), ("ticks", LONG)]
)


class SearchHits(NamedTuple):
    paper: Ints
    search: Ints
    pmid: Ints
    score: Floats
    citations: Ints
    """Summed over a list, the number of its hits, kept or not."""
    ticks: Ints
    """A bit for each of the phrases that a report offers to tick, set if the citation has it."""

    @classmethod
    def of(cls, rows: pa.Table) -> "SearchHits":
        return cls(*(to_numpy(rows[name]) for name in cls._fields))

    def take(self, index: Ints | Mask | slice) -> "SearchHits":
        return SearchHits(*(column[index] for column in self))  # type: ignore[arg-type]


class Searched(NamedTuple):
    """One batch of records."""

    pmid: Ints
    year: Ints
    first_year: Ints
    """That in which it first came out, in print or online."""
    current: Mask
    listed: Mask
    """It may be listed, and not only counted."""
    weights: csr_array
    """A row for each rough term, and a column for each record."""

    def term_counts(self) -> pa.Table:
        """How many of those that may be listed have each term."""
        unlisted = np.flatnonzero(~self.listed.take(self.weights.indices))
        citations = np.diff(self.weights.indptr - unlisted.searchsorted(self.weights.indptr))
        term = np.flatnonzero(citations)
        return pa.table([term, citations[term]], schema=TERM_COUNTS)


class SearchPlan(NamedTuple):
    """The searches of one paper."""

    terms: Ints
    """The phrases that they use."""
    searches: Ints
    """Two indices into `terms` for each search. They are equal for a phrase that is searched alone."""
    tickable: int
    """This many of the first `terms` have a bit in `Hits.ticks`."""
    depth: int
    latest_year: int | None


@dataclass(frozen=True)
class Searcher:
    weights: csr_array
    """A row for each paper, and a column for each rough term."""
    plans: Sequence[SearchPlan]
    nearest_depth: int
    combinations: int
    """How many combinations of ticks are counted for each paper."""
    newest_first: bool

    def search(self, batch: Searched) -> pa.Table:
        return _table([hits for paper in range(len(self.plans)) for hits in self._search_one(paper, batch)])

    def merge(self, rows: pa.Table) -> pa.Table:
        """The same lists whatever the batches were, sorted by paper, search and place."""
        hits = SearchHits.of(rows)
        combinations, pairs = hits.search == COMBINATIONS, hits.search == TICKED_PAIRS
        ranked = ~(combinations | pairs)
        depths = np.array([plan.depth for plan in self.plans])
        depth = np.where(hits.search < 0, self.nearest_depth, depths[hits.paper])
        tallies = _tally(hits.take(combinations), self.combinations), _tally(hits.take(pairs), len(rows))
        return _table([_best(hits.take(ranked), depth[ranked]), *tallies])

    def _search_one(self, paper: int, batch: Searched) -> Iterator[SearchHits]:
        plan, own = self.plans[paper], slice(*self.weights.indptr[paper : paper + 2])
        similarity = (self.weights.data[own] @ batch.weights[self.weights.indices[own]]) * batch.listed
        in_time = is_in_time(batch.year, plan.latest_year)
        counted = batch.current & is_in_time(batch.first_year, plan.latest_year)
        phrases = batch.weights[plan.terms]
        bits = _bits(phrases) * counted
        ticks = bits[0] & ((1 << plan.tickable) - 1)
        order = np.where(batch.listed & in_time, batch.year if self.newest_first else similarity, UNLISTED)

        def hits(search: Ints | int, row: Ints, score: Floats, citations: Ints | int = 1) -> SearchHits:
            ones = np.ones(len(row), dtype=np.int64)
            return SearchHits(paper * ones, search * ones, batch.pmid[row], score[row], citations * ones, ticks[row])

        found = [_with_both(phrases, bits, *pair) for pair in plan.searches.tolist()]
        tops = [rows if len(rows) <= plan.depth else rows[_highest(order.take(rows), plan.depth)] for rows in found]
        search = np.repeat(np.arange(len(tops)), list(map(len, tops)))
        hit_counts = np.array(list(map(len, found)), np.int64)[search] * group_starts(search)
        yield _best(hits(search, np.concatenate([search[:0], *tops]), order, hit_counts), plan.depth)
        limited = {} if plan.latest_year is None else {NEAREST_IN_TIME: similarity * in_time}
        for nearest, score in {NEAREST: similarity, **limited}.items():
            row = np.flatnonzero(score > 0)
            yield _best(hits(nearest, row[_highest(score[row], self.nearest_depth)], score), self.nearest_depth)
        if plan.tickable:
            ticked = np.flatnonzero(ticks)
            best, citations = _best_of_each(ticks[ticked], order[ticked], batch.pmid[ticked])
            yield _tally(hits(COMBINATIONS, ticked[best], order, citations), self.combinations)
            pair, citations = _count_pairs(ticks[ticked[best]], citations, plan.tickable)
            zeros = np.zeros(len(pair), dtype=np.int64)
            yield SearchHits(zeros + paper, zeros + TICKED_PAIRS, zeros, np.zeros(len(pair)), citations, pair)


def lists_by_paper(rows: pa.Table, papers: int) -> list[dict[int, SearchHits]]:
    """The merged rows, as each paper's lists. One that is empty is absent."""
    hits = SearchHits.of(rows)
    starts = np.flatnonzero(group_starts(hits.paper, hits.search)).tolist()
    lists: list[dict[int, SearchHits]] = [{} for _ in range(papers)]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        lists[hits.paper[start]][int(hits.search[start])] = hits.take(slice(start, end))
    return lists


NO_HITS = SearchHits.of(HITS.empty_table())


def is_in_time(year: Ints, latest_year: int | None) -> Mask:
    if latest_year is None:
        return np.ones(len(year), dtype=bool)
    return (year != NO_YEAR) & (year <= latest_year)


def places(starts: Mask) -> Ints:
    """Each item's place in its group, from 0, given where the groups start.

    >>> places(np.array([True, False, False, True, False])).tolist()
    [0, 1, 2, 0, 1]
    """
    index = np.arange(len(starts))
    return index - np.maximum.accumulate(index * starts)


def _bits(terms: csr_array) -> Ints:
    """For each record, a bit for each term that it has. There is a row for every `WORD_BITS` terms.

    >>> _bits(csr_array([[1, 0, 1], [0, 0, 1]])).tolist()
    [[1, 0, 3]]
    """
    bits = np.zeros((terms.shape[0] // WORD_BITS + 1, terms.shape[1]), np.int64)
    for term, (start, end) in enumerate(pairwise(terms.indptr.tolist())):
        np.add.at(bits[term // WORD_BITS], terms.indices[start:end], 1 << term % WORD_BITS)
    return bits


def _with_both(terms: csr_array, bits: Ints, one: int, other: int) -> Ints:
    """The records that have two terms, or one if both are the same. Those of the rarer are tested for the other."""
    starts = terms.indptr
    if starts[one + 1] - starts[one] > starts[other + 1] - starts[other]:
        one, other = other, one
    rows = terms.indices[starts[one] : starts[one + 1]]
    return rows[bits[other // WORD_BITS].take(rows) & (1 << other % WORD_BITS) > 0]


def _highest(scores: Floats, depth: int) -> Ints:
    """The places of the `depth` highest scores, and of any that tie with them."""
    floor = np.partition(scores, -depth)[-depth] if len(scores) > depth else UNLISTED
    return np.flatnonzero(scores >= floor)


def _best_of_each(ticks: Ints, score: Floats, pmid: Ints) -> tuple[Ints, Ints]:
    """For each combination of ticks: the place of its best citation, and how many have it. Nothing is sorted.

    >>> best, citations = _best_of_each(np.array([5, 2, 5, 5]), np.array([0.1, 0.3, 0.9, 0.9]), np.array([9, 8, 7, 6]))
    >>> best.tolist(), citations.tolist()
    ([1, 2], [1, 3])
    """
    combination = to_numpy(pc.dictionary_encode(ticks).indices).astype(np.intp)
    citations, best = np.bincount(combination), np.arange(len(ticks))
    for criterion in score, pmid:
        highest = np.full(len(citations), criterion.min(initial=0))
        np.maximum.at(highest, combination[best], criterion[best])
        best = best[criterion[best] == highest[combination[best]]]
    return best, citations[combination[best]]


def _count_pairs(ticks: Ints, citations: Ints, phrases: int) -> tuple[Ints, Ints]:
    """Each two phrases that some combination has together, as ticks, and the number of citations with both.

    >>> ticks, citations = _count_pairs(np.array([0b101, 0b111]), citations=np.array([4, 1]), phrases=3)
    >>> list(map(bin, ticks)), citations.tolist()
    (['0b11', '0b101', '0b110'], [1, 5, 1])
    """
    as_bytes = ticks.astype("<i8").view(np.uint8).reshape(-1, 8)
    has = np.unpackbits(as_bytes, axis=1, count=phrases, bitorder="little").astype(np.float32)
    together = np.triu((has.T * citations.astype(np.float32)) @ has, 1).astype(np.int64)  # exact below 16 million
    first, second = np.nonzero(together)
    return (1 << first) | (1 << second), together[first, second]


def _best(hits: SearchHits, depth: Ints | int) -> SearchHits:
    """The top of each list, whose first row gets the sum of the list's `citations`."""
    order = np.lexsort((-hits.pmid, -hits.score, hits.search, hits.paper))
    starts = group_starts(hits.paper[order], hits.search[order])
    kept = places(starts) < np.broadcast_to(depth, len(order))[order]
    totals = np.zeros(len(order), dtype=np.int64)
    totals[starts] = np.add.reduceat(hits.citations[order], np.flatnonzero(starts))
    return hits.take(order[kept])._replace(citations=totals[kept])


def _tally(hits: SearchHits, limit: int) -> SearchHits:
    """One row for each combination of ticks: its best citation, and how many citations have it.

    Only the `limit` highest combinations are kept. One that is among the highest of the whole store is also
    among the highest of every batch that has it, so its count is exact.
    """
    hits = hits.take(np.lexsort((-hits.pmid, -hits.score, -hits.ticks, hits.paper)))
    first = np.flatnonzero(group_starts(hits.paper, hits.ticks))
    tally = hits.take(first)._replace(citations=np.add.reduceat(hits.citations, first))
    return tally.take(places(group_starts(tally.paper)) < limit)


def _table(found: Sequence[SearchHits]) -> pa.Table:
    return pa.table([np.concatenate(columns) for columns in zip(*found, strict=True)], schema=HITS)
