"""The three statistical models of Rubin 2005, and its chi-square selection of features."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from udfs.arrays import Floats, Ints
from udfs.triage.classifier import Classifier
from udfs.triage.examples import Sample

ABSENT_PROBABILITY = 1e-8
LOG_LIKELIHOOD_THRESHOLD = 10.0


def signed_chi_square(in_positives: Ints, in_negatives: Ints, positives: int, negatives: int) -> Floats:
    """The paper's Table 1 for each term: negative unless its positive predictive value exceeds its negative one."""
    total = positives + negatives
    having = (in_positives + in_negatives).astype(np.float64)
    lacking = total - having
    imbalance = in_positives * float(negatives) - in_negatives * float(positives)
    chi_square = total * imbalance**2 / np.maximum(having * lacking * positives * negatives, 1)
    indicates = in_positives * lacking > (negatives - in_negatives) * having
    return np.where(indicates, chi_square, -chi_square)


def best_terms(sample: Sample, top: int, signed: bool) -> Ints:
    in_positives, in_negatives = sample.frequencies
    merit = signed_chi_square(in_positives, in_negatives, sample.positive.sum(), (~sample.positive).sum())
    seen = np.flatnonzero(in_positives + in_negatives)
    return seen[np.argsort(-(merit if signed else np.abs(merit))[seen], kind="stable")[:top]]


def fit_log_likelihood(sample: Sample, smoothing: float) -> Classifier:
    """A term scores ln p(term | positives) - ln p(term | background).

    Each corpus gains `smoothing` imaginary citations that have terms at the rates of both together.
    """
    in_positives, in_background = sample.frequencies
    imagined = smoothing * (in_positives + in_background) / len(sample.positive)

    def log_probability(having: Ints, citations: int) -> Floats:
        return np.log(np.maximum((having + imagined) / (citations + smoothing), ABSENT_PROBABILITY))

    positives, background = sample.positive.sum(), (~sample.positive).sum()
    weight = log_probability(in_positives, positives) - log_probability(in_background, background)
    return Classifier(sample.vocabulary, "presence", weight)


def fit_naive_bayes(sample: Sample, top: int, signed: bool) -> Classifier:
    columns = np.sort(best_terms(sample, top, signed))
    fitted = MultinomialNB().fit(sample.counts.columns(columns), sample.positive)
    return _on_counts(sample, columns, np.diff(fitted.feature_log_prob_, axis=0), np.diff(fitted.class_log_prior_))


def fit_logistic(sample: Sample, top: int, signed: bool) -> Classifier:
    columns = np.sort(best_terms(sample, top, signed))
    fitted = LogisticRegression(solver="liblinear", intercept_scaling=10).fit(
        sample.counts.columns(columns), sample.positive
    )
    return _on_counts(sample, columns, fitted.coef_, fitted.intercept_)


def _on_counts(sample: Sample, columns: Ints, coefficients: Any, intercept: Any) -> Classifier:
    weight = np.zeros(len(sample.vocabulary))
    weight[columns] = coefficients[0]
    return Classifier(sample.vocabulary, "count", weight, float(intercept[0]))
