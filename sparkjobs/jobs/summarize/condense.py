"""Filters the topic's graph, partition by partition, until what is left fits on the driver."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.summarize.reading import TopicReader
from sparkjobs.spark.distributed import Distributed
from sparkjobs.spark.rows import as_frame
from sparkjobs.spark.session import Session
from sparkjobs.stages.graph.predications import predication_edges, sum_by_triple
from udfs.graph.tables import PREDICATION_EDGES
from udfs.graph.triples import as_edges
from udfs.graph.vertices import look_up
from udfs.schema import with_columns
from udfs.summary.cutoffs import (
    DEGREES,
    FREQUENCIES,
    FREQUENT_EDGES,
    Histogram,
    among,
    candidate_edges,
    count_degrees,
    count_frequencies,
    degree_cutoff,
    frequency_cutoff,
    is_novel,
    main_subjects,
    most_cited,
    uninformative,
    with_frequency,
)
from udfs.summary.hierarchy import ancestors
from udfs.summary.metapredications import Metapredications
from udfs.summary.parameters import SummaryParameters
from udfs.summary.statements import Statement, SummaryConcept
from udfs.summary.weights import attention
from udfs.vocabulary.tables import Group

if TYPE_CHECKING:
    from graphframes import GraphFrame

MAX_CANDIDATES = 3_000
LEADING_SUBJECTS_PER_CONCEPT = 2


class Cutoffs(NamedTuple):
    """What was used, and what each filter left."""

    concepts: int
    min_degree: int
    central_concepts: int
    central_statements: int
    min_citations: int
    frequent_statements: int


@dataclass(frozen=True)
class Condensed:
    vertices: pa.Table
    edges: Distributed
    """Every triple that the topic asserts and that passes the novelty filter."""
    concepts: dict[str, SummaryConcept]
    statements: list[Statement]
    cutoffs: Cutoffs
    attention: dict[str, float]
    """With focus, the expected number of weighed citations that are mainly about each concept."""
    leading: list[str]
    """The concepts with most attention, which STUDIED_WITH statements may join."""

    def graph(self, session: Session) -> "GraphFrame":
        from sparkjobs.spark.graphframes import graph_frame

        return graph_frame(as_frame(session, self.vertices, self.vertices.schema), self.edges.frame())


def condense(
    reader: TopicReader, described: pa.Table, metapredications: Metapredications, parameters: SummaryParameters
) -> Condensed:
    focus = parameters.resolved().focus
    subjects = attention(reader.about) if focus else {}
    left_out = uninformative(described, keep_vectors=parameters.method != "paper")
    left_out = left_out.filter(pc.invert(pc.is_in(left_out, pa.array(main_subjects(subjects), pa.string()))))
    novel = partial(is_novel, uninformative_ids=left_out, dropped_predicates=metapredications.dropped)
    edges = predication_edges(reader.context, reader.topic, reader.sources, keep=novel)
    counted = edges.map(partial(with_frequency, every_stance=focus), FREQUENT_EDGES)
    with counted.cached(reader.size) as edges:
        degrees = edges.map(count_degrees, DEGREES).aggregate({"degree": "sum"}).collect().sort_by("id")
        vertices = with_columns(_named(degrees["id"], described), degree=degrees["degree"])
        min_degree = degree_cutoff(Counter(vertices["degree"].to_pylist()), parameters)
        central = vertices.filter(pc.field("degree") >= min_degree)
        frequencies = _frequencies(edges, central["id"])
        min_citations = frequency_cutoff(frequencies, parameters)
        candidates = _candidates(edges, central["id"], min_citations, poolable=focus)

    leading = list(islice(subjects, LEADING_SUBJECTS_PER_CONCEPT * parameters.concepts))
    if leading:
        candidates = pa.concat_tables([candidates, _studied_together(reader, leading, min_citations)])
    concepts = _concepts({*candidates["src"].to_pylist(), *candidates["dst"].to_pylist()}, described)
    cutoffs = Cutoffs(
        concepts=len(vertices),
        min_degree=min_degree,
        central_concepts=len(central),
        central_statements=sum(frequencies.values()),
        min_citations=min_citations,
        frequent_statements=sum(count for citations, count in frequencies.items() if citations >= min_citations),
    )
    label_of = cache(metapredications.label)
    statements = [_statement(edge, concepts, label_of) for edge in candidates.to_pylist()]
    asserted = edges.map(_asserted, PREDICATION_EDGES.schema)
    return Condensed(vertices, asserted, concepts, statements, cutoffs, subjects, leading)


def _asserted(edges: pa.Table) -> pa.Table:
    return edges.filter(pc.field("citations") > 0).select(PREDICATION_EDGES.names)


def _frequencies(edges: Distributed, concepts: pa.ChunkedArray) -> Histogram:
    counts = edges.map(lambda rows: count_frequencies(among(rows, concepts)), FREQUENCIES)
    return dict(zip(*counts.aggregate({"statements": "sum"}).collect().to_pydict().values(), strict=True))


def _candidates(edges: Distributed, concepts: pa.ChunkedArray, min_citations: int, poolable: bool) -> pa.Table:
    def best(rows: pa.Table) -> pa.Table:
        return candidate_edges(among(rows, concepts), min_citations, MAX_CANDIDATES, poolable)

    return best(edges.map(best, edges.schema).collect())


def _studied_together(reader: TopicReader, leading: Sequence[str], min_citations: int) -> pa.Table:
    summed = as_edges(sum_by_triple(reader.subject_pairs(leading), reader.size).collect(), samples=0)
    return most_cited(with_frequency(summed, every_stance=False), min_citations, MAX_CANDIDATES)


def _named(ids: pa.Array | pa.ChunkedArray, described: pa.Table) -> pa.Table:
    name, group = look_up(ids, described, "name"), look_up(ids, described, "group").fill_null(Group.CONCEPT.value)
    return pa.table({"id": ids, "name": pc.coalesce(name, ids), "group": group})


def _concepts(wanted: Collection[str], described: pa.Table) -> dict[str, SummaryConcept]:
    ids, classes = pa.array(sorted(wanted), pa.string()), ancestors(wanted, described)
    rows = with_columns(
        _named(ids, described),
        semantic_type=look_up(ids, described, "semantic_type"),
        generic=look_up(ids, described, "generic").fill_null(False),
        drug=look_up(ids, described, "drug").fill_null(False),
    )
    return {row["id"]: SummaryConcept(**row, ancestors=classes[row["id"]]) for row in rows.to_pylist()}


def _statement(
    edge: dict[str, Any], concepts: dict[str, SummaryConcept], label_of: Callable[[str, str, str], str | None]
) -> Statement:
    src, predicate, dst = (edge[name] for name in PREDICATION_EDGES.key)
    label = label_of(concepts[src].group, predicate, concepts[dst].group)
    counts = {
        name: edge[name] for name in ("citations", "negated_citations", "hedged_citations", "first_year", "last_year")
    }
    return Statement(src, predicate, dst, label, **counts)
