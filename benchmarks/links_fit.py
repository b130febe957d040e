"""Fits the weights that order the leads of `links`: python -m benchmarks.links_fit STORE YEAR...

For each start, a softmax over its leads is fitted to those that came true after the year. Hubs are left out, and so
are the starts that benchmarks/links.py measures.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.links import Split
from udfs.arrays import Floats
from udfs.knowledge.leads import WEIGHTS

HEADING = """\
# The weights that order the leads of `links`, fitted by benchmarks/links_fit.py on MEDLINE records, courtesy of the
# U.S. National Library of Medicine. Between tabs: a feature of `lead_features`, and its weight.
"""


def main(store: str, *years: str) -> None:
    examples = []
    for split in (Split(store, int(year)) for year in years):
        for question in map(split.question, split.starts(held_out=False)):
            kept = ~split.is_hub[question.leads]
            if (is_true := question.comes_true[question.leads][kept]).any():
                # The root keeps the few starts with many true leads from deciding everything.
                target = is_true / np.sqrt(is_true.sum())
                examples.append((np.column_stack(list(question.features.values()))[kept], target))
    names = list(question.features)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = weights @ weights, 2 * weights
        for features, target in examples:
            log_chance = log_softmax(features @ weights)
            loss -= target @ log_chance
            gradient += features.T @ (target.sum() * np.exp(log_chance) - target)
        return loss, gradient

    weights = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    lines = (f"{name}\t{weight:.2f}\n" for name, weight in zip(names, weights, strict=True))
    Path(str(WEIGHTS)).write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
