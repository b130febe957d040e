"""Splits a batch of texts into tokens with array operations, never looping over the text in Python.

A token is a string of letters and digits, or one punctuation mark: "IL-6" is three tokens, the last two
glued to the one before. Each distinct spelling is kept once, so later work is done per word.
"""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, matches, ranges, to_numpy, whole
from udfs.text.characters import APOSTROPHES, HYPHENS
from udfs.text.sentences import sentence_openers

SPACE, LETTER, MARK = 0, 1, 2  # `_token_starts` relies on these values


@dataclass(frozen=True)
class Tokens:
    """Parallel arrays with an item per token, in reading order. Offsets are computed on first use."""

    texts: pa.Array
    words: pa.Array
    """The distinct spellings, in their own letter case."""
    word: Ints
    """Each token's index in `words`."""
    bounds: Ints
    """Text i holds tokens `bounds[i]` to `bounds[i + 1]`, end exclusive."""
    byte_start: Ints
    """Where each token begins in the UTF-8 of all the texts, end to end."""
    title_bytes: Ints | None = None

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def row(self) -> Ints:
        """The text that each token lies in."""
        return np.repeat(np.arange(len(self.texts), dtype=np.int32), np.diff(self.bounds))

    @cached_property
    def is_word(self) -> Mask:
        """For each of `words`: is it letters or digits, and not a punctuation mark?"""
        is_word, wide = to_numpy(pc.ascii_is_alnum(self.words)), ~to_numpy(pc.string_is_ascii(self.words))
        if wide.any():  # the pattern is slow to compile and to match
            is_word[wide] = matches(self.words.filter(wide), r"[\pL\pN]")
        return is_word

    @cached_property
    def byte_end(self) -> Ints:
        return self.byte_start + to_numpy(pc.binary_length(self.words)).take(self.word)

    @cached_property
    def start(self) -> Ints:
        """Each token's offset in its own text, in code points."""
        data, offsets = _utf8(self.texts)
        continuations = np.flatnonzero((data & 0xC0) == 0x80)
        # Both are sorted, so placing the few continuation bytes among the tokens is the cheap direction.
        passed = np.bincount(np.searchsorted(self.byte_start, continuations), minlength=len(self) + 1)
        text_start = offsets - np.searchsorted(continuations, offsets)
        return (self.byte_start - np.cumsum(passed[:-1]) - text_start[self.row]).astype(np.int32)

    @cached_property
    def end(self) -> Ints:
        return self.start + to_numpy(pc.utf8_length(self.words)).take(self.word)

    @cached_property
    def glued(self) -> Mask:
        """Does the token follow the one before it with no space between?"""
        glued = np.zeros(len(self) + 1, dtype=bool)
        glued[1:-1] = self.byte_start[1:] == self.byte_end[:-1]
        glued[self.bounds] = False
        return glued[:-1]

    @cached_property
    def inner_hyphens(self) -> Ints:
        """The hyphens that have no space on either side."""
        return self._inner(HYPHENS)

    @cached_property
    def possessive_endings(self) -> Ints:
        """The tokens that are the s of "Crohn's"."""
        ending = self._inner(APOSTROPHES) + 1
        return ending[self.spelled(["s", "S"])[self.word[ending]]]

    def _inner(self, marks: list[str]) -> Ints:
        mark = np.flatnonzero(self.spelled(marks).take(self.word[:-1]))
        return mark[self.glued[mark] & self.glued[mark + 1]]

    def spelled(self, spellings: list[str]) -> Mask:
        """For each of `words`: is it exactly one of these?"""
        return to_numpy(pc.is_in(self.words, pa.array(spellings, pa.string())))

    @cached_property
    def abstract_start(self) -> Ints:
        """For each text, its first token after the title."""
        if self.title_bytes is None:
            return self.bounds[:-1]
        return np.searchsorted(self.byte_start, _utf8(self.texts)[1][:-1] + self.title_bytes)

    @cached_property
    def sentence_bounds(self) -> Ints:
        """Sentence i of the batch holds tokens `sentence_bounds[i]` to `sentence_bounds[i + 1]`."""
        opens = np.zeros(len(self) + 1, dtype=bool)
        for openers in (
            self.bounds,
            self.abstract_start,
            sentence_openers(self.words, self.word, self.glued, self.bounds),
        ):
            opens[openers] = True
        return np.flatnonzero(opens)

    @cached_property
    def sentence(self) -> Ints:
        """The sentence that each token lies in, numbered through the batch."""
        lengths = np.diff(self.sentence_bounds)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    def spans(self, first: Ints, last: Ints) -> pa.Array:
        """The text as written from each first token to its last, inclusive."""
        starts = self.byte_start[first]
        lengths = self.byte_end[last] - starts
        return _strings(_utf8(self.texts)[0][ranges(starts, lengths)], np.append(0, np.cumsum(lengths)))

    def sentence_texts(self, sentences: Ints) -> pa.Array:
        return self.spans(self.sentence_bounds[sentences], self.sentence_bounds[sentences + 1] - 1)


def citation_texts(citations: pa.Table) -> pa.Array:
    """Title, space, abstract: the text that every offset refers to."""
    return whole(pc.binary_join_element_wise(citations["title"], citations["abstract"], " "))


def tokenize_citations(citations: pa.Table) -> Tokens:
    """Tokenize each title and abstract. A sentence always ends where the title does."""
    return tokenize(citation_texts(citations), to_numpy(pc.binary_length(citations["title"])))


def tokenize(texts: pa.Array | pa.ChunkedArray | list[str], title_bytes: Ints | None = None) -> Tokens:
    strings = pa.array(texts, pa.string()) if isinstance(texts, list) else whole(texts).fill_null("")
    data, offsets = _utf8(strings)
    byte_start = _token_starts(data, offsets)
    # A token taken with the space after it is a view of the text, so only the distinct ones are ever copied.
    padded = _strings(data, np.append(byte_start, len(data))).dictionary_encode()
    words = _without_spaces(padded.dictionary).dictionary_encode()
    word = to_numpy(words.indices.take(padded.indices))
    return Tokens(strings, words.dictionary, word, np.searchsorted(byte_start, offsets), byte_start, title_bytes)


def _token_starts(data: np.ndarray, offsets: Ints) -> Ints:
    kind, continuations = _byte_kinds(data)
    follows_letter = np.zeros(len(data) + 1, dtype=bool)
    np.equal(kind, LETTER, out=follows_letter[1:])
    follows_letter[offsets] = False
    starts = kind > follows_letter[:-1]  # any mark, and a letter that follows none
    starts[continuations] = False
    return np.flatnonzero(starts)


def _without_spaces(strings: pa.Array) -> pa.Array:
    data, offsets = _utf8(strings)
    spaces = np.flatnonzero(_byte_kinds(data)[0] == SPACE)
    return _strings(np.delete(data, spaces), offsets - np.searchsorted(spaces, offsets))


def _kind(character: str) -> int:
    category = unicodedata.category(character)[0]
    return LETTER if category in "LNM" else SPACE if category in "ZC" else MARK


_ASCII_KINDS = bytes(_kind(chr(code)) for code in range(256))


def _byte_kinds(data: np.ndarray) -> tuple[np.ndarray, Ints]:
    """The kind of the character that each byte is part of, and the bytes that continue a character."""
    kind = np.frombuffer(bytearray(data.data).translate(_ASCII_KINDS), dtype=np.uint8)
    wide = np.flatnonzero(data >= 0x80)
    leads = data[wide] >= 0xC0
    points = np.frombuffer(data[wide].tobytes().decode().encode("utf-32-le"), dtype=np.uint32)
    distinct, inverse = np.unique(points, return_inverse=True)
    kinds = np.array([_kind(chr(point)) for point in distinct], dtype=np.uint8)
    kind[wide] = kinds[inverse][np.cumsum(leads) - 1]
    return kind, wide[~leads]


def _utf8(texts: pa.Array) -> tuple[np.ndarray, Ints]:
    """The bytes of all the texts, and where each text begins in them."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, dtype=np.int32)[texts.offset : texts.offset + len(texts) + 1]
    return np.frombuffer(data or b"", dtype=np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def _strings(data: np.ndarray, offsets: Ints) -> pa.Array:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data))
