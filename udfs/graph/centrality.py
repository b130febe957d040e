"""The links of an undirected graph, and its PageRank and components if it is small enough for one process."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from udfs.arrays import Floats, Ints, split_by, to_numpy
from udfs.graph.occurrences import distinct

RESET_PROBABILITY = 0.15
LINKS = pa.schema([("src", pa.int64()), ("dst", pa.int64())])


class Centrality(NamedTuple):
    pagerank: Floats
    component: Ints
    """Any label that the vertices of a component share."""


def deal_links(chunks: Iterable[pa.Table], vertices: int, buckets: int) -> Iterator[tuple[int, Ints]]:
    """Links as one number each, in a share for each bucket. Those that repeat fall into the same one."""
    numbers = (to_numpy(links["src"]) * vertices + to_numpy(links["dst"]) for links in chunks)
    links = distinct(np.concatenate([np.zeros(0, np.int64), *numbers]))
    return enumerate(split_by(links, np.add(*np.divmod(links, max(vertices, 1))) % buckets, buckets))


def merge_links(shares: list[Ints], vertices: int) -> pa.Table:
    return pa.table(list(np.divmod(distinct(np.concatenate(shares)), max(vertices, 1))), schema=LINKS)


def centrality_of(links: pa.Table, vertices: int, rounds: int) -> Centrality:
    """Of the undirected graph on the vertices 0 to `vertices` - 1.

    >>> pagerank, component = centrality_of(pa.table({"src": [0, 0], "dst": [1, 2]}), vertices=4, rounds=1)
    >>> (pagerank * 3.15).round(3).tolist(), component.tolist()
    ([1.85, 0.575, 0.575, 0.15], [0, 0, 0, 1])
    """
    ends = to_numpy(links["src"]), to_numpy(links["dst"])
    one_way = sparse.csr_array((np.ones(len(links), bool), ends), shape=(vertices, vertices))
    adjacency = one_way + one_way.T
    degree = np.diff(adjacency.indptr)
    rank = np.ones(vertices)  # as GraphFrames starts
    for _ in range(rounds):
        rank = RESET_PROBABILITY + (1 - RESET_PROBABILITY) * (adjacency @ (rank / np.maximum(degree, 1)))
    return Centrality(rank / rank.sum(), connected_components(adjacency, directed=False)[1])


def number_components(labels: Ints) -> Ints:
    """Renumber components by size, from 1 for the largest. Ties go to the one whose first vertex comes first."""
    _, first_member, component, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first_member, -sizes)))[component] + 1
