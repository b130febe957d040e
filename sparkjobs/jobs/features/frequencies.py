"""Document frequencies: summed over many shards in each task, so that little is left to shuffle, or nothing."""

from functools import partial

from sparkjobs.runtime.context import Context
from sparkjobs.spark.rows import Rows
from sparkjobs.spark.sums import in_runs
from udfs.features.frequencies import TERM_COLUMNS, count_documents
from udfs.features.tables import DOCUMENT_FREQUENCIES, FEATURES
from udfs.schema import Table
from udfs.sums import aggregated

COUNTING_EFFORT = 0.1


def build(context: Context) -> dict[Table, Rows]:
    scan = context.scan({FEATURES: list(TERM_COLUMNS.values())}, effort=COUNTING_EFFORT)
    counts = scan.map(lambda batch: count_documents(batch[FEATURES]), DOCUMENT_FREQUENCIES.schema)
    sums = in_runs(counts, partial(aggregated, how={"citations": "sum"}))
    if len(sums.tasks) <= 1:
        return {DOCUMENT_FREQUENCIES: sums}
    totals = sums.frame().groupBy(*DOCUMENT_FREQUENCIES.key).sum("citations")
    return {DOCUMENT_FREQUENCIES: totals.withColumnRenamed("sum(citations)", "citations")}
