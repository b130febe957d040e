"""English words and the likeliest class of each, from the lexicon of Brill's tagger (1992) that TextBlob ships.

That lexicon is under the MIT licence, and has words from Gimpel et al. (2011) under CC BY 3.0.
"""

import hashlib
import os
import re
import tempfile
from contextlib import suppress
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, parent_rows
from udfs.errors import InputError

CHECKSUM = "dbbd1d27030cefd32174dd16afda3c54"
"""Of the listing. Mentions rest on it, so with another the stages `vocabulary` and `annotate` need new versions."""


class WordClass(IntEnum):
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
    WordClass.NOUN: ["NN", "NNS", "NNP", "NNPS", "FW"],
    WordClass.ADJECTIVE: ["JJ"],
    WordClass.VERB: ["VB", "VBP", "VBZ"],
    WordClass.GERUND: ["VBG"],
    WordClass.PARTICIPLE: ["VBN", "VBD"],
    WordClass.OPENER: ["DT", "IN", "PRP$"],
    WordClass.OTHER: [],
}


class EnglishWords(NamedTuple):
    words: pa.Array
    """In lower case."""
    classes: Ints


@cache
def english_words() -> EnglishWords:
    lines = pc.split_pattern(pa.array(_listing().decode().split("\n")), " ")
    return EnglishWords(lines.flatten(), np.array(list(PENN_TAGS), dtype=np.int8)[parent_rows(lines)])


def _listing() -> bytes:
    """A line of words for each class. TextBlob takes two seconds to import, so a machine keeps a copy of this."""
    copy = Path(tempfile.gettempdir(), f"citemill-{os.getuid()}-{CHECKSUM}.words")
    with suppress(OSError):
        if _checksum(listing := copy.read_bytes()) == CHECKSUM:
            return listing
    listing = _from_textblob()
    if _checksum(listing) != CHECKSUM:
        raise InputError("This TextBlob has another lexicon than citemill was made for. Install textblob 0.20.")
    with suppress(OSError), tempfile.TemporaryDirectory(dir=copy.parent) as scratch:
        Path(scratch, copy.name).write_bytes(listing)
        Path(scratch, copy.name).replace(copy)
    return listing


def _from_textblob() -> bytes:
    from textblob.en import lexicon

    class_of_tag = {tag: word_class for word_class, tags in PENN_TAGS.items() for tag in tags}
    words_of: dict[WordClass, list[str]] = {word_class: [] for word_class in PENN_TAGS}
    for word, tag in sorted(lexicon.items()):
        if re.fullmatch(r"[a-z][a-z'-]*", word):
            words_of[class_of_tag.get(tag, WordClass.OTHER)].append(word)
    return "\n".join(map(" ".join, words_of.values())).encode()


def _checksum(listing: bytes) -> str:
    return hashlib.sha256(listing).hexdigest()[:32]
