"""The graph of predications, for the whole store or for a topic."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import NamedTuple

import pyarrow as pa

from sparkjobs.runtime import evidence
from sparkjobs.runtime.context import Context
from sparkjobs.spark.sums import Partitioned, Transform, in_runs, merge_by
from sparkjobs.spark.tasks import map_partitions
from sparkjobs.store.scan import Topic
from udfs.graph.tables import PREDICATION_EDGES
from udfs.graph.triples import PREDICATION_COLUMNS, citation_edges, sum_edges
from udfs.imports.sources import NATIVE, Source

SAMPLE_PMIDS = 10
CITATIONS_IN_A_PARTITION = 250_000
IMPORTED_ROWS_A_CITATION = 4  # about SemMedDB's


class Reduction(NamedTuple):
    """A way of summing predications."""

    columns: Sequence[str]
    prepare: Transform
    """From those columns of all the predications of some citations, to rows of `schema`."""
    merge: Transform
    """Sums any rows of `schema`, its own sums among them."""
    schema: pa.Schema
    key: Sequence[str]
    """SQL expressions. Rows that agree in them end in one partition."""


def predication_edges(
    context: Context,
    topic: Topic,
    sources: Sequence[Source],
    samples: int = SAMPLE_PMIDS,
    keep: evidence.RowFilter | None = None,
) -> Partitioned:
    """The rows of PREDICATION_EDGES. All the edges between two concepts are in one partition."""
    merge, pair = partial(sum_edges, samples=samples), ["least(src, dst)", "greatest(src, dst)"]
    edges = Reduction(PREDICATION_COLUMNS, citation_edges, merge, PREDICATION_EDGES.schema, pair)
    return reduce_predications(context, topic, sources, edges, keep)


def reduce_predications(
    context: Context, topic: Topic, sources: Sequence[Source], reduction: Reduction, keep: evidence.RowFilter | None
) -> Partitioned:
    """The sum of the topic's predications that pass `keep`. That of a small topic is finished on the driver."""
    columns, prepare, merge, schema, key = reduction
    partitions = _partitions(context, topic, sources)
    if list(sources) != [NATIVE]:  # a citation's rows are then in several parts, and must meet to be counted once
        by_citation = evidence.predications(context, topic, sources, columns, keep).repartition(partitions, "pmid")
        sums = map_partitions(by_citation, lambda rows: merge(prepare(rows)), schema)
        return merge_by(sums, key, partitions, merge, schema)
    native = evidence.native_rows(context, topic, columns)
    read = native.work

    def prepared(task: object) -> pa.Table:
        rows = read(task)
        return prepare(rows.filter(keep(rows)) if keep else rows)

    return merge_by(in_runs(replace(native, work=prepared, schema=schema), merge), key, partitions, merge, schema)


def _partitions(context: Context, topic: Topic, sources: Sequence[Source]) -> int:
    citations = topic.citations
    if topic.chosen is None:  # imported rows of citations that the store lacks may count too
        imported = sum(part.rows for part in evidence.imported_parts(context.store) if part.recipe in sources)
        citations += imported // IMPORTED_ROWS_A_CITATION
    return max(1, ceil(citations / CITATIONS_IN_A_PARTITION))
