"""Finds a query's phrases in some texts. The texts are gone through once, however many words the query has."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, is_in_sorted, to_numpy
from udfs.query.words import WILDCARD, Spellings, like
from udfs.text.phrases import FoldedWords

MAX_SIEVE_CHARACTERS = 2_000  # a longer pattern is slow, and filters out little

_WIDE_LETTER = r"[^\x00-\x7f\pP\pS\pZ\pC]"
_NO_PLACES = np.zeros(0, dtype=np.int64)


class Places(ABC):
    """Where words lie, as numbers that rise by one from each word of a text to the next."""

    @abstractmethod
    def places(self, spellings: Spellings) -> Ints:
        """In order."""

    @abstractmethod
    def _texts(self, places: Ints) -> Ints: ...

    @abstractmethod
    def _text_ends(self, places: Ints) -> Ints: ...

    def with_phrase(self, phrase: Sequence[Spellings]) -> Ints:
        """The texts that have these words side by side and in order."""
        (offset, rarest), *others = sorted(enumerate(map(self.places, phrase)), key=lambda word: len(word[1]))
        starts = rarest - offset
        for offset, places in others:
            starts = starts[is_in_sorted(starts + offset, places)]
        return self._texts(starts[starts + len(phrase) <= self._text_ends(starts)])

    def with_words_near(self, phrase: Sequence[Spellings], within: int) -> Ints:
        """The texts that have these words in any order, with at most `within` others among them."""
        needed = [(self.places(spellings), count) for spellings, count in Counter(phrase).items()]
        starts = np.concatenate([places for places, _ in needed])
        ends = np.minimum(starts + len(phrase) + within, self._text_ends(starts))
        enough = [np.searchsorted(places, ends) - np.searchsorted(places, starts) >= count for places, count in needed]
        return self._texts(starts[np.all(enough, axis=0)])


class Concordance(Places):
    """The places of some words in some texts, whose words are counted from 0 through all of them.

    >>> texts = FoldedWords.of(["tau binds tau", "tau bound", "it binds"])
    >>> concordance = Concordance(texts, ["tau", "b*nd*"])
    >>> concordance.places(("tau",)).tolist(), concordance.places(("b*nd*",)).tolist()
    ([0, 2, 3], [1, 4, 6])
    >>> concordance.with_phrase([("b*nd*",), ("tau",)]).tolist()  # not from one text into the next
    [0]
    """

    def __init__(self, texts: FoldedWords, spellings: Sequence[str]) -> None:
        self._bounds = texts.bounds
        patterns = [spelling for spelling in spellings if WILDCARD in spelling]
        words_of = {pattern: np.flatnonzero(like(texts.distinct, [pattern])).tolist() for pattern in patterns}
        plain = np.flatnonzero(like(texts.distinct, [spelling for spelling in spellings if WILDCARD not in spelling]))
        for word, spelling in zip(plain.tolist(), texts.distinct.take(plain).to_pylist(), strict=True):
            words_of.setdefault(spelling, []).append(word)
        self._words_of = words_of
        """Indices into `texts.distinct`, where "Tau" and "tau" are two words with one spelling."""

        is_sought = np.zeros(len(texts.distinct), dtype=bool)
        is_sought[[word for words in words_of.values() for word in words]] = True
        places = np.flatnonzero(is_sought.take(texts.word)) if is_sought.any() else _NO_PLACES
        self._places_by_word = places[np.argsort(texts.word[places], kind="stable")]
        self._first_of_word = np.append(0, np.bincount(texts.word[places], minlength=len(is_sought)).cumsum())

    def places(self, spellings: Spellings) -> Ints:
        words, first = {word for one in spellings for word in self._words_of.get(one, ())}, self._first_of_word
        places = [self._places_by_word[first[word] : first[word + 1]] for word in words]
        return np.sort(np.concatenate(places)) if places else _NO_PLACES

    def _texts(self, places: Ints) -> Ints:
        return np.searchsorted(self._bounds, places, side="right") - 1

    def _text_ends(self, places: Ints) -> Ints:
        return self._bounds[self._texts(places) + 1]


@dataclass(frozen=True)
class Sieve:
    """Filters out the texts that cannot have any of some phrases, several times quicker than tokenizing them.

    A text passes if it has the letters of a phrase's longest word, or a letter outside ASCII, which may fold to any.
    """

    pattern: str

    @classmethod
    def of(cls, phrases: Iterable[Sequence[Spellings]]) -> "Sieve":
        clues = {clue for phrase in phrases for clue in max(map(_clues, phrase), key=lambda word: min(map(len, word)))}
        pattern = "|".join([_WIDE_LETTER, *map(re.escape, sorted(clues))])
        return cls(pattern if len(pattern) <= MAX_SIEVE_CHARACTERS else "")

    def passes(self, texts: pa.Array) -> Mask:
        return to_numpy(pc.match_substring_regex(pc.ascii_lower(texts), self.pattern))


def _clues(word: Spellings) -> list[str]:
    """Of each spelling, its longest stretch of letters without a wildcard."""
    return [max(spelling.split(WILDCARD), key=len) for spelling in word]


class Sought(NamedTuple):
    """The words to search for, gathered from all the phrases of a query."""

    sieve: Sieve
    spellings: tuple[str, ...]

    @classmethod
    def of(cls, phrases: Sequence[Sequence[Spellings]]) -> "Sought":
        return cls(Sieve.of(phrases), tuple({spelling for phrase in phrases for word in phrase for spelling in word}))
