from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sparkjobs.reports.names import concept_names
from sparkjobs.reports.page import render_report
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.quoting import richest_shards
from sparkjobs.runtime.topics import topic_of
from udfs.medline.exports import EXPORT_COLUMNS
from udfs.medline.tables import CITATIONS
from udfs.studies.tables import STUDIES

LONGEST_SENTENCE = 600
ROOM_FOR_SENTENCES = 8_000_000


class EvidenceCount(NamedTuple):
    """One count of a finding, and where its sentences are among the quotations."""

    label: str
    citations: int
    key: str
    stance: str = "for"
    pmids: Sequence[int] = ()
    """Those to save, where more are known than are quoted."""


class FindingEntry(NamedTuple):
    name: str
    concepts: Sequence[str]
    """The ids by whose names the search finds it."""
    figure: str
    evidence: Sequence[EvidenceCount]
    remark: str = ""
    by_year: Sequence[tuple[int, int, int, int]] = ()
    """Each year, its citations, those that deny it, and those of the whole topic."""


def findings_report(
    context: Context,
    kind: str,
    title: str,
    lede: str,
    lists: Mapping[str, Sequence[FindingEntry]],
    quotations: pa.Table,
    glossary: Mapping[str, str],
    records: int,
    concepts: pa.Table | None = None,
    since: int | None = None,
) -> str:
    """A citation is saved in full if it lies in the `richest_shards` of so many records, and else as its PMID.

    `since` is the year that the plots mark.
    """
    entries = [entry for listed in lists.values() for entry in listed]
    quoted = _by_key(quotations)
    data: dict[str, Any] = {
        "lists": {label: list(map(_for_page, listed)) for label, listed in lists.items() if listed},
        "quotations": quoted,
        "names": concept_names(context, {concept for entry in entries for concept in entry.concepts}, concepts),
        "since": since,
    }
    listed = (pmid for entry in entries for evidence in entry.evidence for pmid in evidence.pmids)
    pmids = dict.fromkeys([*(quote[0] for quotes in quoted.values() for quote in quotes), *listed])
    saved, _ = richest_shards(context, topic_of(context, np.array(list(pmids), np.int64), retracted=True), records)
    citations = context.scan({CITATIONS: EXPORT_COLUMNS}, saved, light=True).rows(CITATIONS).collect()
    studies = context.scan({STUDIES: ["pmid", "kind"]}, saved, light=True).rows(STUDIES).collect()
    data["studies"] = {row["pmid"]: row["kind"] for row in studies.to_pylist() if row["kind"] != "other"}
    held = filter(set(citations["pmid"].to_pylist()).__contains__, pmids)
    return render_report(
        context, __package__, title, data, pmids=held, citations=citations, glossary=glossary, kind=kind, lede=lede
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def worded(subject: str, predicate: str, target: str) -> str:
    return f"{subject} {predicate.lower().replace('_', ' ').replace('isa', 'is a')} {target}"


def _for_page(entry: FindingEntry) -> dict[str, Any]:
    return entry._asdict() | {"evidence": [each._asdict() for each in entry.evidence if each.citations]}


def _by_key(quotations: pa.Table) -> dict[str, list[list[Any]]]:
    """As many of each key's latest as fit on the page."""
    quoted = defaultdict(list)
    for row in quotations.to_pylist():
        sentence = (row["sentence"] or "")[:LONGEST_SENTENCE]
        words = [word for word in (row["one"], row["other"]) if word]
        quoted[f"{row['key']} {row['stance']}"].append([row["pmid"], row["year"], sentence, words, row["source"]])
    depth = max(map(len, quoted.values()), default=0)
    while sum(len(str(quotes[:depth]).encode()) for quotes in quoted.values()) > ROOM_FOR_SENTENCES:
        depth = depth * 2 // 3
    return {key: quotes[:depth] for key, quotes in quoted.items()}
