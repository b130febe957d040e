"""The paper's three filters: novelty, degree and frequency. Each cut-off is the least value that is kept."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Mask, to_numpy, whole
from udfs.graph.tables import PREDICATION_EDGES
from udfs.summary.parameters import SummaryParameters
from udfs.vocabulary.tables import Group, SemanticType

Histogram = Mapping[int, int]
"""How many there are of each value."""
DEGREES = pa.schema([("id", pa.string()), ("degree", pa.int64())])
FREQUENCIES = pa.schema([("citations", pa.int64()), ("statements", pa.int64())])

# For each concept that the summary aims for, the adaptive cut-offs leave this many to choose among.
CANDIDATE_CONCEPTS = 15
CANDIDATE_STATEMENTS = 24
CORROBORATED_STATEMENTS = 4  # with this many that have two citations, none need rest on one reading
CUTOFF_DECIMALS = 9


def uninformative(concepts: pa.Table) -> pa.Array:
    """The ids of generic concepts, and of the people and animals in whom things were studied."""
    host = (pc.field("group") == Group.PEOPLE.value) | pc.field("semantic_type").isin([SemanticType.ANIMAL.value])
    return whole(concepts.filter(pc.field("generic") | host)["id"])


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
    return pa.table(pc.value_counts(edges["citations"]).flatten(), schema=FREQUENCIES)


def most_cited(edges: pa.Table, min_citations: int, limit: int) -> pa.Table:
    order = [("citations", "descending"), *((name, "ascending") for name in PREDICATION_EDGES.key)]
    return edges.filter(pc.field("citations") >= min_citations).sort_by(order)[:limit]


def degree_cutoff(degrees: Histogram, parameters: SummaryParameters) -> int:
    """The paper keeps concepts above its cut-off."""
    if parameters.min_degree or not degrees:
        return parameters.min_degree or 1
    if parameters.method == "paper":
        return math.floor(mean_plus_half_deviation(degrees)) + 1
    return highest_that_keeps(degrees, CANDIDATE_CONCEPTS * parameters.concepts)


def frequency_cutoff(frequencies: Histogram, parameters: SummaryParameters) -> int:
    """The paper drops predications below its cut-off."""
    if parameters.min_citations or not frequencies:
        return parameters.min_citations or 1
    if parameters.method == "paper":
        return math.ceil(mean_plus_half_deviation(frequencies))
    corroborated = min(2, highest_that_keeps(frequencies, CORROBORATED_STATEMENTS * parameters.concepts))
    return max(corroborated, highest_that_keeps(frequencies, CANDIDATE_STATEMENTS * parameters.concepts))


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
