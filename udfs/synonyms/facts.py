"""The facts that are counted, and how those of a single name are read: is it a gene's at all?"""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, matches, take
from udfs.synonyms.contexts import CLOSERS
from udfs.synonyms.names import NamedWords
from udfs.synonyms.rules import Rules
from udfs.text.characters import HYPHEN
from udfs.text.definitions import NAMES_A_PROTEIN, find_definitions
from udfs.text.words import read_words

MOLECULAR_CUES = 4  # in an abstract that is about genes


class Fact(StrEnum):
    SEEN = "seen"
    """Of a name, that it occurs; of a pair, that it has a context."""
    SPELLING = "spelling"
    """The name is written so."""
    LONG_FORM = "long_form"
    """The name abbreviates these words, which name a gene."""
    FINDABLE = "findable"
    """The pair is in the gold list, and shares a sentence."""

    # Of a name
    CAPITALS = "capitals"
    HYPHEN = "hyphen"
    PLURAL = "plural"
    SPECIES_PREFIX = "species_prefix"
    MOLECULAR = "molecular"
    GENE_CUE = "gene_cue"
    OTHER_CUE = "other_cue"
    DEFINED_OTHER = "defined_other"

    # Of a pair
    LISTED = "listed"
    JOINED = "joined"
    APART = "apart"
    ONE_APART = "one_apart"
    SPELLED_WITH = "spelled_with"
    GLOSSED = "glossed"
    ROLE = "role"
    OTHER_AFTER = "other_after"
    OPENING = "opening"
    CHAINED = "chained"
    SUPERSCRIPT = "superscript"
    FAR = "far"
    MODIFIER = "modifier"
    TAIL = "tail"
    STATED = "stated"
    LOOSE_CUE = "loose_cue"
    ORTHOLOGUES = "orthologues"
    ACROSS_SPECIES = "across_species"
    SLASHED = "slashed"
    ITEM = "item"
    SINGULAR = "singular"
    ACTING = "acting"
    SEVERAL = "several"
    THIRD_NAME = "third_name"
    BOTH_OFTEN = "both_often"
    SECOND_PREFERRED = "second_preferred"


SPELLING_FACTS = {
    Fact.CAPITALS: r"^\P{Ll}*$",
    Fact.HYPHEN: HYPHEN,
    Fact.PLURAL: r"\p{Lu}s$",  # GGAs
    Fact.SPECIES_PREFIX: r"^(?:[dhmrx]|At|Ce|Dm|Os|Sc)\p{Lu}",  # hCDC20, AtSR1
}


class Abbreviations(NamedTuple):
    """Definitions whose short form starts with a name, as indices of words."""

    short: Ints
    long_first: Ints
    long_last: Ints
    long_form: pa.Array


def find_abbreviations(words: NamedWords) -> Abbreviations:
    plain = read_words(words.tokens)
    found = find_definitions(plain)
    short, first, last = (
        np.searchsorted(words.first, plain.token[at], side="right") - 1
        for at in (found.short_first, found.long_first, found.long_last)
    )
    long_form = pc.utf8_lower(plain.texts(found.long_first, found.long_last))
    return take(Abbreviations(short, first, last, long_form), words.name[short] >= 0)


def defines_a_gene(words: NamedWords, abbreviations: Abbreviations, rules: Rules) -> Mask:
    other_kind = words.among(rules.cues["not_gene"])[abbreviations.long_last]
    return matches(abbreviations.long_form, NAMES_A_PROTEIN) & ~other_kind


def name_facts(words: NamedWords, abbreviations: Abbreviations, rules: Rules) -> Iterator[tuple[Fact, Ints]]:
    """Each fact, and the occurrences of names of which it holds."""
    at = np.flatnonzero(words.name >= 0)
    next_word = 1 + words.beside(words.among(["-", *CLOSERS]), at, 1)
    gene, other = words.among(rules.cues["gene"]), words.among(rules.cues["other"])
    cue_before = words.beside(words.among(["of", "in"]), at, -1) & words.beside(gene, at, -2)
    cues = np.bincount(words.row[gene], minlength=len(words.tokens.texts))
    for fact, pattern in SPELLING_FACTS.items():
        yield fact, at[matches(words.spellings, pattern)[words.spelling[at]]]
    yield Fact.MOLECULAR, at[cues[words.row[at]] >= MOLECULAR_CUES]
    yield Fact.GENE_CUE, at[cue_before | words.beside(gene, at, next_word)]
    yield Fact.OTHER_CUE, at[words.beside(other, at, next_word)]
    yield Fact.DEFINED_OTHER, abbreviations.short[~defines_a_gene(words, abbreviations, rules)]
