"""The aliases of genes that, in running text, mostly mean something else."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, Mask, group_starts, index_in, matches, pair_keys, parent_rows, to_numpy, whole
from udfs.text.spelling import Hashes
from udfs.text.tokens import tokenize
from udfs.text.words import read_terms, read_words
from udfs.vocabulary.tables import Source

MIN_FAMILY_GENES = 5
MAX_FAMILY_WORDS = 5
NOT_A_GENE_NAME = (
    r"(?i:(?:syndrome|disease|deficiency|dysplasia|dystrophy|deafness|cataract|[a-z]{4}osis|emia|blood group)"
    r"(?:,? \w{1,2})?$)"
    r"|^(?i:alpha|beta|gamma|delta|zeta|type|class)[ -]?[\dI]*$|^[IVX]+$|^serine.threonine|^\d[\d.pqIV()-]*$"
    r"|(?:-binding|-related|fusion protein)$|^[\w-]+[a-z]{3}(?:ed|ic|al|ar)$"
)
"""Diseases of the gene, and what is left of a longer name: "alpha 2", "14q24", "X-linked"."""
PARTNER_WORDS = ["binding", "interacting", "interactor", "associated", "related", "inhibitor", "activating"]
"""What comes before one of these in a gene's name is another protein."""
AFTER_PARTNER = rf"(?: \(\w+\))? (?:{'|'.join(PARTNER_WORDS)})\b.*"


def misleading_aliases(alias: pa.Array, gene: Ints, paraphrased: Mask, concepts: pa.Table) -> Mask:
    """`gene` holds rows of `concepts`."""
    is_gene = whole(pc.equal(concepts["source"], Source.HGNC.value))
    obscure = to_numpy(concepts["heading"].is_null())[gene]
    unnumbered = ~matches(alias, r"(?:\d[A-Za-z]?|alpha|beta|gamma|delta)$")
    may_be_shared = np.flatnonzero(unnumbered & (obscure | matches(alias, " .* ")))
    terms = read_terms(alias.take(may_be_shared), MAX_FAMILY_WORDS)
    shared = np.zeros(len(alias), dtype=bool)
    if len(terms.term):  # which spares an amendment the reading of every gene's names
        shared[may_be_shared[terms.term]] = _is_family_phrase(terms.spans.key, whole(concepts["terms"].filter(is_gene)))
    shortened = paraphrased & ~matches(alias, r"\d|alpha|beta|gamma|delta|^[abg]-?[A-Z]{3}")
    return (
        matches(alias, NOT_A_GENE_NAME)
        | _is_stem_of_other_family(alias, gene, whole(concepts["name"]), is_gene)
        | _names_a_partner(alias, gene, concepts)
        | shared
        | (shortened & obscure)
    )


def _names_a_partner(alias: pa.Array, gene: Ints, concepts: pa.Table) -> Mask:
    """The gene of "cyclin dependent kinase inhibitor 1A" is no cyclin-dependent kinase."""
    terms = whole(concepts["terms"].take(genes := np.unique(gene)))
    full_names = pc.list_slice(terms, 1, 2, return_fixed_size_list=True).values
    partner = pc.replace_substring_regex(full_names, AFTER_PARTNER, "")
    partner = pc.if_else(pc.equal(partner, full_names), None, partner).take(np.searchsorted(genes, gene))
    return to_numpy(
        pc.equal(*(pc.utf8_lower(pc.replace_substring(s, "-", " ")) for s in (alias, partner))).fill_null(False)
    )


def _is_stem_of_other_family(alias: pa.Array, gene: Ints, symbols: pa.Array, is_gene: pa.Array) -> Mask:
    """STAT is not SOAT1, although HGNC lists it so."""
    stems = pc.replace_substring_regex(symbols, r"\d+[A-Z]?$", "")
    members = pc.value_counts(stems.filter(is_gene))
    families = members.field("values").filter(pc.greater(members.field("counts"), 1))
    upper = pc.utf8_upper(alias)
    return to_numpy(pc.and_(pc.is_in(upper, families), pc.not_equal(upper, stems.take(gene))))


def _is_family_phrase(keys: Hashes, names_of_genes: pa.Array) -> Mask:
    """Does each span of words lie within the names of many genes, as "E3 ubiquitin ligase" and "LIM" do?"""
    words = read_words(tokenize(names_of_genes.flatten()), whole_terms=True)
    before_partner = words.among(PARTNER_WORDS)[words.code[words.following]] & (words.following != NOWHERE)
    gene = parent_rows(names_of_genes)[words.row]
    found = []
    for spans in words.grow(np.arange(len(words.token)), MAX_FAMILY_WORDS):
        phrase = index_in(spans.key, keys)
        counted = np.flatnonzero((phrase != NOWHERE) & ~before_partner[spans.last])
        found.append(pair_keys(phrase[counted], gene[spans.first[counted]]))
    pairs = np.sort(np.concatenate(found))
    genes = np.bincount(pairs[group_starts(pairs)] >> 32, minlength=len(keys))
    return genes[index_in(keys, keys)] >= MIN_FAMILY_GENES
