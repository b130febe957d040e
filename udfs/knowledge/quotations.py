"""The sentences behind counts: one for each citation, and only the latest citations of each thing counted."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import group_starts, to_numpy, whole
from udfs.index.arguments import keys_of
from udfs.schema import FLOAT, INT, LONG, TEXT, conform, with_columns

FOR, AGAINST, TESTING = STANCES = ("for", "against", "testing")
QUOTATIONS = pa.schema(
    {
        "key": TEXT,
        "stance": TEXT,
        "pmid": LONG,
        "year": INT,
        "sentence": TEXT,
        "one": TEXT,
        "other": TEXT,
        "source": TEXT,
        "confidence": FLOAT,
    }
)
"""`key` is a concept's id or one of the `keys_of` triples. `one` and `other` are the words to mark."""
PREDICATION_COLUMNS = [
    *("pmid", "year", "subject_id", "predicate", "object_id", "negated", "hedged"),
    *("subject_text", "object_text", "sentence", "source", "confidence"),
]
MENTION_COLUMNS = ["concept_id", "text", "sentence_start", "sentence_end"]


def _joined(*parts: pa.Array | pa.ChunkedArray) -> pa.Array:
    return whole(pc.binary_join_element_wise(*(part.cast(TEXT) for part in parts), " "))


def stances_of(predications: pa.Table) -> pa.Array:
    return whole(pc.if_else(predications["hedged"], TESTING, pc.if_else(predications["negated"], AGAINST, FOR)))


def quote_predications(predications: pa.Table) -> pa.Table:
    """As on the edges, a citation is only testing a triple if it neither asserts nor denies it."""
    words = {"one": predications["subject_text"], "other": predications["object_text"]}
    rows = with_columns(predications, key=keys_of(predications), stance=stances_of(predications), **words)
    claim, is_testing = _joined(rows["key"], rows["pmid"]), pc.equal(rows["stance"], TESTING)
    is_settled = pc.is_in(claim, claim.filter(whole(pc.invert(is_testing))))
    return conform(rows.filter(pc.invert(pc.and_(is_testing, is_settled))), QUOTATIONS)


def quote_mentions(mentions: pa.Table, citations: pa.Table, most: int) -> pa.Table:
    """`mentions` may have a column `other`. Sentences are cut out only for the rows that are kept."""
    row, count = mentions["row"], len(mentions)
    rows = with_columns(
        mentions,
        key=mentions["concept_id"].cast(TEXT),
        stance=pa.repeat(FOR, count),
        pmid=citations["pmid"].take(row),
        year=citations["year"].take(row),
        one=mentions["text"],
        other=mentions["other"] if "other" in mentions.column_names else pa.nulls(count, TEXT),
        source=pa.nulls(count, TEXT),
        confidence=pa.nulls(count, FLOAT),
    )
    rows = _latest(rows, most, "sentence_start")
    texts = citations.take(rows["row"]).select(["title", "abstract"]).to_pylist()
    spans = zip(texts, rows["sentence_start"].to_pylist(), rows["sentence_end"].to_pylist(), strict=True)
    sentences = [f"{text['title'] or ''} {text['abstract'] or ''}"[start:end] for text, start, end in spans]
    return conform(with_columns(rows, sentence=pa.array(sentences, TEXT)), QUOTATIONS)


def latest(quotations: pa.Table, most: int) -> pa.Table:
    """One for each of the `most` latest citations of each key and stance.

    Within a citation, text is preferred to the indexing, and then the sentence that most surely says it.
    """
    with_doubt = with_columns(quotations, doubt=pc.negate(quotations["confidence"]))
    return _latest(with_doubt, most, "source", "doubt", "sentence", "one", "other").drop_columns("doubt")


def _latest(rows: pa.Table, most: int, *preferences: str) -> pa.Table:
    order = [("key", "ascending"), ("stance", "ascending"), ("year", "descending"), ("pmid", "descending")]
    rows = rows.sort_by([*order, *((name, "ascending") for name in preferences)])
    group = to_numpy(_joined(rows["key"], rows["stance"]).dictionary_encode().indices)
    first_of_citation = np.flatnonzero(group_starts(group, to_numpy(rows["pmid"])))
    group = group[first_of_citation]
    place_in_group = np.arange(len(group)) - np.searchsorted(group, group)
    return rows.take(first_of_citation[place_in_group < most])
