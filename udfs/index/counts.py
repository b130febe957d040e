"""Counts many phrases, or finds many keys, in every record of a piece of the index.

The answer is a sparse matrix with a row for each phrase or key, and a column for each record.
"""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from udfs.arrays import Ints, to_numpy
from udfs.index.citations import ABSTRACT_WORDS, LETTER_OF_PATH, POSITION_BITS, WORD, key
from udfs.index.lookup import Entries, Lookup, Wanted
from udfs.index.postings import PLACE_BITS
from udfs.query.concordance import Places
from udfs.query.fields import WORD_FIELDS, QueryField
from udfs.query.words import Spellings

TEXT_LETTERS = [LETTER_OF_PATH[path] for path in WORD_FIELDS[QueryField.TITLE_ABSTRACT]]
"""They follow each other in the alphabet, so one range of keys finds a word in all these fields."""
FIELD_BITS = 2
ROW_SHIFT = FIELD_BITS + PLACE_BITS


class TextWords(Places):
    """Some words in the fields of `[tiab]`. A place is the record's row, the field, and the place in that field."""

    def __init__(self, lookup: Lookup, placed: Collection[str], alone: Collection[str]) -> None:
        """The words that stand `alone` are only counted, so their positions are not read."""
        self._places: dict[str, Ints] = {}
        for words, with_places in (sorted(placed), True), (sorted(set(alone) - set(placed)), False):
            found = lookup.each(list(map(_in_text, words)), with_places)
            self._places |= {word: _places(entries) for word, entries in zip(words, found, strict=True)}

    def rows(self, phrase: Sequence[str]) -> Ints:
        """The row of each occurrence, in order."""
        if len(phrase) == 1:
            return self._places[phrase[0]] >> ROW_SHIFT
        return self.with_phrase([(word,) for word in phrase]) >> (ROW_SHIFT - POSITION_BITS)

    def places(self, spellings: Spellings) -> Ints:
        [word] = spellings
        return self._places[word]

    def _texts(self, places: Ints) -> Ints:
        return places >> POSITION_BITS

    def _text_ends(self, places: Ints) -> Ints:
        return (self._texts(places) + 1) << POSITION_BITS


def count_rows(rows_of_terms: Sequence[Ints], records: int) -> csr_array:
    """How often each term is in each record, from the sorted rows of its occurrences.

    >>> count_rows([np.array([0, 2, 2]), np.array([], int), np.array([2])], records=3).toarray().tolist()
    [[1.0, 0.0, 2.0], [0.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
    """
    bounds = np.cumsum([0, *map(len, rows_of_terms)], dtype=np.int32)
    row = np.concatenate([bounds[:0], *rows_of_terms], dtype=np.int32, casting="same_kind")
    counts = csr_array((np.ones(len(row), np.float32), row, bounds), shape=(len(rows_of_terms), records))
    counts.sum_duplicates()
    return counts


def rows_having(lookup: Lookup, wanted: Sequence[Wanted]) -> list[Ints]:
    """For each, the sorted rows that have any of its keys. A row repeats if it has several."""
    return [np.sort(entries.rows(), kind="stable") for entries in lookup.each(wanted)]


def dates_of(lookup: Lookup, name: str, records: int) -> Ints:
    """One of `DATES` for each record, or 0."""
    entries = lookup.one(Wanted.beginning(key(name)))
    numbers = to_numpy(pc.utf8_slice_codeunits(entries.keys, len(key(name))).cast(pa.int32()))
    dates = np.zeros(records, np.int32)
    dates[entries.rows()] = np.repeat(numbers, entries.counts())
    return dates


def abstract_words(lookup: Lookup, records: int) -> Ints:
    """How many each record has."""
    entries, words = lookup.one(Wanted.exactly(key(ABSTRACT_WORDS)), with_places=True), np.zeros(records, np.int32)
    words[entries.rows()] = entries.places()
    return words


def _in_text(word: str) -> Wanted:
    return Wanted([(key(WORD, f"{word}\t{TEXT_LETTERS[0]}"), key(WORD, f"{word}\t{TEXT_LETTERS[-1]}"))])


def _places(entries: Entries) -> Ints:
    """
    >>> tau = {"key": ["word:tau\\tA", "word:tau\\tB"], "gaps": [[1], [0, 1]], "places": [[3], [7, 9]]}
    >>> places = _places(Entries(pa.table(tau))).tolist()
    >>> [(place >> ROW_SHIFT, place >> PLACE_BITS & 3, place & 15) for place in places]  # row, field, position
    [(0, 1, 7), (1, 0, 3), (1, 1, 9)]
    """
    places, counts = entries.rows(), entries.counts()
    places <<= ROW_SHIFT
    for name, end, count in zip(entries.keys.to_pylist(), np.cumsum(counts).tolist(), counts.tolist(), strict=True):
        places[end - count : end] += TEXT_LETTERS.index(name[-1]) << PLACE_BITS
    if "places" in entries.table.column_names:
        places += entries.places()
    places.sort(kind="stable")  # quick, since each field's are already in order
    return places
