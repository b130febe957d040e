"""How many citations have each stem and each MeSH term."""

import numpy as np
import pyarrow as pa

from udfs.arrays import encode_lists
from udfs.features.tables import DOCUMENT_FREQUENCIES

TERM_COLUMNS = {"word": "words", "mesh": "mesh_terms"}


def count_documents(features: pa.Table) -> pa.Table:
    """The document frequencies within one batch of features."""
    return pa.concat_tables(_count(features, kind) for kind in TERM_COLUMNS)


def _count(features: pa.Table, kind: str) -> pa.Table:
    terms = encode_lists(features[TERM_COLUMNS[kind]])
    citations = np.bincount(terms.code, minlength=len(terms.values))
    kinds = pa.repeat(kind, len(citations))
    return DOCUMENT_FREQUENCIES.from_columns(kind=kinds, term=terms.values, citations=citations).filter(citations > 0)
