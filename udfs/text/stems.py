"""Porter stems and stop words, worked out once for each distinct word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from udfs.arrays import Ints, to_numpy
from udfs.text.tokens import Tokens
from udfs.wordlists import packaged_word_list

STOP_WORDS = tuple(packaged_word_list(__package__, "stop_words.txt"))
NO_STEM = -1


class Stems(NamedTuple):
    values: pa.Array
    """The distinct stems, sorted."""
    of_word: Ints
    """For each of `Tokens.words`, its index in `values`; `NO_STEM` for stop words and punctuation."""


def stem_words(tokens: Tokens, stop_words: Sequence[str] = STOP_WORDS) -> Stems:
    lower = pc.utf8_lower(tokens.words)
    stopped = to_numpy(pc.is_in(lower, pa.array(stop_words, pa.string())))
    kept = np.flatnonzero(tokens.is_word & ~stopped)
    distinct = lower.take(kept).dictionary_encode()
    stemmer = Stemmer.Stemmer("porter", 0)  # the words are distinct, so its cache would only cost time
    stems = pa.array(stemmer.stemWords(distinct.dictionary.to_pylist()), pa.string())
    values = pc.unique(stems).sort()
    of_word = np.full(len(lower), NO_STEM, dtype=np.int32)
    of_word[kept] = to_numpy(pc.index_in(stems, values).take(distinct.indices))
    return Stems(values, of_word)
