"""The terms of the citations that hold the domain term, and the citations, sentences and phrases with each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from udfs.arrays import NOWHERE, Floats, Ints, Mask, ranges, take
from udfs.mentions.lexicon import NO_CONCEPT
from udfs.terms.abbreviations import DefinedText, Meanings
from udfs.terms.candidates import TermCandidates, WordLists, find_candidates, is_nominal, is_whole
from udfs.terms.names import ConceptNames, Domain
from udfs.terms.phrases import phrase_spans
from udfs.terms.spellings import ListedTerm, gather_terms, learn_meanings, long_forms
from udfs.terms.stemmed import Stemmed, stem_text
from udfs.terms.termhood import termhood
from udfs.text.tokens import tokenize_citations

DOMAIN = 0
MAX_CANDIDATES = 20_000
KNOWN_CONCEPT = 1.0  # added to the termhood of a name that the vocabulary has, unless it is generic


@dataclass(frozen=True)
class TermPlaces:
    """Stretches of text, in order, and the terms in each. None is inside another."""

    first: Ints
    last: Ints
    """This and `first` are tokens."""
    row: Ints
    holds: csr_matrix
    """Stretches by terms."""

    @cached_property
    def _by_term(self) -> csr_matrix:
        return self.holds.T.tocsr()

    @cached_property
    def totals(self) -> Ints:
        """For each term, the spans that hold it."""
        return np.diff(self._by_term.indptr)

    def holding(self, term: int) -> Ints:
        return self._by_term.indices[self._by_term.indptr[term] : self._by_term.indptr[term + 1]]

    def count_terms(self, spans: Ints) -> Ints:
        return np.bincount(self.holds[spans].indices, minlength=self.holds.shape[1])


@dataclass(frozen=True)
class Neighbourhood:
    text: Stemmed
    terms: list[ListedTerm]
    """The first is the domain term."""
    termhood: Floats
    meanings: Meanings
    citations: TermPlaces
    sentences: TermPlaces
    phrases: TermPlaces
    """The occurrences of the phrases that these citations share."""

    def __len__(self) -> int:
        return len(self.citations.row)


def read_neighbourhood(
    citations: pa.Table, domain: Domain, lists: WordLists, vocabulary: ConceptNames | None, as_paper: bool
) -> Neighbourhood:
    """From the `title` and `abstract` of citations that all hold the domain term."""
    tokens = tokenize_citations(citations)
    text = stem_text(tokens, lists.stop)
    candidates = find_candidates(text, lists)
    defined = DefinedText(text)
    kept, quality = _promising(candidates, candidates.times_abbreviated(defined.definitions), as_paper)
    kept |= np.isin(candidates.example.key, domain.keys)
    long_form = {} if as_paper else long_forms(candidates, kept, defined.definitions)
    meanings = {} if as_paper else learn_meanings(candidates, kept, long_form, defined)
    terms, groups = gather_terms(candidates, kept, domain, long_form, stems_only=as_paper)

    term_of = np.full(len(candidates), NOWHERE, dtype=np.int32)
    for term, group in enumerate(groups):
        term_of[group] = term
    merged = np.flatnonzero(term_of != NOWHERE)
    weight = np.bincount(term_of[merged], candidates.citations[merged], len(terms))
    quality = np.bincount(term_of[merged], (quality * candidates.citations)[merged], len(terms)) / np.maximum(weight, 1)
    if vocabulary:
        concepts = vocabulary.concepts(pa.array([term.label for term in terms]))
        terms = [replace(term, concept=concept) for term, concept in zip(terms, concepts.tolist(), strict=True)]
        quality += KNOWN_CONCEPT * ((concepts != NO_CONCEPT) & ~vocabulary.is_generic(concepts))

    named, term_of_ngram = text.find(domain.keys, domain.most_words), term_of[candidates.of_ngram]
    found = term_of_ngram != NOWHERE
    found[found] = defined.are_meant(take(candidates.ngrams, found), meanings)
    term_at = np.append(np.full(len(named.first), DOMAIN, dtype=np.int32), term_of_ngram[found])
    starts = text.words.token[np.append(named.first, candidates.ngrams.first[found])]
    ends = text.words.token[np.append(named.last, candidates.ngrams.last[found])]

    def spans(first: Ints, last: Ints) -> TermPlaces:
        lowest = np.searchsorted(last, ends)  # those around an occurrence are consecutive
        counts = np.maximum(np.searchsorted(first, starts, side="right") - lowest, 0)
        places = ranges(lowest, counts), np.repeat(term_at, counts)
        holds = csr_matrix((np.ones(counts.sum(), dtype=bool), places), (len(first), len(terms)))
        return TermPlaces(first, last, tokens.row[first], holds)

    return Neighbourhood(
        text,
        terms,
        quality,
        meanings,
        citations=spans(tokens.bounds[:-1], tokens.bounds[1:] - 1),
        sentences=spans(tokens.sentence_bounds[:-1], tokens.sentence_bounds[1:] - 1),
        phrases=spans(*_phrase_spans(text, lists)),
    )


def _phrase_spans(text: Stemmed, lists: WordLists) -> tuple[Ints, Ints]:
    """A phrase takes in a stop word in capitals at either end, so that "vitamin A" can be within it."""
    words = text.words
    first, last = phrase_spans(words.tokens, lists.stop)
    in_capitals = np.append((words.among(list(lists.stop)) & ~text.stop)[words.tokens.word], False)
    opens = np.zeros(len(in_capitals), dtype=bool)
    opens[words.tokens.sentence_bounds] = True
    return first - (in_capitals[first - 1] & ~opens[first]), last + (in_capitals & ~opens)[last + 1]


def _promising(candidates: TermCandidates, abbreviated: Ints, as_paper: bool) -> tuple[Mask, Floats]:
    """The candidates that could be in the tree, and the termhood of all."""
    nominal = is_nominal(candidates, abbreviated)
    whole = is_whole(candidates, nominal)
    if as_paper:
        eligible = whole & (nominal | (candidates.example.first == candidates.example.last))
        quality: Floats = np.zeros(len(candidates))
    else:
        eligible = whole & nominal
        quality = termhood(candidates, eligible, abbreviated)
    promise = (np.log(candidates.citations) + quality)[eligible].round(9)
    eligible[np.flatnonzero(eligible)[np.argsort(-promise, kind="stable")[MAX_CANDIDATES:]]] = False
    return eligible, quality
