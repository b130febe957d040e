"""The graph's concepts: what they are called, and their place among the edges."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, parent_rows, places_among, to_numpy, whole
from udfs.graph.centrality import LINKS
from udfs.graph.occurrences import KINDS
from udfs.sums import aggregated
from udfs.vocabulary.tables import Group

ENDS = ("src", "dst")
SIGHTINGS = pa.schema([("pmid", pa.int64()), ("id", pa.string()), ("imported", pa.bool_())])
COUNTED = pa.schema([("id", pa.string()), ("citations", pa.int64())])


def describe_vertices(tally: pa.Table, imported: pa.Table, described: pa.Table, vocabulary: pa.Table) -> pa.Table:
    """The concepts of the tally and of imported predications, in order of id, with their names and classes.

    A heading that the vocabulary folded into a gene keeps its own id and name, and takes the gene's classes.
    """
    names = tally.filter(pc.field("name").is_valid()).sort_by("name")
    tally = tally.filter(pc.field("id").is_valid() & pc.field("name").is_null())
    counts = pa.concat_tables([tally.select(COUNTED.names).cast(COUNTED), imported.cast(COUNTED)])
    counts = counts.group_by("id").aggregate([("citations", "sum")]).sort_by("id")
    ids = counts["id"]
    merged = vocabulary["merged_ids"]
    heir = vocabulary["id"].take(parent_rows(merged)).take(pc.index_in(ids, whole(merged).flatten()))
    classed_as = pc.coalesce(heir, ids)
    return pa.table(
        {
            "id": ids,
            "name": pc.coalesce(look_up(ids, described, "name"), look_up(ids, names, "name"), ids),
            "group": look_up(classed_as, described, "group").fill_null(Group.CONCEPT.value),
            "drug": look_up(classed_as, vocabulary, "drug").fill_null(False),
            "generic": look_up(classed_as, described, "generic").fill_null(False),
            "merged_into": heir,
            "citations": counts["citations_sum"],
        }
    )


def look_up(ids: pa.Array | pa.ChunkedArray, concepts: pa.Table, column: str) -> pa.ChunkedArray:
    """Null for an id that is not among the concepts."""
    return concepts[column].take(pc.index_in(ids, concepts["id"]))


def number_links(edges: pa.Table, ids: pa.Array) -> pa.Table:
    """Rows of LINKS: the ends of the edges that join two concepts, as places in `ids`, the lesser first."""
    src, dst = _ends(edges, ids)
    joining = (to_numpy(edges["citations"]) > 0) & (src != dst)
    return pa.table([np.minimum(src, dst)[joining], np.maximum(src, dst)[joining]], schema=LINKS)


def count_neighbours(cooccurrences: pa.Table, ids: pa.Array) -> Ints:
    """For each of KINDS, the degree of each of `ids`."""
    first = places_among(cooccurrences["kind"], pa.array(KINDS)) * len(ids)
    src, dst = (np.bincount(first + end, minlength=len(KINDS) * len(ids)) for end in _ends(cooccurrences, ids))
    return (src + dst).reshape(len(KINDS), len(ids))


def _ends(edges: pa.Table, ids: pa.Array) -> list[Ints]:
    """The places of `src` and of `dst` in `ids`, which are many, and so are hashed once for both."""
    ends = [whole(edges[end]).dictionary_encode() for end in ENDS]
    places = np.split(places_among(pa.concat_arrays([end.dictionary for end in ends]), ids), [len(ends[0].dictionary)])
    return [place.take(to_numpy(end.indices)) for place, end in zip(places, ends, strict=True)]


def as_arguments(imported: pa.Table) -> pa.Table:
    """The subjects and objects of imported predications, as rows of SIGHTINGS."""
    flags = pa.repeat(True, len(imported))
    roles = ("subject_id", "object_id")
    return pa.concat_tables(pa.table([imported["pmid"], imported[role], flags], schema=SIGHTINGS) for role in roles)


def count_imported_only(sightings: pa.Table) -> pa.Table:
    """For each concept, the citations that have it as an imported argument and in no other way."""
    by_citation = aggregated(sightings, {"imported": "min"}).filter(pc.field("imported"))
    return pa.table(pc.value_counts(by_citation["id"]).flatten(), schema=COUNTED)
