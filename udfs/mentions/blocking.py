"""A curator's block list, applied to rows that are already made."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Mask, to_numpy, whole
from udfs.text.spelling import Hashes
from udfs.text.words import read_terms
from udfs.vocabulary.tables import MAX_TERM_WORDS


def is_blocked(blocked: pa.Table, texts: pa.Array | pa.ChunkedArray, concept_ids: pa.Array | pa.ChunkedArray) -> Mask:
    """A blocked term is blocked in every spelling that would match it: any case, plural or hyphenation."""
    ids = whole(concept_ids).cast(pa.string())
    whole_concepts = blocked.filter(blocked["term"].is_null())["concept_id"]
    hit = to_numpy(pc.is_in(ids, whole(whole_concepts)))
    terms = blocked.filter(blocked["term"].is_valid())
    if not len(terms) or not len(ids):
        return hit
    distinct = whole(texts).fill_null("").dictionary_encode()
    text_key = _keys(distinct.dictionary)[to_numpy(distinct.indices)]
    term_key = _keys(whole(terms["term"]))
    senses = set(zip(term_key.tolist(), terms["concept_id"].to_pylist(), strict=True))
    rows = np.flatnonzero(np.isin(text_key, term_key[term_key != 0]))
    suspects = zip(text_key[rows].tolist(), ids.take(rows).to_pylist(), strict=True)
    hit[rows] |= np.array([(key, None) in senses or (key, concept) in senses for key, concept in suspects], dtype=bool)
    return hit


def _keys(texts: pa.Array) -> Hashes:
    terms = read_terms(texts, MAX_TERM_WORDS)
    keys = np.zeros(len(texts), dtype=np.uint64)
    keys[terms.term] = terms.spans.key
    return keys
