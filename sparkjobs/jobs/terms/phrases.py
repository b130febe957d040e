"""Counts a topic's phrases: each batch deals its sentences into buckets, and each bucket is counted alone."""

import pickle
from collections.abc import Iterable, Sequence
from math import ceil

import pyarrow as pa

from sparkjobs.runtime.texts import HeldTexts, StoredTexts, Texts
from sparkjobs.spark.rows import Rows
from sparkjobs.spark.tasks import Distributed, runs_in_place
from udfs.terms.phrases import count_phrases, join_blocks, read_block, split_block
from udfs.terms.tables import PHRASES
from udfs.text.tokens import tokenize_citations

CITATIONS_PER_BUCKET = 15_000
# A block crosses the shuffle as one value, which the JVM copies and never decodes.
DEALT = pa.schema([("bucket", pa.int32()), ("block", pa.binary())])


def shared_phrases(texts: Texts, stored: StoredTexts, stop_words: Sequence[str]) -> Rows:
    """Text that the driver holds is counted there or not used, since it is too much to send in a closure."""
    buckets = ceil(len(texts) / CITATIONS_PER_BUCKET)

    def deal(citations: pa.Table) -> pa.Table:
        block, _ = read_block(tokenize_citations(citations), stop_words)
        shares = [{"bucket": bucket, "block": pickle.dumps(share)} for bucket, share in split_block(block, buckets)]
        return pa.Table.from_pylist(shares, DEALT)

    if isinstance(texts, HeldTexts) and (buckets == 1 or runs_in_place(texts.session, buckets)):
        blocks = texts.map(deal, DEALT).collect().group_by("bucket", use_threads=False).aggregate([("block", "list")])
        return Distributed(texts.session, blocks["block_list"].to_pylist(), _count, PHRASES.schema, buckets)
    from pyspark.sql.pandas.types import from_arrow_schema

    # By group, so that a worker holds one bucket at a time, however many fall to its partition.
    by_bucket = stored.map(deal, DEALT).frame().repartition(buckets, "bucket").groupBy("bucket")
    return by_bucket.applyInPandas(lambda rows: _count(rows["block"]).to_pandas(), from_arrow_schema(PHRASES.schema))


def _count(blocks: Iterable[bytes]) -> pa.Table:
    return count_phrases(join_blocks([pickle.loads(block) for block in blocks]))
