"""What a job returns, and how it is put in the folder given by `--out`."""

import json
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from sparkjobs.spark.rows import Rows, write_chunks
from sparkjobs.store.location import Location, in_parallel, require_shared
from sparkjobs.store.parts import write_parquet
from udfs.schema import Table

if TYPE_CHECKING:
    from graphframes import GraphFrame

RUN_RECORD = "run.json"
REPORT = "report.html"
STAGING = "_citemill-staging"
ABANDONED_AFTER_NS = 24 * 3600 * 10**9


@dataclass
class Result:
    tables: Mapping[Table, Rows] = field(default_factory=dict)
    counts: Mapping[str, int | float | str] = field(default_factory=dict)
    """A few figures, for the terminal and `run.json`."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Anything else that `run.json` should record."""
    text: str = ""
    """Printed after the counts."""
    report: str | None = None
    files: Mapping[str, bytes | Iterable[bytes]] = field(default_factory=dict)
    """Other files for the folder, by name."""
    graph: "Callable[[], GraphFrame] | None" = None
    """Built only for a caller who asks, since it needs Spark and a jar."""


class ResultFolder:
    """Results are written aside and then moved in, so a run that fails leaves the earlier ones as they were."""

    def __init__(self, out: Location) -> None:
        self.out, self.staging = out, out / STAGING / uuid.uuid4().hex
        self._moves: dict[str, list[Location]] = {}

    def stage(self, result: Result) -> dict[str, int]:
        """Write everything aside, and give the number of rows in each table."""
        rows = {}
        for table, content in result.tables.items():
            name = f"{table.name}.parquet"
            if isinstance(content, pa.Table):
                [(_, rows[table.name])] = write_chunks(content, table.schema, partial(_write_as, self.staging / name))
                self._moves[name] = []
            else:
                receipts = write_chunks(content, table.schema, partial(_write_in, self.staging / name))
                self._moves[name] = [location for location, _ in receipts]
                require_shared(self._moves[name])
                rows[table.name] = sum(count for _, count in receipts)
        report = {} if result.report is None else {REPORT: result.report.encode()}
        for name, data in {**result.files, **report}.items():
            (self.staging / name).write(data)
            self._moves[name] = []
        return rows

    def publish(self, record: Mapping[str, Any]) -> None:
        (self.staging / RUN_RECORD).write(json.dumps(record, indent=2, default=str).encode())
        (self.out / RUN_RECORD).delete()
        for name, chunks in self._moves.items():
            target = self.out / name
            _clear(target, for_folder=bool(chunks))
            in_parallel(Location.move_to, chunks, (target / f"part-{n:05}.parquet" for n in range(len(chunks))))
            if not chunks:
                (self.staging / name).move_to(target)
        (self.staging / RUN_RECORD).move_to(self.out / RUN_RECORD)

    @property
    def names(self) -> list[str]:
        return list(self._moves)

    def clean_up(self) -> None:
        """Remove this run's leftovers, and those of killed runs unless another may be at work."""
        self.staging.delete_folder()
        others = self.staging.parent.files(recursive=True)
        if all(time.time_ns() - file.modified_ns > ABANDONED_AFTER_NS for file in others):
            self.staging.parent.delete_folder()


def _write_as(target: Location, rows: pa.Table) -> tuple[Location, int]:
    write_parquet(target, rows)
    return target, len(rows)


def _write_in(folder: Location, rows: pa.Table) -> tuple[Location, int]:
    return _write_as(folder / f"{uuid.uuid4().hex}.parquet", rows)


def _clear(target: Location, for_folder: bool) -> None:
    """Remove an earlier result of this name, and nothing that the user has put beside it."""
    if target.file():
        if for_folder:
            target.delete()
        return
    places = (file.location for file in target.files())
    in_parallel(Location.delete, [place for place in places if fnmatchcase(place.name, "part-*.parquet")])
    if not for_folder and not target.files(recursive=True):
        target.delete_folder()
