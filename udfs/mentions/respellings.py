"""Every way of writing each concept that the lexicon should know, and how far each is trusted."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, group_starts, matches, parent_rows, to_numpy, whole
from udfs.errors import InputError
from udfs.mentions.aliases import misleading_aliases
from udfs.mentions.lexicon import Rank
from udfs.vocabulary.tables import Group, SemanticType, Source


class Rewrite(NamedTuple):
    pattern: str
    replacement: str


OF_DESCRIPTORS = (Rank.DESCRIPTOR_NAME, Rank.FAMILY_NAME, Rank.DESCRIPTOR_TERM, Rank.FAMILY_TERM)
LAST_RANK = 100
MAX_TERM_LENGTH = 100
MAX_SYMBOL_LENGTH = 8
SYMBOL = r"[^ -]\p{Lu}|\d|^.{1,4}$"
MAX_FAMILY_ACRONYM = 5  # PI3K stays a family, though HGNC lists it for each member
OTHER_SPECIES = r"(?:protein|RNA|peptide), "  # "Hsp70 protein, Drosophila" is never written so
_KEEPS_ITS_ORDER = re.compile(r"(?i)type |class |stage |group |\d|alpha|beta|gamma|member|subunit|subfamily")


def is_symbol(text: pa.Array, length: Ints) -> Mask:
    """Is it written as a symbol, such as "FoxO", "p53" or "Akt"? `length` counts its letters and digits."""
    return matches(text, SYMBOL) & (length <= MAX_SYMBOL_LENGTH)


def respelled_terms(concepts: pa.Table, rows: Ints, paraphrases: Sequence[str], extra_terms: pa.Table) -> pa.Table:
    """The terms of the concepts in these rows. Columns `text`, `concept` (a row of `concepts`) and `rank`."""
    listed = _listed_terms(concepts.take(rows))
    listed = term_table(whole(listed["text"]), rows[to_numpy(listed["concept"])], to_numpy(listed["rank"]))
    terms = pa.concat_tables([listed, extra_terms])
    text = whole(terms["text"])
    usable = (to_numpy(pc.utf8_length(text)) <= MAX_TERM_LENGTH) & ~matches(text, OTHER_SPECIES)
    terms = _in_natural_order(terms.filter(usable | (to_numpy(terms["rank"]) == Rank.CURATED)))
    return pa.concat_tables([terms, paraphrase(terms, concepts, paraphrases)])


def without_misleading_aliases(terms: pa.Table, concepts: pa.Table) -> pa.Table:
    concept, rank = to_numpy(terms["concept"]), to_numpy(terms["rank"])
    is_gene = np.append(to_numpy(pc.equal(concepts["source"], Source.HGNC.value)), False)[concept]
    is_alias = is_gene & (rank > Rank.GENE_NAME) & (rank != Rank.LEARNED)
    if not is_alias.any():
        return terms
    aliases, misleads = whole(terms["text"]).filter(is_alias), np.zeros(len(terms), dtype=bool)
    misleads[is_alias] = misleading_aliases(aliases, concept[is_alias], rank[is_alias] > Rank.PARAPHRASE, concepts)
    return terms.filter(~misleads)


def _listed_terms(concepts: pa.Table) -> pa.Table:
    concept = parent_rows(concepts["terms"])
    is_name = group_starts(concept)
    gene, descriptor = (to_numpy(pc.equal(concepts["source"], s.value))[concept] for s in (Source.HGNC, Source.MESH))
    family = descriptor & to_numpy(pc.equal(concepts["semantic_type"], SemanticType.PROTEIN.value))[concept]
    family &= is_name | (to_numpy(pc.utf8_length(whole(concepts["terms"]).flatten())) > MAX_FAMILY_ACRONYM)
    kinds = [gene, family, descriptor]
    rank = np.select(
        [is_name, gene & np.roll(is_name, 1)],
        [np.select(kinds, [Rank.GENE_SYMBOL, Rank.FAMILY_NAME, Rank.DESCRIPTOR_NAME], Rank.OTHER_NAME), Rank.GENE_NAME],
        np.select(kinds, [Rank.GENE_ALIAS, Rank.FAMILY_TERM, Rank.DESCRIPTOR_TERM], Rank.OTHER_TERM),
    )
    rank[gene & (rank == Rank.GENE_ALIAS) & _follows_heading(concepts, concept)] = Rank.FAMILY_TERM
    curated = parent_rows(concepts["curated_terms"])
    headed = np.flatnonzero(to_numpy(pc.and_(concepts["heading"].is_valid(), pc.equal(concepts["group"], "gene"))))
    return pa.concat_tables(
        [
            term_table(whole(concepts["heading"]).take(headed), headed, Rank.GENE_SYMBOL),
            term_table(whole(concepts["terms"]).flatten(), concept, rank),
            term_table(whole(concepts["curated_terms"]).flatten(), curated, Rank.CURATED),
        ]
    )


def _follows_heading(concepts: pa.Table, concept: Ints) -> Mask:
    """A gene's terms end with those of its descriptor, which may name its relatives too: PAK1 under PAK2."""
    is_heading = pc.equal(whole(concepts["terms"]).flatten(), whole(concepts["heading"]).take(concept))
    return np.maximum.accumulate(np.where(to_numpy(is_heading.fill_null(False)), concept, -1)) == concept


def term_table(text: pa.Array | list[str], concept: np.ndarray | list[int], rank: np.ndarray | int) -> pa.Table:
    ranks = np.broadcast_to(rank, len(text)).astype(np.int8)
    return pa.table({"text": pa.array(text, pa.string()), "concept": pa.array(concept, pa.int32()), "rank": ranks})


def _in_natural_order(terms: pa.Table) -> pa.Table:
    awkward = matches(whole(terms["text"]), ", ")
    inverted = terms.filter(awkward)
    readings = pa.array([list(natural_orders(text)) for text in inverted["text"].to_pylist()], pa.list_(pa.string()))
    natural = inverted.take(parent_rows(readings)).set_column(0, "text", readings.flatten())
    return pa.concat_tables([terms.filter(~awkward), natural])


def natural_orders(term: str) -> Iterator[str]:
    """MeSH's "Diabetes Mellitus, Type 2" is written "Type 2 Diabetes Mellitus", or without the comma."""
    head, *modifiers = term.split(", ")
    yield " ".join([*reversed(modifiers), head])
    if len(modifiers) > 1:
        yield " ".join([*modifiers, head])
        yield " ".join([modifiers[0], head, *modifiers[1:]])
    if modifiers and _KEEPS_ITS_ORDER.match(modifiers[0]):
        yield " ".join([head, *modifiers])


def paraphrase(terms: pa.Table, concepts: pa.Table, rules: Sequence[str]) -> pa.Table:
    """Apply each rule in turn to the terms of its group, and to what the rules before it made of them."""
    terms = terms.filter(pc.invert(concepts["generic"].take(terms["concept"])))  # no "rare injury" for Rare Diseases
    groups = concepts["group"].take(terms["concept"])
    rewrites: dict[str, list[Rewrite]] = {}
    for group, rewrite in map(_read_paraphrase, rules):
        rewrites.setdefault(group, []).append(rewrite)
    by_group = ((terms.filter(pc.equal(groups, group)), of_group) for group, of_group in rewrites.items())
    made = [_rewritten(own, of_group) for own, of_group in by_group if len(own)]
    return pa.concat_tables([terms.slice(0, 0), *made])


@cache
def _read_paraphrase(rule: str) -> tuple[str, Rewrite]:
    parts = re.fullmatch(r"(\w+): +(.+?) +-> +(.+)", rule)
    if parts is None or parts[1] not in list(Group):
        raise InputError(f"The paraphrase {rule!r} should read `group: pattern -> replacement`")
    rewrite = Rewrite(f"(?i){parts[2]}", parts[3])
    try:
        pc.replace_substring_regex(pa.array([""]), *rewrite)
    except pa.ArrowInvalid as error:
        raise InputError(f"The paraphrase {rule!r} is not valid: {error}") from None
    return parts[1], rewrite


def _rewritten(terms: pa.Table, rewrites: list[Rewrite]) -> pa.Table:
    # Few terms fit any rule, and one search finds those.
    pool = terms.filter(pc.match_substring_regex(terms["text"], "|".join(f"(?:{each.pattern})" for each in rewrites)))
    listed = len(pool)
    for pattern, replacement in rewrites if listed else ():
        found = pool.filter(pc.match_substring_regex(pool["text"], pattern))
        text = whole(pc.replace_substring_regex(found["text"], pattern, replacement, max_replacements=1))
        rank = np.minimum(to_numpy(found["rank"]) + Rank.PARAPHRASE, LAST_RANK)  # each step costs trust
        pool = pa.concat_tables([pool, term_table(text, to_numpy(found["concept"]), rank)]).combine_chunks()
    return pool.slice(listed)
