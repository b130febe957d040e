"""The likeliest part of speech of each word alone: from Brill's lexicon (1992), or else from its ending."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, matches, to_numpy
from udfs.text.english import EnglishWords, WordClass, english_words

MAX_WORD_BYTES = 60  # longer ones are sequences or addresses
SYMBOL = r"^\PL*\pL.*[\p{Lu}\pN]|^\pN.*\pL"  # APP, p53, 5-HT


GUESSES = {
    WordClass.VERB: r"(ate|ify|i[sz]e)$",
    WordClass.PARTICIPLE: r"ed$",
    WordClass.ADJECTIVE: r"-|([ai]ble|al|ful|ient|ish|ive|less|ous|tic)$",
    WordClass.GERUND: r"ing$",
    WordClass.OTHER: r"ly$",
}
"""For a word that the lexicon lacks, the first that fits. If none does, it is a noun."""


def lexical_parts(spellings: pa.Array, stop_words: Sequence[str], english: EnglishWords | None = None) -> Ints:
    # In lower case, or the lexicon would take the words of a Title In Capitals for names.
    lower = pc.utf8_lower(spellings)
    words, parts = english or english_words()
    entry = to_numpy(pc.index_in(lower, words).fill_null(-1))
    guessed = np.select([matches(lower, pattern) for pattern in GUESSES.values()], list(GUESSES), WordClass.NOUN)
    part = np.where(entry >= 0, parts[entry], guessed).astype(np.int8)
    part[matches(spellings, SYMBOL)] = WordClass.NOUN
    stopped = to_numpy(pc.is_in(lower, pa.array(stop_words, pa.string())))
    part[stopped & (part != WordClass.OPENER)] = WordClass.OTHER
    part[to_numpy(pc.equal(lower, "of"))] = WordClass.OF
    part[~matches(spellings, r"\pL") | matches(spellings, r"^[a-z]$") & (part == WordClass.NOUN)] = WordClass.OTHER
    part[to_numpy(pc.binary_length(spellings)) > MAX_WORD_BYTES] = WordClass.OTHER
    return part
