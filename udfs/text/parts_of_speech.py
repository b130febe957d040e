"""The likeliest part of speech of each word alone: from Brill's lexicon (1992), or else from its ending."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, matches, to_numpy

MAX_WORD_BYTES = 60  # longer ones are sequences or addresses
SYMBOL = r"^\PL*\pL.*[\p{Lu}\pN]|^\pN.*\pL"  # APP, p53, 5-HT


class Part(IntEnum):
    OTHER = 0
    NOUN = 1
    ADJECTIVE = 2
    VERB = 3
    GERUND = 4
    PARTICIPLE = 5
    OPENER = 6
    """An article or a preposition, after which a noun phrase begins."""
    OF = 7
    MODIFIER = 8
    """A participle that stands as an adjective, which only its context can tell."""


PENN_TAGS = {
    **dict.fromkeys(["NN", "NNS", "NNP", "NNPS", "FW"], Part.NOUN),
    "JJ": Part.ADJECTIVE,
    **dict.fromkeys(["VB", "VBP", "VBZ"], Part.VERB),
    "VBG": Part.GERUND,
    **dict.fromkeys(["VBN", "VBD"], Part.PARTICIPLE),
    **dict.fromkeys(["DT", "IN", "PRP$"], Part.OPENER),
}
GUESSES = {
    Part.VERB: r"(ate|ify|i[sz]e)$",
    Part.PARTICIPLE: r"ed$",
    Part.ADJECTIVE: r"-|([ai]ble|al|ful|ient|ish|ive|less|ous|tic)$",
    Part.GERUND: r"ing$",
    Part.OTHER: r"ly$",
}
"""For a word that the lexicon lacks, the first that fits. If none does, it is a noun."""


def lexical_parts(spellings: pa.Array, stop_words: Sequence[str]) -> Ints:
    # In lower case, or the lexicon would take the words of a Title In Capitals for names.
    lower = pc.utf8_lower(spellings)
    words, parts = _lexicon()
    entry = to_numpy(pc.index_in(lower, words).fill_null(-1))
    guessed = np.select([matches(lower, pattern) for pattern in GUESSES.values()], list(GUESSES), Part.NOUN)
    part = np.where(entry >= 0, parts[entry], guessed).astype(np.int8)
    part[matches(spellings, SYMBOL)] = Part.NOUN
    stopped = to_numpy(pc.is_in(lower, pa.array(stop_words, pa.string())))
    part[stopped & (part != Part.OPENER)] = Part.OTHER
    part[to_numpy(pc.equal(lower, "of"))] = Part.OF
    part[~matches(spellings, r"\pL") | matches(spellings, r"^[a-z]$") & (part == Part.NOUN)] = Part.OTHER
    part[to_numpy(pc.binary_length(spellings)) > MAX_WORD_BYTES] = Part.OTHER
    return part


@cache
def _lexicon() -> tuple[pa.Array, Ints]:
    """The file is TextBlob's, which is not imported because it would load NLTK and take seconds."""
    file = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = file.read_text(encoding="utf-8").splitlines()
    tags = dict(line.split()[:2] for line in lines if line and not line.startswith(";;;"))
    return pa.array(list(tags)), np.array([PENN_TAGS.get(tag, Part.OTHER) for tag in tags.values()], dtype=np.int8)
