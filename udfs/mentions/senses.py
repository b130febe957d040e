"""Reads terms into the senses of the lexicon, and judges how far to trust each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, Mask, group_starts, matches, take, to_numpy, whole
from udfs.mentions.containers import KeyedNumbers
from udfs.mentions.lexicon import NO_CONCEPT, TRAITS, Doubt, Rank, UsageEvidence, sense_keys, traits_of_group
from udfs.mentions.respellings import OF_DESCRIPTORS, is_symbol
from udfs.text.english import WordClass
from udfs.text.spelling import Hashes
from udfs.text.words import Spans, read_terms
from udfs.vocabulary.tables import MAX_TERM_WORDS, Group

# p24 is any protein of 24 kDa and E12 any twelfth thing, unless a famous gene took the name.
SERIAL_NUMBER = r"(?i)^(?:gp|[a-z])-?\d{1,3}$"
PLAIN_WORD = r"^\pL\p{Ll}*$"
LETTER_APART = r"^\pL[ -]|[ -]\pL$"
MAX_LETTERED_LENGTH = 8
NOT_A_TERM = r"^[^\pL]*\pL?[^\pL\pN]*$|^[IV]+[^\pL]*$"  # a number, or a letter alone
ABSTRACT = TRAITS["concept"] | TRAITS["behavior"] | TRAITS["phenomenon"]
MIN_SHARE_BEYOND_DOUBT = 0.8  # of a spelling's known uses
MIN_USES_TO_LEAD = 2
MIN_SHARE_TO_LEAD = 0.6


class Senses(NamedTuple):
    """The lexicon's arrays of these names, and the key of each sense's term."""

    key: Hashes
    rank: Ints
    concept: Ints
    cased_key: Hashes
    gaps: Ints
    length: Ints
    doubt: Ints
    english: Mask
    word_class: Ints
    lettered: Mask
    signs: Ints
    leads: Mask
    """Citations mostly mean this sense by the term, so it comes before those that the vocabulary would prefer."""


STORED_OF_SENSES = [name for name in Senses._fields if name not in ("key", "leads")]


@dataclass(frozen=True)
class SenseReader:
    traits: Ints
    ordinary: Hashes
    word_classes: KeyedNumbers
    signed: Ints
    """The concepts whose terms need their signs."""
    verdicts: KeyedNumbers
    evidence: UsageEvidence

    def read(self, terms: pa.Table) -> tuple[Senses, Hashes]:
        """The senses of the terms that are worth matching, and the keys of the terms' beginnings."""
        read = read_terms(whole(terms["text"]), MAX_TERM_WORDS)
        terms, spans = terms.take(read.term), read.spans
        text, rank, concept = whole(terms["text"]), to_numpy(terms["rank"]), to_numpy(terms["concept"]) + 1
        traits, plain_word = self.traits[concept], matches(text, PLAIN_WORD)
        is_gene = traits & TRAITS["gene"] != 0
        trusted, established, learned = rank <= Rank.PACKAGED, np.isin(rank, OF_DESCRIPTORS), rank == Rank.LEARNED
        symbol = is_symbol(text, spans.length) & ~(plain_word & (trusted | established) & (spans.length > 2))
        symbol |= plain_word & learned & is_gene & (spans.capitals > 0)  # Snail
        listed_as_ordinary = np.isin(spans.key, self.ordinary)
        in_dictionary = self.word_classes.get(spans.key)
        english = listed_as_ordinary | (in_dictionary != 0)
        word_class = np.where(read.words == 1, in_dictionary, 0) - 1

        spelling = np.where(symbol, spans.cased_key, spans.key)
        uses, own_uses = self.evidence.uses.get(spelling), self.evidence.sense_uses.get(sense_keys(spelling, concept))
        uses -= self.evidence.gene_uses.get(spelling) * (traits & TRAITS["protein"] != 0)  # a family's members
        doubt = np.where(symbol, _doubt_of_symbol(spans, rank, is_gene, established | trusted, english), Doubt.NONE)
        doubt[trusted] = np.where(is_gene | symbol, Doubt.NONE, Doubt.CURATED)[trusted]
        obscure_alias = is_gene & (rank > Rank.GENE_SYMBOL) & (traits & TRAITS["headed"] == 0)
        doubt[obscure_alias & matches(text, SERIAL_NUMBER)] = Doubt.GRAVE
        often_otherwise = (symbol | is_gene) & (own_uses + 1 < MIN_SHARE_BEYOND_DOUBT * uses)
        doubt[often_otherwise] = np.maximum(doubt[often_otherwise], Doubt.SLIGHT)
        verdict = self.verdicts.get(sense_keys(spans.key, concept))
        is_doubtful_word = np.where(verdict == 0, _is_doubtful_word(word_class, rank, traits), verdict < 0)
        doubt[is_doubtful_word & ~symbol & ~trusted] = Doubt.SERIOUS
        doubt[(rank == Rank.CURATED) | (concept == NO_CONCEPT)] = Doubt.CURATED

        senses = Senses(
            key=spans.key,
            rank=rank,
            concept=concept,
            cased_key=np.where(symbol, spans.cased_key, np.uint64(0)),
            gaps=(read.words - 1).astype(np.int8),
            length=np.minimum(spans.length, 100).astype(np.int8),
            doubt=doubt.astype(np.int8),
            english=english,
            word_class=word_class,
            lettered=listed_as_ordinary | ((spans.length <= MAX_LETTERED_LENGTH) & matches(text, LETTER_APART)),
            signs=np.where(np.isin(concept, self.signed), spans.signs, 0),
            leads=is_gene & (own_uses >= MIN_USES_TO_LEAD) & (own_uses >= MIN_SHARE_TO_LEAD * uses),
        )
        misleading = listed_as_ordinary & ~established & ~learned & (~symbol | plain_word)  # a drug called "Today"
        is_alias = is_gene & (rank > Rank.GENE_NAME)
        misleading |= is_alias & english & plain_word & (own_uses == 0) & (verdict <= 0)  # a gene called "impact"
        # MeSH's one-word synonyms for abstractions hold only in its index: "production" for Economics.
        misleading |= plain_word & (rank == Rank.DESCRIPTOR_TERM) & (traits & ABSTRACT != 0)
        return take(senses, trusted | ~(misleading | matches(text, NOT_A_TERM))), read.prefixes


def _doubt_of_symbol(spans: Spans, rank: Ints, is_gene: Mask, established: Mask, english: Mask) -> Ints:
    """The shorter a symbol and the less official, the more else it may stand for."""
    distinctness = spans.length + (spans.technical & (spans.length > 2)) + (rank == Rank.GENE_SYMBOL)
    distinctness = np.where(english & ~established, np.minimum(distinctness, 3), distinctness)
    of_gene = np.select(
        [distinctness >= 5, distinctness == 4, distinctness == 3],
        [Doubt.NONE, Doubt.SLIGHT, Doubt.SERIOUS],
        Doubt.GRAVE,
    )
    of_other = np.where(distinctness >= np.where(established, 3, 6), Doubt.NONE, Doubt.GRAVE)
    return np.where(is_gene, of_gene, of_other)


def _is_doubtful_word(word_class: Ints, rank: Ints, traits: Ints) -> Mask:
    """For an English word that indexing says nothing about: do words of its kind mostly mean something else?

    So it is with abstractions ("foundation"), trade names and aliases ("Soma"), and verbs ("swallow").
    """
    is_disorder = traits & traits_of_group(Group.DISORDER) != 0  # whose adjectives are terms on purpose
    is_alias = np.isin(rank, [Rank.GENE_ALIAS, Rank.OTHER_TERM]) | (rank >= Rank.PARAPHRASE)
    is_verb = np.isin(word_class, [WordClass.VERB, WordClass.PARTICIPLE, WordClass.OTHER])
    return (word_class >= 0) & ((traits & TRAITS["concept"] != 0) | ((is_alias | is_verb) & ~is_disorder))


def likeliest_first(senses: Senses, fame: Ints) -> Senses:
    """Sorted by key and then by trust, without repeats. `fame` has a number for each concept."""
    order = np.lexsort((senses.gaps, senses.rank, senses.signs, senses.cased_key, senses.concept, senses.key))
    senses = take(senses, order)
    first = np.flatnonzero(group_starts(senses.key, senses.concept, senses.cased_key, senses.signs))
    # A concept that several sources, or spellings, give this name to is the likelier owner of it.
    listing = np.cumsum(group_starts(senses.key, senses.concept)) - 1
    votes = np.bincount(listing)[listing[first]]
    senses = take(senses, first)._replace(gaps=np.maximum.reduceat(senses.gaps, first))
    trust = np.where(senses.leads, np.minimum(senses.rank, Rank.GENE_SYMBOL), senses.rank)
    return take(senses, np.lexsort((-fame[senses.concept] * votes, ~senses.leads, trust, senses.key)))
