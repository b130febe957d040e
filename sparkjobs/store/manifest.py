"""What a manifest records: one whole, published state of the store."""

import hashlib
import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from pydantic import BaseModel, Field

FORMAT = 1


def digest(*values: Any) -> str:
    """A short, stable name for values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


class Part(BaseModel):
    path: str
    rows: int
    recipe: str = ""
    """What it was made from. It is stale when its stage would now give another."""


class Dataset(BaseModel):
    """A table that is not split by shard."""

    recipe: str = ""
    parts: list[Part] = []

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)


class Shard(BaseModel):
    """Some thousands of records, and the part of each per-citation table that was made from them."""

    id: str
    ledger: Part
    """Says which of the records are current. It alone is rewritten when later files revise them."""
    parts: dict[str, Part]
    first_pmid: int
    last_pmid: int
    from_text: bool = False
    """Some records came from MEDLINE text, which names headings without their ids."""
    states: dict[str, int] = {}
    """How many are `current`, `superseded` and `deleted`, and how many of the current are `retracted`."""

    @property
    def current(self) -> int:
        return self.states.get("current", 0)

    def in_range(self, sorted_pmids: Any) -> Any:
        """Those that it may hold."""
        return sorted_pmids[bisect_left(sorted_pmids, self.first_pmid) : bisect_right(sorted_pmids, self.last_pmid)]


class Input(BaseModel):
    name: str
    md5: str
    fingerprints: list[str]
    """Each place, size and time at which this content has been seen, so that it is not read again."""
    sequence: int
    records: int
    deletions: int
    rejected: int


class Load(BaseModel):
    """The files that one task parsed, and what came of them."""

    inputs: list[Input]
    shards: list[Shard]
    rejects: list[Part] = []
    parsed: date = Field(default_factory=date.today)

    @property
    def fingerprints(self) -> set[str]:
        return {fingerprint for source in self.inputs for fingerprint in source.fingerprints}


class Entry(BaseModel):
    """What a journal holds."""

    format: int = FORMAT
    number: int = 0
    published: datetime | None = None

    def paths(self) -> Iterator[str]:
        """Every file that this state needs, relative to the journal's root."""
        raise NotImplementedError


class Manifest(Entry):
    run_dates: list[date] = []
    """The day of each run of `ingest` that changed the store."""
    baseline_year: int | None = None
    loads: list[Load] = []
    staged: list[Load] = []
    """Parsed by a run that did not finish. Not visible, and not parsed again."""
    skipped: dict[str, str] = {}
    """Bad files that the user chose to go on without, and what is wrong with each."""
    datasets: dict[str, Dataset] = {}
    settings: dict[str, dict[str, Any]] = {}
    """For each stage, the settings that shape its tables."""

    @property
    def run(self) -> int:
        return len(self.run_dates)

    @property
    def shards(self) -> list[Shard]:
        return [shard for load in self.loads for shard in load.shards]

    @property
    def inputs(self) -> list[Input]:
        return [source for load in self.loads for source in load.inputs]

    @property
    def states(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for shard in self.shards:
            total.update(shard.states)
        return total

    @property
    def reconciliation(self) -> dict[str, int]:
        """The records read from the store's files, and what became of them."""
        states = self.states
        return {
            "read": sum(source.records for source in self.inputs),
            **{fate: states[fate] for fate in ("current", "superseded", "deleted")},
            "rejected": sum(source.rejected for source in self.inputs),
        }

    def describe_records(self) -> str:
        read, *fates = (f"{count:,} {name}" for name, count in self.reconciliation.items())
        return f"Records in the store: {read} = {' + '.join(fates)}"

    def paths(self) -> Iterator[str]:
        for load in self.loads + self.staged:
            yield from (part.path for part in load.rejects)
            yield from (part.path for shard in load.shards for part in (shard.ledger, *shard.parts.values()))
        yield from (part.path for dataset in self.datasets.values() for part in dataset.parts)
