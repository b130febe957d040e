"""The paper's three filters: novelty, degree and frequency. Each cut-off is the least value that is kept."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Mask, to_numpy, whole
from udfs.graph.tables import PREDICATION_EDGES
from udfs.indexing.headings import in_branches
from udfs.schema import conform, with_columns
from udfs.summary.parameters import SummaryParameters
from udfs.summary.statements import MUTUAL, THERAPEUTIC
from udfs.vocabulary.tables import Group, SemanticType

Histogram = Mapping[int, int]
"""How many there are of each value."""
DEGREES = pa.schema([("id", pa.string()), ("degree", pa.int64())])
FREQUENCIES = pa.schema([("citations", pa.int64()), ("statements", pa.int64())])

FREQUENT_EDGES = PREDICATION_EDGES.schema.append(pa.field("frequency", pa.int64()))

# Without focus, the adaptive cut-offs leave this many for each concept that the summary aims for.
CANDIDATE_CONCEPTS = 1
CANDIDATE_STATEMENTS = 2
LEAST_CITATIONS = 2
MAIN_SUBJECT_SHARE = 0.5
CUTOFF_DECIMALS = 9
ARTHROPODS, FRUIT_FLIES = "B01.050.500.131", "B01.050.500.131.617.720.500.500.750.310"


def uninformative(concepts: pa.Table, keep_vectors: bool) -> pa.Array:
    """The ids of generic concepts, and of the people and animals in whom things were studied.

    Insects and ticks are seldom such hosts: they carry diseases.
    """
    is_host = to_numpy(pc.is_in(concepts["semantic_type"], pa.array([SemanticType.ANIMAL.value])))
    if keep_vectors:
        is_host = is_host & (~in_branches(concepts, [ARTHROPODS]) | in_branches(concepts, [FRUIT_FLIES]))
    others = pc.or_kleene(concepts["generic"], pc.equal(concepts["group"], Group.PEOPLE.value)).fill_null(False)
    return whole(concepts["id"].filter(is_host | to_numpy(others)))


def main_subjects(attention: Mapping[str, float]) -> list[str]:
    """The concepts that a topic is chiefly about. However generic, they are not uninformative there."""
    most = max(attention.values(), default=0)
    return [concept for concept, citations in attention.items() if citations >= MAIN_SUBJECT_SHARE * most]


def with_frequency(edges: pa.Table, every_stance: bool) -> pa.Table:
    """The edges that have a `frequency`: the citations that assert them or, with `every_stance`, also deny or hedge."""
    frequency = to_numpy(edges["citations"])
    if every_stance:
        # One citation may both assert and deny, so only the larger of those two is sure to count citations once.
        frequency = np.maximum(frequency, to_numpy(edges["negated_citations"])) + to_numpy(edges["hedged_citations"])
    return conform(with_columns(edges, frequency=frequency), FREQUENT_EDGES).filter(frequency > 0)


def is_novel(predications: pa.Table, uninformative_ids: pa.Array, dropped_predicates: Sequence[str]) -> Mask:
    subject, predicate, object_ = (
        predications[name].cast(pa.string()) for name in ("subject_id", "predicate", "object_id")
    )
    faults = (
        pc.is_in(subject, uninformative_ids),
        pc.is_in(object_, uninformative_ids),
        pc.is_in(predicate, pa.array(dropped_predicates, pa.string())),
        pc.equal(subject, object_),
    )
    return ~np.any([to_numpy(fault) for fault in faults], axis=0)


def count_degrees(edges: pa.Table) -> pa.Table:
    """Rows of DEGREES. Two concepts are neighbours once, whatever the predicates and directions between them."""
    ends = edges["src"], edges["dst"]
    pairs = pa.table({"lesser": pc.min_element_wise(*ends), "greater": pc.max_element_wise(*ends)})
    links = pairs.group_by(pairs.column_names).aggregate([])
    return pa.table(pc.value_counts(pa.concat_arrays(map(whole, links.columns))).flatten(), schema=DEGREES)


def among(edges: pa.Table, concepts: pa.ChunkedArray) -> pa.Table:
    return edges.filter(pc.and_(pc.is_in(edges["src"], concepts), pc.is_in(edges["dst"], concepts)))


def count_frequencies(edges: pa.Table) -> pa.Table:
    return pa.table(pc.value_counts(edges["frequency"]).flatten(), schema=FREQUENCIES)


def most_cited(edges: pa.Table, min_citations: int, limit: int) -> pa.Table:
    order = [("frequency", "descending"), *((name, "ascending") for name in PREDICATION_EDGES.key)]
    return edges.filter(pc.field("frequency") >= min_citations).sort_by(order)[:limit]


def candidate_edges(edges: pa.Table, min_citations: int, limit: int, poolable: bool) -> pa.Table:
    """The most cited. With `poolable`, also as many of the rarer ones of each kind that may be joined to others."""
    rare = edges.filter(pc.field("frequency") < min_citations)
    kinds = [rare.filter(pc.field("predicate").isin(kind)) for kind in (THERAPEUTIC, MUTUAL)] if poolable else []
    return pa.concat_tables([most_cited(edges, min_citations, limit), *(most_cited(each, 1, limit) for each in kinds)])


def degree_cutoff(degrees: Histogram, parameters: SummaryParameters) -> int:
    """The paper keeps concepts above its cut-off."""
    if parameters.min_degree or not degrees:
        return parameters.min_degree or 1
    if parameters.method == "paper":
        return math.floor(mean_plus_half_deviation(degrees)) + 1
    return 1 if parameters.resolved().focus else highest_that_keeps(degrees, CANDIDATE_CONCEPTS * parameters.concepts)


def frequency_cutoff(frequencies: Histogram, parameters: SummaryParameters) -> int:
    """The paper drops predications below its cut-off."""
    if parameters.min_citations or not frequencies:
        return parameters.min_citations or 1
    if parameters.method == "paper":
        return math.ceil(mean_plus_half_deviation(frequencies))
    if parameters.resolved().focus:
        return LEAST_CITATIONS
    return max(LEAST_CITATIONS, highest_that_keeps(frequencies, CANDIDATE_STATEMENTS * parameters.concepts))


def mean_plus_half_deviation(histogram: Histogram) -> float:
    values, counts = np.array(sorted(histogram.items()), dtype=float).T
    mean = np.average(values, weights=counts)
    return round(float(mean + math.sqrt(np.average((values - mean) ** 2, weights=counts)) / 2), CUTOFF_DECIMALS)


def highest_that_keeps(histogram: Histogram, wanted: int) -> int:
    kept = 0
    for value in sorted(histogram, reverse=True):
        kept += histogram[value]
        if kept >= wanted:
            return value
    return 1
