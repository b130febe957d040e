"""The nouns, adjectives and noun phrases of a text, by part of speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, matches, to_numpy
from udfs.text.characters import HYPHEN
from udfs.text.compounds import Compounds, read_compounds
from udfs.text.english import WordClass
from udfs.text.parts_of_speech import lexical_parts
from udfs.text.tokens import Tokens
from udfs.wordlists import packaged_word_list

NOT_PHRASES = tuple(packaged_word_list(__package__, "not_phrases.txt"))


class NounPhrases(NamedTuple):
    """The first and the last token of each."""

    first: Ints
    last: Ints


def noun_phrases(tokens: Tokens, stop_words: Sequence[str], not_phrases: Sequence[str], max_words: int) -> NounPhrases:
    """Each noun and adjective, and each sequence of them that ends in a noun, with at most one "of" inside.

    Phrases within longer ones count too, as the paper's "laevis cement gland" does.

    >>> from udfs.text.tokens import tokenize
    >>> tokens = tokenize(["We measured serum IL–6."])
    >>> tokens.spans(*noun_phrases(tokens, stop_words=["we"], not_phrases=[], max_words=4)).to_pylist()
    ['serum', 'IL–6', 'serum IL–6']
    """
    words = read_compounds(tokens)
    part = np.append(parts_of_speech(words, stop_words, not_phrases), [WordClass.OTHER] * max_words)
    sentence = np.append(words.sentence, [-1] * max_words)
    content = np.isin(part, [WordClass.NOUN, WordClass.ADJECTIVE, WordClass.MODIFIER])
    start = np.flatnonzero(content)
    links = np.zeros(len(start), dtype=int)
    one_letter = tokens.end[words.last] - tokens.start[words.first] == 1
    alone = start[(part[start] != WordClass.MODIFIER) & ~one_letter[start]]
    firsts, lasts = [alone], [alone]
    for length in range(1, max_words):
        end = start + length
        linking = (part[end] == WordClass.OF) & (part[end - 1] == WordClass.NOUN) & (links == 0)
        grows = (content[end] | linking) & (sentence[end] == sentence[start])
        start, links = start[grows], (links + linking)[grows]
        firsts.append(start[part[start + length] == WordClass.NOUN])
        lasts.append(firsts[-1] + length)
    return NounPhrases(words.first[np.concatenate(firsts)], words.last[np.concatenate(lasts)])


def parts_of_speech(words: Compounds, stop_words: Sequence[str], not_phrases: Sequence[str]) -> Ints:
    """Brill's lexicon for each distinct word, then the few rules of context that noun phrases need."""
    distinct, spelling = words.spellings, words.spelling
    unnumbered = pc.replace_substring_regex(distinct, rf"^\pN+{HYPHEN}?", "")
    listed = to_numpy(pc.is_in(unnumbered, pa.array(not_phrases, pa.string())))
    part = np.where(listed, WordClass.OTHER, lexical_parts(distinct, stop_words))[spelling]
    plural = matches(distinct, "[^isu]s$")[spelling]
    noun, adjective, gerund = part == WordClass.NOUN, part == WordClass.ADJECTIVE, part == WordClass.GERUND
    opened = _previous((part == WordClass.OPENER) | (part == WordClass.OF))
    heads = _next(noun | adjective)
    part[(part == WordClass.PARTICIPLE) & heads & (opened | _previous(adjective))] = WordClass.MODIFIER  # of aged mice
    part[gerund & opened & _next(noun)] = WordClass.MODIFIER  # the binding site
    part[gerund & _previous((noun & ~plural) | adjective)] = WordClass.NOUN  # amyloid imaging
    part[(part == WordClass.VERB) & _previous(adjective)] = WordClass.NOUN  # cognitive declines
    return part


def _previous(marks: Mask) -> Mask:
    return np.append(False, marks)[:-1]


def _next(marks: Mask) -> Mask:
    return np.append(marks, False)[1:]
