"""What stages and jobs read the store through."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sparkjobs.spark.session import Session
from sparkjobs.store.store import Store

if TYPE_CHECKING:
    from sparkjobs.spark.distributed import Distributed
    from sparkjobs.store.batches import Reads
    from sparkjobs.store.scan import Scan, Topic
    from udfs.schema import Table

log = logging.getLogger("citemill")


class Workspace(ABC):
    """One state of the store, Spark when it is needed, and a record of what was done.

    Readers are imported on first use, so that a mistake in the input is reported at once.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.notices: list[str] = []
        self.timings: dict[str, float] = {}

    @property
    @abstractmethod
    def store(self) -> Store: ...

    @abstractmethod
    def refresh(self, *tables: "Table") -> None:
        """Bring these tables, and those that they rest on, up to date."""

    def notice(self, message: str) -> None:
        """Something that the user should know and that does not stop the job."""
        self.notices.append(message)
        log.warning(message)

    @contextmanager
    def step(self, description: str) -> Iterator[None]:
        """Name a piece of work, for the progress bar or the log, and time it."""
        log.info(description)
        began = time.perf_counter()
        yield
        self.timings[description] = round(time.perf_counter() - began, 3)

    def whole_store(self, retracted: bool = False) -> "Topic":
        from sparkjobs.store.scan import Topic

        states = self.store.state.states
        return Topic("the whole store", states["current"] - (0 if retracted else states["retracted"]), retracted)

    def scan(self, reads: "Reads", topic: "Topic | None" = None, light: bool = False) -> "Scan":
        """A pass over these columns of per-citation tables: by default, for every unretracted citation."""
        from sparkjobs.store.batches import BatchReader
        from sparkjobs.store.blocking import block_filters
        from sparkjobs.store.scan import Scan, tasks_for

        self.refresh(*reads)
        topic = topic or self.whole_store()
        reader = BatchReader(
            self.store.root, reads, topic.retracted, block_filters(self.store, reads), former=topic.former
        )
        held = topic.held.serve(reads) if topic.held else None
        return Scan(self.session, reader, tasks_for(self.store.state.shards, topic), light, held)

    def dataset(self, table: "Table", columns: Sequence[str] | None = None) -> "Distributed":
        """A table that is not split by shard, read on the executors. Empty if the store has none."""
        from sparkjobs.store.datasets import rows_of_parts

        self.refresh(table)
        parts = self.store.state.dataset(table.name).parts
        return rows_of_parts(self.session, self.store.root, parts, table.select(columns or table.names))
