"""The citations that a reader can save from a page, written by the same code as every other CSV and RIS file."""

import base64
import gzip
import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.topics import topic_of
from udfs.arrays import Ints, to_numpy, whole
from udfs.medline.exports import CSV_COLUMNS, EXPORT_COLUMNS, as_csv, as_ris
from udfs.medline.tables import CITATIONS
from udfs.schema import padded, with_columns

WHOLE_RECORD_BYTES, BRIEF_RECORD_BYTES = 1500, 400
"""About what a record takes once it is packed."""
LONG_COLUMNS = ("abstract", "mesh", "keywords")
"""Those that a brief record lacks."""
BRIEF_COLUMNS = tuple(column for column in EXPORT_COLUMNS if column not in LONG_COLUMNS)

_EXPORTED = CITATIONS.select(EXPORT_COLUMNS)
_CSV_LINE = re.compile(r'((?:"[^"]*"|[^"\n])*+)\n')
_END_OF_RECORD = re.compile(r"^ER  - \r\n\r\n", re.MULTILINE)
_STAND_IN_PMID = 123456789


class ExportRecord(NamedTuple):
    pmid: int
    csv: str
    ris: str
    """Without its last line, before which a page adds notes."""
    brief: bool


def packed_records(context: Context, pmids: Iterable[int], room: int, held: pa.Table | None = None) -> str:
    """At most `room` characters for saving.js. If whole records do not all fit, the later ones are brief.

    They are read from the store, except for the columns that the job has `held` of them all.
    """

    def records_of(some: Ints, columns: Sequence[str]) -> list[ExportRecord]:
        if not len(some):
            return []
        if held is None:
            return _records(_among(_read(context, some, columns), some))
        rows = _among(held.select([name for name in columns if name in held.column_names]), some)
        if lacking := [name for name in columns if name not in rows.column_names]:
            rest = _among(_read(context, to_numpy(rows["pmid"]), ["pmid", *lacking]), to_numpy(rows["pmid"]))
            rows = with_columns(rows, **{name: rest[name] for name in lacking})
        return _records(rows)

    wanted = np.array(list(dict.fromkeys(pmids)), dtype=np.int64)
    in_full = len(wanted) if len(wanted) * WHOLE_RECORD_BYTES <= room else room // 2 // WHOLE_RECORD_BYTES
    in_brief = room // 2 // BRIEF_RECORD_BYTES
    records = records_of(wanted[:in_full], EXPORT_COLUMNS) + records_of(wanted[in_full:][:in_brief], BRIEF_COLUMNS)
    while len(packed := _pack(records)) > room and records:
        records = records[: len(records) * 9 // 10]
    return packed


def _pack(records: list[ExportRecord]) -> str:
    """Gzipped JSON in base 64. The two forms of a record lie side by side, so the second costs little."""
    [bare] = _records(pa.table({"pmid": [_STAND_IN_PMID]}))  # the pattern for a citation that has no record here
    content = {"header": ",".join(CSV_COLUMNS), "records": {record.pmid: record for record in records}, "bare": bare}
    return base64.b64encode(gzip.compress(json.dumps(content, ensure_ascii=False).encode(), 6, mtime=0)).decode()


def _records(citations: pa.Table) -> list[ExportRecord]:
    chunks = [padded(citations, _EXPORTED.schema)] if len(citations) else []
    _header, *lines = _CSV_LINE.findall(b"".join(as_csv(chunks)).decode())
    *records, _after_the_last = _END_OF_RECORD.split(b"".join(as_ris(chunks)).decode())
    brief = [is_brief for chunk in chunks for is_brief in chunk["abstract"].is_null().to_pylist()]
    return [ExportRecord(*fields) for fields in zip(citations["pmid"].to_pylist(), lines, records, brief, strict=True)]


def _read(context: Context, pmids: Ints, columns: Sequence[str]) -> pa.Table:
    topic = topic_of(context, pmids, retracted=True)
    return context.scan({CITATIONS: columns}, topic, light=True).rows(CITATIONS).collect()


def _among(citations: pa.Table, pmids: Ints) -> pa.Table:
    """Those of these PMIDs that the table has, in the order given."""
    return citations.take(pc.index_in(pmids, whole(citations["pmid"])).drop_null())
