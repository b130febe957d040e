"""Which concept a term already means, so that a lexicon's row without an id never takes it away."""

import re
from collections.abc import Sequence

import pyarrow as pa

from udfs.mentions.amend import lexicon_of_keys
from udfs.mentions.compile import TermLists
from udfs.mentions.lexicon import NO_CONCEPT, Lexicon
from udfs.mentions.matching import look_up
from udfs.mentions.respellings import natural_orders
from udfs.text.words import KeyedTerms, read_terms
from udfs.vocabulary.tables import MAX_TERM_WORDS, Group


def find_owners(terms: Sequence[str], concepts: pa.Table, lexicon: Lexicon) -> dict[str, str]:
    """The id of the concept that each term would be a mention of. The matcher is asked, so every spelling counts."""
    readings, keyed = _read(terms)
    known, senses = look_up(keyed, lexicon)
    is_concept = senses.concept != NO_CONCEPT
    owners = concepts.take(senses.concept[is_concept] - 1).select(["id", "terms", "group"]).to_pylist()
    signs = dict(zip(keyed.term.tolist(), keyed.spans.signs.tolist(), strict=True))
    return {
        readings[at][0]: owner["id"]
        for at, owner in zip(known[is_concept].tolist(), owners, strict=True)
        if not signs[at] or signs[at] in _signs(owner["terms"]) or _is_ion(readings[at][1], owner["group"])
    }


def find_owners_by_amending(
    lexicon: Lexicon, public: pa.Table, lists: TermLists, terms: Sequence[str], concepts: pa.Table
) -> dict[str, str]:
    """The same, given the lexicon of the public concepts."""
    of_terms, numbered = lexicon_of_keys(lexicon, public, concepts, lists, _read(terms)[1].spans.key)
    return find_owners(terms, numbered, of_terms)


def _read(terms: Sequence[str]) -> tuple[list[tuple[str, str]], KeyedTerms]:
    """Each term with each order of its words, and the keys of those."""
    readings = [(term, reading) for term in terms for reading in natural_orders(term)]
    return readings, read_terms(pa.array([reading for _, reading in readings], pa.string()), MAX_TERM_WORDS)


def _signs(names: list[str]) -> list[int]:
    """A sign makes another concept: "HER2+" is not the gene, though "CD4+ cell" is the CD4-Positive Cell."""
    signed = [re.sub(r"(?i)[ -]negative\b", "-", re.sub(r"(?i)[ -]positive\b", "+", name)) for name in names]
    return list(read_terms(pa.array(signed, pa.string()), MAX_TERM_WORDS).spans.signs)


def _is_ion(term: str, group: str) -> bool:
    return group == Group.CHEMICAL and bool(re.fullmatch(r"[A-Z][a-z]?\(?\d?[+-]+\)?", term))
