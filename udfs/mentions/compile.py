"""Compiles the table of concepts into the lexicon that matching reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, concatenate, group_starts, matches, parent_rows, to_numpy, whole
from udfs.mentions.containers import KeyedNumbers
from udfs.mentions.evidence import compile_evidence, concepts_named, name_words, word_verdicts
from udfs.mentions.headings import compile_mesh_records
from udfs.mentions.lexicon import SIEVE_BITS, TRAITS, Lexicon, Rank, UsageEvidence, sieve_slots
from udfs.mentions.respellings import respelled_terms, term_table, without_misleading_aliases
from udfs.mentions.senses import STORED_OF_SENSES, SenseReader, Senses, likeliest_first
from udfs.mentions.usage import UsageTables, packaged_usage
from udfs.text.english import EnglishWords, english_words
from udfs.text.spelling import Hashes, word_forms
from udfs.text.stems import STOP_WORDS
from udfs.text.words import read_terms
from udfs.vocabulary.tables import MAX_TERM_WORDS, Group
from udfs.wordlists import packaged_word_list

TERMS_PER_BATCH = 200_000
VACCINE = r"(?i)vaccines?\b|vaccination|^immunization$"


@dataclass(frozen=True)
class TermLists:
    """The editable lists that shape the lexicon. Each default is the file of its name in this package."""

    extra_terms: Sequence[str] = tuple(packaged_word_list(__package__, "extra_terms.txt"))
    ignored_terms: Sequence[str] = tuple(packaged_word_list(__package__, "ignored_terms.txt"))
    paraphrases: Sequence[str] = tuple(packaged_word_list(__package__, "paraphrases.txt"))
    ordinary_words: Sequence[str] = tuple(packaged_word_list(__package__, "ordinary_words.txt"))
    gene_words: Sequence[str] = tuple(packaged_word_list(__package__, "gene_words.txt"))


def compile_lexicon(concepts: pa.Table, lists: TermLists = TermLists(), usage: UsageTables | None = None) -> Lexicon:
    """`usage` is that of the package unless given."""
    usage, every_row = usage or packaged_usage(), np.arange(len(concepts))
    evidence = compile_evidence(concepts, usage, name_words(concepts, every_row))
    compiler = Compiler(concepts, lists, usage, evidence, english_words(), _word_classes())
    terms = compiler.terms_of(every_row)
    ordinary = _ordinary_keys(terms, lists.ordinary_words)
    return compiler.assemble(*compiler.senses_of(terms, ordinary), ordinary)


@dataclass(frozen=True)
class Compiler:
    """The steps from concepts to a lexicon. `amend.py` takes the same steps for a few of the concepts."""

    concepts: pa.Table
    lists: TermLists
    usage: UsageTables
    evidence: UsageEvidence
    english: EnglishWords
    word_classes: KeyedNumbers

    @cached_property
    def traits(self) -> Ints:
        return np.append(0, _traits(self.concepts)).astype(np.int32)  # so concepts count from 1, after NO_CONCEPT

    @cached_property
    def _extra_terms(self) -> pa.Table:
        pairs = extra_pairs(self.lists.extra_terms)
        names = pa.array([name for name, _ in pairs], pa.string())
        return term_table([term for _, term in pairs], concepts_named(names, self.concepts) - 1, Rank.PACKAGED)

    @cached_property
    def _learned_terms(self) -> pa.Table:
        learned = self.usage.terms
        return term_table(whole(learned["term"]), concepts_named(learned["concept"], self.concepts) - 1, Rank.LEARNED)

    def terms_of(self, rows: Ints) -> pa.Table:
        """Every spelling of the concepts in these sorted rows, and the terms that mean no concept."""
        extra, learned = (
            terms.filter(np.isin(to_numpy(terms["concept"]), rows))
            for terms in (self._extra_terms, self._learned_terms)
        )
        ignored = term_table(list(self.lists.ignored_terms), [-1] * len(self.lists.ignored_terms), Rank.PACKAGED)
        return pa.concat_tables([respelled_terms(self.concepts, rows, self.lists.paraphrases, extra), learned, ignored])

    def senses_of(self, terms: pa.Table, ordinary: Hashes) -> tuple[Senses, Hashes]:
        """The senses of the terms, by key and then the likeliest first; and the keys of the terms' beginnings."""
        terms = without_misleading_aliases(terms, self.concepts)
        signed, verdicts = _signed_by_a_curator(self.concepts), word_verdicts(self.concepts, self.usage)
        reader = SenseReader(self.traits, ordinary, self.word_classes, signed, verdicts, self.evidence)
        starts = range(0, max(len(terms), 1), TERMS_PER_BATCH)
        senses, prefixes = zip(*(reader.read(terms.slice(at, TERMS_PER_BATCH)) for at in starts), strict=True)
        # Well-studied concepts have gathered more names and citations, which is the best guess between equals.
        fame = np.append(0, to_numpy(pc.list_value_length(self.concepts["terms"]))) + self.evidence.citations
        return likeliest_first(concatenate(list(senses)), fame), np.concatenate(prefixes)

    def assemble(self, senses: Senses, prefixes: Hashes, ordinary: Hashes) -> Lexicon:
        concepts, prefixes = self.concepts, _distinct(prefixes)
        keys = _distinct(np.concatenate([senses.key, prefixes, np.zeros(1, np.uint64)]))
        continues, sieve = np.zeros(len(keys), dtype=bool), np.zeros(1 << SIEVE_BITS, dtype=bool)
        continues[np.searchsorted(keys, prefixes)] = sieve[sieve_slots(keys)] = True
        return Lexicon(
            keys=keys,
            sieve=np.packbits(sieve, bitorder="little"),
            continues=continues,
            sense_bounds=np.append(np.searchsorted(senses.key, keys), len(senses.key)).astype(np.int32),
            **{name: getattr(senses, name) for name in STORED_OF_SENSES},
            ids=pa.concat_arrays([pa.array([""]), whole(concepts["id"])]),
            names=pa.concat_arrays([pa.array([""]), whole(concepts["name"])]),
            traits=self.traits,
            parent_bounds=np.append([0, 0], pc.list_value_length(concepts["parents"])).cumsum(dtype=np.int32),
            parents=to_numpy(pc.index_in(whole(concepts["parents"]).flatten(), whole(concepts["id"]))) + 1,
            mesh_records=compile_mesh_records(concepts),
            english_words=self.english,
            word_classes=self.word_classes,
            ordinary_words=ordinary,
            gene_words=read_terms(pa.array(self.lists.gene_words, pa.string()), 1).spans.key,
            evidence=self.evidence,
        )


def _ordinary_keys(terms: pa.Table, listed: Sequence[str]) -> Hashes:
    """Those listed, and MeSH's own short words: "mice" is not the gene MICE."""
    of_descriptors = whole(terms.filter(pc.field("rank").isin([Rank.DESCRIPTOR_NAME]))["text"])
    words = of_descriptors.filter(matches(of_descriptors, r"^[A-Z][a-z]{2,5}$")).to_pylist()
    return read_terms(pa.array([*" ".join(listed).split(), *STOP_WORDS, *words]), 1).spans.key


@cache
def _word_classes() -> KeyedNumbers:
    """Of the forms that fold to one key, such as "lead" and "leads", the shortest gives the class."""
    words, classes = english_words()
    shortest_first = np.argsort(to_numpy(pc.utf8_length(words)), kind="stable")
    return KeyedNumbers.of(word_forms(words).folded.value[shortest_first], classes[shortest_first] + 1)


def _distinct(keys: Hashes) -> Hashes:
    keys = np.sort(keys)
    return keys[group_starts(keys)]


def _traits(concepts: pa.Table) -> Ints:
    kind = whole(concepts["semantic_type"]).dictionary_encode()
    kinds = np.array([TRAITS[name] for name in kind.dictionary.to_pylist()], dtype=np.int32)[to_numpy(kind.indices)]
    marks = {mark: concepts[mark] for mark in ("drug", "generic", "broad")}
    marks |= {"headed": concepts["heading"].is_valid(), "vaccine": _is_vaccine(concepts)}
    return kinds + sum(to_numpy(marked) * TRAITS[mark] for mark, marked in marks.items())


def _is_vaccine(concepts: pa.Table) -> pa.Array:
    """By its own name or, for one such as ChAdOx1 nCoV-19, by that of a chemical that it is a kind of."""
    named = matches(whole(concepts["name"]), VACCINE)
    kinds = whole(concepts["id"]).filter(named & to_numpy(pc.equal(concepts["group"], Group.CHEMICAL.value)))
    of_a_kind = to_numpy(pc.is_in(whole(concepts["parents"]).flatten(), kinds))
    named[parent_rows(concepts["parents"])[of_a_kind]] = True
    return pa.array(named)


def _signed_by_a_curator(concepts: pa.Table) -> Ints:
    """Only a curator's terms must match with their signs. MeSH's "Na(+)-K(+)-ATPase" is often written without."""
    curated = read_terms(whole(concepts["curated_terms"]).flatten(), MAX_TERM_WORDS)
    return parent_rows(concepts["curated_terms"])[curated.term[curated.spans.signs != 0]] + 1


def extra_pairs(entries: Sequence[str]) -> list[tuple[str, str]]:
    """Entries read `Preferred name = term | term`.

    >>> extra_pairs(["Brain = cerebra | encephalon"])
    [('Brain', 'cerebra'), ('Brain', 'encephalon')]
    """
    named = (entry.partition("=") for entry in entries)
    return [(name.strip(), term.strip()) for name, _, terms in named for term in terms.split("|")]
