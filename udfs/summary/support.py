"""Every citation that asserts, denies or hedges some statements, and sentences from a few."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, group_starts, pair_keys, to_numpy
from udfs.imports.sources import INDEXING
from udfs.schema import conform
from udfs.summary.statements import Quotation, Stance, Statement, StatementEvidence, Support

SHORT_SENTENCE_CHARACTERS = 220
MAX_SENTENCE_CHARACTERS = 1_000
CONFIDENCE_BANDS = 4
TRIPLE = ("subject_id", "predicate", "object_id")
TEXTS = ("sentence", "subject_text", "object_text")
PREDICATION_COLUMNS = ["pmid", *TRIPLE, "negated", "hedged", "confidence", "source", *TEXTS]
SENTENCES = pa.schema(
    [
        ("statement", pa.int32()),  # a place in the list of statements
        ("stance", pa.int32()),
        ("from_indexing", pa.bool_()),
        ("penalty", pa.int32()),  # grows with the sentence's length and with doubt about its reading
        ("pmid", pa.int64()),
        *((name, pa.string()) for name in TEXTS),
    ]
)
_BEST_FIRST = [(name, "descending" if name == "pmid" else "ascending") for name in SENTENCES.names]
_NO_SENTENCE = 1_000_000


class TripleKeys(NamedTuple):
    """Every triple that counts for some statements, and the place of its statement among them."""

    triple: pa.Array
    statement: pa.Array


def triple_keys(statements: Sequence[Statement]) -> TripleKeys:
    numbers = {"\t".join(triple): at for at, each in enumerate(statements) for triple in (each.triple, *each.joined)}
    return TripleKeys(pa.array(list(numbers), pa.string()), pa.array(list(numbers.values()), pa.int32()))


def statement_numbers(predications: pa.Table, keys: TripleKeys) -> pa.ChunkedArray:
    """The place of the statement that each row counts for, or null."""
    triples = pc.binary_join_element_wise(*(predications[name].cast(pa.string()) for name in TRIPLE), "\t")
    return pc.take(keys.statement, pc.index_in(triples, keys.triple))


def bears_on(predications: pa.Table, keys: TripleKeys) -> Mask:
    return to_numpy(statement_numbers(predications, keys).is_valid())


def stances(predications: pa.Table) -> Ints:
    hedged, negated = to_numpy(predications["hedged"]), to_numpy(predications["negated"])
    return np.select([hedged, negated], [Stance.HEDGES, Stance.DENIES], Stance.ASSERTS)


def sentence_rows(predications: pa.Table, keys: TripleKeys) -> pa.Table:
    """Rows of SENTENCES from all the predications of some citations. A citation's finding displaces its hedges."""
    length = to_numpy(pc.utf8_length(predications["sentence"]).fill_null(_NO_SENTENCE))
    doubt = 1 - to_numpy(predications["confidence"].fill_null(1))
    columns = {name: predications[name] for name in ("pmid", *TEXTS)} | {
        "statement": statement_numbers(predications, keys),
        "stance": stances(predications),
        "from_indexing": pc.equal(predications["source"], INDEXING),
        "penalty": length // SHORT_SENTENCE_CHARACTERS + np.floor(doubt * CONFIDENCE_BANDS),
        "sentence": pc.utf8_slice_codeunits(predications["sentence"], 0, MAX_SENTENCE_CHARACTERS),
    }
    rows = conform(pa.table(columns), SENTENCES)
    citation = pair_keys(to_numpy(rows["statement"]), to_numpy(rows["pmid"]))
    is_finding = to_numpy(rows["stance"]) != Stance.HEDGES
    return rows.filter(is_finding | ~np.isin(citation, citation[is_finding]))


def best_sentences(rows: pa.Table, quotations: int) -> pa.Table:
    """Each citation's best row for each statement and stance, best first. Only the first few keep their text.

    The best are read from the text and not from the indexing, then sure and short, then recent.
    """
    rows = rows.sort_by(_BEST_FIRST)
    group, pmid = _groups(rows), to_numpy(rows["pmid"])
    by_citation = np.lexsort((pmid, group))
    best = np.sort(by_citation[group_starts(group[by_citation], pmid[by_citation])])
    rows, group = rows.take(best), group[best]
    is_quoted = np.arange(len(group)) - np.searchsorted(group, group) < quotations
    columns = [pc.if_else(is_quoted, rows[name], None) if name in TEXTS else rows[name] for name in SENTENCES.names]
    return pa.table(columns, schema=SENTENCES)


def support_of(statements: Sequence[Statement], best: pa.Table, quotations: int) -> dict[Statement, Support]:
    best = best.sort_by(_BEST_FIRST)
    bounds = np.searchsorted(_groups(best), np.arange(len(Stance) * len(statements) + 1))
    evidence = [_evidence(best[start:end], quotations) for start, end in pairwise(bounds)]
    return {
        statement: Support(*evidence[number * len(Stance) : (number + 1) * len(Stance)])
        for number, statement in enumerate(statements)
    }


def _evidence(rows: pa.Table, quotations: int) -> StatementEvidence:
    quoted = [
        Quotation(row["pmid"], row["sentence"], (row["subject_text"], row["object_text"]), row["from_indexing"])
        for row in rows[:quotations].to_pylist()
    ]
    return StatementEvidence(np.sort(to_numpy(rows["pmid"])), quoted, int(to_numpy(rows["from_indexing"]).sum()))


def _groups(rows: pa.Table) -> Ints:
    """A number for each statement and stance, in their order."""
    return len(Stance) * to_numpy(rows["statement"]) + to_numpy(rows["stance"])
