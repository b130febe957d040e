"""Reads a topic's citations: for what they are about, for their predications, and for their headings."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
import pyarrow as pa

from sparkjobs.runtime.context import Context
from sparkjobs.spark.distributed import Distributed
from sparkjobs.stages import evidence
from sparkjobs.store.batches import Batch, Reads
from sparkjobs.store.held import hold
from sparkjobs.store.scan import Topic
from udfs.arrays import Ints, Mask, to_numpy
from udfs.imports.pmid_sets import PmidSet
from udfs.imports.sources import INDEXING, NATIVE, OWN_SOURCES, Source
from udfs.medline.tables import CITATIONS
from udfs.mentions.blocking import is_blocked
from udfs.mentions.tables import MENTIONS
from udfs.predications.tables import PREDICATIONS
from udfs.schema import Table, conform, with_columns
from udfs.studies.tables import STUDIES
from udfs.summary import aboutness, support, weights
from udfs.summary.quality import HEADINGS, Heading, headings_by_theme, major_headings
from udfs.summary.statements import Statement, Support
from udfs.summary.subjects import SUBJECTS, genes_of_headings, mentioned_subjects, starred_subjects, subject_pairs
from udfs.vocabulary.tables import BLOCKED, CONCEPTS

WEIGHED_CITATIONS = 20_000
STUDY_KINDS = STUDIES.select(["pmid", "kind"])
REFERENCES = CITATIONS.select(["pmid", "title", "journal_abbreviation", "year"])
HEADING_COLUMNS = [f"mesh.list.element.{field}" for field in ("ui", "name", "major")]
MENTION_COLUMNS = ["concept_id", "start", "end"]
PAIRS = PREDICATIONS.select(support.PREDICATION_COLUMNS).schema.append(CITATIONS.schema.field("year"))


@dataclass(frozen=True)
class TopicReader:
    """Mentions are read only for the source `citemill`, and stars only for `indexing`."""

    context: Context
    topic: Topic
    sources: Sequence[Source]
    sample: int = WEIGHED_CITATIONS

    @classmethod
    def of(cls, context: Context, topic: Topic, sources: Sequence[Source]) -> Self:
        """A small topic is read once, with every column that a summary needs. Imported rows come by a shuffle."""
        if evidence.has_imported(sources):
            return cls(context, topic, sources)
        reads: Reads = {CITATIONS: [*REFERENCES.names, *HEADING_COLUMNS], STUDIES: STUDY_KINDS.names}
        mentions: Reads = {MENTIONS: MENTION_COLUMNS} if NATIVE in sources else {}
        predications = evidence.own_reads(sources, support.PREDICATION_COLUMNS)
        return cls(context, hold(context, topic, reads, mentions, predications), sources)

    @property
    def share(self) -> float:
        """Statements are weighed on this share of the topic, which bounds what comes to the driver."""
        return min(1, self.sample / max(self.topic.citations, 1))

    @cached_property
    def vocabulary(self) -> pa.Table:
        return self.context.store.read(CONCEPTS, aboutness.CONCEPT_COLUMNS)

    @cached_property
    def about(self) -> pa.Table:
        """The ABOUTNESS of the weighed citations."""
        return aboutness.aboutness(self.prominence(), self.starred(), self.vocabulary)

    def prominence(self) -> pa.Table:
        if NATIVE not in self.sources:
            return aboutness.PROMINENCE.empty_table()
        share = self.share

        def read(batch: Batch) -> pa.Table:
            mentions = batch[MENTIONS]
            weighed = mentions.filter(weights.in_sample(batch.pmid, share)[to_numpy(mentions["row"])])
            return aboutness.prominence(weighed, batch.pmid, batch[CITATIONS]["title"])

        scan = self.context.scan({MENTIONS: ["concept_id", "start"], CITATIONS: ["title"]}, self.topic, light=True)
        return scan.map(read, aboutness.PROMINENCE).collect()

    def starred(self) -> pa.Table:
        if INDEXING not in self.sources:
            return aboutness.STARRED.empty_table()
        share, stars = self.share, self._stars

        def read(batch: Batch) -> pa.Table:
            starred = stars(batch)
            pmid = batch.pmid[to_numpy(starred["row"])]
            return conform(with_columns(starred, pmid=pmid), aboutness.STARRED).filter(weights.in_sample(pmid, share))

        scan = self.context.scan({CITATIONS: HEADING_COLUMNS}, self.topic, light=True)
        return scan.map(read, aboutness.STARRED).collect()

    def subject_pairs(self, leading: Sequence[str]) -> Distributed:
        """The STUDIED_WITH predications between these concepts."""
        has_text, has_stars, stars = NATIVE in self.sources, INDEXING in self.sources, self._stars

        def read(batch: Batch) -> pa.Table:
            citations, none = batch[CITATIONS], SUBJECTS.empty_table()
            mentioned = mentioned_subjects(batch[MENTIONS], citations["title"], leading) if has_text else none
            return conform(subject_pairs(mentioned, stars(batch) if has_stars else none, citations, leading), PAIRS)

        reads = {CITATIONS: ["pmid", "year", "title", *(HEADING_COLUMNS if has_stars else ())]}
        reads |= {MENTIONS: MENTION_COLUMNS} if has_text else {}
        return self.context.scan(reads, self.topic, light=True).map(read, PAIRS)

    def weighed_predications(self, statements: Sequence[Statement], leading: Sequence[str]) -> pa.Table:
        share, keys = self.share, support.triple_keys(statements)

        def is_weighed(rows: pa.Table) -> Mask:
            return weights.in_sample(to_numpy(rows["pmid"]), share) & support.bears_on(rows, keys)

        found = self._predications(weights.PREDICATION_COLUMNS, is_weighed, leading)
        return pa.concat_tables(each.collect() for each in found)

    def support(
        self, statements: Sequence[Statement], leading: Sequence[str], quotations: int
    ) -> dict[Statement, Support]:
        keys = support.triple_keys(statements)
        found = self._predications(support.PREDICATION_COLUMNS, partial(support.bears_on, keys=keys), leading)
        sentences = (rows.map(partial(support.sentence_rows, keys=keys), support.SENTENCES) for rows in found)
        keep_best = partial(support.best_sentences, quotations=quotations)
        best = pa.concat_tables(rows.reduce(["statement"], keep_best, self.size).collect() for rows in sentences)
        return support.support_of(statements, best, quotations)

    def study_kinds(self, sorted_pmids: Ints) -> pa.Table:
        """Empty with imported sources alone, since those need no `annotate`."""
        if set(OWN_SOURCES).isdisjoint(self.sources):
            return STUDY_KINDS.schema.empty_table()
        return self._rows_of(STUDY_KINDS, sorted_pmids)

    def references(self, pmids: Collection[int]) -> dict[int, list[object]]:
        """The title, journal and year of each."""
        rows = self._rows_of(REFERENCES, np.array(sorted(pmids), np.int64))
        return {row.pop("pmid"): list(row.values()) for row in rows.to_pylist()}

    def major_headings(self, themes: Sequence[Ints]) -> list[Counter[Heading]]:
        """For each theme, given as its PMIDs, how many of its citations have each major heading."""
        if not themes:
            return []
        scan = self.context.scan({CITATIONS: HEADING_COLUMNS}, self.topic)
        members = [PmidSet.of(pmids) for pmids in themes]
        rows = scan.map(lambda batch: major_headings(batch[CITATIONS]["mesh"], batch.pmid, members), HEADINGS)
        return headings_by_theme(rows.aggregate({"citations": "sum"}).collect(), themes)

    @cached_property
    def size(self) -> float:
        return evidence.size_of_predications(self.context, self.topic, self.sources)

    @cached_property
    def _stars(self) -> "partial[pa.Table]":
        return partial(_unblocked_stars, genes_of_headings(self.vocabulary), self.context.store.read(BLOCKED))

    def _predications(
        self, columns: Sequence[str], keep: evidence.RowFilter, leading: Sequence[str]
    ) -> list[Distributed]:
        """Those of the sources and, if there are leading concepts, the STUDIED_WITH ones. They share no triple."""
        schema = PREDICATIONS.select(columns).schema
        found = [evidence.predications(self.context, self.topic, self.sources, columns, keep)]
        if leading:
            found.append(self.subject_pairs(leading).map(lambda rows: rows.filter(keep(rows)), PAIRS))
        return [rows.map(partial(conform, schema=schema), schema) for rows in found]

    def _rows_of(self, table: Table, sorted_pmids: Ints) -> pa.Table:
        scan = self.context.scan({table: table.names}, self.topic, light=True).covering(sorted_pmids)
        return scan.map(lambda batch: batch[table].filter(batch.is_among(sorted_pmids)), table.schema).collect()


def _unblocked_stars(genes: pa.Table, blocked: pa.Table, batch: Batch) -> pa.Table:
    starred = starred_subjects(batch[CITATIONS]["mesh"], genes)
    return starred.filter(~is_blocked(blocked, starred["text"], starred["concept_id"]))
