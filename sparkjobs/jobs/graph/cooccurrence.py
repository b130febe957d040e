"""Co-occurrence in two passes: one counts the concepts, and one counts their pairs."""

from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame

from sparkjobs.runtime.context import Context
from sparkjobs.spark.sums import aggregate, count_runs, in_runs
from sparkjobs.spark.tasks import gather_partitions
from sparkjobs.store.manifest import Dataset, Part
from sparkjobs.store.parts import write_part
from sparkjobs.store.scan import Batch, Scan
from udfs.graph.cooccurrence import DATED_PAIRS, PARCELS, Margins, dated_pairs, merge_pairs, pack_pairs
from udfs.graph.occurrences import TALLY, TALLY_SUMS, Occurrences, heading_occurrences, mention_occurrences, tally
from udfs.graph.tables import COOCCURRENCE_EDGES
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS

BUCKETS_PER_MERGE = 32  # Spark hashes buckets to tasks, and many to each even that out
CITATION_COLUMNS = ["year", "mesh.list.element.ui", "mesh.list.element.name"]
OCCURRING = pa.schema([("pmid", pa.int64()), ("id", pa.string())])


@dataclass(frozen=True)
class Corpus:
    """The store's headings and, if asked for, its mentions."""

    context: Context
    scan: Scan

    @classmethod
    def of(cls, context: Context, mentions: bool) -> "Corpus":
        reads = {CITATIONS: CITATION_COLUMNS} | ({MENTIONS: ["concept_id", "sentence_start"]} if mentions else {})
        return cls(context, context.scan(reads))

    def count_concepts(self) -> pa.Table:
        """The sum of every batch's TALLY, which is of a vocabulary's size."""
        tallies = self.scan.map(lambda batch: tally(_occurrences(batch)), TALLY)
        return aggregate(tallies, TALLY, TALLY_SUMS)

    def write_edges(self, margins: Margins, min_citations: int) -> Dataset:
        """As many tasks merge as pack. Each writes its own edges, so those never pass through the JVM."""
        root = self.context.store.root

        def pairs(batch: Batch) -> pa.Table:
            return dated_pairs(_occurrences(batch), batch[CITATIONS]["year"], margins)

        def merge(parcels: pa.Table) -> list[Part]:
            merged = merge_pairs(parcels, margins, min_citations)
            return [write_part(root, COOCCURRENCE_EDGES.name, edges) for edges in merged]

        dated = self.scan.map(pairs, DATED_PAIRS)
        runs = count_runs(dated)
        parcels = in_runs(dated, partial(pack_pairs, margins=margins, buckets=runs * BUCKETS_PER_MERGE), PARCELS)
        if runs <= 1:
            return Dataset(parts=merge(parcels.collect()))
        written = gather_partitions(parcels.frame().repartition(runs, "bucket"), merge)
        return Dataset(parts=[part for parts in written for part in parts])

    def occurring(self) -> DataFrame:
        """A row of `pmid` and `id` for each heading and mention."""

        def rows(batch: Batch) -> pa.Table:
            return pa.concat_tables(
                pa.table([batch.pmid[kind.row], kind.ids.take(kind.code)], schema=OCCURRING)
                for kind in _occurrences(batch)
            )

        return self.scan.map(rows, OCCURRING).frame()


def _occurrences(batch: Batch) -> list[Occurrences]:
    mentioned = [mention_occurrences(batch[MENTIONS])] if MENTIONS.name in batch.tables else []
    return [heading_occurrences(batch[CITATIONS]["mesh"]), *mentioned]
