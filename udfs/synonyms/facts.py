"""What a citation says for or against a name being a gene's, and two names being one gene's."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, group_starts, matches, pair_keys, take
from udfs.synonyms.contexts import CLOSERS, OPENERS, NamePairs
from udfs.synonyms.names import NamedWords
from udfs.synonyms.rules import LINKING_CUES, Rules
from udfs.text.characters import HYPHEN
from udfs.text.definitions import NAMES_A_PROTEIN, find_definitions
from udfs.text.stems import STOP_WORDS
from udfs.text.words import read_words

MOLECULAR_CUES = 4  # in an abstract that is about genes
TIGHT = 4  # steps from one name to the other, as in "A/B/C"
LONG_CHAIN = 6  # steps from the first name to the last, as in "A/B/C/D"
FAR = 6  # words between two names
OFTEN = 3  # times that a citation writes a name
OPENING_SENTENCES = 3  # with the title: where authors introduce their gene
ENZYME = r"[^beh]ase$"  # but not disease, base or phase
MEMBER_NUMBER = r"^\d\d?[a-z]?$|\pL-\d$"
BARE_LIST = r"^\$GENE\$ (?:\) )?(?:, (?:\$NAME\$ )?)+\$GENE\$$"
APPOSITION = r"^(?:\( )?\$GENE\$ (?:[/(] (?:\* / )?|<naming> .*)\$GENE\$"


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


def pair_facts(
    words: NamedWords, pairs: NamePairs, middle: pa.Array, abbreviations: Abbreviations, rules: Rules
) -> Iterator[tuple[Fact, Mask]]:
    """Each fact, and whether it holds of each occurrence of a pair."""
    one, two = pairs
    tight, next_word = two - one <= TIGHT, 1 + words.beside(words.among(CLOSERS), two, 1)

    def followed_by(spellings: Sequence[str], further: int = 0) -> Mask:
        return tight & words.beside(words.among(spellings), two, next_word + further)

    adjacent = (pairs.between(words.is_word & (words.name < 0)) <= 1) & ~matches(middle, "<")
    in_list = matches(middle, BARE_LIST) & words.beside(words.among([",", "and", "or"]), two, 1)
    yield Fact.LISTED, in_list | (adjacent & (pairs.between(words.among(rules.cues["listing"])) > 0))
    chain_start, chain_end = _slash_chains(words)
    in_one_chain = chain_start[one] == chain_start[two]
    joining, word_follows = rules.cues["joining"], words.beside(words.is_word, two, next_word)
    chain_is_joined = in_one_chain & words.beside(words.among(joining), chain_end[two], 1)
    yield Fact.JOINED, followed_by(joining) | (word_follows & followed_by(joining, 1)) | chain_is_joined
    yield Fact.CHAINED, in_one_chain & (chain_end[two] - chain_start[two] >= LONG_CHAIN)
    yield from _facts_of_wording(words, pairs, rules)
    yield from _facts_of_grammar(words, pairs, rules)
    yield Fact.SLASHED, in_one_chain
    names_an_organism = np.isin(words.row[one], words.row[words.among(rules.cues["organism"])])
    yield Fact.ACROSS_SPECIES, in_one_chain & names_an_organism
    yield Fact.ACTING, in_one_chain & _word_after(words, chain_end[two], words.among(rules.cues["acting"]))
    yield Fact.GLOSSED, followed_by([",", "(", "is"]) & followed_by(["a", "an", "the"], 1)
    yield Fact.ROLE, (tight & _have_a_role(words, pairs, rules)) | followed_by(["gene", "protein", "locus"])
    yield Fact.OTHER_AFTER, followed_by(rules.cues["other"]) | words.beside(words.among(rules.cues["not_gene"]), two, 1)
    first_sentence = words.tokens.sentence[words.tokens.bounds[words.row[one]]]
    yield Fact.OPENING, words.sentence[one] - first_sentence < OPENING_SENTENCES

    long_first = np.full(len(words), len(words))
    long_first[abbreviations.short] = abbreviations.long_first
    yield Fact.SPELLED_WITH, long_first[two] <= one
    yield from _facts_of_use(words, pairs, matches(middle, APPOSITION))


def _slash_chains(words: NamedWords) -> tuple[Ints, Ints]:
    """For each word, the first and last word of the chain that slashes join it into.

    >>> from udfs.synonyms.names import read_names
    >>> from udfs.text.tokens import tokenize
    >>> start, end = _slash_chains(read_names(tokenize(["the PKB/LKB1 pathway"]), [], strict=True))
    >>> start.tolist(), end.tolist()
    ([0, 1, 1, 1, 4], [0, 3, 3, 3, 4])
    """
    is_slash = words.among(["/"])
    opens_a_chain = ~(is_slash | np.roll(is_slash, 1)) | group_starts(words.sentence)
    chain, starts = np.cumsum(opens_a_chain) - 1, np.flatnonzero(opens_a_chain)
    ends = np.append(starts[1:], len(words)) - 1
    return starts[chain], ends[chain]


def _facts_of_wording(words: NamedWords, pairs: NamePairs, rules: Rules) -> Iterator[tuple[Fact, Mask]]:
    """Whether each name stands whole, and how plainly the sentence says that they are one."""
    one, two = pairs
    words_between = pairs.between(words.is_word)
    is_glued_bracket = words.among(OPENERS) & words.tokens.glued[words.first]
    has_superscript = words.beside(is_glued_bracket, one, 1) | words.beside(is_glued_bracket, two, 1)
    yield Fact.SUPERSCRIPT, has_superscript | words.beside(is_glued_bracket, one, -1)
    yield Fact.FAR, words_between >= FAR
    yield Fact.THIRD_NAME, pairs.between(words.name >= 0) > 0

    is_content = words.is_word & ~words.among(STOP_WORDS)
    is_bracketed = pairs.between(words.among(OPENERS)) > pairs.between(words.among(CLOSERS))
    is_cue = words.among([word for kind in LINKING_CUES for word in rules.cues[kind]])
    has_cue = pairs.between(is_cue) > 0
    other_words = pairs.between(is_content & ~is_cue & ~words.among(rules.cues["filler"]))
    yield Fact.LOOSE_CUE, has_cue & (other_words > 1)
    goes_on = words.beside(is_content | words.among(["-"]), two, 1)
    yield Fact.MODIFIER, goes_on & (is_bracketed | has_cue)
    is_part_of_name = words.among(["-"]) | (words.name >= 0)
    is_tail = words.beside(is_part_of_name, one, -1) | words.beside(is_part_of_name, two, -1)
    # B is not C in "A/B (C/D)", nor in "A and B (called C and D)".
    slash, joiner = words.among(["/"]), words.among(["/", "and"])
    between_chains = words.beside(slash, one, -1) & ~words.beside(slash, one, 1) & words.beside(slash, two, 1)
    ends_a_list = words.beside(joiner, one, -1) & words.beside(words.name >= 0, one, -2)
    yield Fact.TAIL, is_tail | between_chains | (ends_a_list & has_cue & words.beside(joiner, two, 1))
    yield Fact.ORTHOLOGUES, pairs.between(words.among(rules.cues["homology"])) > 0

    naming = words.among(rules.cues["naming"])
    cue_just_before = words.beside(naming, two, -1 - words.beside(words.among(["as"]), two, -1))
    yield Fact.STATED, cue_just_before & (other_words == 0) & ~goes_on & ~words.beside(slash, two, 1)


def _have_a_role(words: NamedWords, pairs: NamePairs, rules: Rules) -> Mask:
    """As in "the kinase A/B", "growth factor 1 (A, B)" and "the A gene (B)"."""
    is_role = words.among(rules.cues["role"]) | matches(words.lower, ENZYME)[words.spelling]
    is_bracketed = words.beside(words.among(OPENERS), pairs.one, -1)
    is_numbered = is_bracketed & words.beside(matches(words.lower, MEMBER_NUMBER)[words.spelling], pairs.one, -2)
    is_after_first = words.beside(is_role, pairs.one, 1) & words.beside(words.among(OPENERS), pairs.one, 2)
    return words.beside(is_role, pairs.one, -1 - is_bracketed) | is_numbered | is_after_first


def _word_after(words: NamedWords, at: Ints, wanted: Mask) -> Mask:
    """Is the next word a wanted one, past a hyphen or a closing bracket?"""
    return words.beside(wanted, at, 1 + words.beside(words.among(["-", *CLOSERS]), at, 1))


def _facts_of_grammar(words: NamedWords, pairs: NamePairs, rules: Rules) -> Iterator[tuple[Fact, Mask]]:
    """Whether the sentence treats "A/B" or "A (B)" as one thing."""
    one, two = pairs
    tight = two - one <= TIGHT
    yield Fact.SINGULAR, tight & _word_after(words, two, words.among(rules.cues["singular"]))
    is_plural = words.among([f"{word}s" for word in rules.cues["role"]])
    follows_plural = words.beside(is_plural, one, -1 - words.beside(words.among(OPENERS), one, -1))
    is_slashed_or_listed = pairs.between(words.among(["/", ","])) > 0
    yield Fact.SEVERAL, (tight & is_slashed_or_listed & follows_plural) | (pairs.between(is_plural) > 0)

    # As in "A (B), C (D) and E/F".
    is_separator = words.among([",", "and", "or"])
    is_of_list, end = is_separator | (words.name >= 0), two + words.beside(words.among(CLOSERS), two, 1)
    has_next = words.beside(is_separator, end, 1) & words.beside(is_of_list, end, 2)
    has_previous = words.beside(is_separator, one, -1) & words.beside(is_of_list | words.among(CLOSERS), one, -2)
    yield Fact.ITEM, tight & (pairs.between(is_separator) == 0) & (has_next | has_previous)


def _facts_of_use(words: NamedWords, pairs: NamePairs, apposed: Mask) -> Iterator[tuple[Fact, Mask]]:
    """Authors who have said that two names are one go on with just one of them."""
    at = np.flatnonzero(words.name >= 0)
    in_citation = pair_keys(words.row[at], words.name[at])
    _, use, times = np.unique(in_citation, return_inverse=True, return_counts=True)
    a, b = (use[np.searchsorted(at, word)] for word in pairs)
    _, pair = np.unique(pair_keys(np.minimum(a, b), np.maximum(a, b)), return_inverse=True)
    together = np.maximum(np.bincount(pair, weights=apposed)[pair], 1)
    yield Fact.APART, np.minimum(times[a], times[b]) > together
    yield Fact.ONE_APART, np.maximum(times[a], times[b]) > together
    yield Fact.BOTH_OFTEN, np.minimum(times[a], times[b]) >= OFTEN
    yield Fact.SECOND_PREFERRED, times[b] > times[a]
