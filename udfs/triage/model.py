"""A trained model, and its scores for a batch of citations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Floats, Ints, Mask, to_numpy
from udfs.triage.classifier import Classifier
from udfs.triage.fields import is_indexed
from udfs.triage.matrix import TermMatrix
from udfs.triage.tables import Role
from udfs.triage.terms import Documents
from udfs.triage.thresholds import Curve, estimate_curve, histogram, threshold_grid

SCORE_DECIMALS = 9
MIN_EXAMPLES = 10
"""Of positives, and of the rest."""
MIN_NEGATIVES_PER_POSITIVE = 0.25


def enough_negatives(positives: int, negatives: int, background: int) -> bool:
    """Can the negatives stand for all that is not wanted? A review's few rejections cannot."""
    return negatives >= MIN_EXAMPLES and (negatives >= MIN_NEGATIVES_PER_POSITIVE * positives or background < negatives)


@dataclass(frozen=True)
class Scorer:
    text: Classifier
    indexed: Classifier | None = None
    """For citations that have MeSH."""

    @property
    def columns(self) -> list[str]:
        return sorted({"mesh_terms", *self.text.columns, *(self.indexed.columns if self.indexed else ())})

    def reads_mesh(self, citations: pa.Table) -> Mask:
        return is_indexed(citations) & (self.indexed is not None)

    def counted(self, documents: Documents) -> Iterator[tuple[Ints, Classifier, TermMatrix]]:
        """Each classifier, with the rows that fall to it and their counts of its terms."""
        with_mesh = self.reads_mesh(documents.citations)
        for classifier, rows in (self.indexed, np.flatnonzero(with_mesh)), (self.text, np.flatnonzero(~with_mesh)):
            if classifier and len(rows):
                counts = classifier.vocabulary.count(documents)
                yield rows, classifier, counts if len(rows) == len(documents) else counts.rows(rows)

    def score(self, documents: Documents) -> Floats:
        scores = np.zeros(len(documents))
        for rows, classifier, counts in self.counted(documents):
            scores[rows] = classifier.score(counts)
        return scores.round(SCORE_DECIMALS)


@dataclass(frozen=True, eq=False)
class Model:
    method: str
    scorer: Scorer
    log_likelihood: Scorer
    slope: float
    """Log-odds per unit of score."""
    methods: pa.Table
    held_out: pa.Table
    """Sorted by PMID."""
    with_background: bool
    """The sample of the store was trained on, as negatives."""
    stop_words: Sequence[str]
    spellings: Mapping[str, str]
    """A word to show for each stem."""
    strongest: Sequence[Mapping[str, Any]] = ()
    """The terms that most set the positives apart."""
    query: str | None = None
    """What found the positives, if they were not listed."""

    @property
    def columns(self) -> list[str]:
        """Those of `citations` and `features` that it reads."""
        return sorted({*self.scorer.columns, *self.log_likelihood.columns})

    def held_out_as(self, role: Role, column: str = "score") -> np.ndarray:
        return to_numpy(self.held_out[column].filter(pc.equal(self.held_out["role"], role.value)))

    def counted(self, citations: pa.Table) -> Iterator[tuple[Ints, Classifier, TermMatrix]]:
        return self.scorer.counted(Documents(citations, self.stop_words))

    def score(self, citations: pa.Table) -> pa.Table:
        documents = Documents(citations, self.stop_words)
        scores = {"score": self.scorer.score(documents), "log_likelihood": self.log_likelihood.score(documents)}
        return pa.table(scores | {"on_mesh": self.log_likelihood.reads_mesh(citations)})

    @property
    def grid(self) -> Floats:
        """The thresholds that `curve` considers."""
        return threshold_grid(self.held_out_as(Role.POSITIVE))

    def curve(self, unseen: Ints | int = 0, prevalence: float | None = None) -> Curve:
        """`unseen` is a histogram on `grid` of the citations that training did not read."""
        positives, negatives, background = map(self.held_out_as, (Role.POSITIVE, Role.NEGATIVE, Role.BACKGROUND))
        # Training pushed the background's scores down, so its held-out ones stand in for them.
        unlabelled = unseen + histogram(background, self.grid)
        if self.query:  # a list leaves others like it to be found, but a query has taken all that it could reach
            unlabelled += histogram(positives, self.grid)
        negatives = negatives if enough_negatives(len(positives), len(negatives), len(background)) else negatives[:0]
        return estimate_curve(positives, negatives, unlabelled, self.slope, prevalence)
