"""Finds words and phrases in a piece of the index."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from udfs.arrays import Ints
from udfs.index.citations import LETTER_OF_PATH, OVERLONG, POSITION_BITS, WORD, WORD_PATHS, key
from udfs.index.lookup import Entries, Lookup, Wanted
from udfs.index.postings import PLACE_BITS
from udfs.query.concordance import Places
from udfs.query.conditions import Phrase
from udfs.query.words import WILDCARD, Spellings

ROW_BITS = 24


def overlong_rows(lookup: Lookup) -> Ints:
    """The records with a text too long for its words to have places. The index lacks that text."""
    return lookup.one(Wanted.beginning(key(OVERLONG))).rows()


class _Word(NamedTuple):
    """A spelling in some fields."""

    spelling: str
    paths: tuple[str, ...]

    def wanted(self) -> Wanted:
        """Its keys, and perhaps those of the same spelling in other fields."""
        beginning, wildcard, rest = self.spelling.partition(WILDCARD)
        if rest:
            return Wanted.like([key(WORD, f"{self.spelling}\t{WILDCARD}")])
        if wildcard:
            return Wanted.beginning(key(WORD, beginning))
        keys = [key(WORD, f"{self.spelling}\t{LETTER_OF_PATH[path]}") for path in self.paths]
        return Wanted([(min(keys), max(keys))])

    def own(self, entries: Entries) -> Entries:
        is_own = np.zeros(len(LETTER_OF_PATH), bool)
        is_own[[WORD_PATHS.index(path) for path in self.paths]] = True
        return entries.among(is_own[_fields(entries)])


def _words_of(phrase: Phrase) -> list[_Word]:
    return [_Word(spelling, phrase.paths) for spellings in phrase.words for spelling in spellings]


def _fields(entries: Entries) -> Ints:
    """The place in `WORD_PATHS` of each key's field.

    >>> import pyarrow as pa
    >>> _fields(Entries(pa.table({"key": ["word:tau\\tA", "word:tauopathy\\tC"]}))).tolist()
    [0, 2]
    """
    keys = entries.keys
    if not len(keys):
        return np.zeros(0, np.int64)
    _, offsets, characters = keys.buffers()
    ends = np.frombuffer(offsets, np.int32)[keys.offset + 1 :][: len(keys)]
    return np.frombuffer(characters, np.uint8)[ends - 1].astype(np.int64) - ord("A")


@dataclass(frozen=True)
class IndexedWords:
    entries: Mapping[_Word, Entries]

    @classmethod
    def read(cls, lookup: Lookup, phrases: Sequence[Phrase]) -> Self:
        """All their words at once. One that only stands alone needs no places."""
        sought = {word for phrase in phrases for word in _words_of(phrase)}
        placed = {word for phrase in phrases if phrase.words[1:] for word in _words_of(phrase)}
        entries: dict[_Word, Entries] = {}
        for words, with_places in (list(placed), True), (list(sought - placed), False):
            found = lookup.each([word.wanted() for word in words], with_places)
            entries |= {word: word.own(some) for word, some in zip(words, found, strict=True)}
        return cls(entries)

    def rows(self, phrase: Phrase) -> Ints:
        """The row of each occurrence."""
        if len(phrase.words) == 1:
            return np.concatenate([self.entries[word].rows() for word in _words_of(phrase)])
        field_and_row = phrase.texts(_Fields(self.entries, phrase.paths)) >> (PLACE_BITS - POSITION_BITS)
        return field_and_row % (1 << ROW_BITS)


@dataclass(frozen=True)
class _Fields(Places):
    """The words in some fields. Here a place is a posting with the number of its field before it."""

    entries: Mapping[_Word, Entries]
    paths: tuple[str, ...]

    def places(self, spellings: Spellings) -> Ints:
        by_spelling = [
            entries.postings() + np.repeat(_fields(entries) << (ROW_BITS + PLACE_BITS), entries.counts())
            for entries in (self.entries[_Word(spelling, self.paths)] for spelling in spellings)
        ]
        return np.sort(np.concatenate(by_spelling), kind="stable")  # quick, since each array is already sorted

    def _texts(self, places: Ints) -> Ints:
        return places >> POSITION_BITS

    def _text_ends(self, places: Ints) -> Ints:
        return (self._texts(places) + 1) << POSITION_BITS
