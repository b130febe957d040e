"""The stage that describes the graph's concepts. It reads the edges back to measure them."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.spark.centrality import centrality, degrees, distinct_links
from sparkjobs.spark.distributed import Distributed, chained
from sparkjobs.spark.placement import estimate
from sparkjobs.stages import evidence
from sparkjobs.stages.graph.cooccurrence import Corpus
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.store.datasets import skim_parts
from sparkjobs.store.manifest import Dataset, Part, digest
from sparkjobs.store.parts import read_part, write_dataset
from sparkjobs.store.store import Store
from sparkjobs.store.workspace import Workspace
from udfs.graph.centrality import LINKS, number_components
from udfs.graph.occurrences import KINDS
from udfs.graph.parameters import EdgeKind, GraphParameters
from udfs.graph.tables import CONCEPT_TALLY, COOCCURRENCE_EDGES, PREDICATION_EDGES, VERTICES
from udfs.graph.vertices import (
    COUNTED,
    ENDS,
    SIGHTINGS,
    as_arguments,
    count_imported_only,
    count_neighbours,
    describe_vertices,
    look_up,
    number_links,
)
from udfs.imports.sources import Source
from udfs.schema import with_columns
from udfs.vocabulary.tables import CONCEPTS

SCHEDULED_LINKS = 4_000_000
"""Centrality takes seconds for fewer, and is then always computed."""
CENTRALITY = ("pagerank", "component")
PAGERANK_DECIMALS = 12  # later digits depend on the order of the sums, and so on the partitioning


def build(workspace: Workspace) -> dict[str, Dataset]:
    store, parameters = workspace.store, stored_parameters(workspace.store)
    workspace.session.graphframes = True
    sources = evidence.chosen_sources(store, parameters.sources)
    vertices = describe_vertices(
        store.read(CONCEPT_TALLY),
        _imported_citations(workspace, sources),
        evidence.describe_concepts(workspace, sources),
        store.read(CONCEPTS, ["id", "drug", "merged_ids"]),
    )
    ids = vertices["id"].combine_chunks()
    links, edges = _links(workspace, ids, parameters.centrality_edges)
    degree = degrees(distinct_links(links.costing(estimate(numbers=edges)), len(ids)), len(ids))
    columns = {"degree": degree, **_cooccurrence_degrees(workspace, ids)}

    # The tally's checksum names the last rebuild of the edges. Centrality from before that is never kept.
    method = digest(store.state.dataset(CONCEPT_TALLY.name).checksum, parameters.model_dump())
    day = None
    if not parameters.centrality:
        columns |= dict.fromkeys(CENTRALITY, pa.nulls(len(ids)))
    elif degree.sum() // 2 > SCHEDULED_LINKS and (day := _day_if_recent(store, method, parameters)):
        earlier = store.read(VERTICES, ["id", *CENTRALITY])
        columns |= {name: look_up(ids, earlier, name) for name in CENTRALITY}
    else:
        distinct = distinct_links(links.costing(estimate(rows=edges)), len(ids))
        # A fixed number of rounds, since stopping at a tolerance depends on the order of the sums.
        pagerank, component = centrality(distinct, len(ids), parameters.pagerank_iterations)
        columns |= {"pagerank": pagerank.round(PAGERANK_DECIMALS), "component": number_components(component)}
        day = store.state.now.day
    dataset = write_dataset(store.root, VERTICES, with_columns(vertices, **columns), method)
    return {VERTICES.name: dataset.model_copy(update={"as_of": day})}


def _day_if_recent(store: Store, method: str, parameters: GraphParameters) -> date | None:
    """The day of the stored centrality, if it may be kept."""
    earlier = store.state.dataset(VERTICES.name)
    if earlier.checksum != method or not earlier.as_of or not all(map(store.is_whole, earlier.parts)):
        return None
    return earlier.as_of if (store.state.now.day - earlier.as_of).days < parameters.centrality_days else None


def _imported_citations(workspace: Workspace, sources: Sequence[Source]) -> pa.Table:
    """For each imported argument, the citations that do not also have it as a heading or a mention."""
    if not evidence.has_imported(sources):
        return COUNTED.empty_table()
    # All the sources together decide which ids the imported rows take.
    arguments = evidence.imported_rows(workspace, workspace.whole_store(), sources, ["pmid", "subject_id", "object_id"])
    together = chained(arguments.map(as_arguments, SIGHTINGS), Corpus.of(workspace, sources).occurring())
    by_citation = together.shuffle(["pmid"], together.seconds)
    return by_citation.map(count_imported_only, COUNTED).aggregate({"citations": "sum"}).collect()


def _links(workspace: Workspace, ids: pa.Array, kinds: Sequence[EdgeKind]) -> tuple[Distributed, int]:
    """Rows of LINKS, and how many edges are read for them."""
    cooccurrences, predications = (
        workspace.store.state.dataset(t.name) for t in (COOCCURRENCE_EDGES, PREDICATION_EDGES)
    )
    root, columns = workspace.store.root, [*ENDS, "citations"]

    def read(part: Part) -> pa.Table:
        if part in predications.parts:
            return number_links(read_part(root, part, columns, PREDICATION_EDGES), ids)
        edges = read_part(root, part, ["kind", *columns], COOCCURRENCE_EDGES)
        return number_links(edges.filter(pc.field("kind").isin(kinds)), ids)

    parts = [
        *(predications.parts if "predication" in kinds else ()),
        *(cooccurrences.parts if set(KINDS).intersection(kinds) else ()),
    ]
    return skim_parts(workspace.session, parts, read, LINKS), Dataset(parts=parts).rows


def _cooccurrence_degrees(workspace: Workspace, ids: pa.Array) -> dict[str, np.ndarray]:
    parts = workspace.store.state.dataset(COOCCURRENCE_EDGES.name).parts
    read = partial(read_part, workspace.store.root, columns=["kind", *ENDS], table=COOCCURRENCE_EDGES)
    counts = skim_parts(workspace.session, parts, lambda part: count_neighbours(read(part), ids))
    by_kind = counts.total(np.zeros((len(KINDS), len(ids)), np.int64))
    return {f"{kind}_degree": degree for kind, degree in zip(KINDS, by_kind, strict=True)}
