"""Reads the sentences behind the counts of a report, from few shards.

Reading a shard costs the same for one sentence as for hundreds. So the shards with most to quote are read, up to a
number of records, and any other only for a count that would be left with no sentence.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_predications, topic_of_concepts
from sparkjobs.runtime.indexes import topic_of_marks
from sparkjobs.spark.distributed import Distributed
from sparkjobs.spark.placement import estimate
from sparkjobs.stages import evidence
from sparkjobs.store.batches import Batch
from sparkjobs.store.bitmaps import to_bitmap
from sparkjobs.store.held import hold
from sparkjobs.store.scan import Topic
from udfs.arrays import to_numpy
from udfs.graph.vertices import look_up
from udfs.imports.sources import Source
from udfs.index.arguments import WithTriple
from udfs.knowledge import companions, quotations
from udfs.knowledge.quotations import QUOTATIONS, latest
from udfs.knowledge.stances import Stances, covering_shards
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.schema import TEXT

QUOTED = 25
"""Citations at most, for each thing that a report counts."""


def quote_triples(
    context: Context,
    topic: Topic,
    sources: Sequence[Source],
    keys: Collection[str],
    records: int,
    found: Stances | None = None,
) -> pa.Table:
    """`found` are the topic's stances on these triples, and perhaps on others, if the caller has them."""
    wanted = WithTriple(keys)
    if not evidence.has_imported(sources):
        found = found or Stances.of(find_predications(context, topic, sources, wanted))
        topic = _worth_reading(context, topic, found.latest(keys, QUOTED), records)
        topic = hold(context, topic, evidence.own_reads(sources, quotations.PREDICATION_COLUMNS))
    rows = evidence.predications(context, topic, sources, quotations.PREDICATION_COLUMNS, wanted.test)
    return _latest_of(rows.map(quotations.quote_predications, QUOTATIONS), len(keys))


def quote_concepts(
    context: Context, topic: Topic, ids: Collection[str], records: int, near: Collection[str] = ()
) -> pa.Table:
    """With `near`, only sentences that mention one of those too. The topic is then the citations that mention them."""
    reads = {MENTIONS: quotations.MENTION_COLUMNS, CITATIONS: ["pmid", "year", "title", "abstract"]}
    quoted, unquoted, unread = QUOTATIONS.empty_table(), set(ids), topic
    while unquoted and unread.citations:
        if unread is not topic or not near:
            unread = topic_of_concepts(context, unquoted, unread)
        some, unread = richest_shards(context, unread, records)
        quote = partial(_quote_mentions, pa.array(unquoted, TEXT), pa.array(near, TEXT))
        more = _latest_of(context.scan(reads, some, light=True).map(quote, QUOTATIONS), len(unquoted))
        quoted, unquoted = pa.concat_tables([quoted, more]), unquoted - set(more["key"].unique().to_pylist())
    return quoted


def richest_shards(context: Context, topic: Topic, records: int) -> tuple[Topic, Topic]:
    """The topic in the shards that have most of it, which together just reach so many records; and the rest of it."""
    assert topic.chosen is not None
    marks, shards = topic.chosen, [shard for shard in context.store.state.shards if shard.id in topic.chosen]
    shards.sort(key=lambda shard: (int.from_bytes(marks[shard.id]).bit_count(), shard.last_pmid), reverse=True)
    taken = 1 + sum(total < records for total in accumulate(shard.records for shard in shards))
    richest, others = ({shard.id: marks[shard.id] for shard in some} for some in (shards[:taken], shards[taken:]))
    return topic_of_marks(topic, [richest]), topic_of_marks(topic, [others])


def names_of(described: pa.Table, ids: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.coalesce(look_up(ids, described, "name"), ids)


def _worth_reading(context: Context, topic: Topic, wanted: Stances, records: int) -> Topic:
    shards = context.store.state.shards
    shard, row = to_numpy(wanted.citations["shard"]), to_numpy(wanted.citations["row"])

    def in_shards(numbers: Collection[int]) -> Topic:
        masks = {shards[n].id: np.bincount(row[shard == n], minlength=shards[n].records) > 0 for n in numbers}
        return topic_of_marks(topic, [{id: to_bitmap(mask) for id, mask in masks.items()}])

    richest = richest_shards(context, in_shards(np.unique(shard).tolist()), records)[0].chosen or {}
    first = [number for number, each in enumerate(shards) if each.id in richest]
    return in_shards(covering_shards(wanted.count_numbers, shard, first))


def _quote_mentions(wanted: pa.Array, near: pa.Array, batch: Batch) -> pa.Table:
    mentions = companions.beside(batch[MENTIONS], near) if len(near) else batch[MENTIONS]
    mentions = mentions.filter(pc.is_in(mentions["concept_id"].cast(TEXT), wanted))
    return quotations.quote_mentions(mentions, batch[CITATIONS], QUOTED)


def _latest_of(quoted: Distributed, keys: int) -> pa.Table:
    size = estimate(rows=keys * QUOTED * quoted.coalesced().partitions)
    return latest(quoted.reduce(["key"], partial(latest, most=QUOTED), size).collect(), QUOTED)
