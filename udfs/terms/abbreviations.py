"""Decides where an abbreviation has the meaning that the tree gives it. An abstract's own definition decides."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, Mask, ranges, take, to_numpy
from udfs.terms.candidates import MAX_TERM_WORDS, sum_within
from udfs.terms.stemmed import Ngrams, Stemmed
from udfs.text.characters import plain_letters
from udfs.text.definitions import Definitions, find_definitions, find_uses
from udfs.text.words import Words

UNAMBIGUOUS_SHARE = 0.85  # of the definitions that an abbreviation has in a topic
COMPARED_LETTERS = 6  # so that electroencephalogram and electroencephalography are one meaning

Wording = tuple[str, ...]
"""How each word of a long form begins, in lower case."""


class Meaning(NamedTuple):
    wording: Wording
    is_assumed: bool
    """Whether it holds in an abstract that does not define the abbreviation."""


Meanings = Mapping[int, Meaning]
"""By the key of the abbreviation."""


def whole_definitions(words: Words) -> Definitions:
    """Find the definitions, with the word before the shortest long form if that belongs to it.

    It does if it is the Greek letter that opens the short form, or if two initials then spell the short form.

    >>> from udfs.text.tokens import tokenize
    >>> from udfs.text.words import read_words
    >>> text = "Both alpha-synuclein (α-syn) and beta amyloid precursor protein (APP) in colon cancer (CC)"
    >>> words = read_words(tokenize([text]))
    >>> found = whole_definitions(words)
    >>> words.texts(found.long_first, found.long_last).to_pylist()
    ['alpha-synuclein', 'amyloid precursor protein', 'colon cancer']
    """
    found = find_definitions(words)
    word_before = np.maximum(found.long_first - 1, 0)
    opens_with_greek = words.fit(found.short_first, r"^(?:\p{Greek}|(?i:alpha|beta|gamma))")
    is_its_greek_letter = opens_with_greek & words.forms.greek[words.code[word_before]]
    initials = (
        pc.utf8_slice_codeunits(words.lower.take(words.code[at]), 0, 1) for at in (word_before, found.long_last)
    )
    short = pc.utf8_lower(words.texts(found.short_first, found.short_last))
    is_its_initial = to_numpy(pc.equal(pc.binary_join_element_wise(*initials, ""), short))
    belongs = is_its_greek_letter | (is_its_initial & (found.long_first == found.long_last))
    return found._replace(long_first=found.long_first - (belongs & (words.following[word_before] == found.long_first)))


@dataclass(frozen=True)
class DefinedText:
    """Citations, and the abbreviations that each of them defines."""

    text: Stemmed

    @cached_property
    def definitions(self) -> Definitions:
        return whole_definitions(self.text.words)

    def wording(self, first: int, last: int) -> Wording:
        return tuple(self._beginnings[self.text.words.code[first : last + 1]])

    @cached_property
    def _beginnings(self) -> np.ndarray:
        stems = pc.utf8_lower(plain_letters(self.text.stem))
        return pc.utf8_slice_codeunits(stems, 0, COMPARED_LETTERS).to_numpy(zero_copy_only=False)

    def learn(self, merged: Mapping[int, Wording], acronyms: Ints) -> Meanings:
        """Give a meaning to the abbreviations that were `merged` with a long form, and to these other keys.

        A merged one is shown written out, so it is assumed only if the topic seldom defines it otherwise.
        One of the others is shown as it is, and means what it is most often defined as.
        """
        ngrams = self.text.find(np.array([*merged, *acronyms.tolist()], dtype=np.uint64), MAX_TERM_WORDS)
        defined_as: dict[int, Counter[Wording]] = defaultdict(Counter)
        for key, definition in sorted(
            set(zip(ngrams.key.tolist(), self._definition_at[ngrams.first].tolist(), strict=True))
        ):
            if definition != NOWHERE:
                defined_as[key][self._long_form(definition)] += 1
        meanings = dict.fromkeys(acronyms.tolist(), Meaning((), is_assumed=True))  # never defined: any meaning will do
        for key, times in defined_as.items():
            wording = merged.get(key) or times.most_common(1)[0][0]
            agreeing = sum(count for other, count in times.items() if mean_the_same(wording, other))
            meanings[key] = Meaning(wording, key not in merged or agreeing >= UNAMBIGUOUS_SHARE * times.total())
        return meanings

    def are_meant(self, ngrams: Ngrams, meanings: Meanings) -> Mask:
        """For each n-gram: does every abbreviation in it have its given meaning there?"""
        keys = np.array(list(meanings), dtype=np.uint64)
        uses = self.text.find(keys, MAX_TERM_WORDS)
        asked = list(zip(uses.key.tolist(), self._definition_at[uses.first].tolist(), strict=True))
        answer = {
            (key, definition): meanings[key].is_assumed
            if definition == NOWHERE
            else mean_the_same(meanings[key].wording, self._long_form(definition))
            for key, definition in set(asked)
        }
        agrees = np.array([answer[use] for use in asked], dtype=bool)
        wrong, right = (self._words_of(take(uses, some)) for some in (~agrees, agrees))
        # The LC of LC-MS may be wrong by itself, while LC-MS and "LC-MS assay" are right.
        holds_a_wrong_word = sum_within(wrong & ~right, ngrams) > 0
        is_a_wrong_use = np.isin(_identities(ngrams), _identities(take(uses, ~agrees)))
        return ~holds_a_wrong_word & ~is_a_wrong_use

    @cached_property
    def _definition_at(self) -> Ints:
        """For each word, the definition of the longest short form that it is part of, or `NOWHERE`."""
        uses = find_uses(self.text.words, self.definitions)
        definition_at = np.full(len(self.text.words.code), NOWHERE)
        lengths = uses.last - uses.first + 1
        for length in np.unique(lengths):
            some = take(uses, lengths == length)
            definition_at[ranges(some.first, some.last - some.first + 1)] = np.repeat(some.definition, length)
        return definition_at

    def _long_form(self, definition: int) -> Wording:
        return self.wording(self.definitions.long_first[definition], self.definitions.long_last[definition])

    def _words_of(self, ngrams: Ngrams) -> Mask:
        covered = np.zeros(len(self.text.words.code), dtype=bool)
        covered[ranges(ngrams.first, ngrams.last - ngrams.first + 1)] = True
        return covered


def mean_the_same(one: Wording, other: Wording) -> bool:
    """One long form has all the words of the other, or they begin alike and share half their words.

    >>> mean_the_same(("breast", "cancer"), ("breast", "carcin"))
    True
    >>> mean_the_same(("breast", "cancer"), ("bladder", "cancer"))
    False
    """
    shared, fewest = len(set(one) & set(other)), min(len(set(one)), len(set(other)))
    return shared == fewest or (one[0] == other[0] and 2 * shared >= fewest)


def _identities(ngrams: Ngrams) -> np.ndarray:
    return ngrams.key + ngrams.first.astype(np.uint64)
