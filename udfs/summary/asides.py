"""Finds the concepts that a section's own citations name only in passing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from udfs.arrays import Ints, to_numpy, whole
from udfs.summary.sections import Section
from udfs.summary.statements import Statement, concepts_of
from udfs.summary.weights import DECIMALS, Weighed

MIN_STANDING = 1.2
ESTABLISHED_WEIGHT = 2.5
"""The concepts of a statement with this weight stay, whatever their standing."""


@dataclass(frozen=True)
class AboutMatrix:
    """ABOUTNESS, with a row for each of `pmids` and a column for each concept."""

    chances: sparse.csr_array
    pmids: Ints
    column_of: Mapping[str, int]

    @classmethod
    def of(cls, about: pa.Table) -> "AboutMatrix":
        pmids, row = np.unique(to_numpy(about["pmid"]), return_inverse=True)
        ids = whole(about["concept_id"]).dictionary_encode()
        places, shape = (row, to_numpy(ids.indices)), (len(pmids), len(ids.dictionary))
        columns = {concept: column for column, concept in enumerate(ids.dictionary.to_pylist())}
        return cls(sparse.csr_array((to_numpy(about["chance"]), places), shape=shape), pmids, columns)

    def standing(self, concepts: set[str], pmids: Ints) -> dict[str, float]:
        """How much these citations are about each of n concepts, against the concept that they are (n+1)th most about.

        >>> about = pa.table({"pmid": [1, 1, 1], "concept_id": ["a", "b", "c"], "chance": [0.8, 0.4, 0.2]})
        >>> AboutMatrix.of(about).standing({"a"}, np.array([1])), AboutMatrix.of(about).standing({"c"}, np.array([1]))
        ({'a': 2.0}, {'c': 0.5})
        """
        totals = self.chances[np.isin(self.pmids, pmids)].sum(axis=0).round(DECIMALS)
        rival = np.sort(totals)[::-1][len(concepts) : len(concepts) + 1].sum()
        own = {concept: totals[self.column_of[concept]] if concept in self.column_of else 0 for concept in concepts}
        return {concept: float(total / rival) if rival else np.inf for concept, total in own.items()}


def without_asides(
    sections: Mapping[str | None, list[Statement]], weighed: Mapping[Statement, Weighed], about: pa.Table
) -> set[Statement]:
    """Drugs all stay: they come in regimens, and a citation is seldom mainly about each."""
    matrix, kept = AboutMatrix.of(about), set[Statement]()
    for label, section in sections.items():
        kept.update(section if label == Section.DRUGS else _pruned(section, weighed, matrix))
    return kept


def _pruned(section: list[Statement], weighed: Mapping[Statement, Weighed], about: AboutMatrix) -> list[Statement]:
    """The weakest concept goes first, since without its citations the others may stand."""
    exempt = concepts_of(each for each in section if weighed[each].weight >= ESTABLISHED_WEIGHT)
    exempt |= {each.object for each in section if each.narrower_objects}  # its citations need not name the class
    while section:
        standing = about.standing(concepts_of(section), np.concatenate([weighed[each].pmids for each in section]))
        weakest = min(sorted(standing.keys() - exempt), key=standing.__getitem__, default=None)
        if weakest is None or standing[weakest] >= MIN_STANDING:
            break
        section = [statement for statement in section if weakest not in statement.ends]
    return section
