"""Degree, PageRank and connected components of an undirected graph: by GraphFrames, or by SciPy if it is small."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from sparkjobs.spark.distributed import Distributed, from_frame
from sparkjobs.spark.placement import fits_on_driver
from udfs.arrays import Ints, to_numpy
from udfs.graph.centrality import LINKS, RESET_PROBABILITY, Centrality, centrality_of, deal_links, merge_links

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

BUCKETS_PER_TASK = 8
_VALUES = pa.schema([("id", pa.int64()), ("value", pa.float64())])


def distinct_links(links: Distributed[pa.Table], vertices: int) -> Distributed[pa.Table]:
    """Each link once. They join the vertices 0 to `vertices` - 1, and name the lesser first."""
    few = links.coalesced()
    shares = few.exchange(partial(deal_links, vertices=vertices, buckets=few.partitions * BUCKETS_PER_TASK))
    return shares.map(partial(merge_links, vertices=vertices), LINKS)


def degrees(distinct: Distributed[pa.Table], vertices: int) -> Ints:
    def count(links: pa.Table) -> Ints:
        src, dst = (np.bincount(to_numpy(end), minlength=vertices) for end in links.columns)
        return src + dst

    return distinct.map(count).total(np.zeros(vertices, np.int64))


def centrality(links: Distributed[pa.Table], vertices: int, rounds: int) -> Centrality:
    """Of distinct links, after so many rounds of PageRank."""
    if fits_on_driver(links.session, links.seconds):
        return centrality_of(links.collect(), vertices, rounds)
    from sparkjobs.spark.graphframes import graph_frame

    def by_vertex(frame: "DataFrame", column: str) -> np.ndarray:
        """0 for a vertex that the frame lacks. Whole numbers of this size are exact as floats."""
        rows = from_frame(links.session, frame.withColumn("value", frame[column].cast("double")), _VALUES).collect()
        return np.bincount(to_numpy(rows["id"]), to_numpy(rows["value"]), minlength=vertices)

    # With ids that are numbers, GraphFrames needs no index of its own.
    ids, pairs = links.session.spark.range(vertices, numPartitions=1), links.frame().persist()
    try:
        graph = graph_frame(ids, pairs)
        both_ways = graph_frame(ids, pairs.selectExpr("stack(2, src, dst, dst, src) as (src, dst)"))
        pagerank = by_vertex(both_ways.pageRank(RESET_PROBABILITY, maxIter=rounds).vertices, "pagerank") / vertices
        components = graph.connectedComponents(algorithm="graphx")  # the default one needs a checkpoint folder
        component = by_vertex(components, "component").astype(int)
        components.unpersist()
        return Centrality(pagerank, component)
    finally:
        pairs.unpersist()
