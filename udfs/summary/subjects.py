"""Pairs of a citation's main subjects. They bring in what a topic is about, where no sentence says how it relates."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Mask, parent_rows, places_among, to_numpy, whole
from udfs.imports.sources import INDEXING, NATIVE
from udfs.medline.mesh_ids import MESH_PREFIX
from udfs.schema import conform, with_columns

STUDIED_WITH = "STUDIED_WITH"
SUBJECTS = pa.schema([("row", pa.int32()), ("concept_id", pa.string()), ("text", pa.string()), ("is_main", pa.bool_())])
CHIEF_SUBJECTS = 5
"""The topic is so much about these that a mention in the abstract will do."""


def mentioned_subjects(mentions: pa.Table, titles: pa.ChunkedArray, leading: Sequence[str]) -> pa.Table:
    """Rows of SUBJECTS for the `leading` concepts in titles, which are the main ones, and any other of a chief subject.

    The words come from the title, which is all that is quoted. That spares reading every mention's own.
    """
    rank = places_among(mentions["concept_id"], pa.array(leading, pa.string()))
    in_title = is_in_title(mentions, titles)
    found = with_columns(mentions, is_main=in_title).filter((rank != NOWHERE) & (in_title | (rank < CHIEF_SUBJECTS)))
    title = titles.fill_null("").to_pylist()
    spans = zip(*(found[name].to_pylist() for name in ("row", "start", "end")), strict=True)
    words = pa.array([title[row][start:end] for row, start, end in spans], pa.string())
    return conform(with_columns(found, text=words), SUBJECTS)


def is_in_title(mentions: pa.Table, titles: pa.ChunkedArray) -> Mask:
    return to_numpy(mentions["start"]) < to_numpy(pc.utf8_length(titles).fill_null(0))[to_numpy(mentions["row"])]


def genes_of_headings(vocabulary: pa.Table) -> pa.Table:
    """The `heading` of each protein that the vocabulary folded into a gene, and that gene's `id`."""
    merged = whole(vocabulary["merged_ids"])
    pairs = pa.table({"heading": merged.flatten(), "id": vocabulary["id"].take(parent_rows(merged))})
    return pairs.filter(pc.starts_with(pairs["heading"], f"{MESH_PREFIX}D"))


def starred_subjects(mesh: pa.ChunkedArray, genes: pa.Table) -> pa.Table:
    """The major headings, as rows of SUBJECTS. `genes` is from `genes_of_headings`."""
    headings = whole(mesh).flatten()
    is_major = to_numpy(pc.and_kleene(headings.field("major"), headings.field("ui").is_valid()).fill_null(False))
    major = headings.filter(is_major)
    ids = pc.binary_join_element_wise(MESH_PREFIX, major.field("ui"), "")
    ids = pc.coalesce(genes["id"].take(pc.index_in(ids, genes["heading"])), ids)
    return pa.table([parent_rows(mesh)[is_major], ids, major.field("name"), is_major[is_major]], schema=SUBJECTS)


def subject_pairs(mentioned: pa.Table, starred: pa.Table, citations: pa.Table, leading: Sequence[str]) -> pa.Table:
    """A STUDIED_WITH predication for each two of the `leading` concepts that are subjects of one citation.

    A citation's subjects are its starred headings or, if it has none, those that it mentions. Both tables are of
    SUBJECTS, and `row` is a place in `citations`. The concept that comes later in `leading` is the predication's
    subject, and must be a main one.
    """
    mentioned = mentioned.filter(~pc.field("row").isin(starred["row"].unique()))
    subjects = pa.concat_tables(
        with_columns(rows, source=pa.repeat(source, len(rows)))
        for source, rows in {NATIVE: mentioned, INDEXING: starred}.items()
    )
    subjects = with_columns(subjects, rank=pc.index_in(subjects["concept_id"], pa.array(leading, pa.string())))
    subjects = subjects.filter(pc.field("rank").is_valid())
    main = subjects.filter(subjects["is_main"])
    pairs = main.join(subjects, ["row", "source"], join_type="inner", right_suffix="_other", use_threads=False)
    pairs = pairs.filter(pc.field("rank") > pc.field("rank_other"))
    cited, no = citations.take(to_numpy(pairs["row"])), pa.repeat(False, len(pairs))
    return pa.table(
        {
            "pmid": cited["pmid"],
            "year": cited["year"],
            "subject_id": pairs["concept_id"],
            "subject_text": pairs["text"],
            "predicate": pa.repeat(STUDIED_WITH, len(pairs)),
            "object_id": pairs["concept_id_other"],
            "object_text": pairs["text_other"],
            "sentence": cited["title"],
            "source": pairs["source"],
            "negated": no,
            "hedged": no,
            "confidence": np.ones(len(pairs)),
        }
    )
