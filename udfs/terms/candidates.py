"""The n-grams that recur in a domain term's citations, and which of them can be terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from udfs.arrays import NOWHERE, Floats, Ints, Mask, concatenate, group_starts, matches, pair_keys, take, to_numpy
from udfs.terms.stemmed import Ngrams, Stemmed
from udfs.text.characters import HYPHENS
from udfs.text.definitions import Definitions
from udfs.text.english import WordClass
from udfs.text.parts_of_speech import lexical_parts
from udfs.text.stems import STOP_WORDS
from udfs.wordlists import packaged_word_list

MAX_TERM_WORDS = 6
BRACKETS = ["(", ")", "[", "]"]
FRAGMENT_SHARE = 0.7  # an n-gram that stands this often inside one longer term is a piece of it
SET_PHRASE_FIXITY, SET_PHRASE_CITATIONS = 0.6, 5  # of two words that "and" joins into one term
LEAST_DEFINITIONS = 2  # that make a term of a long form, whatever its words
AFFIX_SHARE = 0.85  # a word that is bound to another this often is an affix


class WordLists(NamedTuple):
    stop: Sequence[str] = STOP_WORDS
    framing: Sequence[str] = packaged_word_list(__package__, "framing_words.txt")
    general: Sequence[str] = packaged_word_list(__package__, "general_words.txt")


class Roles(NamedTuple):
    """What each word of the text can be in a term."""

    stop: Mask
    of: Mask
    link: Mask
    """It is "of" or "and", the stop words that may stand inside a term."""
    outside: Mask
    """A framing word, a verb or an adverb. Only a hyphen makes it part of a term."""
    general: Mask
    """It names no subject by itself."""
    number: Mask
    modifier: Mask


@dataclass(frozen=True)
class TermCandidates:
    """The n-grams that two or more citations hold. N-grams with one key are one candidate."""

    text: Stemmed
    roles: Roles
    ngrams: Ngrams
    """Every occurrence, by length and then by place."""
    of_ngram: Ints
    citations: Ints

    def __len__(self) -> int:
        return len(self.citations)

    @cached_property
    def occurrences(self) -> Ints:
        return np.bincount(self.of_ngram, minlength=len(self))

    @cached_property
    def example(self) -> Ngrams:
        """An occurrence of each, with as many words as it mostly has: IL6 and IL-6 are one candidate."""
        reach = self.ngrams.last - self.ngrams.first
        lengths = np.bincount(self.of_ngram * MAX_TERM_WORDS + reach, minlength=len(self) * MAX_TERM_WORDS)
        usual = np.flatnonzero(reach == lengths.reshape(-1, MAX_TERM_WORDS).argmax(axis=1)[self.of_ngram])
        one = np.zeros(len(self), dtype=np.int64)
        np.maximum.at(one, self.of_ngram[usual], usual)
        return take(self.ngrams, one)

    @cached_property
    def ends_phrase(self) -> Mask:
        """For each occurrence: does what follows show that no longer term goes on from it?"""
        words, roles = self.text.words, self.roles
        apart = (roles.stop | roles.outside) & ~words.hyphenated
        return ((words.following == NOWHERE) | apart[words.following])[self.ngrams.last]

    @cached_property
    def fixity(self) -> Floats:
        """Near 1 where neither the first word nor the last stands anywhere else, as in "quality of life"."""
        (first, last, _), occurrences = self.example, self.occurrences
        commoner = np.maximum(occurrences[self.at(first, first)], occurrences[self.at(last, last)])
        return occurrences / np.maximum(commoner, occurrences)

    def times_abbreviated(self, definitions: Definitions) -> Ints:
        """For each, the definitions whose long form it is."""
        long_form = self.at(definitions.long_first, definitions.long_last)
        return np.bincount(long_form[long_form != NOWHERE], minlength=len(self))

    def share(self, marked_ngrams: Mask) -> Floats:
        return np.bincount(self.of_ngram[marked_ngrams], minlength=len(self)) / self.occurrences

    def at(self, first: Ints, last: Ints) -> Ints:
        """The candidate that reaches from each first word to its last, or `NOWHERE`."""
        if not len(self):
            return np.full(len(first), NOWHERE)
        wanted = _places(first, last)
        ngram = np.minimum(np.searchsorted(self._places, wanted), len(self.of_ngram) - 1)
        return np.where(self._places[ngram] == wanted, self.of_ngram[ngram], NOWHERE)

    @cached_property
    def _places(self) -> Ints:
        return _places(self.ngrams.first, self.ngrams.last)


def find_candidates(text: Stemmed, lists: WordLists) -> TermCandidates:
    words, roles = text.words, _word_roles(text, lists)
    before_bracket = words.among(BRACKETS)[words.token_code(words.token + 1)]  # "APP) processing" is no term
    text = replace(text, words=replace(words, following=np.where(before_bracket, NOWHERE, words.following)))
    first = np.flatnonzero(~roles.stop).astype(np.int32)
    grown = text.grow(first, MAX_TERM_WORDS, passable=~roles.stop | roles.link)
    ngrams = concatenate([take(ngrams, ~roles.stop[ngrams.last]) for ngrams in grown])
    distinct = to_numpy(pa.array(ngrams.key).dictionary_encode().indices)
    citations = count_rows(distinct, text.words.row[ngrams.first])
    recurs = citations > 1
    kept = recurs[distinct]
    of_ngram = (np.cumsum(recurs, dtype=np.int32) - 1)[distinct[kept]]
    return TermCandidates(text, roles, take(ngrams, kept), of_ngram, citations[recurs])


def is_nominal(candidates: TermCandidates, abbreviated: Ints) -> Mask:
    """Can it name one thing? A noun phrase with no framing word can, and so can whatever authors abbreviate."""
    is_phrase = _is_noun_phrase(candidates) & ~_is_affix(candidates) & ~_is_two_things(candidates)
    return is_phrase | (abbreviated >= LEAST_DEFINITIONS)


def _is_noun_phrase(candidates: TermCandidates) -> Mask:
    words, roles, ngrams = candidates.text.words, candidates.roles, candidates.ngrams
    before_hyphen = np.append(words.hyphenated, False)[words.following]
    is_word = ~roles.number & (words.forms.length[words.code] > 1)  # neither 25 nor "b.i.d" is a term
    dose = roles.number & words.among(["."])[words.token_code(words.token + 1)] & (words.following != NOWHERE)
    nominal = (
        (sum_within((roles.outside & ~words.hyphenated) | dose, ngrams) == 0)
        & (sum_within(is_word, ngrams) > 0)
        & ~(roles.outside | (roles.number & ~before_hyphen))[ngrams.first]
        & ~roles.outside[ngrams.last]
    )
    nouns = candidates.share(~roles.modifier[ngrams.last] | candidates.ends_phrase)
    return (candidates.share(nominal) >= 0.5) & (nouns > 0)


def _is_affix(candidates: TermCandidates) -> Mask:
    """Like "anti", the "peri" of "peri- and postnatal", or beta. Tau is a Greek letter too, but often stands free."""
    words, roles, ngrams = candidates.text.words, candidates.roles, candidates.ngrams
    before_joiner = words.among([*HYPHENS, "_"])[words.token_code(words.token + 1)]
    follows_a_word = np.roll(~roles.stop & ~roles.outside & (words.following != NOWHERE), 1)
    is_bound = before_joiner | (words.forms.greek[words.code] & (words.hyphenated | follows_a_word))
    return candidates.share((ngrams.first == ngrams.last) & is_bound[ngrams.first]) >= AFFIX_SHARE


def _is_two_things(candidates: TermCandidates) -> Mask:
    """It holds "and", and is no set phrase such as "head and neck"."""
    roles = candidates.roles
    is_set_phrase = (candidates.fixity >= SET_PHRASE_FIXITY) & (candidates.citations >= SET_PHRASE_CITATIONS)
    return (sum_within(roles.link & ~roles.of, candidates.example) > 0) & ~is_set_phrase


def is_whole(candidates: TermCandidates, nominal: Mask) -> Mask:
    """Is it more than a piece of a longer term, such as "precursor protein" or the "secretase" of γ-secretase?"""
    example, occurrences = candidates.example, candidates.occurrences
    words, reach = candidates.text.words, example.last - example.first
    bags = sum_within(words.forms.folded.value[words.code] * ~candidates.roles.link, example)
    bag = np.unique(bags, return_inverse=True)[1]
    in_any_order = np.bincount(bag, occurrences * nominal)[bag]
    most = np.zeros(len(candidates) + 1)
    for start, end in combinations_with_replacement(range(MAX_TERM_WORDS), 2):
        longer = np.flatnonzero(nominal & (reach >= end) & (reach > end - start))
        piece = candidates.at(example.first[longer] + start, example.first[longer] + end)
        np.maximum.at(most, piece, in_any_order[longer])
    after_hyphen = candidates.share(candidates.text.words.hyphenated[candidates.ngrams.first])
    return np.maximum(most[:-1] / occurrences, after_hyphen) < FRAGMENT_SHARE


def sum_within(values: np.ndarray, ngrams: Ngrams) -> Ints:
    """The sum over each n-gram's words."""
    before = np.insert(np.cumsum(values), 0, 0)
    return before[ngrams.last + 1] - before[ngrams.first]


def count_rows(key: Ints, row: Ints, keys: int = 0) -> Ints:
    """For each key, the different rows in which it occurs."""
    pairs = np.sort(pair_keys(key, row))
    return np.bincount(pairs[group_starts(pairs)] >> 32, minlength=keys)


def _places(first: Ints, last: Ints) -> Ints:
    return pair_keys(last - first, first)


def _word_roles(text: Stemmed, lists: WordLists) -> Roles:
    spellings = text.words.tokens.words
    repeated = np.bincount(text.words.code, minlength=len(spellings)) > 1
    # A spelling that is seen once passes as a noun.
    part = np.where(repeated, lexical_parts(spellings, lists.stop), WordClass.NOUN)
    # The tagger takes "glutamate" for a verb by its ending, so only inflected verbs are believed.
    verb = (part == WordClass.VERB) & matches(spellings, "s$")
    adverb = (part == WordClass.OTHER) & matches(spellings, r"[^a]ly$")
    outside, number = text.stem_among(lists.framing) | verb | adverb, ~matches(spellings, r"\pL")
    roles = Roles(
        stop=text.stop,
        of=text.words.among(["of"]),
        link=text.words.among(["of", "and"]),
        outside=outside,
        general=text.stem_among(lists.general) | outside | number | text.stop,
        number=number,
        modifier=(part == WordClass.ADJECTIVE) | (part == WordClass.PARTICIPLE),
    )
    return take(roles, text.words.code)
