"""Compiles the tables of usage, for the concepts of one vocabulary, into the arrays that choosing a sense reads."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, matches, parent_rows, take, to_numpy, whole
from udfs.mentions.containers import KeyedNumbers, WordSets
from udfs.mentions.features import FEATURES
from udfs.mentions.lexicon import NO_CONCEPT, UsageEvidence, collocation_keys, sense_keys
from udfs.mentions.respellings import is_symbol
from udfs.mentions.usage import CONTEXT_WEIGHTS, MODELS, UsageTables
from udfs.text.spelling import Hashes, word_forms
from udfs.text.stems import STOP_WORDS
from udfs.text.tokens import tokenize
from udfs.text.words import read_terms, read_words
from udfs.vocabulary.tables import MAX_TERM_WORDS, Group, Source

NAME_WORD = r"^\pL\p{Ll}{2,}$"
MAX_GENES_OF_CLUE = 150  # "kinase" and "domain" tell nothing
MAX_PER_MILLE_OF_CLUE = 30  # nor do "human" and "induced", which are in so many abstracts


class ConceptWords(NamedTuple):
    concept: Ints
    key: Hashes


def concepts_named(names: pa.Array | pa.ChunkedArray, concepts: pa.Table) -> Ints:
    """As the lexicon numbers them, from 1. A name that the vocabulary lacks gives `NO_CONCEPT`."""
    rows = np.flatnonzero(to_numpy(pc.is_in(concepts["name"], whole(names))))  # far fewer to hash than all the names
    found = to_numpy(pc.index_in(names, whole(concepts["name"].take(rows))).fill_null(-1))
    return np.append(rows + 1, NO_CONCEPT).astype(np.int32)[found]


def spelling_keys(terms: pa.Array | pa.ChunkedArray) -> Hashes:
    """The key under which a term's uses are counted. Letter case tells symbols apart, but not words."""
    read = read_terms(whole(terms), MAX_TERM_WORDS)
    keys = np.zeros(len(terms), dtype=np.uint64)
    symbol = is_symbol(whole(terms).take(read.term), read.spans.length)
    keys[read.term] = np.where(symbol, read.spans.cased_key, read.spans.key)
    return keys


def compile_evidence(concepts: pa.Table, usage: UsageTables, names: ConceptWords) -> UsageEvidence:
    size = len(concepts) + 1
    is_gene = np.append(False, to_numpy(pc.equal(concepts["group"], Group.GENE.value)))
    spelling, meant = spelling_keys(usage.senses["term"]), concepts_named(usage.senses["concept"], concepts)
    uses = to_numpy(usage.senses["citations"])

    described = concepts_named(usage.concepts["concept"], concepts)
    citations = np.zeros(size, dtype=np.int32)
    citations[described] = to_numpy(usage.concepts["citations"]) * (described != NO_CONCEPT)
    companions = pc.split_pattern(whole(usage.concepts["companions"]), " ")

    word = _word_keys(usage.contexts["word"])
    common = word[to_numpy(usage.contexts["per_mille"]) > MAX_PER_MILLE_OF_CLUE]
    collocation = collocation_keys(_word_keys(usage.collocations["word"]), _word_keys(usage.collocations["next_word"]))
    of_feature = pc.index_in(pa.array(FEATURES), whole(usage.weights["feature"]))
    return UsageEvidence(
        uses=KeyedNumbers.summed(spelling, uses),
        gene_uses=KeyedNumbers.summed(spelling, uses * is_gene[meant]),
        sense_uses=KeyedNumbers.summed(sense_keys(spelling, meant), uses),
        citations=citations,
        name_words=WordSets.of(*names, size),
        clues=_clues(WordSets.of(*take(names, is_gene[names.concept]), size), common),
        companions=WordSets.of(described[parent_rows(companions)], _word_keys(companions.flatten()), size),
        collocations=KeyedNumbers.of(collocation, to_numpy(usage.collocations["weight"])),
        context_words=KeyedNumbers.of(word, np.arange(1, len(word) + 1, dtype=np.int32)),
        context_weights=np.concatenate([np.append(0, to_numpy(usage.contexts[name])) for name in CONTEXT_WEIGHTS]),
        weights=np.concatenate([to_numpy(usage.weights[model].take(of_feature).fill_null(0)) for model in MODELS]),
    )


def word_verdicts(concepts: pa.Table, usage: UsageTables) -> KeyedNumbers:
    """Under `sense_keys`: 1 for an English word that is credible as its concept's name, -1 for a doubtful one."""
    keys = sense_keys(_word_keys(usage.words["word"]), concepts_named(usage.words["concept"], concepts))
    return KeyedNumbers.of(keys, np.where(to_numpy(pc.equal(usage.words["verdict"], "credible")), 1, -1))


def _word_keys(words: pa.Array | pa.ChunkedArray) -> Hashes:
    return word_forms(whole(words)).folded.value


def name_words(concepts: pa.Table, rows: Ints) -> ConceptWords:
    """Of these rows, but for supplementary concepts, whose names are too many and seldom abbreviated."""
    rows = rows[to_numpy(pc.not_equal(concepts["source"].take(rows), Source.MESH_SUPPLEMENT.value))]
    names = whole(concepts["terms"].take(rows))
    words = read_words(tokenize(names.flatten()), whole_terms=True)
    word = np.flatnonzero((matches(words.tokens.words, NAME_WORD) & ~words.among(list(STOP_WORDS)))[words.code])
    return ConceptWords(rows[parent_rows(names)[words.row[word]]] + 1, words.forms.folded.value[words.code[word]])


def _clues(names: WordSets, common: Hashes) -> WordSets:
    """The words of a gene's names that few other genes, and few abstracts, have."""
    concepts = len(names.bounds) - 1
    gene, key = names.words_of(np.arange(concepts))
    _, word, genes_with_word = np.unique(key, return_inverse=True, return_counts=True)
    telling = (genes_with_word[word] <= MAX_GENES_OF_CLUE) & ~np.isin(key, common)
    return WordSets.of(gene[telling], key[telling], concepts)
