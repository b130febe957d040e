"""Degree, PageRank and components of a graph that is small enough for one process."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from udfs.arrays import Floats, Ints, to_numpy

RESET_PROBABILITY = 0.15


class SmallGraph(NamedTuple):
    adjacency: sparse.csr_array

    @classmethod
    def of(cls, size: int, links: pa.Table) -> "SmallGraph":
        """The undirected graph on the vertices 0 to `size` - 1. A link that is repeated counts once."""
        ends = to_numpy(links["src"]), to_numpy(links["dst"])
        one_way = sparse.csr_array((np.ones(len(links), bool), ends), shape=(size, size))
        return cls(one_way + one_way.T)

    def degrees(self) -> Ints:
        return np.diff(self.adjacency.indptr)

    def pagerank(self, rounds: int) -> Floats:
        """From a rank of 1 each, as GraphFrames starts. They sum to 1."""
        degree = np.maximum(self.degrees(), 1)
        rank = np.ones(len(degree))
        for _ in range(rounds):
            rank = RESET_PROBABILITY + (1 - RESET_PROBABILITY) * (self.adjacency @ (rank / degree))
        return rank / rank.sum()

    def components(self) -> Ints:
        return connected_components(self.adjacency, directed=False)[1]


def number_components(labels: Ints) -> Ints:
    """Any labels of components become 1 for the largest, and so on. Of equal ones, that with the first member leads."""
    _, first_member, component, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first_member, -sizes)))[component] + 1
