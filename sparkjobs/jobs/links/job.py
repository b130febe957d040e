from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.links.direct import find_direct, studied_with
from sparkjobs.jobs.links.graph import NO_STEPS, DatedGraph
from sparkjobs.jobs.links.paths import find_paths
from sparkjobs.jobs.links.report import Reading, report, shown_paths, step_keys
from sparkjobs.jobs.links.settings import Settings
from sparkjobs.runtime.concepts import concept_finder
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_predications
from sparkjobs.runtime.queries import query_topic
from sparkjobs.runtime.quoting import names_of, quote_triples
from sparkjobs.runtime.result import Result
from sparkjobs.stages import evidence
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.store.scan import Topic
from udfs.arrays import NOWHERE, Floats, concatenate, places_among, take, to_numpy, whole
from udfs.errors import InputError
from udfs.graph.tables import VERTICES
from udfs.index.arguments import WithTriple
from udfs.interchange.flat import flat_csv
from udfs.interchange.names import NAMES
from udfs.knowledge import leads
from udfs.knowledge.groups import in_groups
from udfs.knowledge.hierarchy import Hierarchy
from udfs.knowledge.links import describe_paths, in_order
from udfs.knowledge.stances import Stances
from udfs.knowledge.statements import as_statements
from udfs.knowledge.steps import Steps
from udfs.knowledge.tables import LINKS
from udfs.schema import FLOAT, TEXT, conform, with_columns
from udfs.vocabulary.tables import CONCEPTS

ENDS = pa.schema({"id": TEXT, "score": FLOAT})


class MotifInput(NamedTuple):
    ends: pa.Table
    steps: Steps
    """Those from the start, and those that reach the ends."""
    steps_of_each: Floats


def run(context: Context, settings: Settings) -> Result:
    finder = concept_finder(context)
    start, end = finder.find(settings.start), finder.find(settings.end) if settings.end else None
    if start == end:
        raise InputError(f"Both names stand for {start}. Give two concepts, or one alone.")
    sources = evidence.chosen_sources(context.store, stored_parameters(context.store).sources)
    topic = _published_by(context, settings.until)
    context.refresh(VERTICES)
    vertices = context.store.read(VERTICES, ["id", "name", "group", "drug", "generic"]).sort_by("id")
    graph = DatedGraph(context, whole(vertices["id"]), settings.until, settings.min_citations)

    with context.step(f"Gathering the steps around {start.name}"):
        numbers = [graph.ids.index(concept.id).as_py() for concept in (start, end) if concept]
        if NOWHERE in numbers:
            given = MotifInput(ENDS.empty_table(), NO_STEPS, np.zeros(0))
        elif end:
            given = _between(graph, vertices, numbers[0], numbers[1], settings)
        else:
            given = _leads(graph, vertices, numbers[0], studied_with(context, topic, start.id), settings)
    with context.step("Finding the paths"):
        paths = describe_paths(find_paths(context.session, graph.ids, start.id, given.steps, given.steps_of_each))
        paths = in_order(paths if end else paths.filter(pc.field("direction") != "none"), given.ends)
    with context.step("Counting the citations that join them directly"):
        direct = find_direct(context, topic, sources, start.id, end.id, settings.quoted_records) if end else None
    names = {f"{role}_name": names_of(vertices, paths[f"{role}_id"]) for role in ("via", "end")}
    same = {"start_id": start.id, "start_name": start.name, "direct_citations": direct.citations if direct else 0}
    links = with_columns(paths, **names, **{name: pa.repeat(value, len(paths)) for name, value in same.items()})
    links = conform(links, LINKS.schema)
    if not len(links):
        context.notice(f"No path of two steps leads from {start.name} to {end.name if end else 'a new concept'}.")

    with context.step("Reading the sentences"):
        shown = shown_paths(links, is_open=end is None)
        keys = {key for row in shown for key in step_keys(row)} | set(direct.keys if direct else ())
        found = Stances.of(find_predications(context, topic, sources, WithTriple(keys)))
        quotations = quote_triples(context, topic, sources, keys, settings.quoted_records, found)
        read = Reading(as_statements(found, vertices.select(NAMES.names)), quotations)
    return Result(
        tables={LINKS: links},
        counts={"start": str(start), "ends": len(pc.unique(links["end_id"])), "paths": len(links)},
        files={"links.csv": flat_csv([links], LINKS)},
        report=report(context, start.name, end.name if end else None, settings, links, shown, read, direct),
    )


def _between(graph: DatedGraph, vertices: pa.Table, start: int, end: int, settings: Settings) -> MotifInput:
    is_asked = np.isin(np.arange(len(vertices)), [start, end])
    totals, steps, _ = graph.survey(start, is_asked)
    shared = np.intersect1d(steps.far[steps.near == start], steps.far[steps.near == end])
    is_via = ~to_numpy(vertices["generic"]) & (not settings.groups or in_groups(vertices, settings.groups))
    steps = take(steps, np.isin(steps.far, shared) & is_via[steps.far])
    both = concatenate([take(steps, steps.near == start), take(steps, steps.near == end).reversed()])
    return MotifInput(pa.table([graph.ids.take([end]), [None]], schema=ENDS), both, totals[0])


def _leads(graph: DatedGraph, vertices: pa.Table, start: int, studied: pa.Array, settings: Settings) -> MotifInput:
    is_generic = to_numpy(vertices["generic"])
    step_totals, first, related = graph.survey(start, np.arange(len(vertices)) == start)
    degrees, companions = graph.companions(start)
    totals = leads.Totals._make([*step_totals, degrees])
    joined = np.setdiff1d(np.union1d(related, places_among(studied, graph.ids)), [NOWHERE])

    hierarchy = Hierarchy.of(graph.workspace.store.read(CONCEPTS, ["id", "parents"]), graph.ids)
    is_candidate = in_groups(vertices, settings.groups or leads.GROUPS) & ~is_generic
    is_new = is_candidate & ~leads.known_already(start, joined, hierarchy)[: len(vertices)]
    is_via = leads.best_vias(first, is_generic)
    first, second = take(first, is_via[first.far]), graph.steps_leaving(is_via, is_new)
    paths = leads.path_evidence(first, second, totals)
    shared = graph.spread(leads.companion_shares(companions, totals, is_generic))

    found = np.flatnonzero(paths)
    features = leads.lead_features(vertices["group"][start].as_py(), found, paths, shared, totals, vertices)
    order, score = leads.rank_leads(features, leads.hubs(totals, vertices)[found])
    best = order[: settings.top]
    second = take(second, np.isin(second.far, found[best]))
    steps = concatenate([take(first, np.isin(first.far, second.near)), second])
    return MotifInput(pa.table([graph.ids.take(found[best]), score[best]], schema=ENDS), steps, totals.steps)


def _published_by(context: Context, year: int | None) -> Topic:
    if year is None:
        return context.whole_store()
    topic = query_topic(context, f"1000:{year}[ppdat]")
    context.search = None  # it is no search of the user's
    if not topic.citations:
        raise InputError(f"until: the store has no citation of {year} or earlier.")
    return topic
