"""The concepts that papers and citations mention, as a bag like that of their words.

Here a genetic variant counts as a concept, whose id is its standard spelling.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from udfs.arrays import Floats, to_numpy, whole
from udfs.mentions.find import find_mentions, mention_rows
from udfs.mentions.lexicon import TRAITS, Lexicon, traits_of_group
from udfs.schema import INT, TEXT, with_columns
from udfs.text.tokens import Tokens
from udfs.variants.extract import variant_rows
from udfs.variants.find import find_variants
from udfs.variants.tables import VariantKind
from udfs.vocabulary.tables import Group

MINOR_CONCEPT_WEIGHT = 0.4
"""Drugs, genes, variants and diseases say what a paper is about. Methods, organs and generic concepts say less."""
_PAPER_MENTIONS = pa.schema([("row", INT), ("concept_id", TEXT), ("text", TEXT), ("start", INT)])
NO_MENTIONS = _PAPER_MENTIONS.empty_table()


class PaperConcepts(NamedTuple):
    mentions: pa.Table
    ids: pa.Array
    """Distinct and sorted."""
    weights: Floats
    """How much each of `ids` says of a paper's subject."""
    spellings: list[dict[str, Counter[str]]]
    """For each paper, how often it writes each of its concepts in each way. Generic concepts are left out."""


def find_concepts(tokens: Tokens, papers: int, lexicon: Lexicon | None) -> PaperConcepts:
    if lexicon is None:
        return PaperConcepts(NO_MENTIONS, pa.array([], TEXT), np.zeros(0), [{}] * papers)
    found = find_mentions(tokens, lexicon)
    named = mention_rows(found, tokens, lexicon)
    is_generic = lexicon.is_a(found.concept, TRAITS["generic"])
    is_subject = lexicon.is_a(found.concept, traits_of_group(Group.CHEMICAL, Group.GENE, Group.DISORDER))
    weight = np.where(is_subject, 1, MINOR_CONCEPT_WEIGHT) * np.where(is_generic, MINOR_CONCEPT_WEIGHT, 1)

    variants = variant_mentions(variant_rows(find_variants(tokens, found, lexicon), lexicon))
    is_allele = pc.match_substring(variants["variant"], "*")  # as written, it may be only "*2"
    variants = with_columns(variants, text=pc.if_else(is_allele, variants["variant"], variants["text"]))
    mentions = pa.concat_tables(rows.select(_PAPER_MENTIONS.names).cast(_PAPER_MENTIONS) for rows in (named, variants))
    weight, is_generic = np.append(weight, np.ones(len(variants))), np.append(is_generic, np.zeros(len(variants), bool))

    ids = pc.unique(mentions["concept_id"]).sort()
    first_mention = to_numpy(pc.index_in(ids, whole(mentions["concept_id"])))
    return PaperConcepts(mentions, ids, weight[first_mention], _spellings(mentions.filter(~is_generic), papers))


def variant_mentions(variants: pa.Table) -> pa.Table:
    """Rows of `variants` as mentions. One with no position, such as "a 32-bp deletion", identifies nothing."""
    placed = variants.filter(pc.not_equal(variants["kind"], VariantKind.UNPLACED.value))
    return with_columns(placed, concept_id=placed["variant"])


def with_concepts(features: pa.Table, mentions: pa.Table) -> pa.Table:
    """The features, with the columns `concepts` and `concept_counts`.

    >>> mentions = pa.table({"row": [1, 1, 1], "concept_id": ["tau", "amyloid", "tau"]})
    >>> with_concepts(pa.table({"pmid": [7, 8]}), mentions).to_pylist()[1]
    {'pmid': 8, 'concepts': ['tau', 'amyloid'], 'concept_counts': [2, 1]}
    """
    ids = pc.dictionary_encode(whole(mentions["concept_id"]))
    places = to_numpy(mentions["row"]), to_numpy(ids.indices)
    counts = csr_array((np.ones(len(ids), np.int32), places), shape=(len(features), len(ids.dictionary)))
    bounds, concepts = counts.indptr.astype(np.int32), pa.DictionaryArray.from_arrays(counts.indices, ids.dictionary)
    return with_columns(
        features,
        concepts=pa.ListArray.from_arrays(bounds, concepts),
        concept_counts=pa.ListArray.from_arrays(bounds, counts.data),
    )


def _spellings(mentions: pa.Table, papers: int) -> list[dict[str, Counter[str]]]:
    spellings: list[dict[str, Counter[str]]] = [defaultdict(Counter) for _ in range(papers)]
    for row, concept_id, text in zip(*mentions.select(["row", "concept_id", "text"]).to_pydict().values(), strict=True):
        spellings[row][concept_id][" ".join(text.split())] += 1
    return spellings
