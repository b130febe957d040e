"""The co-occurrence edges with their `strength`. It rests on the whole store's counts, so it is not stored."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sparkjobs.spark.distributed import Distributed
from sparkjobs.store.workspace import Workspace
from udfs.graph.cooccurrence import STORED_COOCCURRENCE_EDGES, STRENGTH_STEP, Margins, with_strength
from udfs.graph.occurrences import KINDS
from udfs.graph.tables import CONCEPT_TALLY, COOCCURRENCE_EDGES
from udfs.graph.vertices import ENDS

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def cooccurrence_edges(workspace: Workspace, columns: Sequence[str] = COOCCURRENCE_EDGES.names) -> Distributed:
    if "strength" not in columns:
        return workspace.dataset(STORED_COOCCURRENCE_EDGES, columns)
    needed = {*COOCCURRENCE_EDGES.key, "citations", *columns}
    stored = workspace.dataset(STORED_COOCCURRENCE_EDGES, sorted(needed - {"strength"}))
    tally, margins = workspace.dataset(CONCEPT_TALLY), Margins.of(workspace.store.read(CONCEPT_TALLY))
    edges = stored.map(partial(with_strength, margins), COOCCURRENCE_EDGES.select(columns).schema)
    return replace(edges, native=lambda: _join_strength(stored.frame(), tally.frame(), margins).select(*columns))


def _join_strength(edges: "DataFrame", tally: "DataFrame", margins: Margins) -> "DataFrame":
    """`with_strength` for Spark, which leaves the joins out when a query does not use it."""
    from pyspark.sql import Column
    from pyspark.sql import functions as F

    def of_its_kind(values: Sequence[Column]) -> Column:
        return F.coalesce(*(F.when(edges["kind"] == kind, value) for kind, value in zip(KINDS, values, strict=True)))

    total, joined = of_its_kind([F.lit(count) for count in margins.totals.tolist()]), edges
    for end in ENDS:
        counts = tally.groupBy(F.col("id").alias(end)).agg(*(F.max(kind).alias(f"_{end}_{kind}") for kind in KINDS))
        joined = joined.join(F.broadcast(counts), end, "left")
    first, second = (of_its_kind([F.col(f"_{end}_{kind}") for kind in KINDS]) / total for end in ENDS)
    joint = F.col("citations") / total
    strength = F.when(joint < 1, F.log(joint / (first * second)) / -F.log(joint)).otherwise(1.0)
    return joined.withColumn("strength", F.rint(strength / STRENGTH_STEP) * STRENGTH_STEP)
