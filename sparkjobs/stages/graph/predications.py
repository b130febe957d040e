"""The graph of predications, for the whole store or for a topic."""

from collections.abc import Sequence
from functools import partial

from sparkjobs.spark.distributed import Distributed
from sparkjobs.stages import evidence
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.graph.tables import PREDICATION_EDGES, SAMPLE_PMIDS
from udfs.graph.triples import CITED_TRIPLES, PREDICATION_COLUMNS, add_triples, as_edges, cited_triples
from udfs.imports.sources import Source


def predication_edges(
    workspace: Workspace,
    topic: Topic,
    sources: Sequence[Source],
    samples: int = SAMPLE_PMIDS,
    keep: evidence.RowFilter | None = None,
) -> Distributed:
    """The rows of PREDICATION_EDGES. All the edges between two concepts are in one chunk."""
    triples = summed_triples(workspace, topic, sources, keep)
    return triples.map(partial(as_edges, samples=samples), PREDICATION_EDGES.schema)


def summed_triples(
    workspace: Workspace, topic: Topic, sources: Sequence[Source], keep: evidence.RowFilter | None = None
) -> Distributed:
    """One row of CITED_TRIPLES for each triple."""
    rows = evidence.predications(workspace, topic, sources, PREDICATION_COLUMNS, keep)
    return sum_by_triple(rows, evidence.size_of_predications(workspace, topic, sources))


def sum_by_triple(predications: Distributed, size: float) -> Distributed:
    """A citation's rows must all be in one chunk."""
    pair = ["least(src, dst)", "greatest(src, dst)"]
    return predications.map(cited_triples, CITED_TRIPLES.schema).reduce(pair, add_triples, size)
