"""Document frequencies: summed over many shards in each task, so that little is left to shuffle, or nothing."""

from math import ceil

from sparkjobs.runtime.context import Context
from sparkjobs.spark.rows import Rows
from sparkjobs.spark.tasks import Distributed
from udfs.features.frequencies import TERM_COLUMNS, count_documents
from udfs.features.tables import DOCUMENT_FREQUENCIES, FEATURES
from udfs.schema import Table

SHARDS_IN_A_TASK = 100


def build(context: Context) -> dict[Table, Rows]:
    scan = context.scan({FEATURES: list(TERM_COLUMNS.values())})
    read, tasks = scan.reader, ceil(len(scan.tasks) / SHARDS_IN_A_TASK)
    counts = Distributed(
        context.session,
        [scan.tasks[first::tasks] for first in range(tasks)],
        lambda shards: count_documents(read(shard)[FEATURES] for shard in shards),
        DOCUMENT_FREQUENCIES.schema,
    )
    if tasks <= 1:
        return {DOCUMENT_FREQUENCIES: counts}
    sums = counts.frame().groupBy(*DOCUMENT_FREQUENCIES.key).sum("citations")
    return {DOCUMENT_FREQUENCIES: sums.withColumnRenamed("sum(citations)", "citations")}
