import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from udfs.summary.icicle import Icicle, dynamic_cut, semantic_row, silhouette, silhouette_row


def plot(*rows):
    """Rows written as "01 23 4": a letter or digit for each clique, and a space between clusters."""
    return [[tuple(int(clique, 36) for clique in cluster) for cluster in row.split()] for row in rows]


def labeller(labels):
    """A cluster has the commonest of its cliques' labels."""
    return lambda cluster: max((found := [labels[clique] for clique in cluster]), key=found.count)


def test_the_walk_of_figure_7():
    # Row 3 has six clusters, two of them singletons. C5 and C6 merge, then C4 joins them, all "body location".
    rows = plot(
        "0 1 2 3 4 5 6 7 89 ab c d",
        "01 2 3 45 6 7 89 ab c d",
        "0123 4567 89 ab c d",
        "0123 4567 89 ab cd",
        "0123 4567 89 abcd",
        "01234567 89 abcd",
        "0123456789 abcd",
        "0123456789abcd",
    )
    label = labeller("PPPPDDDDEELLLL")
    assert semantic_row(rows, label) + 1 == 5
    assert [label(cluster) for cluster in rows[4]] == ["P", "D", "E", "L"]


def test_the_walk_starts_at_the_first_row_with_at_most_three_singletons():
    rows = plot("01 2 3 4 5", "012 3 4 5", "012 34 5", "012345")
    assert semantic_row(rows, labeller("AABCDE")) == 1


def test_the_walk_ends_at_the_last_row_when_every_label_is_the_same():
    assert semantic_row(plot("01 2 3", "01 23", "0123"), labeller("AAAA")) == 2


def test_the_dynamic_cut_of_figure_9():
    # Eight clusters under line A. Line B joins 1 and 2, 3 and 4, and 7 and 8, but not 5, which 6 parts from them.
    rows = plot(
        "01 23 45 67 89 ab cd ef",
        "01 23 45 67 89ab cd ef",
        "0123 45 67 89ab cd ef",
        "0123 4567 89ab cdef",
        "0123 4567 89abcdef",
        "0123456789abcdef",
    )
    label = labeller("IIIILLLLEETTEEEE")
    assert semantic_row(rows, label) == 0
    assert [dynamic_cut(rows, 0, label)] == plot("0123 4567 89 ab cdef")


def test_average_linkage_puts_merges_of_one_height_in_one_row():
    shared = np.array([[3, 2, 0, 0, 1], [2, 3, 0, 0, 0], [0, 0, 3, 2, 0], [0, 0, 2, 3, 0], [1, 0, 0, 0, 3]], float)
    rows = [{frozenset(cluster) for cluster in row} for row in Icicle.of(shared).rows]
    assert rows == [{frozenset(cluster) for cluster in row} for row in plot("01 23 4", "014 23", "01234")]


@pytest.mark.parametrize(("within", "clusters"), [(1.9, 2), (0.2, 3)])
def test_the_silhouette_joins_two_pairs_only_when_they_are_close(within, clusters):
    pairs = np.array([[2, within, 0], [within, 2, 0], [0, 0, 2]])
    icicle = Icicle.of(np.kron(pairs, np.ones((2, 2))) + np.eye(6))
    assert len(icicle.rows[silhouette_row(icicle)]) == clusters


@pytest.mark.parametrize("levels", [2, 5, 1000])
def test_the_silhouette_is_scikit_learns(levels):
    overlaps = np.random.default_rng(0).integers(levels, size=(20, 20)).astype(float)
    icicle = Icicle.of(overlaps + overlaps.T)
    assert len(icicle.rows) > 2
    for row in icicle.rows[:-1]:
        labels = [next(number for number, cluster in enumerate(row) if clique in cluster) for clique in range(20)]
        expected = silhouette_score(icicle.distances, labels, metric="precomputed")
        assert silhouette(icicle.distances, row) == pytest.approx(expected, abs=1e-12)
