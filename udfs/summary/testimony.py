"""Every citation for and against some statements, and sentences from a few: short and recent ones first."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, run_starts, to_numpy
from udfs.schema import conform
from udfs.summary.statements import Quotation, Statement, Support, Testimony

COMFORTABLE_CHARACTERS = 220
MAX_SENTENCE_CHARACTERS = 1_000
TRIPLE = ("subject_id", "predicate", "object_id")
TEXTS = ("sentence", "subject_text", "object_text")
PREDICATION_COLUMNS = ["pmid", *TRIPLE, "negated", *TEXTS]
WITNESSES = pa.schema(
    [("statement", pa.int32()), ("negated", pa.bool_()), ("effort", pa.int32()), ("pmid", pa.int64())]
    + [(name, pa.string()) for name in TEXTS]
)
"""`statement` is a place in the list of statements. `effort` grows with the sentence's length."""
_BEST_FIRST = [(name, "descending" if name == "pmid" else "ascending") for name in WITNESSES.names]
_NO_SENTENCE = np.iinfo(np.int32).max


def triple_keys(statements: Sequence[Statement]) -> pa.Array:
    return pa.array(["\t".join(statement.triple) for statement in statements], pa.string())


def bears_on(predications: pa.Table, keys: pa.Array) -> Mask:
    return to_numpy(_statement_numbers(predications, keys).is_valid())


def witnesses(predications: pa.Table, keys: pa.Array) -> pa.Table:
    """A row of WITNESSES for each predication."""
    sentence = predications["sentence"]
    length = pc.utf8_length(sentence).cast(pa.float64())
    columns = {name: predications[name] for name in ("negated", "pmid", *TEXTS)} | {
        "statement": _statement_numbers(predications, keys),
        "effort": pc.ceil(pc.divide(length, COMFORTABLE_CHARACTERS)).fill_null(_NO_SENTENCE),
        "sentence": pc.utf8_slice_codeunits(sentence, 0, MAX_SENTENCE_CHARACTERS),
    }
    return conform(pa.table(columns), WITNESSES)


def best_witnesses(rows: pa.Table, quotations: int) -> pa.Table:
    """Each citation's best row for each side of each statement, best first. Only the foremost keep their text."""
    rows = rows.sort_by(_BEST_FIRST)
    side, pmid = _sides(rows), to_numpy(rows["pmid"])
    by_citation = np.lexsort((pmid, side))
    best = np.sort(by_citation[run_starts(side[by_citation], pmid[by_citation])])
    rows, side = rows.take(best), side[best]
    quoted = np.arange(len(side)) - np.searchsorted(side, side) < quotations
    columns = [pc.if_else(quoted, rows[name], None) if name in TEXTS else rows[name] for name in WITNESSES.names]
    return pa.table(columns, schema=WITNESSES)


def support_of(statements: Sequence[Statement], best: pa.Table, quotations: int) -> dict[Statement, Support]:
    best = best.sort_by(_BEST_FIRST)
    bounds = np.searchsorted(_sides(best), np.arange(2 * len(statements) + 1))
    sides = [_testimony(best[start:end], quotations) for start, end in pairwise(bounds)]
    return dict(zip(statements, map(Support, sides[::2], sides[1::2]), strict=True))


def _testimony(rows: pa.Table, quotations: int) -> Testimony:
    quoted = [
        Quotation(row["pmid"], row["sentence"], (row["subject_text"], row["object_text"]))
        for row in rows[:quotations].to_pylist()
    ]
    return Testimony(np.sort(to_numpy(rows["pmid"])), quoted)


def _statement_numbers(predications: pa.Table, keys: pa.Array) -> pa.ChunkedArray:
    return pc.index_in(pc.binary_join_element_wise(*(predications[n].cast(pa.string()) for n in TRIPLE), "\t"), keys)


def _sides(rows: pa.Table) -> Ints:
    """Twice the statement's number, and one more for a denial."""
    return 2 * to_numpy(rows["statement"]) + to_numpy(rows["negated"])
