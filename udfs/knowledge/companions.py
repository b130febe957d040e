"""The concepts that share sentences with a given one."""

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


def from_edges(concept: str, edges: pa.Table) -> pa.Table:
    """The COUNTS of one concept's companions, from `kind`, `src`, `dst` and `citations` of `cooccurrence_edges`."""
    found = []
    for own, other in ("src", "dst"), ("dst", "src"):
        rows = edges.take(_rows_with(whole(edges[own]), concept))
        rows = rows.take(_rows_with(whole(rows["kind"]), "sentence"))
        found.append(pa.table([rows[other].cast(TEXT), rows["citations"]], schema=COUNTS))
    return pa.concat_tables(found)


def _rows_with(encoded: pa.DictionaryArray, value: str) -> Ints:
    return np.flatnonzero(to_numpy(encoded.indices) == encoded.dictionary.index(value).as_py())


def strongest(together: pa.Table, vertices: pa.Table, own_share: float, most: int) -> pa.Table:
    """`own_share` is the share of the store's citations in which the concept itself was sought."""
    overall = vertices.filter(~pc.field("generic")).select(["id", "name", "group", "citations"])
    rows = together.join(overall.rename_columns({"citations": "overall"}), "id", join_type="inner")
    lift = to_numpy(rows["citations"]) / (to_numpy(rows["overall"]) * own_share)
    rows = with_columns(rows, lift=lift.round(3), strength=to_numpy(rows["citations"]) * np.log(lift))
    rows = rows.sort_by([("strength", "descending"), ("citations", "descending"), ("id", "ascending")])[:most]
    return conform(with_columns(rows, rank=np.arange(len(rows)) + 1), COMPANIONS.schema)
