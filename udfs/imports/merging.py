"""Drops the rows that an earlier file held, and gives rows their sentences.

Both match rows of one citation, so rows are dealt into buckets by PMID. A bucket's share of a part crosses the
shuffle as one value, a parcel, and Spark never handles the rows one by one.
"""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import parent_rows, run_starts, to_numpy, whole
from udfs.imports.tables import IMPORTED_PREDICATIONS, IMPORTED_SENTENCES
from udfs.schema import INT, with_columns
from udfs.sums import aggregated

SAME_RECORD = ("pmid", "record", "subject_id", "predicate", "object_id", "negated", "rule")
SAME_SENTENCE = ["pmid", "sentence_id"]
PMIDS_TOGETHER = 1024  # files run roughly by PMID, so a part makes few parcels
PARCELS = pa.schema([("bucket", INT), ("content", INT), ("rows", pa.binary())])


class Content(IntEnum):
    ROWS = 0
    """Predications to be written."""
    EARLIER = 1
    """Those that stay where they are in the store, and only rule out their repeats."""
    SENTENCES = 2


TABLE_OF = {
    Content.ROWS: IMPORTED_PREDICATIONS,
    Content.EARLIER: IMPORTED_PREDICATIONS.select([*SAME_RECORD, "file"]),
    Content.SENTENCES: IMPORTED_SENTENCES,
}


def pack(rows: pa.Table, content: Content, buckets: int) -> pa.Table:
    """Rows of PARCELS."""
    bucket = to_numpy(rows["pmid"]) // PMIDS_TOGETHER % buckets
    order = np.argsort(bucket, kind="stable")
    firsts = np.flatnonzero(run_starts(bucket[order]))
    parcels = [_packed(rows.take(places)) for places in np.split(order, firsts)[1:]]
    return pa.table([bucket[order[firsts]], [content] * len(parcels), parcels], schema=PARCELS)


def merge_buckets(parcels: pa.Table, may_repeat: bool) -> Iterator[pa.Table]:
    """The rows to write for each of some buckets, from all of their parcels."""
    bucket, content = to_numpy(parcels["bucket"]), to_numpy(parcels["content"])

    def opened(number: int, wanted: Content) -> pa.Table:
        places = np.flatnonzero((bucket == number) & (content == wanted))
        tables = [pa.ipc.open_stream(parcels["rows"][place].as_buffer()).read_all() for place in places]
        return pa.concat_tables(tables or [TABLE_OF[wanted].schema.empty_table()])

    for number in np.unique(bucket[content == Content.ROWS]):
        rows = opened(number, Content.ROWS)
        if may_repeat:
            rows = _from_first_files(rows, opened(number, Content.EARLIER))
        yield _with_sentences(rows, opened(number, Content.SENTENCES))


def _from_first_files(rows: pa.Table, earlier: pa.Table) -> pa.Table:
    """The rows whose record is in no earlier file. A file's own repeats stay."""
    records = pa.concat_tables([rows.select(earlier.column_names), earlier])
    groups = _numbered(records).group_by(SAME_RECORD, use_threads=False).aggregate([("file", "min"), ("row", "list")])
    members, first_file = whole(groups["row_list"]), np.empty(len(records), dtype=np.int32)
    first_file[to_numpy(members.flatten())] = to_numpy(groups["file_min"])[parent_rows(members)]
    return rows.filter(to_numpy(rows["file"]) == first_file[: len(rows)])


def _with_sentences(rows: pa.Table, sentences: pa.Table) -> pa.Table:
    """Of two texts for one sentence the lesser counts, whichever file came first."""
    keys = _numbered(rows.select(SAME_SENTENCE))
    found = sentences.join(keys, SAME_SENTENCE, join_type="inner", use_threads=False)
    texts = aggregated(found.select(["row", "text"]), {"text": "min"})
    text = texts["text"].take(pc.index_in(keys["row"], whole(texts["row"])))
    return with_columns(rows, sentence=pc.coalesce(rows["sentence"], text))


def _numbered(rows: pa.Table) -> pa.Table:
    return with_columns(rows, row=pa.array(np.arange(len(rows))))


def _packed(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, rows.schema, options=options) as writer:
        writer.write_table(rows)
    return sink.getvalue().to_pybytes()
