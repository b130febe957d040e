"""The citations that some runs of `ingest` changed, as they are now and as they were."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.topics import topic_of
from sparkjobs.spark.distributed import distribute
from sparkjobs.spark.placement import opening
from sparkjobs.spark.threads import READERS
from sparkjobs.stages.evidence import OWN_TABLES
from sparkjobs.stages.registry import STAGE_OF
from sparkjobs.store.bitmaps import to_bitmap
from sparkjobs.store.changes import changes_since
from sparkjobs.store.manifest import Shard
from sparkjobs.store.parts import read_part
from sparkjobs.store.scan import Topic
from udfs.arrays import Ints, group_ends, group_starts, is_in_sorted, to_numpy
from udfs.medline.ledger import State
from udfs.medline.tables import CHANGES
from udfs.schema import INT, LONG, conform, with_columns
from udfs.variants.tables import VARIANT_DRUG

MOST_CHANGES = 1_000_000
READ = (*OWN_TABLES.values(), VARIANT_DRUG)
FORMER = pa.schema({"pmid": LONG, "run": INT, "retracted": pa.bool_(), "shard": INT, "row": INT})


class Update(NamedTuple):
    changes: pa.Table
    """Each PMID's `change`: a retraction or deletion if there was one, and else the earliest."""
    now: Topic
    """Those that count as evidence."""
    before: Topic
    """The records that counted for the same PMIDs before the first of the runs."""
    retracted: Ints

    @classmethod
    def since(cls, context: Context, first_run: int) -> "Update":
        changes = _changes(context, first_run)
        pmid, change = to_numpy(changes["pmid"]), to_numpy(changes["change"])
        is_first, retracted = group_starts(pmid), np.unique(pmid[change == "retracted"])
        held_before = pmid[is_first & (change != "added")]
        goes_first = np.lexsort((~np.isin(change, ["retracted", "deleted"]), pmid))[is_first]
        before = _former_records(context, held_before, retracted, first_run)
        return cls(changes.take(goes_first), topic_of(context, pmid), before, retracted)


def _changes(context: Context, first_run: int) -> pa.Table:
    """In order of PMID and run."""
    parts = context.store.state.dataset(CHANGES.name).parts
    if (count := sum(part.rows for part in parts if (part.run or 0) >= first_run)) > MOST_CHANGES:
        context.notice(f"{count:,} citations changed, as with a new baseline, which is too many to call news.")
        return CHANGES.schema.empty_table()
    return changes_since(context, first_run).collect().sort_by([("pmid", "ascending"), ("run", "ascending")])


def _annotated_shards(context: Context) -> list[Shard]:
    """No stage brings a shard up to date once all its records are superseded."""
    context.refresh(*READ)
    store = context.store
    recipes = {table.name: STAGE_OF[table.name].recipe(store.state) for table in READ}
    return [
        shard
        for shard in store.state.shards
        if all(store.is_current(shard.parts.get(name), recipe) for name, recipe in recipes.items())
    ]


def _former_records(context: Context, pmids: Ints, retracted: Ints, first_run: int) -> Topic:
    """For each PMID, the record that last became current before the run, unless it was retracted by then.

    A retraction notice marks a record without replacing it, so the current record stands in for a retracted PMID
    that has no other.
    """
    root, shards = context.store.root, [shard for shard in _annotated_shards(context) if len(shard.in_range(pmids))]

    def candidates(task: tuple[int, Shard]) -> pa.Table:
        number, shard = task
        ledger = read_part(root, shard.ledger, ["pmid", "state", "retracted", "run"])[: shard.records]
        pmid, state, is_retracted, run = map(to_numpy, ledger.columns)
        is_earlier = (run > 0) & (run < first_run)
        stands_in = (state == State.CURRENT) & is_in_sorted(pmid, retracted)
        rows = with_columns(
            ledger,
            run=np.where(is_earlier, run, 0),
            retracted=is_retracted & ~is_in_sorted(pmid, retracted),
            shard=np.full(len(pmid), number),
            row=np.arange(len(pmid)),
        )
        return conform(rows.filter(is_in_sorted(pmid, pmids) & (is_earlier | stands_in)), FORMER)

    seconds = opening(context.session, len(shards))
    found = distribute(context.session, list(enumerate(shards)), candidates, seconds, FORMER, READERS).collect()
    found = found.sort_by([("pmid", "ascending"), ("run", "ascending")])
    found = found.filter(group_ends(to_numpy(found["pmid"]))).filter(~pc.field("retracted"))
    shard, row = to_numpy(found["shard"]), to_numpy(found["row"])
    marks = {
        shards[number].id: to_bitmap(np.bincount(row[shard == number], minlength=shards[number].records) > 0)
        for number in np.unique(shard)
    }
    return replace(Topic.of("the earlier records", marks), former=True)
