"""Gathers the records of a task's files into shards, and writes each with its ledger."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.ingest.sources import seen_as, sequence_of
from sparkjobs.store.location import File, Location
from sparkjobs.store.manifest import PARSER_VERSION, Input, Load, Part, Shard
from sparkjobs.store.parts import write_part
from udfs.arrays import to_numpy
from udfs.medline.ledger import LEDGER, SHARD_RECORDS, State, named_as_retracted, retraction_links
from udfs.medline.medline_text import TextRecord, read_medline_text
from udfs.medline.pubmed_xml import read_pubmed_xml
from udfs.medline.tables import CITATIONS, REJECTS
from udfs.schema import INT, conform, with_columns
from udfs.xml.pieces import XmlPiece

Unparsed = XmlPiece | TextRecord

READERS: dict[type, Any] = {XmlPiece: read_pubmed_xml, TextRecord: read_medline_text}
BATCH_BYTES = 16 << 20  # each column has a fixed cost, so small files are read together
SHARD_BYTES = 256 << 20
_ARROW_DAY_ZERO = date(1970, 1, 1).toordinal()


@dataclass
class ShardWriter:
    root: Location
    files: list[tuple[File, str]] = field(default_factory=list)
    """Each with its md5. Below, a file goes by its place in this list."""
    unread: list[tuple[int, Unparsed]] = field(default_factory=list)
    unread_bytes: int = 0
    unwritten: list[pa.Table] = field(default_factory=list)
    tallies: list[np.ndarray] = field(default_factory=list)
    """For each file: its events so far, and how many of them are deletions and rejects."""
    shards: list[Shard] = field(default_factory=list)
    rejects: list[Part] = field(default_factory=list)

    def copy(self) -> "ShardWriter":
        """A state to go back to. What it holds is never changed in place, so only the lists are copied."""
        lists: dict[str, Any] = {name: value[:] for name, value in vars(self).items() if isinstance(value, list)}
        return replace(self, **lists)

    def add(self, file: File, md5: str, pieces: Iterable[Unparsed]) -> None:
        self.files.append((file, md5))
        self.tallies.append(np.zeros(3, int))
        for piece in pieces:
            self.unread.append((len(self.files) - 1, piece))
            self.unread_bytes += piece.size
            if self.unread_bytes >= BATCH_BYTES:
                self._read()

    def finish(self) -> Load:
        self._read()
        if self.unwritten:
            self._write(pa.concat_tables(self.unwritten))
        inputs = [
            Input(
                name=file.location.name,
                md5=md5,
                fingerprints=[seen_as(file)],
                sequence=sequence_of(file),
                records=events - deletions,
                deletions=deletions,
                rejected=rejected,
            )
            for (file, md5), (events, deletions, rejected) in zip(self.files, self.tallies, strict=True)
        ]
        return Load(inputs=inputs, shards=self.shards, rejects=self.rejects, parser=PARSER_VERSION)

    def _read(self) -> None:
        for kind, run in groupby(self.unread, lambda unread: type(unread[1])):
            files, pieces = zip(*run, strict=True)
            if len(events := READERS[kind](pieces)):
                self._hold(self._placed(events, np.take(files, events["piece"]), is_xml=kind is XmlPiece))
        self.unread, self.unread_bytes = [], 0

    def _placed(self, events: pa.Table, file: np.ndarray, is_xml: bool) -> pa.Table:
        """The events with where each came from, once they are tallied."""
        numbers, first, place = np.unique(file, return_index=True, return_inverse=True)
        earlier = np.array([self.tallies[number][0] for number in numbers], int)
        rejected = to_numpy(events["reason"].is_valid())
        kinds = np.column_stack([np.ones(len(file), int), to_numpy(events["deletion"]) & ~rejected, rejected])
        for number, tally in zip(numbers, np.add.reduceat(kinds, first), strict=True):
            self.tallies[number] = self.tallies[number] + tally
        files = [self.files[number][0] for number in numbers]
        origins = {
            "file": pa.array([file.location.name for file in files], pa.string()).take(place),
            "sequence": np.take(list(map(sequence_of, files)), place),
            "modified": np.take([file.modified_ns for file in files], place),
            "xml": np.full(len(file), is_xml),
            "position": np.arange(1, len(file) + 1) + (earlier - first)[place],
        }
        return with_columns(events, **origins)

    def _hold(self, events: pa.Table) -> None:
        held = pa.concat_tables([*self.unwritten, events])
        # Deletions take no room, so those that end a file stay with its last records.
        while len(records := np.flatnonzero(~to_numpy(held["deletion"]))) > SHARD_RECORDS:
            self._write(held[: records[SHARD_RECORDS]])
            held = held[records[SHARD_RECORDS] :]
        self.unwritten = [held]
        if held.nbytes >= SHARD_BYTES:
            self._write(self.unwritten.pop())

    def _write(self, events: pa.Table) -> None:
        rejected = pc.field("reason").is_valid()
        if events["reason"].null_count < len(events):
            self.rejects.append(write_part(self.root, REJECTS.name, conform(events.filter(rejected), REJECTS.schema)))
            events = events.filter(~rejected)
        if not len(events):
            return
        citations = events.filter(~pc.field("deletion")) if pc.any(events["deletion"]).as_py() else events
        pmids, ledger = pc.min_max(events["pmid"]).as_py(), _ledger(events)
        shard = Shard(
            id=uuid.uuid4().hex,
            ledger=write_part(self.root, "ledger", ledger),
            parts={CITATIONS.name: write_part(self.root, CITATIONS.name, conform(citations, CITATIONS.schema))},
            first_pmid=pmids["min"],
            last_pmid=pmids["max"],
            from_text=not pc.all(events["xml"]).as_py(),
            retracts=named_as_retracted(ledger),
        )
        self.shards.append(shard)


def _ledger(events: pa.Table) -> pa.Table:
    revised = pc.add(events["date_revised"].cast(INT), _ARROW_DAY_ZERO).fill_null(0)
    unresolved = {"state": np.full(len(events), State.NEW), "run": np.zeros(len(events), int)}
    parsed = {"marked": events["retracted"], "parser": np.full(len(events), PARSER_VERSION)}
    ledger = with_columns(events, revised=revised, retracts=retraction_links(events), **parsed, **unresolved)
    return conform(ledger, LEDGER).sort_by("deletion")
