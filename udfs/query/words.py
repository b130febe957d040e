"""The words of some texts in order, and the search for phrases among them. Punctuation never counts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, to_numpy
from udfs.text.phrases import FoldedWords, phrase_keys

WILDCARD = "*"
Spellings = tuple[str, ...]
"""The ways in which one word of a term may be written. Each may hold wildcards."""

MAX_SIEVE_CHARACTERS = 2_000  # a longer pattern is slow, and holds back little

_WIDE_LETTER = r"[^\x00-\x7f\pP\pS\pZ\pC]"
_WILDCARD_LETTER = "ǂ"  # stands in for the wildcard, so that the tokenizer leaves it in its word
_STAR = re.compile(r"(?<=\w)\*+(?!\d)|(?<![\w*])\*+(?=[^\W\d])")  # the star of CYP2D6*4 is punctuation


class Words(FoldedWords):
    def with_phrase(self, phrase: Sequence[Spellings]) -> Ints:
        """The texts that have these words side by side and in order."""
        starts = self._places(phrase[0])
        starts = starts[starts + len(phrase) <= self._text_ends(starts)]
        for offset, spellings in enumerate(phrase[1:], 1):
            starts = starts[like(self.distinct.take(self.word[starts + offset]), spellings)]
        return self._texts(starts)

    def with_words_near(self, phrase: Sequence[Spellings], within: int) -> Ints:
        """The texts that have these words in any order, with at most `within` others among them."""
        needed = [(self._places(spellings), count) for spellings, count in Counter(phrase).items()]
        starts = np.concatenate([places for places, _ in needed])
        ends = np.minimum(starts + len(phrase) + within, self._text_ends(starts))
        enough = [np.searchsorted(places, ends) - np.searchsorted(places, starts) >= count for places, count in needed]
        return self._texts(starts[np.all(enough, axis=0)])

    def _places(self, spellings: Spellings) -> Ints:
        wanted = like(self.distinct, spellings)
        return np.flatnonzero(wanted.take(self.word) if wanted.any() else [])

    def _texts(self, places: Ints) -> Ints:
        return np.searchsorted(self.bounds, places, side="right") - 1

    def _text_ends(self, places: Ints) -> Ints:
        return self.bounds[self._texts(places) + 1]


@dataclass(frozen=True)
class Sieve:
    """Holds back the texts that cannot have any of some phrases, several times quicker than splitting them.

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
    """Of each spelling, its longest run of letters without a wildcard."""
    return [max(spelling.split(WILDCARD), key=len) for spelling in word]


def like(strings: pa.Array, spellings: Sequence[str]) -> Mask:
    """Which of these folded words or keys have one of the spellings?"""
    found = pc.is_in(strings, pa.array(spellings, pa.string()))
    for pattern in (spelling for spelling in spellings if WILDCARD in spelling):
        found = pc.or_(found, pc.match_like(strings, pattern.replace(WILDCARD, "%")))
    return to_numpy(found)


def key_of(term: str) -> str:
    """A term's words, folded, with a space between. Its wildcards stay."""
    [key] = phrase_keys([_STAR.sub(_WILDCARD_LETTER, term)]).to_pylist()
    return " ".join(key.replace(_WILDCARD_LETTER, WILDCARD).split())
