"""The graph of the store or of a topic, in the formats of other tools."""

from collections.abc import Iterator

import pyarrow as pa

from sparkjobs.jobs.export.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.runtime.topics import resolve_topic
from sparkjobs.stages import evidence
from sparkjobs.stages.graph.predications import predication_edges
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from udfs.graph.vertices import look_up
from udfs.interchange import kgx, vosviewer
from udfs.interchange.tables import HEADINGS
from udfs.knowledge.companions import COUNTS, count_citations
from udfs.mentions.tables import MENTIONS
from udfs.schema import with_columns
from udfs.vocabulary.tables import CONCEPTS


def export_graph(context: Context, settings: Settings) -> Result:
    context.store.require_citations()
    context.refresh(CONCEPTS)
    topic = resolve_topic(context, settings)
    return _kgx(context, topic) if settings.format == "kgx" else _vosviewer(context, topic)


def _kgx(context: Context, topic: Topic) -> Result:
    """Each source's edges are summed apart, since a KGX edge has one primary source."""
    sources = evidence.chosen_sources(context.store, stored_parameters(context.store).sources)
    described = {source: evidence.describe_concepts(context, [source]) for source in sources}
    used: set[str] = set()

    def edges() -> Iterator[bytes]:
        yield kgx.header(kgx.EDGE_COLUMNS)
        for source in sources:
            for chunk in predication_edges(context, topic, [source], kgx.MAX_PUBLICATIONS).stream():
                rows = kgx.edge_rows(chunk, source)
                used.update(*(rows[end].unique().to_pylist() for end in ("subject", "object")))
                yield kgx.lines(rows)

    def nodes() -> Iterator[bytes]:
        concepts = pa.concat_tables(described.values())
        known = context.store.read(CONCEPTS, ["id", "drug", "xrefs"])
        concepts = with_columns(concepts, **{name: look_up(concepts["id"], known, name) for name in ("drug", "xrefs")})
        yield kgx.header(kgx.NODE_COLUMNS)
        yield kgx.lines(kgx.node_rows(pa.array(sorted(used), pa.string()), concepts))

    # Files are written in this order, and the nodes are those that the edges have used.
    return Result(files={"edges.tsv": edges(), "nodes.tsv": nodes()}, counts={"citations": topic.citations})


def _vosviewer(context: Context, topic: Topic) -> Result:
    def present(batch: Batch) -> pa.Table:
        return pa.concat_tables(batch[table].select(["row", "concept_id"]).cast(vosviewer.PRESENT) for table in reads)

    reads = {HEADINGS: ["concept_id"], MENTIONS: ["concept_id"]}
    found = context.scan(reads, topic, light=True).map(present)
    counts = found.map(count_citations, COUNTS).aggregate({"citations": "sum"}).collect()
    items = vosviewer.commonest(counts, context.store.read(CONCEPTS, ["id", "name", "generic"]))
    ids = items["id"].combine_chunks()
    links = found.map(lambda rows: vosviewer.count_links(rows, ids), vosviewer.LINKS).aggregate({"citations": "sum"})
    return Result(
        files={"map.txt": vosviewer.map_file(items), "network.txt": vosviewer.network_file(links.collect())},
        counts={"citations": topic.citations, "concepts": len(items)},
    )
