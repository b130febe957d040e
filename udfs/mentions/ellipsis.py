"""Names that share words with a neighbour: "breast and ovarian cancer", "CYP3A4/5", "IL-4 and -13"."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask
from udfs.mentions.lexicon import TRAITS, Lexicon, traits_of_group
from udfs.mentions.matching import Candidates, look_up
from udfs.text.spelling import GREEK, matches
from udfs.text.words import HYPHENS, Words, concatenate, take
from udfs.vocabulary.tables import Group

MAX_CONJUNCTS = 4
SEMANTIC_TYPE = traits_of_group(*Group)
PRODUCT = TRAITS["gene"] | TRAITS["protein"]
_GREEK_LETTER = "|".join([*GREEK, *GREEK.values()])
SUFFIX_SHAPES = (r"\d{1,2}", r"\d[A-Z]\d{1,2}", r"\d{1,2}[A-Za-z]", r"[A-Z]\d{1,2}", r"[A-Z]", _GREEK_LETTER)
"""What follows the slash stands in for the end of the name before it that has the same shape."""
ENDS_IN_SUFFIX = f"(?:\\d[A-Za-z]?|^[A-Z]|{_GREEK_LETTER})$"


def shared_heads(found: Candidates, words: Words, lexicon: Lexicon, width: int) -> Candidates:
    """Runs of `width` words before a conjunction that make a term of the next one's type with its head."""
    conjunction, comma = words.among(["and", "or", "/"]), words.among([","])
    whole = take(found, words.beside(found.first, -1, conjunction) & (found.last - found.first >= width))
    first = whole.first - width - words.beside(whole.first, -1, words.tokens.is_word)
    completed = []
    for _ in range(MAX_CONJUNCTS):
        inside = first >= np.searchsorted(words.token, words.tokens.bounds)[words.row[whole.first]]
        whole, first = take(whole, inside), first[inside]
        last, head = first + width - 1, words.texts(whole.first + width, whole.last)
        names = pc.binary_join_element_wise(words.texts(first, last), head, " ")
        index, terms = _look_up(names, first, last, lexicon)
        alike = _alike(terms.concept, whole.concept[index], lexicon)
        completed.append(take(terms, alike))
        index = index[alike & words.beside(first[index], -1, comma)]
        whole, first = take(whole, index), first[index] - width
        if not len(first):
            break
    return concatenate(completed)


def shared_stems(found: Candidates, words: Words, lexicon: Lexicon) -> Candidates:
    """The further members of a series that is written with only their endings."""
    slash, hyphen = words.among(["/"]), words.among(HYPHENS)
    conjunction, comma = words.among(["and", "or"]), words.among([","])
    is_suffix = matches(words.tokens.words, f"^(?:{'|'.join(SUFFIX_SHAPES)})$")
    # A bare number after "and" is a count if an ordinary word follows: "IL-6 and 8 others".
    counted = words.tokens.is_word & ~np.isin(words.forms.folded.value, lexicon.gene_words)
    series = take(found, matches(words.tokens.words, ENDS_IN_SUFFIX)[words.code[found.last]])
    last, completed = series.last, []
    for _ in range(MAX_CONJUNCTS):
        slashed = words.beside(last, 1, slash)
        ahead = 1 + (slashed | words.beside(last, 1, comma))
        ahead += words.beside(last, ahead, conjunction)
        separated, hyphenated = ahead > 1, words.beside(last, ahead, hyphen)
        ahead += hyphenated
        is_count = words.beside(last, ahead, words.forms.digit_first) & words.beside(last, ahead + 1, counted)
        goes_on = separated & words.beside(last, ahead, is_suffix) & (slashed | hyphenated | ~is_count)
        series, last = take(series, goes_on), np.searchsorted(words.token, (words.token[last] + ahead)[goes_on])
        parts = words.texts(series.first, series.last).to_pylist(), words.texts(last, last).to_pylist()
        index, terms = _look_up(pa.array(map(_with_suffix, *parts), pa.string()), last, last, lexicon)
        completed.append(take(terms, _alike(terms.concept, series.concept[index], lexicon)))
        if not len(last):
            break
    return concatenate(completed)


def _alike(one: Ints, other: Ints, lexicon: Lexicon) -> Mask:
    both_products = lexicon.is_a(one, PRODUCT) & lexicon.is_a(other, PRODUCT)
    return both_products | (lexicon.traits[one] & lexicon.traits[other] & SEMANTIC_TYPE != 0)


def _with_suffix(name: str, suffix: str) -> str:
    shape = next(shape for shape in SUFFIX_SHAPES if re.fullmatch(shape, suffix))
    ending = re.search(f"(?:{shape})$", name)
    return name[: ending.start()] + suffix if ending else ""


def _look_up(names: pa.Array, first: Ints, last: Ints, lexicon: Lexicon) -> tuple[Ints, Candidates]:
    """Which of the names are terms, and their likeliest senses, each placed on the words that stand for it."""
    index, found = look_up(names, lexicon)
    return index, found._replace(first=first[index], last=last[index])
