"""What an export with `since` holds: enough to bring a copy of the table up to date."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result_folder import EarlierRun
from sparkjobs.spark.distributed import Distributed, chained
from sparkjobs.spark.placement import estimate
from sparkjobs.stages.evidence import imported_parts
from sparkjobs.stages.registry import STAGE_OF, ShardStage
from sparkjobs.store.batches import Batch
from sparkjobs.store.changes import changes_since, first_run_since
from sparkjobs.store.datasets import over_parts
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Manifest, Moment
from sparkjobs.store.parts import read_part
from sparkjobs.store.scan import Topic
from udfs.arrays import Mask
from udfs.errors import InputError
from udfs.medline.tables import CHANGES, CITATIONS
from udfs.predications.tables import PREDICATIONS
from udfs.schema import Table
from udfs.sums import aggregated


@dataclass(frozen=True)
class Increment:
    tables: Sequence[Table]
    """They share one list of changes, so each has the rows of every citation that it names."""
    first_run: int
    recomputed: Moment | None = None
    """If given, a table has changed since then even for citations that have not."""
    from_text_only: bool = False
    """Of `citations`, only records from MEDLINE text change with the vocabulary."""

    @classmethod
    def since(cls, context: Context, tables: Sequence[Table], since: int | date) -> "Increment":
        state = context.store.state
        first_run = first_run_since(state, since)
        if PREDICATIONS in tables and (undone := state.import_undone) and undone.is_within(since):
            raise InputError(
                f"since: an import was undone on {undone.day}, and nothing lists the rows that left. Export "
                f"predications whole. `since` serves again from run {undone.run + 1}."
            )
        recent = _recomputed_since(state, [table.name for table in tables], since)
        for name, moment in recent.items():
            context.notice(
                f"On {moment.day} the {name} table changed for citations that had not, as it does after a new "
                "vocabulary, a block or an import. So those citations are exported too, and `changes` lists them."
            )
        latest = max(recent.values(), key=lambda moment: moment.run, default=None)
        return cls(tables, first_run, latest, from_text_only=recent.keys() == {CITATIONS.name})

    def within(self, context: Context, topic: Topic) -> Topic:
        if self.first_run == 1 or (self.recomputed and not self.from_text_only):
            return topic
        return context.scan({}, topic).choose(
            f"changes since run {self.first_run}", lambda batch: (batch.run >= self.first_run) | self._recomputed(batch)
        )

    def changes(self, context: Context) -> Distributed[pa.Table]:
        root, changes = context.store.root, changes_since(context, self.first_run)
        if self.recomputed is None:
            return changes
        everything = context.scan({}, context.whole_store(retracted=True))
        changes = chained(changes, everything.map(lambda batch: self._revised(batch.pmid[self._recomputed(batch)])))
        if (
            PREDICATIONS in self.tables and not self.from_text_only
        ):  # imported rows may be of PMIDs that the store lacks
            imported = over_parts(
                context.session, imported_parts(context.store), lambda p: read_part(root, p, ["pmid"])
            )
            changes = chained(changes, imported.map(lambda rows: self._revised(pc.unique(rows["pmid"]))))
        return changes.shuffle(["pmid"], estimate(rows=context.store.state.states["current"])).map(
            _once, CHANGES.schema
        )

    def _recomputed(self, batch: Batch) -> Mask:
        return np.full(len(batch), bool(self.recomputed) and (batch.shard.from_text or not self.from_text_only))

    def _revised(self, pmids: np.ndarray | pa.Array) -> pa.Table:
        assert self.recomputed is not None
        values = {"run": self.recomputed.run, "date": self.recomputed.day, "change": "revised"}
        return CHANGES.from_columns(
            pmid=pmids, **{name: pa.repeat(value, len(pmids)) for name, value in values.items()}
        )


def refuse_to_replace_a_copy(out: Location, names: Sequence[str]) -> None:
    earlier = EarlierRun.of(out)
    unrecorded = any(_holds(out, name) for name in names)
    if not earlier.settings.get("since") if earlier.job else unrecorded:
        raise InputError(
            f"{out} holds a whole result, and `since` would put only the changes in its place. "
            "Give the changes a folder of their own."
        )


def refuse_to_mislead(state: Manifest, out: Location, names: Sequence[str], suffix: str, since: int | date) -> None:
    """A folder has one `changes`. If it named more PMIDs than a table beside it holds, a copy would lose those."""
    by_citation = [name for name, stage in STAGE_OF.items() if isinstance(stage, ShardStage)]
    others = [name for name in by_citation if name not in names and _holds(out, f"{name}.{suffix}")]
    if others and (recent := _recomputed_since(state, [*names, *others], since)):
        raise InputError(
            f"{out} also holds changes of {' and '.join(others)}, and one list of changes cannot serve both, since "
            f"{min(recent)} changed for every citation. Export them together, with `citemill export "
            f"{' '.join(sorted([*names, *others]))}`, or give each table a folder of its own."
        )


def _recomputed_since(state: Manifest, names: Sequence[str], since: int | date) -> dict[str, Moment]:
    return {name: moment for name in names if (moment := state.recomputed.get(name)) and moment.is_within(since)}


def _holds(out: Location, name: str) -> bool:
    return bool((out / name).file() or (out / name).files())


def _once(changes: pa.Table) -> pa.Table:
    """One row for each run and PMID. What `ingest` did stands, and each of its other kinds sorts before "revised"."""
    return aggregated(changes, {"date": "max", "change": "min"})
