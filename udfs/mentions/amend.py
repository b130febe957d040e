"""Brings a compiled lexicon in line with a few changed concepts, in a small part of the time of compiling it whole.

A concept's senses follow from its own terms, and compete only with other senses of the same key. So the keys of the
changed concepts are compiled again, with every concept that has one of them, and the rest is kept.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, Mask, concatenate, index_in, ranges, take, to_numpy, whole
from udfs.mentions.aliases import MAX_FAMILY_WORDS
from udfs.mentions.compile import Compiler, TermLists, compile_lexicon, extra_pairs
from udfs.mentions.evidence import ConceptWords, compile_evidence, name_words
from udfs.mentions.lexicon import NO_CONCEPT, Lexicon
from udfs.mentions.senses import STORED_OF_SENSES, Senses
from udfs.mentions.usage import packaged_usage
from udfs.text.spelling import Hashes
from udfs.text.tokens import tokenize
from udfs.text.words import read_terms, read_words
from udfs.vocabulary.tables import MAX_TERM_WORDS, Source


class _Edit(NamedTuple):
    """How the concepts differ from the public ones."""

    compiler: Compiler
    """Its evidence is still that of the public concepts."""
    changed: Ints
    renumbered: Ints
    """The number that each concept of the public lexicon has now."""
    contested: Hashes
    """The keys whose senses may differ."""


def amend_lexicon(lexicon: Lexicon, public: pa.Table, concepts: pa.Table, lists: TermLists) -> Lexicon:
    """The same as `compile_lexicon(concepts, lists)`, given the lexicon of the concepts before users' rows were added.

    >>> from udfs.mentions.example import example_concepts, example_lexicon
    >>> concepts = example_concepts("term,id\\ntech neck,MY:1")
    >>> amended = amend_lexicon(example_lexicon(), example_concepts(), concepts, TermLists())
    >>> amended.names[1].as_py(), amended.serialize() == compile_lexicon(concepts).serialize()
    ('tech neck', True)
    """
    if concepts is public:
        return lexicon
    if not (edit := _find_edit(lexicon, public, concepts, lists)):
        return compile_lexicon(concepts, lists)
    compiler, changed, renumbered, contested = edit
    owner, word = lexicon.evidence.name_words.words_of(np.arange(len(renumbered)))
    names = concatenate([ConceptWords(renumbered[owner], word), name_words(concepts, changed)])
    compiler = replace(compiler, evidence=compile_evidence(concepts, compiler.usage, names))

    old = _senses(lexicon, renumbered)
    is_stale = index_in(old.key, contested) != NOWHERE
    rivals = np.setdiff1d(old.concept[is_stale], [NO_CONCEPT]) - 1
    fresh, prefixes = compiler.senses_of(compiler.terms_of(np.union1d(changed, rivals)), lexicon.ordinary_words)
    fresh = take(fresh, np.isin(fresh.key, contested))
    if _meanings(take(old, is_stale)) - _meanings(fresh):
        return compile_lexicon(concepts, lists)  # which other terms share a lost term's beginnings is not kept

    senses = concatenate([old, fresh])
    kept = np.flatnonzero(np.append(~is_stale, np.ones(len(fresh.key), dtype=bool)))
    senses = take(senses, kept[np.argsort(senses.key[kept], kind="stable")])
    return compiler.assemble(senses, np.append(lexicon.keys[lexicon.continues], prefixes), lexicon.ordinary_words)


def lexicon_of_keys(
    lexicon: Lexicon, public: pa.Table, concepts: pa.Table, lists: TermLists, keys: Hashes
) -> tuple[Lexicon, pa.Table]:
    """A lexicon in which these keys have the senses that amending would give them, and the concepts that it numbers.

    It serves only to look those keys up, and is far quicker to make. Mostly the public one will do.
    """
    if concepts is public:
        return lexicon, public
    if not (edit := _find_edit(lexicon, public, concepts, lists)):
        return compile_lexicon(concepts, lists), concepts
    compiler, changed, renumbered, contested = edit
    if not np.isin(keys, contested).any():
        return lexicon, public
    compiler = replace(compiler, evidence=compile_evidence(concepts, compiler.usage, name_words(concepts, changed)))
    _, place = lexicon.find(keys)
    known = lexicon.concept[ranges(lexicon.sense_bounds[place], np.diff(lexicon.sense_bounds)[place])]
    terms = compiler.terms_of(np.union1d(changed, np.setdiff1d(renumbered[known], [NO_CONCEPT]) - 1))
    keyed = read_terms(whole(terms["text"]), MAX_TERM_WORDS)
    senses, prefixes = compiler.senses_of(
        terms.take(keyed.term[np.isin(keyed.spans.key, keys)]), lexicon.ordinary_words
    )
    return compiler.assemble(senses, prefixes, lexicon.ordinary_words), concepts


def _find_edit(lexicon: Lexicon, public: pa.Table, concepts: pa.Table, lists: TermLists) -> _Edit | None:
    """None if the whole lexicon must be compiled again."""
    is_new = to_numpy(pc.equal(concepts["source"], Source.LEXICON.value))
    public_rows = np.flatnonzero(~is_new)
    if not len(public) or _bears_on_other_concepts(public, concepts, public_rows, lists):
        return None
    is_changed = is_new | (to_numpy(pc.list_value_length(concepts["curated_terms"])) > 0)
    is_changed[public_rows] |= _differs(public, concepts, public_rows, "generic")
    changed, renumbered = np.flatnonzero(is_changed), np.append(NO_CONCEPT, public_rows + 1).astype(np.int32)

    compiler = Compiler(
        concepts, lists, packaged_usage(), lexicon.evidence, lexicon.english_words, lexicon.word_classes
    )
    own_terms = compiler.terms_of(changed).filter(pc.field("concept") >= 0)
    old_senses = np.flatnonzero(np.append(False, is_changed[public_rows])[lexicon.concept])
    keys = [
        lexicon.keys[np.searchsorted(lexicon.sense_bounds, old_senses, "right") - 1],
        read_terms(whole(own_terms["text"]), MAX_TERM_WORDS).spans.key,
        *_phrases_of_genes(concepts.take(changed)),
    ]
    return _Edit(compiler, changed, renumbered, np.concatenate(keys))


def _bears_on_other_concepts(public: pa.Table, concepts: pa.Table, public_rows: Ints, lists: TermLists) -> bool:
    """The packaged tables know concepts by name, and what they say of one weighs on others of the same spelling."""
    if any(_differs(public, concepts, public_rows, column).any() for column in ("name", "semantic_type")):
        return True
    known = [whole(table["concept"]) for table in packaged_usage() if "concept" in table.column_names]
    known.append(pa.array([name for name, _ in extra_pairs(lists.extra_terms)], pa.string()))
    new_names = concepts["name"].filter(pc.equal(concepts["source"], Source.LEXICON.value))
    return bool(to_numpy(pc.is_in(new_names, pa.concat_arrays(known))).any())


def _differs(public: pa.Table, concepts: pa.Table, public_rows: Ints, column: str) -> Mask:
    return to_numpy(pc.not_equal(public[column], concepts[column].take(public_rows)))


def _senses(lexicon: Lexicon, renumbered: Ints) -> Senses:
    key = np.repeat(lexicon.keys, np.diff(lexicon.sense_bounds))
    stored: dict[str, Any] = {name: getattr(lexicon, name) for name in STORED_OF_SENSES} | {
        "concept": renumbered[lexicon.concept]
    }
    return Senses(key=key, leads=np.zeros(len(key), dtype=bool), **stored)


def _phrases_of_genes(concepts: pa.Table) -> list[Hashes]:
    """One more gene with a phrase in its names can make that a family's name, and so no other gene's alias."""
    names = concepts.filter(pc.field("source") == Source.HGNC.value)["curated_terms"]
    words = read_words(tokenize(whole(names).flatten()), whole_terms=True)
    return [spans.key for spans in words.grow(np.arange(len(words.token)), MAX_FAMILY_WORDS)]


def _meanings(senses: Senses) -> set[tuple[int, int]]:
    return set(zip(senses.key.tolist(), senses.concept.tolist(), strict=True))
