from textwrap import indent

import pyarrow as pa

from sparkjobs.jobs import run_job
from sparkjobs.jobs.run.contents import contents_page
from sparkjobs.jobs.run.pipeline import read_pipeline
from sparkjobs.jobs.run.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.execute import is_up_to_date, summary_lines
from sparkjobs.runtime.result import Result
from sparkjobs.store.location import Location
from sparkjobs.store.workspace import log
from udfs.errors import InputError


def run(context: Context, settings: Settings) -> Result:
    steps, spark_settings, contents = read_pipeline(Location.of(settings.config), settings.store)
    session = context.session
    session.configure(spark_settings)
    session.graphframes |= any(step.settings.needs_graphframes() for step in steps)
    summaries, records = [], []
    for number, (job, step_settings) in enumerate(steps, 1):
        log.info(f"Step {number} of {len(steps)}: {job}")
        if not settings.force and is_up_to_date(step_settings, session):
            summaries.append(f"{job}\n  {Location.of(dict(step_settings)['out'])} is up to date")
            continue
        try:
            finished = run_job(job, step_settings, session)
        except InputError as error:
            raise InputError(f"Step {number} ({job}): {error}") from None
        pa.default_memory_pool().release_unused()  # or the steps' peaks of memory would add up
        records.append(finished.record)
        summaries.append(f"{job} ({finished.record['timings']['total']:.0f} s)")
        summaries.append(indent("\n".join(summary_lines(finished)), "  "))
    if contents:
        contents.write(contents_page(contents, steps))
        summaries.append(f"Open {contents} for all the results.")
    return Result(details={"steps": records}, text="\n".join(summaries))
