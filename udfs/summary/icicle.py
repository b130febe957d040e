"""The hierarchy of clustered cliques, and the ways of cutting it into themes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from udfs.arrays import Floats

Cluster = tuple[int, ...]
"""Cliques, by number, in their order along the plot."""
Row = list[Cluster]
Labeller = Callable[[Cluster], str]

MAX_STARTING_SINGLETONS = 3
HEIGHT_DECIMALS = 9


@dataclass(frozen=True)
class Icicle:
    rows: list[Row]
    """Each is a clustering, from the first merge to a single cluster. Merges at one height share a row."""
    distances: Floats

    @classmethod
    def of(cls, similarity: Floats) -> "Icicle":
        """Average linkage, as UCINET clusters a matrix of overlaps."""
        distances = (similarity.max() - similarity).round(HEIGHT_DECIMALS)
        np.fill_diagonal(distances, 0)
        size = len(distances)
        if size == 1:
            return cls([[(0,)]], distances)
        merges = hierarchy.linkage(squareform(distances), "average")
        place = np.argsort(hierarchy.leaves_list(merges))
        clusters: dict[int, Cluster] = {clique: (clique,) for clique in range(size)}
        rows = []
        for _, level in groupby(enumerate(merges, size), key=lambda merge: round(merge[1][2], HEIGHT_DECIMALS)):
            for number, (left, right, *_) in level:
                clusters[number] = clusters.pop(int(left)) + clusters.pop(int(right))
            rows.append(sorted(clusters.values(), key=lambda cluster: place[cluster[0]]))
        return cls(rows, distances)


def semantic_row(rows: Sequence[Row], label: Labeller) -> int:
    """The paper's rule: from the first row with few singletons, go down while clusters of one label merge."""
    current = next(
        number
        for number, row in enumerate(rows)
        if sum(len(cluster) == 1 for cluster in row) <= MAX_STARTING_SINGLETONS
    )
    while current + 1 < len(rows) and any(
        len({label(part) for part in parts}) < len(parts) for _, parts in _merges(rows[current], rows[current + 1])
    ):
        current += 1
    return current


def dynamic_cut(rows: Sequence[Row], start: int, label: Labeller) -> Row:
    """The paper's cut-off B: below the row `start`, each branch goes on merging while its clusters share a label."""
    cut = rows[start]
    for row in rows[start + 1 :]:
        cut = [
            cluster
            for merged, parts in _merges(cut, row)
            for cluster in ([merged] if len({label(part) for part in parts}) == 1 else parts)
        ]
    return cut


def silhouette_row(icicle: Icicle) -> int:
    """The paper's baseline: the row with the highest average silhouette coefficient."""
    scores = [round(silhouette(icicle.distances, row), HEIGHT_DECIMALS) for row in icicle.rows[:-1]]
    return int(np.argmax(scores or [0]))


def silhouette(distances: Floats, row: Row) -> float:
    """Rousseeuw 1987, with 0 for a clique that is alone. Importing scikit-learn's takes longer than a summary."""
    cliques, sizes = np.concatenate(row), np.array([len(cluster) for cluster in row])
    own = np.repeat(np.eye(len(row), dtype=bool), sizes, axis=0)
    totals = np.add.reduceat(distances[np.ix_(cliques, cliques)], np.cumsum(sizes) - sizes, axis=1)
    fellows = np.repeat(sizes - 1, sizes)
    within, nearest = totals[own] / np.maximum(fellows, 1), np.where(own, np.inf, totals / sizes).min(axis=1)
    larger = np.maximum(within, nearest)
    return np.divide(nearest - within, larger, out=np.zeros(len(cliques)), where=fellows * larger > 0).mean()


def _merges(row: Row, lower: Row) -> Iterator[tuple[Cluster, list[Cluster]]]:
    """Each cluster of a lower row, with the clusters of `row` that it is made of."""
    holder = {clique: cluster for cluster in lower for clique in cluster}
    parts = defaultdict(list)
    for cluster in row:
        parts[holder[cluster[0]]].append(cluster)
    return iter(parts.items())
