"""Degree, PageRank and connected components: by GraphFrames, unless the graph is smaller than its overhead."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sparkjobs.jobs.graph.settings import GraphParameters
from sparkjobs.spark.graphframes import graph_frame
from sparkjobs.spark.tasks import Distributed, collect_frame, concatenate
from udfs.arrays import Floats, Ints, to_numpy
from udfs.graph.centrality import RESET_PROBABILITY, SmallGraph, number_components

EDGES_ON_DRIVER = 2_000_000  # some 100 MB and a second. GraphFrames takes ten seconds on the smallest graph
PAGERANK_DECIMALS = 12  # the order of a sum, which follows the partitioning, shows only beyond these
_VALUES = pa.schema([("id", pa.int64()), ("value", pa.float64())])

Columns = dict[str, np.ndarray | pa.Array]


def measure(size: int, links: Distributed, parameters: GraphParameters) -> Columns:
    """Columns for the vertices 0 to `size` - 1, from links whose tasks are the parts of edge tables."""
    if sum(part.rows for part in links.tasks) <= EDGES_ON_DRIVER:
        return _columns(SmallGraph.of(size, concatenate(list(links.stream()), links.schema)), parameters)
    pairs = links.frame().distinct().persist()
    try:
        return _columns(_LargeGraph(size, pairs), parameters)
    finally:
        pairs.unpersist()


def _columns(graph: "SmallGraph | _LargeGraph", parameters: GraphParameters) -> Columns:
    degree = graph.degrees()
    if not parameters.centrality:
        return {"degree": degree, "pagerank": pa.nulls(len(degree)), "component": pa.nulls(len(degree))}
    # A fixed number of rounds, since stopping at a tolerance depends on the order of the sums.
    pagerank = graph.pagerank(parameters.pagerank_iterations).round(PAGERANK_DECIMALS)
    return {"degree": degree, "pagerank": pagerank, "component": number_components(graph.components())}


class _LargeGraph(NamedTuple):
    """With ids that are numbers, GraphFrames needs no index of its own."""

    size: int
    links: DataFrame

    def degrees(self) -> Ints:
        return self._by_vertex(graph_frame(self._vertices, self.links).degrees, "degree").astype(int)

    def pagerank(self, rounds: int) -> Floats:
        both_ways = graph_frame(self._vertices, self.links.selectExpr("stack(2, src, dst, dst, src) as (src, dst)"))
        return self._by_vertex(both_ways.pageRank(RESET_PROBABILITY, maxIter=rounds).vertices, "pagerank") / self.size

    def components(self) -> Ints:
        # Unlike the default algorithm, this one needs no checkpoint folder.
        components = graph_frame(self._vertices, self.links).connectedComponents(algorithm="graphx")
        try:
            return self._by_vertex(components, "component").astype(int)
        finally:
            components.unpersist()

    @property
    def _vertices(self) -> DataFrame:
        return self.links.sparkSession.range(self.size, numPartitions=1)

    def _by_vertex(self, frame: DataFrame, column: str) -> np.ndarray:
        """0 for a vertex that the frame lacks. Whole numbers of this size are exact as floats."""
        rows = collect_frame(frame.withColumn("value", F.col(column).cast("double")), _VALUES)
        return np.bincount(to_numpy(rows["id"]), to_numpy(rows["value"]), minlength=self.size)
