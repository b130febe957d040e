from sparkjobs.jobs.select.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.runtime.topics import resolve_topic
from sparkjobs.spark.placement import estimate
from udfs.medline.exports import EXPORT_COLUMNS, as_csv, as_ris
from udfs.medline.ledger import SHARD_RECORDS
from udfs.medline.tables import CITATIONS

SPREADSHEET_ROWS = 1_048_575


def run(context: Context, settings: Settings) -> Result:
    wanted = CITATIONS.choose(settings.columns)
    topic = resolve_topic(context, settings, allow_empty=True)
    if not topic.citations:
        context.notice(f"No citation in the store is in this topic: {topic.description}.")
    if settings.csv and topic.citations > SPREADSHEET_ROWS:
        context.notice(f"A spreadsheet will show only the first {SPREADSHEET_ROWS:,} rows of citations.csv.")

    exported = context.scan({CITATIONS: EXPORT_COLUMNS}, topic).rows(CITATIONS)
    writers = {"citations.csv": settings.csv and as_csv, "citations.ris": settings.ris and as_ris}
    if any(writers.values()):  # the driver writes these files, but the executors can share the reading
        exported = exported.held(estimate(parsed=topic.citations), SHARD_RECORDS)
    retracted = context.scan({}, topic).gather(lambda batch: int(batch.retracted.sum())) if topic.retracted else []
    return Result(
        tables={wanted: context.scan({CITATIONS: wanted.names}, topic).rows(CITATIONS)},
        files={name: write(exported.stream()) for name, write in writers.items() if write},
        counts={"citations": topic.citations, "retracted": sum(retracted)},
    )
