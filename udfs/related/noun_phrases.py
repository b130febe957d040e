"""The nouns, adjectives and noun phrases of a text, by part of speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, matches, to_numpy
from udfs.text.parts_of_speech import Part, lexical_parts
from udfs.text.tokens import Tokens
from udfs.wordlists import packaged_word_list

NOT_PHRASES = tuple(packaged_word_list(__package__, "not_phrases.txt"))
HYPHENS = ["-", "‐", "‑"]
APOSTROPHES = ["'", "’"]


class Spans(NamedTuple):
    """The first and the last token of each."""

    first: Ints
    last: Ints


def noun_phrases(tokens: Tokens, stop_words: Sequence[str], not_phrases: Sequence[str], max_words: int) -> Spans:
    """Each noun and adjective, and each run of them that ends in a noun, with at most one "of" inside.

    Phrases within longer ones count too, as the paper's "laevis cement gland" does.
    """
    words = compound_words(tokens)
    part = np.append(parts_of_speech(tokens, words, stop_words, not_phrases), [Part.OTHER] * max_words)
    sentence = np.append(tokens.sentence[words.first], [-1] * max_words)
    content = np.isin(part, [Part.NOUN, Part.ADJECTIVE, Part.MODIFIER])
    start = np.flatnonzero(content)
    links = np.zeros(len(start), dtype=int)
    one_letter = tokens.end[words.last] - tokens.start[words.first] == 1
    alone = start[(part[start] != Part.MODIFIER) & ~one_letter[start]]
    firsts, lasts = [alone], [alone]
    for length in range(1, max_words):
        end = start + length
        linking = (part[end] == Part.OF) & (part[end - 1] == Part.NOUN) & (links == 0)
        grows = (content[end] | linking) & (sentence[end] == sentence[start])
        start, links = start[grows], (links + linking)[grows]
        firsts.append(start[part[start + length] == Part.NOUN])
        lasts.append(firsts[-1] + length)
    return Spans(words.first[np.concatenate(firsts)], words.last[np.concatenate(lasts)])


def compound_words(tokens: Tokens) -> Spans:
    """The tokens as a tagger expects them, in which "XAG-2" and "Alzheimer's" are one word each."""

    def spelled(spellings: list[str]) -> Mask:
        return to_numpy(pc.is_in(tokens.words, pa.array(spellings)))[tokens.word]

    glued_word = tokens.glued & tokens.is_word[tokens.word]
    within_word = tokens.glued & _previous(tokens.is_word[tokens.word]) & _next(glued_word)
    joint = within_word & (spelled(HYPHENS) | (spelled(APOSTROPHES) & _next(spelled(["s", "S"]))))
    opens = ~joint & ~_previous(joint)
    first = np.flatnonzero(opens)
    return Spans(first, np.append(first, len(tokens))[1:] - 1)


def parts_of_speech(tokens: Tokens, words: Spans, stop_words: Sequence[str], not_phrases: Sequence[str]) -> Ints:
    """Brill's lexicon for each distinct word, then the few rules of context that noun phrases need."""
    spellings = tokens.spans(*words).dictionary_encode()
    distinct, spelling = spellings.dictionary, to_numpy(spellings.indices)
    unnumbered = pc.replace_substring_regex(distinct, r"^\pN+\p{Pd}?", "")
    listed = to_numpy(pc.is_in(unnumbered, pa.array(not_phrases, pa.string())))
    part = np.where(listed, Part.OTHER, lexical_parts(distinct, stop_words))[spelling]
    plural = matches(distinct, "[^isu]s$")[spelling]
    noun, adjective, gerund = part == Part.NOUN, part == Part.ADJECTIVE, part == Part.GERUND
    opened = _previous((part == Part.OPENER) | (part == Part.OF))
    heads = _next(noun | adjective)
    part[(part == Part.PARTICIPLE) & heads & (opened | _previous(adjective))] = Part.MODIFIER  # of aged mice
    part[gerund & opened & _next(noun)] = Part.MODIFIER  # the binding site
    part[gerund & _previous((noun & ~plural) | adjective)] = Part.NOUN  # amyloid imaging
    part[(part == Part.VERB) & _previous(adjective)] = Part.NOUN  # cognitive declines
    return part


def _previous(marks: Mask) -> Mask:
    return np.append(False, marks)[:-1]


def _next(marks: Mask) -> Mask:
    return np.append(marks, False)[1:]
