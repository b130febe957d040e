"""The files of a piece of an index: its postings, sorted by key in small row groups, and its roster."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part, Piece, Shard
from sparkjobs.store.parts import new_path, opened, read_part
from udfs.arrays import to_numpy
from udfs.errors import InputError
from udfs.index.lookup import Lookup
from udfs.index.tables import INDEX, ROSTER
from udfs.medline.ledger import State

FIRST_KEYS = b"first keys"
"""In the footer, so that one read finds any key's row groups. It is compressed, which gives it a checksum too."""
ENCODINGS = {
    "key": "DELTA_BYTE_ARRAY",
    **dict.fromkeys(("gaps.list.element", "places.list.element"), "BYTE_STREAM_SPLIT"),
}


def write_postings(root: Location, table: str, blocks: Iterable[pa.Table]) -> Part:
    buffer, first_keys, rows = pa.BufferOutputStream(), [], 0
    with pq.ParquetWriter(
        buffer,
        INDEX.schema,
        compression="zstd",
        use_dictionary=False,
        column_encoding=ENCODINGS,
        write_statistics=False,
        write_page_checksum=True,
    ) as writer:
        for block in blocks:
            writer.write_table(block)
            first_keys.append(block["key"][0].as_py())
            rows += len(block)
        writer.add_key_value_metadata({FIRST_KEYS: zlib.compress(json.dumps(first_keys).encode()).hex()})
    (root / (path := new_path(table))).write(content := buffer.getvalue())
    return Part(path=path, rows=rows, size=len(content))


@contextmanager
def open_postings(root: Location, piece: Piece) -> Iterator[Lookup]:
    with opened(root, piece.postings) as file:
        yield Lookup(first_keys(file), lambda blocks, columns: file.read_row_groups(blocks, columns, use_threads=False))


def first_keys(file: pq.ParquetFile) -> list[str]:
    try:
        return list(json.loads(zlib.decompress(bytes.fromhex(file.metadata.metadata[FIRST_KEYS].decode()))))
    except (KeyError, ValueError, zlib.error) as error:
        raise InputError("its list of keys is damaged") from error


def read_roster(
    root: Location, piece: Piece, shards: Sequence[Shard | None], columns: Sequence[str] = ROSTER.names
) -> pa.Table:
    """As it now stands. Only the ledgers that have changed since it was written are read.

    `shards` has the shard of each member, or None for one that the piece no longer covers.
    """
    stored = read_part(root, piece.roster, columns) if piece.roster else None
    tables = []
    for member, shard, rows in zip(piece.members, shards, piece.spans, strict=True):
        if shard is None:
            nothing = np.zeros(member.records, bool)
            tables.append(ROSTER.from_columns(pmid=nothing.astype(np.int64), current=nothing, retracted=nothing))
        elif stored is not None and member.knows_ledger(shard):
            tables.append(stored[rows])
        else:
            ledger = read_part(root, shard.ledger, ["pmid", "state", "retracted"])[: member.records]
            current = to_numpy(ledger["state"]) == State.CURRENT
            tables.append(ROSTER.from_columns(pmid=ledger["pmid"], current=current, retracted=ledger["retracted"]))
    return pa.concat_tables(rows.select(columns) for rows in tables).combine_chunks()
