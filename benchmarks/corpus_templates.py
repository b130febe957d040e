"""Cuts each real record into pieces of XML: those that every copy keeps, and the slots that a copy may fill anew."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pyarrow as pa
from isal import igzip
from pyarrow import feather

from benchmarks.real_records import DEMO_DATA, FILES, batches, real_store
from udfs.mentions.tables import MENTIONS
from udfs.predications.tables import PREDICATIONS
from udfs.vocabulary.tables import CONCEPTS

RARE_WORD_RECORDS = 3
_RECORD = re.compile(rb"<PubmedArticle>.*?</PubmedArticle>", re.DOTALL)
_OWN_PMID = re.compile(rb'<PMID Version="\d+">(\d+)')
_YEAR = re.compile(rb"<(?:Year|MedlineDate)>(\d{4})")
_PROSE = re.compile(rb"<(ArticleTitle|AbstractText)\b[^>/]*>(.*?)</\1>", re.DOTALL)
_MARKUP = re.compile(rb"<[^>]*>|&[^;]*;")
_WORD = re.compile(rb"\b[a-z]{5,}\b")
_HEADING = re.compile(rb'<DescriptorName UI="(\w+)"[^>]*>([^<]*)')
_LINKED_PMID = re.compile(rb'<(?:PMID Version="1"|ArticleId IdType="pubmed")>(\d+)')
_DOI_END = re.compile(rb'IdType="doi"[^>]*>[^<]+()')
_PMCID = re.compile(rb'IdType="pmc">PMC(\d+)')
_SURNAME_END = re.compile(rb"()</LastName>")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9 -]{3,39}")


class Slot(IntEnum):
    FIXED = 0
    PMID = auto()
    DOI_END = auto()
    REFERENCE = auto()
    YEAR = auto()
    SURNAME_END = auto()
    HEADING_ID = auto()
    HEADING_NAME = auto()
    MENTION = auto()
    ARGUMENT = auto()
    """A mention of a concept that one of the record's predications has as its subject or object."""
    RARE_WORD = auto()


class Cut(NamedTuple):
    start: int
    end: int
    slot: Slot
    key: int = 0
    """Slots of one record and kind that have the same key are filled alike. Of a year, its lead on the issue's."""


class Mention(NamedTuple):
    text: bytes
    concept: int
    """Its row in `Templates.concepts`."""
    slot: Slot


class Templates(NamedTuple):
    pieces: pa.Table
    """The `text`, `slot` and `key` of all records' pieces, in order. A slot's text is what the real record has."""
    records: pa.Table
    """For each record, its `first` piece, its number of `pieces`, and its `abstract_bytes`."""
    headings: pa.Table
    """The `ui` and `name` of every descriptor, and the number of real `records` that have it."""
    concepts: pa.Table
    """Those that may replace each other, in order of `kind`, with a `name` and their number of real `records`."""


@cache
def templates() -> Templates:
    """They are cut once for each state of this file, and kept."""
    folder = DEMO_DATA / "templates" / f"{zlib.crc32(Path(__file__).read_bytes()):08x}"
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        unfinished.mkdir(parents=True, exist_ok=True)
        for name, table in _cut_templates()._asdict().items():
            feather.write_feather(table, unfinished / name, compression="uncompressed", chunksize=len(table))
        unfinished.rename(folder)
    return Templates(*(feather.read_table(folder / name, memory_map=True) for name in Templates._fields))


def _cut_templates() -> Templates:
    xml = b"".join(igzip.decompress(file.read_bytes()) for file in sorted(FILES.glob("*.xml.gz")))
    vocabulary = real_store().read(CONCEPTS, ["id", "name", "terms", "source", "semantic_type", "drug", "generic"])
    concepts, mentions = _concepts_and_mentions(vocabulary.to_pandas())
    used = Counter(ui.decode() for record in _records(xml).values() for ui, _ in _HEADING.findall(record))
    return Templates(*cut_records(xml, mentions), _headings(used), concepts)


def cut_records(xml: bytes, mentions: Mapping[int, list[Mention]]) -> tuple[pa.Table, pa.Table]:
    """The `pieces` and `records` of `Templates`, in a fixed shuffle, so that every file has some of both decades."""
    by_pmid = _records(xml)
    prose = {pmid: _prose(record) for pmid, record in by_pmid.items()}
    word_records = Counter(word for text in prose.values() for word in set(_WORD.findall(text.lower())))
    rare_words = {word for word, records in word_records.items() if records <= RARE_WORD_RECORDS}

    texts, slots, keys, records = [], [], [], []
    for pmid in Random(0).sample(sorted(by_pmid), len(by_pmid)):
        record, first = by_pmid[pmid], len(texts)
        cuts = [*_field_cuts(record), *_mention_cuts(prose[pmid], mentions[pmid]), *_word_cuts(prose[pmid], rare_words)]
        for cut in _covering(cuts, len(record)):
            texts.append(record[cut.start : cut.end])
            slots.append(cut.slot)
            keys.append(cut.key)
        abstract_bytes = record.find(b"</Abstract>") - record.find(b"<Abstract>")
        records.append({"first": first, "pieces": len(texts) - first, "abstract_bytes": abstract_bytes})
    pieces = {"text": pa.array(texts, pa.large_binary()), "slot": np.array(slots, np.int8), "key": np.int32(keys)}
    return pa.table(pieces), pa.Table.from_pylist(records)


def _records(xml: bytes) -> dict[int, bytes]:
    """The last record of each PMID."""
    return {int(next(_OWN_PMID.finditer(record))[1]): _regular(record) for record in _RECORD.findall(xml)}


def _regular(record: bytes) -> bytes:
    """With the first version of every PMID, a day that every year has, and a line of its own."""
    first_versions = re.sub(rb'<PMID Version="\d+">', b'<PMID Version="1">', record)
    return first_versions.replace(b"<Day>29<", b"<Day>28<") + b"\n"


def _headings(used: Counter[str]) -> pa.Table:
    concepts = real_store().read(CONCEPTS, ["id", "heading", "merged_ids"]).to_pandas().dropna(subset="heading")
    rows = [
        {"ui": ui, "name": escape(heading), "records": used[ui]}
        for id_, heading, merged in concepts.itertuples(index=False)
        for ui in [other.removeprefix("MESH:") for other in (id_, *merged) if other.startswith("MESH:D")][:1]
    ]
    return pa.Table.from_pylist(rows).sort_by("ui")


def _concepts_and_mentions(vocabulary: pd.DataFrame) -> tuple[pa.Table, dict[int, list[Mention]]]:
    reads = {MENTIONS: ["pmid", "start", "concept_id", "text"], PREDICATIONS: ["pmid", "subject_id", "object_id"]}
    found = list(batches(real_store(), reads))
    mentions, predications = (pa.concat_tables(batch[table] for batch in found).to_pandas() for table in reads)
    arguments = {
        pair for end in ("subject_id", "object_id") for pair in zip(predications.pmid, predications[end], strict=True)
    }
    concepts = vocabulary[~vocabulary.generic].assign(
        name=lambda rows: [_plain_name(name, terms) for name, terms in zip(rows.name, rows.terms, strict=True)],
        kind=lambda rows: rows.groupby(["semantic_type", "drug"], dropna=False).ngroup(),
        records=lambda rows: (
            rows.id.map(mentions.groupby("concept_id", observed=True).pmid.nunique()).fillna(0).astype(int)
        ),
    )
    # The supplement's unmentioned names would outnumber all others, and most are of one paper's compound.
    is_known = (concepts.records > 0) | (concepts.source != "mesh_supplement")
    concepts = concepts[is_known & (concepts.name != "")].sort_values(["kind", "id"])
    row_of = {id_: row for row, id_ in enumerate(concepts.id)}
    by_pmid = defaultdict(list)
    ordered = mentions.sort_values(["pmid", "start"]).drop_duplicates(["pmid", "start"])
    for pmid, id_, text in zip(ordered.pmid, ordered.concept_id.tolist(), ordered.text.tolist(), strict=True):
        if id_ in row_of:
            slot = Slot.ARGUMENT if (pmid, id_) in arguments else Slot.MENTION
            by_pmid[pmid].append(Mention(text.encode(), row_of[id_], slot))
    return pa.Table.from_pandas(concepts[["id", "name", "kind", "records"]], preserve_index=False), by_pmid


def _plain_name(name: str, terms: list[str]) -> str:
    """A name that can stand in a sentence, which "Anemia, Aplastic" cannot. Empty if there is none."""
    return next(filter(_PLAIN_NAME.fullmatch, (name, *terms)), "")


def _prose(record: bytes) -> bytes:
    """The record with spaces for all but the words of its title and abstract, which stay where they are."""
    kept = bytearray()
    for element in _PROSE.finditer(record):
        kept += b" " * (element.start(2) - len(kept)) + _MARKUP.sub(lambda markup: b" " * len(markup[0]), element[2])
    return bytes(kept)


def _field_cuts(record: bytes) -> Iterator[Cut]:
    own_pmid = next(_OWN_PMID.finditer(record))[1]
    issue_year = int(next(_YEAR.finditer(record, record.find(b"<PubDate>")), [0, 2000])[1])
    own_fields = record.partition(b"<ReferenceList")[0]
    for key, found in enumerate(_LINKED_PMID.finditer(record)):
        yield Cut(*found.span(1), Slot.PMID if found[1] == own_pmid else Slot.REFERENCE, key)
    for found in _YEAR.finditer(record):
        yield Cut(*found.span(1), Slot.YEAR, int(found[1]) - issue_year)
    for key, found in enumerate(_HEADING.finditer(record)):
        yield Cut(*found.span(1), Slot.HEADING_ID, key)
        yield Cut(*found.span(2), Slot.HEADING_NAME, key)
    for pattern, slot in (_DOI_END, Slot.DOI_END), (_PMCID, Slot.PMID), (_SURNAME_END, Slot.SURNAME_END):
        yield from (Cut(*found.span(1), slot) for found in pattern.finditer(own_fields))


def _mention_cuts(prose: bytes, mentions: list[Mention]) -> Iterator[Cut]:
    """Each is looked for after the one before it. One with markup inside is not found, and so stays as it is."""
    end = 0
    for text, concept, slot in mentions:
        start = prose.find(text, end)
        while start >= 0 and (prose[start - 1 : start].isalnum() or prose[start + len(text) :][:1].isalnum()):
            start = prose.find(text, start + 1)
        if start >= 0:
            end = start + len(text)
            yield Cut(start, end, slot, concept)


def _word_cuts(prose: bytes, rare_words: set[bytes]) -> Iterator[Cut]:
    keys: dict[bytes, int] = {}
    for found in _WORD.finditer(prose.lower()):
        if found[0] in rare_words:
            yield Cut(*found.span(), Slot.RARE_WORD, keys.setdefault(found[0], len(keys)))


def _covering(cuts: list[Cut], length: int) -> Iterator[Cut]:
    """The cuts in order, with a fixed piece around each. Of two that overlap, the first or else the longer is kept."""
    end = 0
    for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end)):
        if cut.start >= end:
            yield from (Cut(end, cut.start, Slot.FIXED), cut)
            end = cut.end
    yield Cut(end, length, Slot.FIXED)
