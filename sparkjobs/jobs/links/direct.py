"""The citations that join two concepts with nothing between."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_predications, topic_of_concepts
from sparkjobs.runtime.quoting import quote_concepts
from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from udfs.arrays import Ints, to_numpy
from udfs.imports.sources import NATIVE, Source
from udfs.index.arguments import WithArgument, keys_of
from udfs.interchange.tables import HEADINGS
from udfs.knowledge.companions import beside, in_citations_of
from udfs.knowledge.quotations import MENTION_COLUMNS, QUOTATIONS
from udfs.mentions.tables import MENTIONS
from udfs.schema import TEXT


class Direct(NamedTuple):
    end: str
    citations: int
    """Those that relate the two in any way, or have them in one sentence."""
    keys: list[str]
    """Of the triples that relate them."""
    in_one_sentence: list[int]
    """PMIDs, highest first."""
    sentences: pa.Table
    """Quotations of those, whose key is the end's id."""


def studied_with(context: Context, topic: Topic, start: str) -> pa.Array:
    """The concepts that any citation has together with the start, in its text or its headings."""
    scan = context.scan({MENTIONS: ["concept_id"], HEADINGS: ["concept_id"]}, topic, light=True)
    found = scan.map(lambda batch: in_citations_of(start, [batch[MENTIONS], batch[HEADINGS]]))
    distinct = found.coalesced().map_partitions(lambda some: [pa.chunked_array(list(some), TEXT).unique()])
    return pa.chunked_array(distinct.gather(), TEXT).unique()


def find_direct(
    context: Context, topic: Topic, sources: Sequence[Source], start: str, end: str, records: int
) -> Direct:
    def in_one_sentence(batch: Batch) -> Ints:
        near = beside(batch[MENTIONS], pa.array([start]))
        return batch.pmid[to_numpy(near["row"].filter(pc.equal(near["concept_id"].cast(TEXT), end)))]

    relating = find_predications(context, topic, sources, WithArgument([start]))
    relating = relating.filter(WithArgument([end]).test(relating))
    sharing, sentences = np.zeros(0, np.int64), QUOTATIONS.empty_table()
    if NATIVE in sources:
        with_both = topic_of_concepts(context, [end], topic_of_concepts(context, [start], topic))
        scan = context.scan({MENTIONS: MENTION_COLUMNS}, with_both, light=True)
        sharing = np.unique(np.concatenate([sharing, *scan.gather(in_one_sentence)]))
        if len(sharing):
            sentences = quote_concepts(context, with_both, [end], records, near=[start])
    citations = len(np.union1d(sharing, to_numpy(relating["pmid"])))
    return Direct(end, citations, keys_of(relating).unique().to_pylist(), sharing[::-1].tolist(), sentences)
