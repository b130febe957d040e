"""Counts the pairs of concepts that occur together, with no join.

A task sums the pairs of several shards and deals them into buckets by pair, so a concept that is on half of all
citations is spread evenly. The sums of each bucket are then merged.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from udfs.arrays import Floats, Ints, group_starts, parent_rows, places_among, ranges, split_by, to_numpy
from udfs.graph.occurrences import KINDS, Occurrences, distinct
from udfs.graph.tables import COOCCURRENCE_EDGES
from udfs.graph.years import NO_YEAR, by_year, dated, undated
from udfs.keys import Keys
from udfs.schema import conform, with_columns
from udfs.summation import Summation

EDGES_IN_A_PART = 1_000_000
STRENGTH_STEP = 2.0**-30  # as fine as nine decimals, so that Spark and NumPy agree; its trailing zero bits compress
STORED_COOCCURRENCE_EDGES = COOCCURRENCE_EDGES.select(name for name in COOCCURRENCE_EDGES.names if name != "strength")
COUNTED_PAIRS = COOCCURRENCE_EDGES.select([*COOCCURRENCE_EDGES.key, "citations", "years", "citations_by_year"])

_SLICE = 1 << 18
_PAIR_YEAR = np.dtype([("dated", np.int64), ("citations", np.int32)])
PairSums = NDArray[np.void]
"""An array of `_PAIR_YEAR`: a pair's number with a year in the bits below it, and its citations of that year."""


@dataclass(frozen=True)
class Margins:
    """The corpus's concepts in order of id, so that the order of two codes is the order of their ids."""

    ids: pa.Array
    citations: Ints
    """For each kind and concept, the citations that have it."""
    totals: Ints
    """For each kind, the citations that have any concept."""

    @classmethod
    def of(cls, summed_tally: pa.Table) -> "Margins":
        concepts = summed_tally.filter(pc.field("id").is_valid() & pc.field("name").is_null()).sort_by("id")
        overall = summed_tally.filter(pc.field("id").is_null())
        return cls(
            concepts["id"].combine_chunks(),
            np.array([to_numpy(concepts[kind]) for kind in KINDS], dtype=np.int32),
            np.array([to_numpy(overall[kind]).sum() for kind in KINDS]),
        )

    @property
    def keys(self) -> Keys:
        return Keys({"kind": pa.array(KINDS), "src": self.ids, "dst": self.ids})


def dated_pairs(kinds: list[Occurrences], years: pa.ChunkedArray, margins: Margins) -> Ints:
    """For each citation of each pair, the pair's number with the citation's year."""
    year, size = to_numpy(years.fill_null(NO_YEAR)), margins.keys.shape[1]
    found = []
    for number, occurrences in enumerate(kinds):
        pair, row = _pairs_by_citation(occurrences, margins.ids, len(years))
        found.append(dated(number * size * size + pair, year[row]))
    return np.concatenate(found)


def sum_pairs(batches: Iterable[Ints]) -> PairSums:
    """The sum of some batches' `dated_pairs`, in order. A year that two slices share is summed by the next merge."""
    ordered = np.concatenate([np.empty(0, np.int64), *batches])
    ordered.sort()
    slices = (ordered[start : start + _SLICE] for start in range(0, len(ordered), _SLICE))  # to spare memory
    return _joined(_sum_groups(some, np.ones(len(some), np.int32)) for some in slices)


def deal_pairs(batches: Iterable[Ints], margins: Margins, buckets: int) -> Iterator[tuple[int, PairSums]]:
    """`sum_pairs`, as a share for each bucket."""
    pairs = sum_pairs(batches)
    ends = np.divmod(undated(pairs["dated"])[0], margins.keys.shape[2])
    return enumerate(split_by(pairs, np.add(*ends) % buckets, buckets))


def merge_pairs(buckets: Iterable[list[PairSums]], margins: Margins, min_citations: int = 1) -> Iterator[pa.Table]:
    """The edges of some buckets, from all of their shares: in order, and a part's worth at a time."""
    pairs = _in_order(map(_merged, buckets))  # a bucket at a time, to spare memory
    cuts = np.flatnonzero(group_starts(undated(pairs["dated"])[0]))[::EDGES_IN_A_PART]
    for some in np.split(pairs, cuts)[1:]:
        edges = _edges(margins.keys, some)
        edges = edges.filter(pc.field("citations") >= min_citations) if min_citations > 1 else edges
        yield conform(edges, STORED_COOCCURRENCE_EDGES.schema)


def pair_change(added: Iterable[PairSums], removed: Iterable[PairSums], margins: Margins) -> pa.Table:
    """Rows of COUNTED_PAIRS. A pair that a revision both removes and adds is not among them."""
    taken = _joined(removed).copy()
    taken["citations"] *= -1
    return conform(_edges(margins.keys, _merged([*added, taken])), COUNTED_PAIRS.schema)


def add_pairs(edges: pa.Table) -> pa.Table:
    """From rows of COUNTED_PAIRS: one edge for each pair that is left with a citation, in order."""
    keys, row = Keys.of(edges, COUNTED_PAIRS.key), parent_rows(edges["years"])
    number = keys.numbers(edges)
    year, citations = (to_numpy(pc.list_flatten(edges[name])) for name in ("years", "citations_by_year"))
    of_no_year = to_numpy(edges["citations"]) - np.bincount(row, citations, len(edges)).astype(np.int64)
    some = np.flatnonzero(of_no_year)
    pairs = [_pairs(dated(number[row], year), citations), _pairs(dated(number[some], NO_YEAR), of_no_year[some])]
    return _edges(keys, _merged(pairs))


PAIR_SUMS = Summation(STORED_COOCCURRENCE_EDGES, COUNTED_PAIRS.schema, add_pairs)


def with_strength(margins: Margins, edges: pa.Table) -> pa.Table:
    kind, src, dst = (places_among(edges[name], values) for name, values in margins.keys.values.items())
    strength = normalised_pmi(
        to_numpy(edges["citations"]), margins.citations[kind, src], margins.citations[kind, dst], margins.totals[kind]
    )
    return with_columns(edges, strength=(strength / STRENGTH_STEP).round() * STRENGTH_STEP)


def normalised_pmi(together: Ints, first: Ints, second: Ints, total: Ints) -> Floats:
    """Bouma 2009: ln(p(a, b) / p(a) p(b)) over -ln p(a, b). A pair that is in every citation gets 1."""
    joint = together / total
    information = np.log(joint / (first / total * (second / total)))
    return np.divide(information, -np.log(joint), out=np.ones(len(joint)), where=joint < 1)


def _pairs_by_citation(occurrences: Occurrences, ids: pa.Array, rows: int) -> tuple[Ints, Ints]:
    """Each pair, as its flat index among concepts by concepts with the lesser first; and each citation that has it.

    It equals a loop over `combinations(sorted(set(concepts)), 2)` for each unit, which is a citation or a sentence.
    Here one citation has the sentences "a, b, c" and "b, a", and so the pairs ab, ac and bc, once each:

    >>> ids, unit, code = pa.array(["a", "b", "c"]), np.array([0, 0, 0, 1, 1]), np.array([0, 1, 2, 1, 0])
    >>> pair, row = _pairs_by_citation(Occurrences(row=unit * 0, unit=unit, code=code, ids=ids), ids, rows=1)
    >>> [divmod(index, 3) for index in pair.tolist()], row.tolist()
    ([(0, 1), (0, 2), (1, 2)], [0, 0, 0])
    """
    size, row_bits = max(len(ids), 1), rows.bit_length()
    # A dictionary may hold ids whose mentions were all left out, and those have no code.
    code = to_numpy(pc.index_in(occurrences.ids, ids).fill_null(0))[occurrences.code]
    unit, concept = np.divmod(distinct(occurrences.unit.astype(np.int64) * size + code), size)  # sorted by both
    row_of_unit = np.zeros(occurrences.unit.max(initial=0) + 1, np.int64)
    row_of_unit[occurrences.unit] = occurrences.row

    # A concept pairs with each that follows it in its unit. A key holds the pair, with the row in its low bits.
    first_partner = np.arange(1, len(unit) + 1)
    partners = np.cumsum(np.bincount(unit))[unit] - first_partner
    lesser_and_row = np.repeat(((concept * size) << row_bits) | row_of_unit[unit], partners)
    greater = (concept << row_bits)[ranges(first_partner, partners)]
    keys = distinct(lesser_and_row + greater)
    return keys >> row_bits, keys & ((1 << row_bits) - 1)


def _pairs(dated_numbers: Ints, citations: Ints) -> PairSums:
    pairs = np.empty(len(dated_numbers), _PAIR_YEAR)
    pairs["dated"], pairs["citations"] = dated_numbers, citations
    return pairs


def _joined(pieces: Iterable[PairSums]) -> PairSums:
    # NumPy would copy them field by field.
    return np.frombuffer(b"".join(piece.data for piece in pieces), _PAIR_YEAR)


def _in_order(sorted_pieces: Iterable[PairSums]) -> PairSums:
    pairs = _joined(sorted_pieces)
    return pairs.take(np.argsort(pairs["dated"], kind="stable"))  # this sort merges the pieces


def _merged(sorted_pieces: Iterable[PairSums]) -> PairSums:
    pairs = _in_order(sorted_pieces)
    pairs = _sum_groups(pairs["dated"], pairs["citations"])
    return pairs.compress(pairs["citations"] != 0)


def _sum_groups(sorted_numbers: Ints, citations: Ints) -> PairSums:
    starts = np.flatnonzero(group_starts(sorted_numbers))
    return _pairs(sorted_numbers[starts], np.add.reduceat(citations, starts, dtype=np.int32))


def _edges(keys: Keys, pairs: PairSums) -> pa.Table:
    number, year = undated(pairs["dated"])
    is_first = group_starts(number)
    starts = np.flatnonzero(is_first)
    yearly = by_year(np.cumsum(is_first) - 1, year, len(starts), citations=pairs["citations"])
    citations = np.add.reduceat(pairs["citations"], starts, dtype=np.int64)
    return pa.table({**keys.columns(number[starts]), "citations": citations, **yearly})
