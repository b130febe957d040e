"""A fitted classifier as plain arrays. Every method, the paper's or not, is scored by this one piece of code."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from udfs.arrays import Floats, Ints, Mask
from udfs.triage.fields import Field, columns_for
from udfs.triage.matrix import TermMatrix
from udfs.triage.terms import Vocabulary

TermValue = Literal["presence", "count", "log"]
KERNEL_ROWS = 100
"""So few that their kernel stays in the processor's cache."""


def term_values(counts: TermMatrix, value: TermValue) -> TermMatrix:
    if value == "count":
        return counts
    return counts.map(lambda count: 1 + np.log(count) if value == "log" else np.ones(len(count)))


def unit_rows(points: Floats) -> Floats:
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True)
class Scaling:
    """Multiplies each term's value by its scale, then brings each group of fields to unit length."""

    scale: Floats
    groups: list[list[Field]]

    def apply(self, values: TermMatrix, weight: Floats) -> TermMatrix:
        """The scaled values, each times its term's weight."""
        return values.times(self.scale * weight, self._to_unit_length(values))

    def dot(self, values: TermMatrix, weight: Floats) -> Floats:
        """The sum of each row of `apply`, without making that matrix."""
        factors = self._to_unit_length(values)
        return np.sum([share * factors[field] for field, share in values.dot(self.scale * weight).items()], axis=0)

    def _to_unit_length(self, values: TermMatrix) -> dict[Field, Floats]:
        squares = values.map(np.square).dot(np.square(self.scale))
        factors: dict[Field, Floats] = {}
        for group in self.groups:
            total = sum((squares[field] for field in group if field in squares), np.zeros(len(values)))
            factors |= dict.fromkeys(group, 1 / np.sqrt(np.where(total > 0, total, 1)))
        return factors


@dataclass(frozen=True)
class Resemblance:
    """Places a citation in a latent semantic space, and weighs how close it lies to each of some examples."""

    columns: Ints
    loadings: Floats
    """For each of `columns`, its direction in the space."""
    pmids: Ints
    places: Floats
    """For each of `pmids`, as is `weight`."""
    weight: Floats
    gamma: float

    def place(self, values: TermMatrix) -> Floats:
        return unit_rows(values.columns(self.columns) @ self.loadings)

    def closeness(self, places: Floats) -> Floats:
        """A Gaussian kernel, of each place with each example's."""
        # One product gives the squared distances: |p - q|² = (p, |p|², 1) · (-2q, 1, |q|²).
        exponent = np.column_stack([places, (places**2).sum(axis=1), np.ones(len(places))]) @ self._examples
        return np.exp(exponent, out=exponent)

    def score(self, values: TermMatrix) -> Floats:
        blocks = np.array_split(self.place(values), len(values) // KERNEL_ROWS + 1)
        return np.concatenate([self.closeness(places) @ self.weight for places in blocks])

    @cached_property
    def _examples(self) -> Floats:
        return -self.gamma * np.vstack([-2 * self.places.T, np.ones(len(self.places)), (self.places**2).sum(axis=1)])


@dataclass(frozen=True, eq=False)
class Classifier:
    """Its score is the intercept, plus each term's value times its weight, plus any resemblance."""

    vocabulary: Vocabulary
    value: TermValue
    weight: Floats
    intercept: float = 0.0
    scaling: Scaling | None = None
    resemblance: Resemblance | None = None

    @property
    def columns(self) -> list[str]:
        """Those of `citations` and `features` that it reads."""
        return [
            name for name in columns_for(self.vocabulary.terms) if (name, self.value) != ("word_counts", "presence")
        ]

    def score(self, counts: TermMatrix) -> Floats:
        values = term_values(counts, self.value)
        terms = self.scaling.dot(values, self.weight) if self.scaling else sum(values.dot(self.weight).values())
        return np.asarray(self.intercept + terms + (self.resemblance.score(values) if self.resemblance else 0))

    def contributions(self, counts: TermMatrix) -> sparse.csr_matrix:
        """What each term adds to each row's score."""
        values = term_values(counts, self.value)
        return (self.scaling.apply(values, self.weight) if self.scaling else values.times(self.weight)).stacked()

    def rescaled(self, slope: float, shift: float) -> "Classifier":
        """The classifier whose score is slope * this one's + shift."""
        resemblance = self.resemblance and replace(self.resemblance, weight=slope * self.resemblance.weight)
        intercept = slope * self.intercept + shift
        return replace(self, weight=slope * self.weight, intercept=intercept, resemblance=resemblance)

    def pruned(self) -> "Classifier":
        """The same, without the terms that can change no score."""
        kept: Mask = self.scaling.scale != 0 if self.scaling else self.weight != 0
        resemblance = self.resemblance
        if resemblance:
            kept[resemblance.columns] = True
            resemblance = replace(resemblance, columns=(np.cumsum(kept) - 1)[resemblance.columns])
        scaling = self.scaling and replace(self.scaling, scale=self.scaling.scale[kept])
        return Classifier(
            self.vocabulary.filter(kept), self.value, self.weight[kept], self.intercept, scaling, resemblance
        )
