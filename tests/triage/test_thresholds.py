"""Positives score N(3, 1) and negatives N(0, 1), so every right answer follows from the normal distribution."""

import numpy as np
import pytest
from scipy.stats import norm

from udfs.errors import InputError
from udfs.triage.parameters import ThresholdParameters as Aim
from udfs.triage.thresholds import estimate_curve, histogram, threshold_grid

SLOPE = 3


def scores(mean, count):
    return norm.ppf((np.arange(count) + 0.5) / count, mean)


POSITIVES, NEGATIVES = scores(3, 500), scores(0, 1500)


def curve_for(wanted, others, negatives=NEGATIVES, **known):
    store = histogram(np.append(scores(3, wanted), scores(0, others)), threshold_grid(POSITIVES))
    return estimate_curve(POSITIVES, negatives, store, SLOPE, **known)


def true_figures(threshold, share):
    found, false = share * norm.sf(threshold, 3), (1 - share) * norm.sf(threshold)
    return found / (found + false), 2 * found / (share + found + false)


@pytest.mark.parametrize("negatives", [NEGATIVES, NEGATIVES[:0]])
@pytest.mark.parametrize("share", [0.25, 0.01, 0.001])
def test_the_default_is_near_the_best_f_however_rare_positives_are(share, negatives):
    curve = curve_for(round(200_000 * share), round(200_000 * (1 - share)), negatives)
    best = true_figures(np.linspace(0, 6, 601), share)[1].max()
    assert true_figures(curve.choose(Aim()), share)[1] > best - 0.02
    assert curve.prevalence == pytest.approx(share, rel=0.2)
    assert curve.like_training == (share == 0.25 and len(negatives) > 0)


@pytest.mark.parametrize("share", [0.25, 0.005])
def test_a_precision_or_a_recall_that_is_asked_for_is_met(share):
    curve = curve_for(round(200_000 * share), round(200_000 * (1 - share)))
    assert true_figures(curve.choose(Aim(precision=0.8)), share)[0] == pytest.approx(0.8, abs=0.06)
    assert curve.choose(Aim(recall=0.9)) == pytest.approx(norm.ppf(0.1, 3), abs=0.03)
    assert curve.choose(Aim(recall=1)) <= POSITIVES.min()
    assert curve.choose(Aim(threshold=-7.5)) == -7.5


def test_a_store_with_nothing_but_the_lists_is_like_them():
    assert curve_for(0, 0).like_training
    assert curve_for(0, 0, prevalence=0.01).best == pytest.approx(curve_for(2_000, 198_000).best, abs=0.15)


def test_a_precision_out_of_reach_is_refused():
    curve = estimate_curve(scores(0, 50), scores(0, 5000), np.zeros(601, int), slope=0.1)
    with pytest.raises(InputError, match=r"precision of 0.9 in this store: the best is 0.0\d"):
        curve.choose(Aim(precision=0.9))


def test_a_model_that_scores_everything_nearly_alike_still_gets_a_threshold():
    positives = np.array([-2.0001, -2.0002] * 10)
    curve = estimate_curve(positives, positives[:0], histogram(np.full(100, -2.0001), threshold_grid(positives)), SLOPE)
    assert curve.at(curve.choose(Aim(recall=0.9)))[1] == 1
