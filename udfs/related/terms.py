"""The phrases, stems, headings and concepts of the papers, as the columns of one sparse matrix.

A citation's weights need nothing from the rest of the store, and the papers' weights carry the inverse
document frequencies (as in SMART's lnc.ltc). So the executors hold the papers' terms, never the store's.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, diags_array, hstack

from udfs.arrays import NOWHERE, Floats, Ints, encode_lists, parent_rows, places_among, to_numpy, whole
from udfs.related.parameters import RelatedParameters
from udfs.schema import INT, LONG
from udfs.text.phrases import PhraseFinder

PHRASE_COLUMNS = ("title", "abstract", "other_abstracts", "keywords")
"""What PubMed's [tiab] reads."""
COUNT_POWER, RARITY_POWER = 0.7, 1.5
"""A paper's subject is what it repeats and few others mention, so both count for more than in plain TF-IDF."""
ABSTRACT_LENGTH, BREVITY_POWER = 10, 0.25
"""A bare title shares a word or two by chance and still has a high cosine. So a citation is marked down if its
vector of words is shorter than that of a short abstract: to 0.6 for a title of two words."""
DECIMALS = 9
TERM_COUNTS = pa.schema([("term", INT), ("citations", LONG)])


class Kinds(NamedTuple):
    """The columns of each kind of term."""

    phrases: slice
    words: slice
    headings: slice
    concepts: slice

    @classmethod
    def of(cls, *terms: pa.Array) -> "Kinds":
        return cls(*(slice(start, end) for start, end in pairwise(accumulate(map(len, terms), initial=0))))


@dataclass(frozen=True)
class SearchTerms:
    phrases: pa.Array
    """Their keys."""
    words: pa.Array
    headings: pa.Array
    concepts: pa.Array

    @cached_property
    def finder(self) -> PhraseFinder:
        return PhraseFinder.of(self.phrases)

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds.of(self.phrases, self.words, self.headings, self.concepts)

    def __len__(self) -> int:
        return int(self.kinds.concepts.stop)

    def counts(self, citations: pa.Table, features: pa.Table) -> csr_array:
        """How often each citation has each term. `features` has been through `with_concepts`."""
        blocks = [
            self._count_phrases(citations),
            _bags(features["words"], self.words, features["word_counts"]),
            _bags(features["mesh_terms"], self.headings),
            _bags(features["concepts"], self.concepts, features["concept_counts"]),
        ]
        return hstack(blocks, format="csr")

    def _count_phrases(self, citations: pa.Table) -> csr_array:
        row, texts = searched_texts(citations)
        found = self.finder.find(texts)
        ones = np.ones(len(found.phrase))
        return csr_array((ones, (row[found.text], found.phrase)), shape=(len(citations), len(self.phrases)))

    def citation_weights(self, citations: pa.Table, features: pa.Table) -> csr_array:
        """Damped counts, divided by the length of the citation's vector of words, headings or concepts."""
        weights = self.counts(citations, features)
        text_length = _lengths(features["word_counts"])
        mesh_length = np.sqrt(np.bincount(parent_rows(features["mesh_terms"]), minlength=len(features)))
        length_by_kind = np.stack([text_length, text_length, mesh_length, _lengths(features["concept_counts"])])
        row = np.repeat(np.arange(len(features)), np.diff(weights.indptr))
        kind = np.repeat(np.arange(len(self.kinds)), [columns.stop - columns.start for columns in self.kinds])
        scale = brevity(text_length) / np.maximum(length_by_kind, 1)  # a citation may have only keywords
        weights.data = damped(weights.data) * scale[kind[weights.indices], row]
        return weights

    def paper_weights(
        self, counts: csr_array, idf: Floats, concept_weights: Floats, parameters: RelatedParameters
    ) -> csr_array:
        """TF-IDF, with each kind of term scaled by its weight. A paper may lack a kind.

        Concepts are scaled by the length of the words' vector and not by their own. So they count for much in
        a paper on a rare drug, and for little in one whose only concepts are in most citations.
        """
        weights = counts.copy()
        weights.data = emphasis(weights.data, idf[weights.indices])
        phrases, words, headings, concepts = (weights[:, columns] for columns in self.kinds)
        blocks = [
            _scaled(phrases, parameters.phrases_weight, phrases),
            _scaled(words, parameters.words_weight, words),
            _scaled(headings, parameters.mesh_weight, headings),
            _scaled(csr_array(concepts * concept_weights), parameters.concepts_weight, words),
        ]
        return hstack(blocks, format="csr").sorted_indices()


def inverse_frequencies(store_counts: Ints, store_size: int) -> Floats:
    return np.log((store_size + 1) / (store_counts + 0.5))


def emphasis(counts: np.ndarray, idf: Floats) -> Floats:
    """The weights of a paper's terms, before they are scaled."""
    return counts**COUNT_POWER * idf**RARITY_POWER


def brevity(text_length: Floats) -> Floats:
    """What a citation's similarity is multiplied by, given the length of its vector of words."""
    return (np.clip(text_length, 1, ABSTRACT_LENGTH) / ABSTRACT_LENGTH) ** BREVITY_POWER


def searched_texts(citations: pa.Table) -> tuple[Ints, pa.Array]:
    """The texts of `PHRASE_COLUMNS` end to end, and the citation that each belongs to."""
    title, abstract, others, keywords = (whole(citations[name]) for name in PHRASE_COLUMNS)
    each = np.arange(len(citations))
    texts = pa.concat_arrays([title, abstract, others.flatten().field("text"), keywords.flatten()])
    return np.concatenate([each, each, parent_rows(others), parent_rows(keywords)]), texts


def _bags(lists: pa.ChunkedArray, vocabulary: pa.Array, counts: pa.ChunkedArray | None = None) -> csr_array:
    """A row for each list and a column for each term of the vocabulary. Other terms are left out.

    >>> _bags(pa.array([["a", "c"], ["b"]]), pa.array(["b", "c"]), pa.array([[1, 5], [2]])).toarray().tolist()
    [[0.0, 5.0], [2.0, 0.0]]
    """
    items = encode_lists(lists)
    column = places_among(items.values, vocabulary)[items.code]
    known = np.flatnonzero(column != NOWHERE)
    values = np.ones(len(known)) if counts is None else to_numpy(whole(counts).flatten())[known].astype(float)
    return csr_array((values, (items.row[known], column[known])), shape=(len(lists), len(vocabulary)))


def _lengths(counts: pa.ChunkedArray) -> Floats:
    """The Euclidean length of each list of counts, once damped."""
    squares = damped(to_numpy(whole(counts).flatten())) ** 2
    return np.sqrt(np.bincount(parent_rows(counts), squares, len(counts)))


def _scaled(block: csr_array, weight: float, measured: csr_array) -> csr_array:
    """Each row times `weight`, over the length of the same row of `measured`."""
    length = np.sqrt(measured.power(2).sum(axis=1))
    return diags_array(weight / np.where(length > 0, length, 1)) @ block


def damped(counts: np.ndarray) -> Floats:
    return 1 + np.log(counts)
