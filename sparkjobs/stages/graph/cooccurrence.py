"""Co-occurrence in two passes: one counts the concepts, and one counts their pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from sparkjobs.spark.distributed import Distributed
from sparkjobs.store.batches import Batch, Reads
from sparkjobs.store.manifest import Dataset
from sparkjobs.store.parts import write_part
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Ints
from udfs.graph.cooccurrence import Margins, PairSums, dated_pairs, deal_pairs, merge_pairs, sum_pairs
from udfs.graph.occurrences import (
    TALLY_SUMS,
    Occurrences,
    argument_occurrences,
    heading_names,
    heading_occurrences,
    mention_occurrences,
    tally,
)
from udfs.graph.tables import CONCEPT_TALLY, COOCCURRENCE_EDGES
from udfs.graph.vertices import SIGHTINGS
from udfs.imports.sources import INDEXING, NATIVE, Source
from udfs.indexing.tables import INDEXING_PREDICATIONS
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS

BUCKETS_PER_MERGE = 32  # Spark assigns buckets to tasks by hash, so many for each task keep the load even


def occurrence_reads(sources: Sequence[Source]) -> Reads:
    """The store's headings and, as the sources require, its mentions and the arguments of its indexing."""
    reads = {CITATIONS: ["year", "mesh.list.element.ui", "mesh.list.element.name"]}
    if NATIVE in sources:
        reads[MENTIONS] = ["concept_id", "sentence_start"]
    if INDEXING in sources:
        reads[INDEXING_PREDICATIONS] = ["subject_id", "object_id"]
    return reads


class BatchOccurrences(NamedTuple):
    pmid: Ints
    citations: pa.Table
    paired: list[Occurrences]
    arguments: list[Occurrences]
    """The subjects and objects of the indexing's predications. Substances and genes among them are not headings."""

    @classmethod
    def of(cls, batch: Batch) -> Self:
        mentioned = [mention_occurrences(batch[MENTIONS])] if MENTIONS.name in batch.tables else []
        is_indexed = INDEXING_PREDICATIONS.name in batch.tables
        arguments = [argument_occurrences(batch[INDEXING_PREDICATIONS])] if is_indexed else []
        return cls(batch.pmid, batch[CITATIONS], [heading_occurrences(batch[CITATIONS]["mesh"]), *mentioned], arguments)

    def tally(self) -> pa.Table:
        return pa.concat_tables([tally(self.paired, self.arguments), heading_names(self.citations["mesh"])])

    def dated_pairs(self, margins: Margins) -> Ints:
        return dated_pairs(self.paired, self.citations["year"], margins)

    def sightings(self) -> pa.Table:
        return pa.concat_tables(
            pa.table([self.pmid[kind.row], kind.ids.take(kind.code), np.zeros(len(kind.row), bool)], schema=SIGHTINGS)
            for kind in self.paired + self.arguments
        )


@dataclass(frozen=True)
class Corpus:
    workspace: Workspace
    batches: Distributed[BatchOccurrences]

    @classmethod
    def of(cls, workspace: Workspace, sources: Sequence[Source], topic: Topic | None = None) -> Self:
        return cls(workspace, workspace.scan(occurrence_reads(sources), topic).map(BatchOccurrences.of))

    def count_concepts(self) -> pa.Table:
        """Rows of CONCEPT_TALLY. There are about as many as concepts, so they fit on the driver."""
        return self.batches.map(BatchOccurrences.tally, CONCEPT_TALLY.schema).aggregate(TALLY_SUMS).collect()

    def count_pairs(self, margins: Margins) -> list[PairSums]:
        return self._dated_pairs(margins).map_partitions(lambda batches: [sum_pairs(batches)]).gather()

    def write_edges(self, margins: Margins, min_citations: int) -> Dataset:
        """Each task that merges writes its own edges, so those never pass through the JVM."""
        root, dated = self.workspace.store.root, self._dated_pairs(margins)
        buckets = dated.partitions * BUCKETS_PER_MERGE
        shares = dated.exchange(lambda batches: deal_pairs(batches, margins, buckets))
        edges = shares.map_partitions(lambda some: merge_pairs(some, margins, min_citations))
        return Dataset(parts=edges.map(lambda rows: write_part(root, COOCCURRENCE_EDGES.name, rows)).gather())

    def occurring(self) -> Distributed:
        """A row of SIGHTINGS for each heading, mention and argument of the indexing."""
        return self.batches.map(BatchOccurrences.sightings, SIGHTINGS)

    def _dated_pairs(self, margins: Margins) -> Distributed[Ints]:
        return self.batches.map(partial(BatchOccurrences.dated_pairs, margins=margins)).coalesced()
