"""How many citations have each stem and each MeSH term."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import encode_lists
from udfs.features.tables import DOCUMENT_FREQUENCIES
from udfs.summation import Summation
from udfs.sums import aggregated

TERM_COLUMNS = {"word": "words", "mesh": "mesh_terms"}


def count_documents(features: pa.Table) -> pa.Table:
    """The document frequencies within one batch of features."""
    return pa.concat_tables(_count(features, kind) for kind in TERM_COLUMNS)


def add_frequencies(counts: pa.Table) -> pa.Table:
    summed = aggregated(counts, {"citations": "sum"}).filter(pc.field("citations") != 0)
    return summed.sort_by([(name, "ascending") for name in DOCUMENT_FREQUENCIES.key])


FREQUENCY_SUMS = Summation(DOCUMENT_FREQUENCIES, DOCUMENT_FREQUENCIES.schema, add_frequencies)


def _count(features: pa.Table, kind: str) -> pa.Table:
    terms = encode_lists(features[TERM_COLUMNS[kind]])
    citations = np.bincount(terms.code, minlength=len(terms.values))
    used = np.flatnonzero(citations)  # a few citations come with the dictionary of their whole shard
    return DOCUMENT_FREQUENCIES.from_columns(
        kind=pa.repeat(kind, len(used)), term=terms.values.take(used), citations=citations[used]
    )
