from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.links.paths import find_paths
from sparkjobs.jobs.links.report import report, shown_paths, step_keys
from sparkjobs.jobs.links.settings import Settings
from sparkjobs.runtime.concepts import concept_finder
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_predications, topic_of_concepts
from sparkjobs.runtime.quoting import names_of, quote_triples
from sparkjobs.runtime.result import Result
from sparkjobs.spark.distributed import Distributed
from sparkjobs.stages import evidence
from sparkjobs.stages.graph.predications import predication_edges
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from udfs.arrays import to_numpy
from udfs.errors import InputError
from udfs.graph.tables import PREDICATION_EDGES
from udfs.imports.sources import Source
from udfs.index.arguments import WithArgument
from udfs.interchange.flat import flat_csv
from udfs.knowledge.companions import beside, relatives
from udfs.knowledge.links import describe_paths, open_paths, rank_ends
from udfs.knowledge.quotations import MENTION_COLUMNS
from udfs.knowledge.tables import LINKS
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.schema import LONG, TEXT, conform, with_columns
from udfs.vocabulary.tables import CONCEPTS

NEIGHBOURS = pa.schema({"id": TEXT, "pmid": LONG})


def run(context: Context, settings: Settings) -> Result:
    finder = concept_finder(context)
    start, end = finder.find(settings.start), finder.find(settings.end) if settings.end else None
    if start == end:
        raise InputError(f"Both names stand for {start}. Give two concepts, or one alone.")
    sources = evidence.chosen_sources(context.store, stored_parameters(context.store).sources)
    topic, edges = _graph_until(context, sources, settings.until)
    described = evidence.describe_concepts(context, sources)
    generic = set(described.filter(pc.field("generic"))["id"].to_pylist())

    with context.step(f"Finding paths from {start.name}"):
        paths = describe_paths(find_paths(edges, start.id, generic, end.id if end else None, settings.min_citations))
        direct = direct_citations(context, topic, sources, start.id)
    if end is None:
        barred = generic | _kin(context, start.id) | set(direct["id"].to_pylist())
        paths = open_paths(paths, described.filter(pc.field("group").isin([*map(str, settings.groups)])), barred)
    paths = rank_ends(paths, settings.top)
    direct_counts = direct["citations"].take(pc.index_in(paths["end_id"], direct["id"])).fill_null(0)
    names = {f"{role}_name": names_of(described, paths[f"{role}_id"]) for role in ("via", "end")}
    origin = {"start_id": pa.repeat(start.id, len(paths)), "start_name": pa.repeat(start.name, len(paths))}
    links = conform(with_columns(paths, **origin, **names, direct_citations=direct_counts), LINKS.schema)
    if not len(links):
        context.notice(f"No path of two steps leads from {start.name} to {end.name if end else 'a new concept'}.")

    with context.step("Reading the sentences"):
        shown = shown_paths(links, is_open=end is None)
        keys = {key for row in shown for key in step_keys(row)}
        quotations = quote_triples(context, topic, sources, keys, settings.quoted_records)
    return Result(
        tables={LINKS: links},
        counts={"start": str(start), "ends": len(pc.unique(links["end_id"])), "paths": len(links)},
        files={"links.csv": flat_csv([links], LINKS)},
        report=report(context, start.name, end.name if end else None, settings, links, shown, quotations),
    )


def direct_citations(context: Context, topic: Topic, sources: Sequence[Source], start: str) -> pa.Table:
    """For each concept, the citations that relate it to the start in any way, or have the two in one sentence."""
    own, bearing = pa.array([start]), topic_of_concepts(context, [start], topic)

    def in_sentences(batch: Batch) -> pa.Table:
        near = beside(batch[MENTIONS], own)
        return pa.table([near["concept_id"].cast(TEXT), batch.pmid[to_numpy(near["row"])]], schema=NEIGHBOURS)

    def as_arguments(rows: pa.Table) -> pa.Table:
        other = pc.if_else(pc.equal(rows["subject_id"], start), rows["object_id"], rows["subject_id"])
        return pa.table([other, rows["pmid"]], schema=NEIGHBOURS)

    related = as_arguments(find_predications(context, topic, sources, WithArgument([start])))
    sharing = context.scan({MENTIONS: MENTION_COLUMNS}, bearing, light=True).map(in_sentences, NEIGHBOURS)
    counts = pa.concat_tables([related, sharing.collect()]).group_by("id").aggregate([("pmid", "count_distinct")])
    return counts.rename_columns({"pmid_count_distinct": "citations"}).combine_chunks()


def _graph_until(context: Context, sources: Sequence[Source], year: int | None) -> tuple[Topic, Distributed]:
    if year is None:
        return context.whole_store(), context.dataset(PREDICATION_EDGES)
    scan = context.scan({CITATIONS: ["year"]}, light=True)
    topic = scan.choose(
        f"up to {year}", lambda batch: to_numpy(pc.less_equal(batch[CITATIONS]["year"], year).fill_null(False))
    )
    if not topic.citations:
        raise InputError(f"until: the store has no citation of {year} or earlier.")
    return topic, predication_edges(context, topic, sources, samples=0)


def _kin(context: Context, concept: str) -> set[str]:
    """The concepts above and below this one in the hierarchy. A link to one of them is no discovery."""
    concepts = context.store.read(CONCEPTS, ["id", "parents"])
    return relatives(concepts, [concept], narrower=True) | relatives(concepts, [concept], narrower=False)
