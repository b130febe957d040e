"""Makes each job a Python function, whose keyword arguments are the fields of the job's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from sparkjobs.jobs import job_module
from sparkjobs.runtime.execute import Finished, execute, summary_lines
from sparkjobs.runtime.settings import JobSettings, from_environment, validate
from sparkjobs.spark.rows import as_frame
from sparkjobs.spark.session import Session

if TYPE_CHECKING:
    from graphframes import GraphFrame
    from pyspark.sql import DataFrame, SparkSession

Fields = ParamSpec("Fields")


@dataclass(frozen=True, repr=False)
class Outcome:
    """A finished job. Index it by name for a DataFrame; in a notebook it shows its report."""

    _session: Session
    _finished: Finished

    def __getitem__(self, name: str) -> "DataFrame":
        for table, rows in self._finished.result.tables.items():
            if table.name == name:
                return as_frame(self._session, rows, table.schema)
        raise KeyError(f"{name!r} is not among this job's tables: {', '.join(self.tables)}")

    @property
    def tables(self) -> list[str]:
        return [table.name for table in self._finished.result.tables]

    @property
    def record(self) -> dict[str, Any]:
        """What `run.json` holds: settings, counts, notices and timings."""
        return self._finished.record

    @property
    def report(self) -> str | None:
        return self._finished.result.report

    @property
    def graph(self) -> "GraphFrame":
        if self._finished.result.graph is None:
            raise AttributeError("Only `graph` and `summarize` give a GraphFrame.")
        return self._finished.result.graph()

    def __repr__(self) -> str:
        return "\n".join(summary_lines(self._finished) or [f"Tables: {', '.join(self.tables)}"])

    def _repr_html_(self) -> str:
        if self.report is None:
            return f"<pre>{escape(repr(self))}</pre>"
        sandbox = "allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads"
        style = "width:100%;height:820px;border:0"
        return f'<iframe sandbox="{sandbox}" style="{style}" srcdoc="{escape(self.report)}"></iframe>'


def job_function(
    job: str, model: Callable[Fields, JobSettings]
) -> Callable[Concatenate["SparkSession", Fields], Outcome]:
    declared: Any = model

    def call(spark: "SparkSession", /, *unnamed: Fields.args, **named: Fields.kwargs) -> Outcome:
        if len(unnamed) > len(declared.positional):
            raise TypeError(f"{job}() takes only {', '.join(('spark', *declared.positional))} by position")
        values = from_environment(job, declared) | dict(zip(declared.positional, unnamed, strict=False)) | named
        session = Session(spark)
        return Outcome(session, execute(job, validate(declared, values, needs_out=False), session))

    call.__name__ = call.__qualname__ = job.replace("-", "_")
    fields = [f"{name}: {' '.join((field.description or '').split())}" for name, field in declared.model_fields.items()]
    call.__doc__ = "\n".join([job_module(job).__doc__ or "", "", *fields])
    return call


def local_session(**settings: object) -> "SparkSession":
    """The running Spark session, or else a quiet local one that fits this machine and has the GraphFrames jar."""
    session = Session()
    session.graphframes = True
    session.configure(settings)
    return session.spark
