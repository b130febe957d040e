"""Sums predications into edges. A triple keeps the list of its citations, and all its counts follow from that."""

from dataclasses import replace
from enum import IntEnum
from functools import partial

import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, group_into_lists, group_starts, parent_rows, to_numpy, whole
from udfs.graph.tables import PREDICATION_EDGES, SAMPLE_PMIDS
from udfs.graph.years import NO_YEAR, by_year, dated, undated
from udfs.keys import Keys
from udfs.schema import INT, LONG, Column, conform, list_of, struct, with_columns
from udfs.summation import Summation

PREDICATION_COLUMNS = ["pmid", "year", "subject_id", "predicate", "object_id", "negated", "hedged"]
_CITED_BY = Column("cited_by", list_of(struct(pmid=LONG, year=INT, stance=INT)), "Its citations, in order of PMID.")
STORED_PREDICATION_EDGES = replace(PREDICATION_EDGES, columns=(*PREDICATION_EDGES.columns, _CITED_BY))
CITED_TRIPLES = STORED_PREDICATION_EDGES.select([*PREDICATION_EDGES.key, "cited_by"])


class StanceBits(IntEnum):
    """Bits, since a citation may both assert and deny a triple. It counts as hedging only if it does neither."""

    HEDGES = 0
    ASSERTS = 1
    DENIES = 2


def edges_of(predications: pa.Table, samples: int = SAMPLE_PMIDS) -> pa.Table:
    """The rows of PREDICATION_EDGES, in order.

    >>> said = {"pmid": [7, 7, 9], "year": [1999, 1999, 2004], "negated": [False, False, True], "hedged": [False] * 3}
    >>> triple = {"subject_id": ["a"] * 3, "predicate": ["TREATS"] * 3, "object_id": ["b"] * 3}
    >>> [edge] = edges_of(pa.table(triple | said)).to_pylist()
    >>> edge["citations"], edge["years"], edge["citations_by_year"], edge["negated_by_year"]
    (1, [1999, 2004], [1, 0], [0, 1])
    """
    return as_edges(add_triples(cited_triples(predications)), samples)


def as_edges(triples: pa.Table, samples: int) -> pa.Table:
    """What `add_triples` gave, as rows of PREDICATION_EDGES."""
    return conform(_describe(triples, samples), PREDICATION_EDGES.schema)


def cited_triples(predications: pa.Table) -> pa.Table:
    """A row of CITED_TRIPLES for each citation and triple, however many sentences and sources repeat it."""
    negated, is_finding = to_numpy(predications["negated"]), ~to_numpy(predications["hedged"])
    stances = with_columns(predications, asserts=is_finding & ~negated, denies=is_finding & negated)
    by_citation = stances.group_by(["pmid", "year", "subject_id", "predicate", "object_id"], use_threads=False)
    said = by_citation.aggregate([("asserts", "any"), ("denies", "any")])
    stance = to_numpy(said["asserts_any"]) * StanceBits.ASSERTS + to_numpy(said["denies_any"]) * StanceBits.DENIES
    year = to_numpy(said["year"].cast(pa.int32()).fill_null(NO_YEAR))
    cited_by = _lists(np.arange(len(said)), len(said), to_numpy(said["pmid"]), year, stance)
    return CITED_TRIPLES.from_columns(
        src=said["subject_id"], predicate=said["predicate"], dst=said["object_id"], cited_by=cited_by
    )


def add_triples(triples: pa.Table) -> pa.Table:
    """One row for each triple, in order. A citation that is listed twice cancels, which is how one is taken away."""
    keys = Keys.of(triples, CITED_TRIPLES.key)
    row, pmid, year, stance = _citations(triples)
    number, said = keys.numbers(triples)[row], (year << 2 | stance).astype(np.uint16)
    order = np.lexsort((said, pmid, number))
    starts = np.flatnonzero(group_starts(number[order], pmid[order], said[order]))
    kept = order[starts[np.diff(starts, append=len(order)) % 2 == 1]]
    is_first = group_starts(number[kept])
    cited_by = _lists(np.cumsum(is_first) - 1, int(is_first.sum()), pmid[kept], year[kept], stance[kept])
    return CITED_TRIPLES.from_columns(**keys.columns(number[kept[is_first]]), cited_by=cited_by)


def _describe(triples: pa.Table, samples: int) -> pa.Table:
    """What `add_triples` gave, with all the columns that are stored."""
    (row, pmid, year, stance), edges = _citations(triples), len(triples)
    asserts, denies, hedges = (
        stance & StanceBits.ASSERTS > 0,
        stance & StanceBits.DENIES > 0,
        stance == StanceBits.HEDGES,
    )
    edge_years, place = np.unique(dated(row, year), return_inverse=True)
    yearly = {
        name: np.bincount(place[counted], minlength=len(edge_years))
        for name, counted in {"citations": asserts, "negated": denies, "hedged": hedges}.items()
    }
    return with_columns(
        triples,
        citations=np.bincount(row[asserts], minlength=edges),
        negated_citations=np.bincount(row[denies], minlength=edges),
        hedged_citations=np.bincount(row[hedges], minlength=edges),
        sample_pmids=_highest(row[asserts], pmid[asserts], edges, samples),
        **by_year(*undated(edge_years), edges, **yearly),
    )


TRIPLE_SUMS = Summation(
    STORED_PREDICATION_EDGES, CITED_TRIPLES.schema, add_triples, partial(_describe, samples=SAMPLE_PMIDS)
)


def _citations(triples: pa.Table) -> tuple[Ints, Ints, Ints, Ints]:
    """The row, PMID, year and stance of each."""
    pmid, year, stance = map(to_numpy, whole(triples["cited_by"]).flatten().flatten())
    return parent_rows(triples["cited_by"]), pmid, year, stance


def _lists(row: Ints, rows: int, pmid: Ints, year: Ints, stance: Ints) -> pa.Array:
    fields = [pmid, year, stance.astype(np.int32)]
    return group_into_lists(row, pa.StructArray.from_arrays(fields, ["pmid", "year", "stance"]), rows)


def _highest(row: Ints, pmid: Ints, rows: int, count: int) -> pa.Array:
    """The last PMIDs of each row, in falling order."""
    ends = np.cumsum(np.bincount(row, minlength=rows))
    rank = np.arange(len(row)) - np.append(0, ends)[row]
    return group_into_lists(row[rank < count], pmid[(ends[row] - 1 - rank)[rank < count]], rows)
