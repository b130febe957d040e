"""Where sentences end, judged from the tokens around each full stop."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, to_numpy
from udfs.wordlists import packaged_word_list

ABBREVIATIONS = packaged_word_list(__package__, "abbreviations.txt")


def sentence_openers(words: pa.Array, word: Ints, glued: Mask, bounds: Ints) -> Ints:
    """The tokens that follow the end of a sentence."""

    def among(tokens: Ints, spellings: list[str]) -> Mask:
        return to_numpy(pc.is_in(words, pa.array(spellings))).take(word[tokens])

    def matching(tokens: Ints, pattern: str) -> Mask:
        used = pa.array(word[tokens]).dictionary_encode()
        return to_numpy(pc.match_substring_regex(words.take(used.dictionary), pattern)).take(used.indices)

    stop = np.flatnonzero(to_numpy(pc.is_in(words, pa.array([".", "?", "!"]))).take(word))
    text = np.searchsorted(bounds, stop, side="right")
    first, last = bounds[text - 1], bounds[text] - 1

    def at(tokens: Ints) -> Ints:
        return np.clip(tokens, first, last)  # a neighbouring text must have no say

    before, after = at(stop - 1), at(stop + 1)
    closed = glued[after] & among(after, [")", "]", '"', "'", "”", "’"])
    opener = at(stop + 1 + closed)
    bracketed = among(opener, ["(", "[", '"', "'", "“", "‘"])
    # "mRNA", "p53" and "β-Amyloid" open sentences; the "coli" of "E. coli" does not.
    reads_as_opening = matching(at(opener + bracketed), r"[\p{Lu}\p{Nd}\p{Greek}]")
    dotted_initials = matching(before, r"^\pL$") & among(at(stop - 2), ["."]) & glued[before]
    abbreviated = among(before, ABBREVIATIONS) | dotted_initials
    return opener[(opener > stop) & ~glued[opener] & reads_as_opening & ~abbreviated]
