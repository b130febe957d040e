"""Finds any number of exact phrases in one walk over a batch of texts.

A phrase is a sequence of folded words. Punctuation between them does not count, so "IL-1β" and "il 1beta" are one
phrase, as they are to PubMed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, index_in, to_numpy
from udfs.text.characters import fold
from udfs.text.tokens import tokenize


@dataclass(frozen=True)
class FoldedWords:
    """The words of some texts, in order and without their punctuation."""

    distinct: pa.Array
    word: Ints
    """Each word's index in `distinct`."""
    bounds: Ints
    """Text i holds words `bounds[i]` to `bounds[i + 1]`."""

    @classmethod
    def of(cls, texts: pa.Array | list[str]) -> Self:
        tokens = tokenize(texts)
        kept = np.flatnonzero(tokens.is_word.take(tokens.word))
        return cls(fold(tokens.words), tokens.word[kept], np.searchsorted(kept, tokens.bounds))

    def keys(self) -> pa.Array:
        """Each text as its words with a space between. Equal keys find the same citations."""
        words = pa.ListArray.from_arrays(self.bounds.astype(np.int32), self.distinct.take(self.word))
        return pc.binary_join(words, " ")


def phrase_keys(phrases: pa.Array | Sequence[str]) -> pa.Array:
    return FoldedWords.of(phrases if isinstance(phrases, pa.Array) else list(phrases)).keys()


class PhraseHits(NamedTuple):
    phrase: Ints
    text: Ints


class TrieLevel(NamedTuple):
    """The nodes of the trie at one depth."""

    edges: pa.Array
    """For each node, its parent and its word as one number."""
    phrase: Ints
    """The phrase that ends at each node, or `NOWHERE`."""


@dataclass(frozen=True)
class PhraseFinder:
    """A trie over words that is walked a level at a time, from every place in the text that still matches."""

    words: pa.Array
    levels: list[TrieLevel]

    @classmethod
    def of(cls, keys: pa.Array) -> Self:
        """From distinct `phrase_keys`."""
        lists = pc.split_pattern(keys, " ")
        words = lists.flatten().dictionary_encode()
        word, offsets = to_numpy(words.indices), to_numpy(lists.offsets)
        lengths = np.diff(offsets)
        levels: list[TrieLevel] = []
        phrase, node = np.arange(len(keys)), np.zeros(len(keys), dtype=np.int64)
        while len(phrase):
            edges, node = np.unique(_edges(node, word[offsets[phrase] + len(levels)]), return_inverse=True)
            ended = lengths[phrase] == len(levels) + 1
            ending = np.full(len(edges), NOWHERE, dtype=np.int32)
            ending[node[ended]] = phrase[ended]
            levels.append(TrieLevel(pa.array(edges), ending))
            phrase, node = phrase[~ended], node[~ended]
        return cls(words.dictionary, levels)

    def find(self, texts: pa.Array | list[str]) -> PhraseHits:
        """Every occurrence, those that overlap included, in no particular order.

        >>> hits = PhraseFinder.of(phrase_keys(["IL-1β", "il"])).find(["No match.", "High IL 1beta."])
        >>> sorted(zip(hits.text.tolist(), hits.phrase.tolist()))
        [(1, 0), (1, 1)]
        """
        return self.find_in(FoldedWords.of(texts))

    def find_in(self, words: FoldedWords) -> PhraseHits:
        word = np.append(index_in(words.distinct, self.words)[words.word], NOWHERE)
        continuing = word.copy()
        continuing[words.bounds] = NOWHERE
        start = np.flatnonzero(word != NOWHERE)
        node: Ints = np.zeros(len(start), dtype=np.int64)
        phrases: list[Ints] = [start[:0]]
        starts = [start[:0]]
        for depth, level in enumerate(self.levels):
            node = index_in(_edges(node, (continuing if depth else word)[start + depth]), level.edges)
            start, node = start[node != NOWHERE], node[node != NOWHERE]
            phrase = level.phrase[node]
            phrases.append(phrase[phrase != NOWHERE])
            starts.append(start[phrase != NOWHERE])
        text = np.repeat(np.arange(len(words.bounds) - 1, dtype=np.int32), np.diff(words.bounds))
        return PhraseHits(np.concatenate(phrases), text[np.concatenate(starts)])


def _edges(node: Ints, word: Ints) -> Ints:
    """A word that is `NOWHERE` gives a negative number, which is no edge."""
    return node.astype(np.int64) << 32 | word
