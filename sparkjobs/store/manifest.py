"""What a manifest records: one whole, published state of the store."""

import hashlib
import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime
from itertools import accumulate, pairwise, starmap
from typing import Any

from pydantic import BaseModel, Field

FORMAT = 2
PARSER_VERSION = 2
"""Raise it when the same input file would give other records. `ingest` then reads such a file again."""
BLOCKABLE = {
    "mentions": (("text", "concept_id"),),
    "predications": (("subject_text", "subject_id"), ("object_text", "object_id")),
    "variants": (("text", "gene_id"), ("gene_text", "gene_id")),
    "variant_drug": (("variant_text", "gene_id"), ("gene_text", "gene_id"), ("drug_text", "drug_id")),
    "indexing_predications": (("subject_text", "subject_id"), ("object_text", "object_id")),
}
"""The tables that the block list filters, with their columns of text and of concept id."""


def digest(*values: Any) -> str:
    """A short, stable name for values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


class SourceFile(BaseModel):
    address: str
    checksum: str


class Part(BaseModel):
    path: str
    rows: int
    size: int | None = None
    """In bytes, so that a listing shows whether it is whole. Format 1 did not record it."""
    recipe: str = ""
    """Of a stage's part for one shard: the stage's recipe when it was made."""
    source: str | None = None
    """Of imported predications: whose they are."""
    run: int | None = None
    """Of `changes`: the run that made them."""
    origin: SourceFile | None = None
    """Of vocabulary records: the file that they were read from."""
    replaced: "Replaced | None" = None
    """Of sums: the rows that an update has summed again into another part. Readers leave them out."""

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


class Replaced(BaseModel):
    rows: int
    bitmap: Part


class Dataset(BaseModel):
    """A table that is not split by shard."""

    recipe: str = ""
    """If a stage made it: the stage's recipe at that time."""
    checksum: str = ""
    """If other stages know it by its content: a digest of that."""
    parts: list[Part] = []
    as_of: date | None = None
    """If some of its columns have a schedule of their own: the day on which they were computed."""

    @property
    def rows(self) -> int:
        return sum(part.rows - (part.replaced.rows if part.replaced else 0) for part in self.parts)

    @property
    def files(self) -> list[Part]:
        """Its parts, and their bitmaps of replaced rows."""
        return self.parts + [part.replaced.bitmap for part in self.parts if part.replaced]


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
    retracts: list[int] = []
    """The PMIDs that its current records, being retraction notices, retract."""

    @property
    def current(self) -> int:
        return self.states.get("current", 0)

    @property
    def records(self) -> int:
        return self.parts["citations"].rows

    def in_range(self, sorted_pmids: Any) -> Any:
        """Those that it may hold."""
        return sorted_pmids[bisect_left(sorted_pmids, self.first_pmid) : bisect_right(sorted_pmids, self.last_pmid)]


class Member(BaseModel):
    """A shard, as a piece of an index found it."""

    shard: str
    records: int
    source: str
    """A digest of the paths of the parts that were indexed."""
    ledger: str = ""
    """The same of the ledger that the piece's roster was made from."""

    def note_ledger(self, shard: Shard | None) -> None:
        self.ledger = digest(shard.ledger.path) if shard else ""

    def knows_ledger(self, shard: Shard) -> bool:
        return self.ledger == digest(shard.ledger.path)


class Piece(BaseModel):
    """The index of some shards. Its rows are their records, end to end, current or not."""

    recipe: str
    members: list[Member]
    postings: Part
    roster: Part | None = None
    """Each row's PMID and standing, which spares a question the ledgers."""

    @property
    def parts(self) -> list[Part]:
        return [self.postings, *([self.roster] if self.roster else [])]

    @property
    def records(self) -> int:
        return sum(member.records for member in self.members)

    @property
    def spans(self) -> list[slice]:
        """The rows of each member."""
        return list(starmap(slice, pairwise(accumulate((member.records for member in self.members), initial=0))))


class Input(BaseModel):
    name: str
    md5: str
    fingerprints: list[str]
    """Each place, size and time at which this content has been seen, so that it is not read again."""
    sequence: int
    records: int
    deletions: int
    rejected: int

    @property
    def identity(self) -> tuple[str, str]:
        return self.name, self.md5


class Load(BaseModel):
    """The files that one task parsed, and what came of them."""

    inputs: list[Input]
    shards: list[Shard]
    rejects: list[Part] = []
    parsed: date = Field(default_factory=date.today)
    parser: int = 1

    @property
    def parts(self) -> list[Part]:
        """Those that only its files can give."""
        return [*self.rejects, *(part for shard in self.shards for part in (shard.ledger, shard.parts["citations"]))]

    @property
    def fingerprints(self) -> set[str]:
        return {fingerprint for source in self.inputs for fingerprint in source.fingerprints}


class Moment(BaseModel):
    run: int
    """The first run that came after it."""
    day: date

    def is_within(self, since: int | date) -> bool:
        return since <= self.day if isinstance(since, date) else since <= self.run


class Entry(BaseModel):
    """What a journal holds."""

    format: int = FORMAT
    number: int = 0
    published: datetime | None = None

    def all_parts(self) -> Iterator[Part]:
        """Every file that this state needs. Their paths are relative to the journal's root."""
        raise NotImplementedError

    def paths(self) -> Iterator[str]:
        return (part.path for part in self.all_parts())


class Manifest(Entry):
    run_dates: list[date] = []
    """The day of each run that changed the store's citations: of `ingest`, or of `restore`."""
    changes_from: int = 1
    """The first run from which the table `changes` is whole."""
    recomputed: dict[str, Moment] = {}
    """When each per-citation table last changed for citations that had not, as with a new vocabulary."""
    import_undone: Moment | None = None
    """When `restore` last took imported rows away. Nothing lists their PMIDs, so `--since` cannot reach across it."""
    baseline_year: int | None = None
    loads: list[Load] = []
    staged: list[Load] = []
    """Parsed by a run that did not finish. Not visible, and not parsed again."""
    skipped: dict[str, str] = {}
    """Bad files that the user chose to go on without, and what is wrong with each."""
    datasets: dict[str, Dataset] = {}
    indexes: dict[str, list[Piece]] = {}
    settings: dict[str, dict[str, Any]] = {}
    """For each stage, the settings that shape its tables."""

    @property
    def run(self) -> int:
        return len(self.run_dates)

    @property
    def now(self) -> Moment:
        return Moment(run=self.run + 1, day=datetime.now(UTC).date())

    def dataset(self, name: str) -> Dataset:
        return self.datasets.get(name) or Dataset()

    @property
    def outdated_inputs(self) -> list[Input]:
        """The files that only an earlier parser has read."""
        again = {source.identity for load in self.loads if load.parser == PARSER_VERSION for source in load.inputs}
        return [source for source in self.inputs if source.identity not in again]

    @property
    def outdated_citations(self) -> int:
        return sum(shard.current for load in self.loads if load.parser < PARSER_VERSION for shard in load.shards)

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

    def all_parts(self) -> Iterator[Part]:
        for load in self.loads + self.staged:
            yield from load.rejects
            yield from (part for shard in load.shards for part in (shard.ledger, *shard.parts.values()))
        yield from (part for dataset in self.datasets.values() for part in dataset.files)
        yield from (part for pieces in self.indexes.values() for piece in pieces for part in piece.parts)
