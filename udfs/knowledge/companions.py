"""The concepts that share sentences, or whole citations, with a given one."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, index_in, pair_keys, to_numpy, whole
from udfs.knowledge.tables import COMPANIONS
from udfs.schema import LONG, TEXT, conform, with_columns

COUNTS = pa.schema({"id": TEXT, "citations": LONG})


def beside(mentions: pa.Table, ids: pa.Array) -> pa.Table:
    """The mentions of other concepts in the sentences that mention one of these, whose words are in `other`.

    >>> mentions = pa.table({"row": [0, 0, 0], "sentence_start": [0, 0, 40], "concept_id": [*"abc"], "text": [*"ABC"]})
    >>> beside(mentions, pa.array(["a"])).select(["concept_id", "other"]).to_pylist()
    [{'concept_id': 'b', 'other': 'A'}]
    """
    sentence = pair_keys(to_numpy(mentions["row"]), to_numpy(mentions["sentence_start"]))
    is_own = to_numpy(pc.is_in(mentions["concept_id"].cast(TEXT), ids))
    own = index_in(sentence, sentence[is_own])
    shares = (own != NOWHERE) & ~is_own
    return with_columns(mentions.filter(shares), other=mentions["text"].filter(is_own).take(own[shares]))


def count_citations(mentions: pa.Table) -> pa.Table:
    rows = pa.table({"id": mentions["concept_id"].cast(TEXT), "row": mentions["row"]})
    counts = rows.group_by("id", use_threads=False).aggregate([("row", "count_distinct")])
    return pa.table([counts["id"], counts["row_count_distinct"]], schema=COUNTS)


def in_citations_of(concept: str, tables: Sequence[pa.Table]) -> pa.Array:
    """The concepts of the citations that have this one. Each table has a `row` and a `concept_id`.

    >>> mentions = pa.table({"row": [0, 1, 2], "concept_id": ["tau", "brain", "liver"]})
    >>> headings = pa.table({"row": [0, 1], "concept_id": ["mice", "tau"]})
    >>> in_citations_of("tau", [mentions, headings]).to_pylist()
    ['tau', 'brain', 'mice']
    """
    row, ids = [to_numpy(each["row"]) for each in tables], [whole(each["concept_id"]) for each in tables]
    own = np.concatenate([at[_rows_with(some.dictionary_encode(), concept)] for at, some in zip(row, ids, strict=True)])
    found = (some.filter(np.isin(at, own, kind="table")).cast(TEXT) for at, some in zip(row, ids, strict=True))
    return pa.concat_arrays(found).unique().drop_null()


def from_edges(concept: str, edges: pa.Table) -> pa.Table:
    """The COUNTS of one concept's companions, from `kind`, `src`, `dst` and `citations` of `cooccurrence_edges`."""
    found = []
    for own, other in ("src", "dst"), ("dst", "src"):
        rows = edges.take(_rows_with(whole(edges[own]), concept))
        rows = rows.take(_rows_with(whole(rows["kind"]), "sentence"))
        found.append(pa.table([rows[other].cast(TEXT), rows["citations"]], schema=COUNTS))
    return pa.concat_tables(found)


def _rows_with(encoded: pa.DictionaryArray, value: str) -> Ints:
    return to_numpy(pc.indices_nonzero(pc.equal(encoded.indices, encoded.dictionary.index(value).as_py())))


def strongest(together: pa.Table, vertices: pa.Table, own_share: float, most: int) -> pa.Table:
    """`own_share` is the share of the store's citations in which the concept itself was sought."""
    overall = vertices.filter(~pc.field("generic")).select(["id", "name", "group", "citations"])
    rows = together.join(overall.rename_columns({"citations": "overall"}), "id", join_type="inner")
    lift = to_numpy(rows["citations"]) / (to_numpy(rows["overall"]) * own_share)
    rows = with_columns(rows, lift=lift.round(3), strength=to_numpy(rows["citations"]) * np.log(lift))
    rows = rows.sort_by([("strength", "descending"), ("citations", "descending"), ("id", "ascending")])[:most]
    return conform(with_columns(rows, rank=np.arange(len(rows)) + 1), COMPANIONS.schema)
