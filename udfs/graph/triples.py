"""Sums predications into edges. Sums over different citations add up, so they can be made a shard at a time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import group_into_lists, parent_rows, to_numpy, whole
from udfs.graph.tables import PREDICATION_EDGES

PREDICATION_COLUMNS = ["pmid", "year", "subject_id", "predicate", "object_id", "negated"]
_SUMS = {"citations": "sum", "negated_citations": "sum", "first_year": "min", "last_year": "max"}


def citation_edges(predications: pa.Table) -> pa.Table:
    """An edge for each citation's assertion or denial of a triple, however many sentences and sources repeat it."""
    said = predications.group_by(PREDICATION_COLUMNS, use_threads=False).aggregate([])
    asserted = ~to_numpy(said["negated"])
    year = pc.if_else(asserted, said["year"], None)
    return PREDICATION_EDGES.from_columns(
        src=said["subject_id"],
        predicate=said["predicate"],
        dst=said["object_id"],
        citations=asserted,
        negated_citations=~asserted,
        first_year=year,
        last_year=year,
        sample_pmids=group_into_lists(np.flatnonzero(asserted), to_numpy(said["pmid"])[asserted], len(said)),
    )


def sum_edges(edges: pa.Table, samples: int) -> pa.Table:
    """One edge for each triple, in their order, from edges that share no citation."""
    key = list(PREDICATION_EDGES.key)
    groups = edges.append_column("row", pa.array(np.arange(len(edges)))).group_by(key, use_threads=False)
    summed = groups.aggregate([*_SUMS.items(), ("row", "list")]).sort_by([(name, "ascending") for name in key])
    return PREDICATION_EDGES.from_columns(
        **{name: summed[name] for name in key},
        **{name: summed[f"{name}_{how}"] for name, how in _SUMS.items()},
        sample_pmids=_highest(whole(edges["sample_pmids"]), whole(summed["row_list"]), samples),
    )


def _highest(pmid_lists: pa.Array, groups: pa.Array, count: int) -> pa.Array:
    """For each group of places among the lists, the highest PMIDs that are there, in falling order."""
    members = pmid_lists.take(groups.flatten())
    group, pmid = parent_rows(groups)[parent_rows(members)], to_numpy(members.flatten())
    leading = np.arange(len(group)) - np.searchsorted(group, group) < count
    return group_into_lists(group[leading], pmid[np.lexsort((-pmid, group))][leading], len(groups))
