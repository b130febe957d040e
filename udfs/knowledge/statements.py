"""What the citations say of a concept, as a table for readers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import group_into_lists, to_numpy, whole
from udfs.interchange.names import ENDS, add_names
from udfs.knowledge.quotations import FOR, STANCES
from udfs.knowledge.stances import Stances
from udfs.knowledge.tables import STATEMENTS
from udfs.schema import conform, with_columns

MOST_PMIDS = 10_000
PREFIXES = ("", "negated_", "hedged_")
"""Of the columns for each of STANCES."""


def as_statements(found: Stances, names: pa.Table) -> pa.Table:
    """The most cited come first. The citations have a `pmid`, a `year` and a kind of `study`."""
    triples, pmids, columns = len(found.triples), to_numpy(found.citations["pmid"]), {}
    for stance, prefix in enumerate(PREFIXES):
        triple, pmid = found.triple[found.stance == stance], pmids[found.stance == stance]
        is_listed = np.arange(len(triple)) - np.searchsorted(triple, triple) < MOST_PMIDS
        columns[f"{prefix}citations"] = np.bincount(triple, minlength=triples)
        columns[f"{prefix}pmids"] = group_into_lists(triple[is_listed], pmid[is_listed], triples)
    asserting = with_columns(found.citations, triple=found.triple).filter(found.stance == STANCES.index(FOR))
    years = asserting.group_by("triple", use_threads=False).aggregate([("year", "min"), ("year", "max")])
    years = years.take(pc.index_in(np.arange(triples, dtype=np.int32), whole(years["triple"])))
    rows = add_names(with_columns(found.triples, **columns), names, ENDS["predications"])
    rows = with_columns(
        rows,
        subject_name=pc.coalesce(rows["subject_name"], rows["subject_id"]),
        object_name=pc.coalesce(rows["object_name"], rows["object_id"]),
        first_year=years["year_min"],
        last_year=years["year_max"],
        studies=_kinds_of_study(asserting, triples),
    )
    counts = [(f"{prefix}citations", "descending") for prefix in PREFIXES]
    ties = [(name, "ascending") for name in STATEMENTS.key]
    return conform(rows, STATEMENTS.schema).sort_by([("generic", "ascending"), *counts, *ties])


def _kinds_of_study(asserting: pa.Table, triples: int) -> pa.Array:
    known = asserting.filter(pc.field("study").is_valid())
    counts = known.group_by(["triple", "study"], use_threads=False).aggregate([([], "count_all")])
    counts = counts.sort_by([("triple", "ascending"), ("count_all", "descending"), ("study", "ascending")])
    kinds = pa.StructArray.from_arrays([whole(counts["study"]), whole(counts["count_all"])], ["kind", "citations"])
    return group_into_lists(to_numpy(counts["triple"]), kinds, triples)
