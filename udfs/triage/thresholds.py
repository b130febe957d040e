"""Where to cut the ranking, given held-out scores and the scores of the store.

Recall at a threshold does not depend on how common positives are, so held-out positives give it. Precision does.
In a store that is like the training lists, it is theirs. In any other it is the positives that the store is
estimated to hold, times the recall, over the citations that the threshold selects there.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from udfs.arrays import Floats, Ints
from udfs.errors import InputError
from udfs.triage.parameters import ThresholdParameters

GRID_STEPS = 600
GRID_MARGIN = 0.25
LEAST_SPREAD = 0.01
"""Scores that differ by less would all round to one threshold."""
RARER_FACTOR = 2
CHANCE_DEVIATIONS = 2
PRIOR_SELECTED = 10
"""Added to each count, or a threshold that selects nothing would seem the best."""
MIXTURE_RECALL = 0.8
"""The mixture is fitted above the score that this share of positives reaches. Below it, negatives are of every kind."""
MIXTURE_ROUNDS = 500
LEAST_TELLING_RECALL = 0.05


@dataclass(frozen=True)
class Curve:
    """Estimates at each of a rising series of thresholds."""

    threshold: Floats
    precision: Floats
    recall: Floats
    best: float
    """The default threshold."""
    prevalence: float
    like_training: bool

    def choose(self, aim: ThresholdParameters) -> float:
        if aim.threshold is not None:
            return aim.threshold
        if aim.recall is not None:
            return float(self.threshold[self.recall >= aim.recall][-1])
        if aim.precision is None:
            return self.best
        if (reached := self.threshold[self.precision >= aim.precision]).size:
            return float(reached[0])
        raise InputError(
            f"No threshold is estimated to reach a precision of {aim.precision:g} in this store: the best is "
            f"{np.floor(self.precision.max() * 100) / 100:.2f}. Ask for less, or train on more citations."
        )

    def at(self, threshold: float) -> tuple[float, float]:
        """Precision and recall."""
        step = min(int(np.searchsorted(self.threshold, threshold)), len(self.threshold) - 1)
        return float(self.precision[step]), float(self.recall[step])


def threshold_grid(positives: Floats) -> Floats:
    spread = np.ptp(positives)
    margin = GRID_MARGIN * (spread if spread >= LEAST_SPREAD else 1)
    return np.unique(np.linspace(positives.min() - margin, positives.max() + margin, GRID_STEPS).round(3))


def histogram(scores: Floats, grid: Floats) -> Ints:
    """Item 0 counts the scores below the grid, and item i + 1 those from threshold i up to the next."""
    return np.bincount(np.searchsorted(grid, scores, side="right"), minlength=len(grid) + 1)


def is_rarer(positives: Floats, negatives: Floats, unlabelled: Ints) -> bool:
    """Does this histogram score clearly lower than the lists would, even with half as many positives?

    A score is measured by the share of positives that it beats, so what happens far below them does not count.
    """
    if not unlabelled.any():
        return False
    grid = threshold_grid(positives)
    beaten = np.cumsum(histogram(positives, grid)) / len(positives)
    share = len(positives) / (len(positives) + len(negatives)) / RARER_FACTOR
    expected = _mixture(positives, negatives, share)
    mean = expected @ beaten
    error = np.sqrt(expected @ (beaten - mean) ** 2 * (1 / unlabelled.sum() + 1 / (len(positives) + len(negatives))))
    return bool(np.average(beaten, weights=unlabelled) < mean - CHANCE_DEVIATIONS * error)


def best_without_negatives(positives: Floats, unlabelled: Ints) -> float:
    """Where precision times recall is highest, which can be found without knowing either the precision or how
    common positives are (Lee and Liu 2003)."""
    grid = threshold_grid(positives)
    recall, selected = (_reaching(_smoothed(counts, positives)) for counts in (histogram(positives, grid), unlabelled))
    return float(grid[np.argmax(((recall / len(positives)) ** 2 / (selected + PRIOR_SELECTED)).round(15))])


def estimate_curve(
    positives: Floats, negatives: Floats, unlabelled: Ints, slope: float, prevalence: float | None = None
) -> Curve:
    """`unlabelled` is a histogram of the store outside the lists. `slope` turns scores into log-odds."""
    grid = threshold_grid(positives)
    known, size = histogram(positives, grid) / len(positives), max(int(unlabelled.sum()), 1)
    like_training = len(negatives) > 0 and not is_rarer(positives, negatives, unlabelled)
    if like_training:
        prevalence = prevalence or len(positives) / (len(positives) + len(negatives))
        population = _mixture(positives, negatives, prevalence)
    else:
        population = unlabelled / size
    smooth_known, smooth_population = _smoothed(known, positives), _smoothed(population, positives)
    if prevalence:
        found = prevalence * _reaching(smooth_known)
        f = 2 * found / (prevalence + np.maximum(_reaching(smooth_population), found))
        best = float(grid[np.argmax(f.round(9))])
    else:
        prevalence = _share_of_positives(smooth_population, smooth_known, grid, slope, size)
        best = best_without_negatives(positives, unlabelled)
    found = prevalence * _reaching(known)
    selected = np.maximum(_reaching(population), found)
    precision = np.divide(found, selected, out=np.zeros(len(grid)), where=selected > 0)
    return Curve(grid, precision.round(9), _reaching(known).round(9), best, float(prevalence), like_training)


def _mixture(positives: Floats, negatives: Floats, share: float) -> Floats:
    """The histogram, summing to 1, of a population with this share of positives."""
    grid = threshold_grid(positives)
    of_positives, of_negatives = (histogram(scores, grid) / len(scores) for scores in (positives, negatives))
    return share * of_positives + (1 - share) * of_negatives


def _smoothed(counts: np.ndarray, positives: Floats) -> Floats:
    """By Scott's rule, so that a peak does not hang on one citation."""
    grid = threshold_grid(positives)
    bandwidth = max(positives.std() * len(positives) ** -0.2 / (grid[1] - grid[0]), 1)
    return np.append(counts[0], gaussian_filter1d(counts[1:].astype(np.float64), bandwidth))


def _reaching(counts: np.ndarray) -> np.ndarray:
    """For each threshold, how many of a histogram score it or more."""
    return np.cumsum(counts[::-1])[::-1][1:]


def _share_of_positives(population: Floats, positives: Floats, grid: Floats, slope: float, size: int) -> float:
    """Fit the top of the population as a mixture of positives and negatives (Saerens et al. 2002).

    The negatives' distribution is the positives' divided by the odds that each score stands for.
    """
    tail = _reaching(positives) <= MIXTURE_RECALL
    seen, recall = population[1:][tail], positives[1:][tail].sum()
    if not seen.any() or not recall:
        return 1 / size
    against = np.exp(-np.minimum(slope * (grid[tail] - grid[tail][0]), 50))
    against /= np.average(against, weights=positives[1:][tail])
    share = 0.5
    for _ in range(MIXTURE_ROUNDS):
        share = np.average(share / (share + (1 - share) * against), weights=seen)
    # Negatives thin out upwards, so the tail holds fewer of them than the part of the grid below it does.
    fewest = (seen.sum() - population[1:][~tail].sum()) / max(2 * recall - 1, LEAST_TELLING_RECALL)
    # There cannot be more positives above a threshold than there are citations.
    telling = _reaching(positives) >= LEAST_TELLING_RECALL
    most = np.min((_reaching(population)[telling] + 1 / size) / _reaching(positives)[telling])
    return float(np.clip(min(max(share * seen.sum() / recall, fewest), most), 1 / size, 1))
