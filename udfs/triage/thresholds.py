"""Histograms of scores on a grid of thresholds, and the rules that pick one of those."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from udfs.arrays import Floats, Ints

GRID_STEPS = 1_000
GRID_MARGIN = 0.1
LEAST_SPREAD = 0.01
"""Scores that differ by less would all round to one threshold."""
RARER_FACTOR = 2
CHANCE_DEVIATIONS = 2
PRIOR_SELECTED = 10
"""Added to each count, or a threshold that selects nothing would seem the best."""


def threshold_grid(scores: Floats) -> Floats:
    """Evenly spaced thresholds, from a little below these scores to a little above."""
    spread = np.ptp(scores)
    margin = GRID_MARGIN * (spread if spread >= LEAST_SPREAD else 1)
    return np.unique(np.linspace(scores.min() - margin, scores.max() + margin, GRID_STEPS).round(3))


def histogram(scores: Floats, grid: Floats) -> Ints:
    """Item 0 counts the scores below the grid, and item i + 1 those from threshold i up to the next.

    >>> histogram(np.array([-5, 1, 1.5, 9]), grid=np.array([0, 1, 2]))
    array([1, 0, 2, 1])
    """
    below = np.sort(scores).searchsorted(grid)  # far quicker than to search the grid for each score
    return np.diff(below, prepend=0, append=len(scores))


def reaching(counts: np.ndarray) -> np.ndarray:
    """For each threshold, how many of a histogram score it or more.

    >>> reaching(np.array([1, 0, 2, 1]))
    array([3, 3, 1])
    """
    return np.cumsum(counts[..., :0:-1], axis=-1)[..., ::-1]


def is_rarer(positives: Floats, negatives: Floats, unlabelled: Ints, grid: Floats) -> bool:
    """Does this histogram score clearly lower than the lists would, even with half as many positives?

    A score is measured by the share of positives that it beats, so what happens far below them does not count.
    """
    if not unlabelled.any():
        return False
    beaten = np.cumsum(histogram(positives, grid)) / len(positives)
    share = len(positives) / (len(positives) + len(negatives)) / RARER_FACTOR
    expected = mixture(positives, negatives, share, grid)
    mean = expected @ beaten
    error = np.sqrt(expected @ (beaten - mean) ** 2 / unlabelled.sum())
    return bool(np.average(beaten, weights=unlabelled) < mean - CHANCE_DEVIATIONS * error)


def best_without_prevalence(positives: Floats, population: Ints, grid: Floats) -> float:
    """Where precision times recall is highest.

    That is where recall squared over the number selected is, so the precision need not be known (Lee and Liu 2003).
    """
    recall = reaching(_smoothed(histogram(positives, grid), positives, grid)) / len(positives)
    selected = reaching(_smoothed(population, positives, grid))
    return float(grid[np.argmax((recall**2 / (selected + PRIOR_SELECTED)).round(15))])


def best_f(population: np.ndarray, chance: Floats, positives: Floats, certain: float, grid: Floats) -> float:
    """Where the expected F measure is highest.

    `chance` is that of relevance in each bin of `population`. To these are added `certain` relevant citations
    that score as the positives do. Here the 10 citations at 2 are worth selecting, and the 100 at 1 are not:

    >>> grid = np.array([0.0, 1, 2, 3])
    >>> best_f(np.array([0, 900, 100, 10, 10]), np.array([0, 0, 0.1, 0.8, 1]), np.array([3.0]), 0, grid)
    2.0
    """
    added = certain * _smoothed(histogram(positives, grid), positives, grid) / len(positives)
    relevant, selected = population * chance + added, reaching(population + added)
    f = (2 * reaching(relevant) / (relevant.sum() + selected)).round(4)
    equally_good = grid[f == f.max()]
    return float(equally_good[len(equally_good) // 2])


def mixture(positives: Floats, negatives: Floats, share: float, grid: Floats) -> Floats:
    """The histogram, summing to 1, of a population with this share of positives."""
    of_positives, of_negatives = (histogram(scores, grid) / len(scores) for scores in (positives, negatives))
    return share * of_positives + (1 - share) * of_negatives


def _smoothed(counts: np.ndarray, positives: Floats, grid: Floats) -> Floats:
    """By Scott's rule, so that a peak does not hang on one citation."""
    bandwidth = max(positives.std() * len(positives) ** -0.2 / np.median(np.diff(grid)), 1)
    return np.append(counts[0], gaussian_filter1d(counts[1:].astype(np.float64), bandwidth))
