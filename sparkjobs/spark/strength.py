"""The `strength` of co-occurrences in Spark's own expressions, so that a DataFrame of edges needs no Python."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from udfs.graph.cooccurrence import STRENGTH_STEP
from udfs.graph.occurrences import KINDS
from udfs.graph.vertices import ENDS


def join_strength(edges: DataFrame, tally: DataFrame, totals: Sequence[int]) -> DataFrame:
    """As `with_strength`. Spark leaves the joins out when a query does not use the column."""

    def of_its_kind(values: Sequence[Column]) -> Column:
        return F.coalesce(*(F.when(F.col("kind") == kind, value) for kind, value in zip(KINDS, values, strict=True)))

    for end in ENDS:
        counts = tally.groupBy(F.col("id").alias(end)).agg(*(F.max(kind).alias(f"_{end}_{kind}") for kind in KINDS))
        edges = edges.join(F.broadcast(counts), end, "left")
    total = of_its_kind(list(map(F.lit, totals)))
    first, second = (of_its_kind([F.col(f"_{end}_{kind}") for kind in KINDS]) / total for end in ENDS)
    joint = F.col("citations") / total
    strength = F.when(joint < 1, F.log(joint / (first * second)) / -F.log(joint)).otherwise(1.0)
    return edges.withColumn("strength", F.rint(strength / STRENGTH_STEP) * STRENGTH_STEP)
