"""The passes over the shards that hold candidates: a few narrow columns of many, and then most columns of a few."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.related.matching import CONCEPT_READS
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.topics import topic_of
from sparkjobs.spark.distributed import concatenate
from sparkjobs.store.batches import Batch
from sparkjobs.store.held import hold
from sparkjobs.store.scan import Topic
from udfs.arrays import NOWHERE, Ints, index_in, is_in_sorted, to_numpy, whole
from udfs.features.extract import extract_features
from udfs.medline.exports import EXPORT_COLUMNS
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.related.authors import first_surnames, read_authors
from udfs.related.concepts import NO_MENTIONS, variant_mentions, with_concepts
from udfs.related.reasons import OVERLAPS, WeightedPapers, overlaps
from udfs.related.reference_titles import ReferenceList, find_cited
from udfs.related.terms import PHRASE_COLUMNS, SearchTerms
from udfs.schema import LONG, TEXT, conform, padded, with_columns
from udfs.variants.tables import VARIANTS

NAMING_COLUMNS = ["pmid", "title", "year", "journal_abbreviation"]

_RECORDS = CITATIONS.select(EXPORT_COLUMNS).schema
_NAMES = CITATIONS.select(NAMING_COLUMNS).schema
_MENTIONS = pa.schema([("row", LONG), ("concept_id", TEXT)])


class Skimmed(NamedTuple):
    references: dict[int, Ints]
    """By PMID, for those that have any."""
    names: pa.Table
    """The `NAMING_COLUMNS`."""


class Comparison(NamedTuple):
    """What the executors need to compare citations with the papers."""

    terms: SearchTerms
    papers: WeightedPapers
    stop_words: Sequence[str]
    surnames: pa.Array
    """Of all their authors, folded."""
    shortlists: Sequence[Ints]
    reference_lists: Mapping[int, tuple[ReferenceList, Ints]]
    """By the place of a paper with unlinked references: its list, and the citations that it may name."""


class Described(NamedTuple):
    overlaps: pa.Table
    citations: dict[int, dict[str, Any]]
    """By PMID: the title, year, journal and first author, and those `authors` who may have written a paper too."""
    cited: list[tuple[int, int]]
    """The place of a paper, and a citation that it cites by title."""
    records: pa.Table
    """The `EXPORT_COLUMNS` of those that a report shows."""


@dataclass(frozen=True)
class Lookups:
    context: Context
    retracted: bool

    def skim(self, neighbours: Ints, named: Ints) -> Skimmed:
        """The references of some sorted PMIDs, and the titles of others."""
        columns = NAMING_COLUMNS if len(named) else ["pmid"]

        def split(chunks: Iterable[pa.Table]) -> Iterator[tuple[pa.Table, pa.Table]]:
            if tables := list(chunks):
                rows = pa.concat_tables(tables).combine_chunks()
                pmid = to_numpy(rows["pmid"])
                citing = rows.select(["pmid", "references"]).filter(is_in_sorted(pmid, neighbours))
                yield citing, padded(rows.filter(is_in_sorted(pmid, named)), _NAMES)

        topic = self._topic(np.union1d(neighbours, named))
        scan = self.context.scan({CITATIONS: [*columns, "references"]}, topic, light=True)
        answers = scan.rows(CITATIONS).map_partitions(split).gather()
        references = dict(chain.from_iterable(_reference_lists(citing) for citing, _ in answers))
        return Skimmed(references, concatenate([names for _, names in answers], _NAMES))

    def describe(self, comparison: Comparison, others: Ints, shown: Ints) -> Described:
        """Compare each paper with its shortlist, name those and `others`, and keep the records of `shown`."""
        concepts = CONCEPT_READS if len(comparison.terms.concepts) else {}
        reads = {CITATIONS: sorted({*EXPORT_COLUMNS, *PHRASE_COLUMNS}), **concepts}
        by_title = (pmids for _, pmids in comparison.reference_lists.values())
        topic = self._topic(np.concatenate([*comparison.shortlists, *by_title, others]))
        scan = self.context.scan(reads, hold(self.context, topic, reads))
        parts = scan.gather(partial(_describe, comparison, shown))
        return Described(
            concatenate([part.overlaps for part in parts], OVERLAPS),
            {pmid: row for part in parts for pmid, row in part.citations.items()},
            [pair for part in parts for pair in part.cited],
            concatenate([part.records for part in parts], _RECORDS),
        )

    def _topic(self, pmids: Ints) -> Topic:
        return topic_of(self.context, pmids, retracted=self.retracted)


def _reference_lists(citations: pa.Table) -> Iterator[tuple[int, Ints]]:
    lists = whole(citations["references"])
    cited = np.split(to_numpy(lists.values), to_numpy(lists.offsets))[1:-1]
    return ((pmid, own) for pmid, own in zip(citations["pmid"].to_pylist(), cited, strict=True) if len(own))


def _describe(comparison: Comparison, shown: Ints, batch: Batch) -> Described:
    terms, citations, pmid = comparison.terms, batch[CITATIONS], batch.pmid
    found = (batch[MENTIONS], variant_mentions(batch[VARIANTS])) if len(terms.concepts) else (NO_MENTIONS,)
    mentions = pa.concat_tables(conform(rows, _MENTIONS) for rows in found)
    features = with_concepts(extract_features(citations, comparison.stop_words), mentions)
    listed = np.concatenate(comparison.shortlists)
    paper = np.repeat(np.arange(len(comparison.shortlists)), [len(pmids) for pmids in comparison.shortlists])
    row = index_in(listed, pmid)
    here, theirs = row != NOWHERE, terms.citation_weights(citations, features)
    return Described(
        overlaps(paper[here], row[here], pmid, comparison.papers, theirs, terms.kinds),
        {names["pmid"]: names for names in _names(citations, comparison.surnames)},
        list(find_cited(comparison.reference_lists, citations)),
        conform(citations.filter(np.isin(pmid, shown)), _RECORDS),
    )


def _names(citations: pa.Table, surnames: pa.Array) -> list[dict[str, Any]]:
    authors = citations["authors"]
    rows = with_columns(
        citations.select(NAMING_COLUMNS),
        first_author=first_surnames(authors),
        author_count=pc.list_value_length(authors),
    )
    return [row | {"authors": own} for row, own in zip(rows.to_pylist(), read_authors(authors, surnames), strict=True)]
