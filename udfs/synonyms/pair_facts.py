"""What a citation says for or against two names being one gene's. `screen.OF_PAIR` puts each fact into words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, Mask, group_starts, matches, pair_keys
from udfs.synonyms.contexts import CLOSERS, OPENERS, NamePairs
from udfs.synonyms.facts import Abbreviations, Fact
from udfs.synonyms.names import NamedWords
from udfs.synonyms.rules import LINKING_CUES, Rules
from udfs.text.stems import STOP_WORDS

TIGHT = 4  # steps from one name to the other, as in "A/B/C"
LONG_CHAIN = 6  # steps from the first name to the last, as in "A/B/C/D"
FAR = 6  # words between two names
OFTEN = 3  # times that a citation writes a name
OPENING_SENTENCES = 3  # with the title: where authors introduce their gene
ENZYME = r"[^beh]ase$"  # but not disease, base or phase
MEMBER_NUMBER = r"^\d\d?[a-z]?$|\pL-\d$"
BARE_LIST = r"^\$GENE\$ (?:\) )?(?:, (?:\$NAME\$ )?)+\$GENE\$$"
APPOSITION = r"^(?:\( )?\$GENE\$ (?:[/(] (?:\* / )?|<naming> .*)\$GENE\$"

Facts = Iterator[tuple[Fact, Mask]]
"""Each fact, and whether it holds of each occurrence of a pair."""


@dataclass(frozen=True)
class Surroundings:
    """Answers for each occurrence of a pair whether a word near it is one of the flagged words."""

    words: NamedWords
    pairs: NamePairs
    rules: Rules

    def spelled(self, *spellings: str) -> Mask:
        return self.words.among(spellings)

    def cue(self, *kinds: str) -> Mask:
        return self.words.among([word for kind in kinds for word in self.rules.cues[kind]])

    def by_first(self, flags: Mask, steps: Ints | int) -> Mask:
        return self.words.beside(flags, self.pairs.one, steps)

    def by_second(self, flags: Mask, steps: Ints | int) -> Mask:
        return self.words.beside(flags, self.pairs.two, steps)

    def between(self, flags: Mask) -> Mask:
        return self.pairs.between(flags) > 0

    def after(self, flags: Mask, steps: int = 1) -> Mask:
        """After a tight pair, and past its closing bracket."""
        return self.is_tight & self.by_second(flags, self._is_closed + steps)

    @cached_property
    def is_tight(self) -> Mask:
        return self.pairs.two - self.pairs.one <= TIGHT

    @cached_property
    def _is_closed(self) -> Mask:
        return self.by_second(self.spelled(*CLOSERS), 1)


def pair_facts(words: NamedWords, pairs: NamePairs, middle: pa.Array, defined: Abbreviations, rules: Rules) -> Facts:
    near = Surroundings(words, pairs, rules)
    yield from _facts_of_lists(near, middle)
    yield from _facts_of_chains(near)
    yield from _facts_of_number(near)
    yield from _facts_of_cues(near)
    yield from _facts_of_pieces(near, defined)
    yield from _facts_of_use(words, pairs, matches(middle, APPOSITION))


def _facts_of_lists(near: Surroundings, middle: pa.Array) -> Facts:
    """Whether the two are two items of a list, or one."""
    words, is_separator = near.words, near.spelled(",", "and", "or")
    are_adjacent = (near.pairs.between(words.is_word & (words.name < 0)) <= 1) & ~matches(middle, "<")
    in_bare_list = matches(middle, BARE_LIST) & near.by_second(is_separator, 1)
    yield Fact.LISTED, in_bare_list | (are_adjacent & near.between(near.cue("listing")))

    is_of_list = is_separator | (words.name >= 0)
    has_next = near.after(is_separator) & near.after(is_of_list, 2)
    has_previous = near.by_first(is_separator, -1) & near.by_first(is_of_list | near.spelled(*CLOSERS), -2)
    yield Fact.ITEM, near.is_tight & ~near.between(is_separator) & (has_next | has_previous)


def _facts_of_chains(near: Surroundings) -> Facts:
    """Whether slashes join the two, and what the words after them make of that."""
    words, (one, two), joining = near.words, near.pairs, near.cue("joining")
    start, end = _slash_chains(words)
    are_slashed = start[one] == start[two]
    yield Fact.SLASHED, are_slashed
    yield Fact.CHAINED, are_slashed & (end[two] - start[two] >= LONG_CHAIN)
    yield Fact.ACROSS_SPECIES, are_slashed & np.isin(words.row[one], words.row[near.cue("organism")])
    yield Fact.ACTING, are_slashed & _word_after(near, end[two], near.cue("acting"))
    pair_is_joined = near.after(joining) | (near.after(words.is_word) & near.after(joining, 2))
    yield Fact.JOINED, pair_is_joined | (are_slashed & words.beside(joining, end[two], 1))


def _facts_of_number(near: Surroundings) -> Facts:
    """Whether the sentence speaks of one gene, of several, or of something else."""
    words, opener = near.words, near.spelled(*OPENERS)
    yield Fact.SINGULAR, near.is_tight & _word_after(near, near.pairs.two, near.cue("singular"))
    yield Fact.GLOSSED, near.after(near.spelled(",", "(", "is")) & near.after(near.spelled("a", "an", "the"), 2)
    yield Fact.OTHER_AFTER, near.after(near.cue("other")) | near.by_second(near.cue("not_gene"), 1)

    role = near.cue("role") | matches(words.lower, ENZYME)[words.spelling]
    is_bracketed = near.by_first(opener, -1)
    role_before = near.by_first(role, -1 - is_bracketed)  # the kinase A/B
    number = matches(words.lower, MEMBER_NUMBER)[words.spelling]
    number_before = is_bracketed & near.by_first(number, -2)  # factor 1 (A/B)
    role_between = near.by_first(role, 1) & near.by_first(opener, 2)  # the A gene (B)
    role_after = near.after(near.spelled("gene", "protein", "locus"))
    yield Fact.ROLE, role_after | (near.is_tight & (role_before | number_before | role_between))

    roles = near.spelled(*(f"{word}s" for word in near.rules.cues["role"]))
    roles_before = near.is_tight & near.between(near.spelled("/", ",")) & near.by_first(roles, -1 - is_bracketed)
    yield Fact.SEVERAL, roles_before | near.between(roles)


def _facts_of_cues(near: Surroundings) -> Facts:
    """How plainly the sentence says that the two are one."""
    words, pairs, cue = near.words, near.pairs, near.cue(*LINKING_CUES)
    content = words.is_word & ~near.spelled(*STOP_WORDS)
    other_words = pairs.between(content & ~cue & ~near.cue("filler"))
    yield Fact.FAR, pairs.between(words.is_word) >= FAR
    yield Fact.THIRD_NAME, near.between(words.name >= 0)
    yield Fact.ORTHOLOGUES, near.between(near.cue("homology"))
    yield Fact.LOOSE_CUE, near.between(cue) & (other_words > 1)

    second_is_bracketed = pairs.between(near.spelled(*OPENERS)) > pairs.between(near.spelled(*CLOSERS))
    second_goes_on = near.by_second(content | near.spelled("-"), 1)
    yield Fact.MODIFIER, second_goes_on & (second_is_bracketed | near.between(cue))
    is_named = near.by_second(near.cue("naming"), -1 - near.by_second(near.spelled("as"), -1))
    yield Fact.STATED, is_named & (other_words == 0) & ~second_goes_on & ~near.by_second(near.spelled("/"), 1)


def _facts_of_pieces(near: Surroundings, defined: Abbreviations) -> Facts:
    """Whether a name is only a piece of what the sentence pairs."""
    words, (one, two), name = near.words, near.pairs, near.words.name >= 0
    long_form_start = np.full(len(words), len(words))
    long_form_start[defined.short] = defined.long_first
    yield Fact.SPELLED_WITH, long_form_start[two] <= one

    raised = near.spelled(*OPENERS) & words.tokens.glued[words.first]
    yield Fact.SUPERSCRIPT, near.by_first(raised, -1) | near.by_first(raised, 1) | near.by_second(raised, 1)

    # B is not C in "A/B (C/D)", nor in "A and B (called C and D)".
    slash, joiner, part_of_name = near.spelled("/"), near.spelled("/", "and"), name | near.spelled("-")
    between_chains = near.by_first(slash, -1) & ~near.by_first(slash, 1) & near.by_second(slash, 1)
    between_lists = near.by_first(joiner, -1) & near.by_first(name, -2) & near.by_second(joiner, 1)
    ends_a_name = near.by_first(part_of_name, -1) | near.by_second(part_of_name, -1)
    yield Fact.TAIL, ends_a_name | between_chains | (between_lists & near.between(near.cue(*LINKING_CUES)))


def _facts_of_use(words: NamedWords, pairs: NamePairs, apposed: Mask) -> Facts:
    """Authors say early that two names are one, and then go on with just one of them."""
    first_sentence = words.tokens.sentence[words.tokens.bounds[words.row[pairs.one]]]
    yield Fact.OPENING, words.sentence[pairs.one] - first_sentence < OPENING_SENTENCES

    at = np.flatnonzero(words.name >= 0)
    _, name_in_citation, times = np.unique(
        pair_keys(words.row[at], words.name[at]), return_inverse=True, return_counts=True
    )
    a, b = (name_in_citation[np.searchsorted(at, word)] for word in pairs)
    _, pair_in_citation = np.unique(pair_keys(np.minimum(a, b), np.maximum(a, b)), return_inverse=True)
    together = np.maximum(np.bincount(pair_in_citation, weights=apposed)[pair_in_citation], 1)
    yield Fact.APART, np.minimum(times[a], times[b]) > together
    yield Fact.ONE_APART, np.maximum(times[a], times[b]) > together
    yield Fact.BOTH_OFTEN, np.minimum(times[a], times[b]) >= OFTEN
    yield Fact.SECOND_PREFERRED, times[b] > times[a]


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


def _word_after(near: Surroundings, at: Ints, flags: Mask) -> Mask:
    """Is the next word flagged, past a hyphen or a closing bracket?"""
    return near.words.beside(flags, at, 1 + near.words.beside(near.spelled("-", *CLOSERS), at, 1))
