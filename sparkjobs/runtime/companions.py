"""Counts the concepts that share sentences with some others, from the edges or the mentions."""

from collections.abc import Collection
from functools import partial

import pyarrow as pa

from sparkjobs.runtime.edges import over_edges
from sparkjobs.stages import evidence
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.graph.tables import COOCCURRENCE_EDGES
from udfs.imports.sources import NATIVE
from udfs.knowledge.companions import COUNTS, beside, count_citations, from_edges
from udfs.knowledge.quotations import MENTION_COLUMNS
from udfs.mentions.tables import MENTIONS
from udfs.schema import TEXT


def count_companions(workspace: Workspace, topic: Topic, mentioning: Topic, ids: Collection[str]) -> pa.Table:
    """For each other concept, the citations in which it shares a sentence with one of these.

    `mentioning` are the topic's citations that mention them.
    """
    graph, parts = stored_parameters(workspace.store), workspace.store.state.dataset(COOCCURRENCE_EDGES.name).parts
    has_every_pair = graph.min_citations == 1 and NATIVE in evidence.chosen_sources(workspace.store, graph.sources)
    is_on_edges = has_every_pair and len(ids) == 1 and topic.chosen is None and not topic.retracted
    if is_on_edges and len(parts) < len(mentioning.chosen or ()):  # a part costs about as much as a shard
        columns = [*COOCCURRENCE_EDGES.key, "citations"]
        return over_edges(workspace, COOCCURRENCE_EDGES, columns, partial(from_edges, *ids), COUNTS).collect()
    own, scan = pa.array(ids, TEXT), workspace.scan({MENTIONS: MENTION_COLUMNS}, mentioning, light=True)
    counts = scan.map(lambda batch: count_citations(beside(batch[MENTIONS], own)), COUNTS)
    return counts.aggregate({"citations": "sum"}).collect()
