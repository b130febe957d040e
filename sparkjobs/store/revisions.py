"""Rewrites the ledgers of the shards whose records a run affects, and records the changes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.spark.distributed import distribute
from sparkjobs.spark.placement import estimate, opening
from sparkjobs.spark.threads import READERS, map_ahead
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Dataset, Manifest, Part, Shard
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Ints, is_in_sorted, to_numpy
from udfs.medline.ledger import LEDGER, State, changes, count_states, named_as_retracted, resolve
from udfs.medline.tables import CHANGES
from udfs.schema import BOOL, INT, LONG, TEXT, padded, with_columns

FEW_EVENTS = 1_000_000  # their PMIDs can travel with each task
EVENTS = pa.schema(
    [
        *(field for field in LEDGER if field.name != "retracts"),
        *{"shard": INT, "entry": INT, "leaving": BOOL, "new_state": INT, "new_retracted": BOOL}.items(),
    ]
)
UPDATES = pa.schema(
    {"shard": INT, "entry": INT, "leaving": BOOL, "pmid": LONG, "state": INT, "retracted": BOOL, "change": TEXT}
)


class Fate(IntEnum):
    STAYS = 0
    WITHDRAWN = 1
    """It leaves with its baseline, but its deletions still hold against the records that remain."""
    REPLACED = 2
    """It leaves because its files have been read again."""


class RewrittenLedger(NamedTuple):
    part: Part
    states: dict[str, int]
    retracts: list[int]


@dataclass(frozen=True)
class Revision:
    ledgers: dict[str, RewrittenLedger]
    """By the shard's id."""
    changes: list[Part]
    counts: Counter[str]

    def apply(self, state: Manifest) -> None:
        """Make it the next run of a state whose loads are already in place."""
        for shard in state.shards:
            if shard.id in self.ledgers:
                shard.ledger, shard.states, shard.retracts = self.ledgers[shard.id]
        state.datasets.setdefault(CHANGES.name, Dataset()).parts += self.changes
        state.run_dates.append(_today())


def revise(
    workspace: Workspace, new: list[Shard], kept: list[Shard], withdrawn: list[Shard], replaced: list[Shard]
) -> Revision:
    """Decide which records are current once the new shards have come and the last two kinds have gone."""
    root = workspace.store.root
    arriving = None if withdrawn or replaced else _pmids_if_few(root, new)
    leaving = [
        (shard, fate)
        for shards, fate in ((withdrawn, Fate.WITHDRAWN), (replaced, Fate.REPLACED))
        for shard in shards
        if workspace.store.is_whole(shard.ledger)
    ]

    def attempt(retracted: set[int]) -> Revision:
        named = np.array(sorted(retracted), np.int64)
        # An update costs a look at the ledgers in its range, and only its own PMIDs are shuffled.
        touched = None if arriving is None else np.union1d(arriving, _array(retracted ^ _retracted_by(kept)))
        staying = new + [shard for shard in kept if touched is None or len(shard.in_range(touched))]
        shards = [(shard, Fate.STAYS) for shard in staying] + leaving
        rows = sum(shard.ledger.rows for shard, _ in shards) if touched is None else len(touched)
        reads = [partial(_events, root, shard.ledger, fate, touched) for shard, fate in shards]
        return _rewrite(workspace, [shard for shard, _ in shards], reads, partial(_resolved, named), rows)

    # A notice counts only while it is current, which shows only once the records are resolved.
    revision = attempt(expected := _retracted_by(new + kept))
    standing = {pmid for shard in new + kept for pmid in revision.ledgers.get(shard.id, shard).retracts}
    return revision if standing == expected else attempt(standing)


def revert(workspace: Workspace, earlier: list[Shard]) -> Revision:
    """Make current what was current in these shards of an earlier state."""
    store, then = workspace.store, {shard.id: shard for shard in earlier}
    now = {shard.id: shard for shard in store.state.shards if store.is_whole(shard.ledger)}
    ledgers = {key: [each[key].ledger if key in each else None for each in (now, then)] for key in then | now}
    differing = {key: pair for key, pair in ledgers.items() if pair[0] != pair[1]}
    shards = [(then | now)[key] for key in differing]
    reads = [partial(_events_to_revert, store.root, *pair) for pair in differing.values()]
    revision = _rewrite(workspace, shards, reads, lambda events: events, sum(shard.ledger.rows for shard in shards))
    # A ledger that needs no change still says in which run each record became current.
    unchanged = {key: RewrittenLedger(shard.ledger, shard.states, shard.retracts) for key, shard in now.items()}
    return replace(revision, ledgers=unchanged | revision.ledgers)


def _rewrite(
    workspace: Workspace,
    shards: Sequence[Shard],
    reads: Sequence[Callable[[], pa.Table]],
    decide: Callable[[pa.Table], pa.Table],
    rows: int,
) -> Revision:
    """`reads` gives each shard's events. `decide` gives all the events of some PMIDs their new state and flag."""

    def numbered(task: tuple[int, Callable[[], pa.Table]]) -> pa.Table:
        number, read = task
        events = read()
        return padded(with_columns(events, shard=pa.repeat(number, len(events))), EVENTS)

    store, size = workspace.store, estimate(rows=rows)
    seconds = opening(workspace.session, len(reads)) + size
    events = distribute(workspace.session, list(enumerate(reads)), numbered, seconds, EVENTS, threads=READERS)
    updates = events.shuffle(["pmid"], size).map(lambda some: _updates(decide(some)), UPDATES)
    write = partial(_write, store.root, [(shard.id, shard.ledger) for shard in shards], store.state.run + 1, _today())
    revisions = updates.shuffle(["shard"], size).map(write).gather() if shards else []
    return Revision(
        {shard: ledger for revision in revisions for shard, ledger in revision.ledgers.items()},
        [part for revision in revisions for part in revision.changes],
        sum((revision.counts for revision in revisions), Counter()),
    )


def _retracted_by(shards: Sequence[Shard]) -> set[int]:
    return {pmid for shard in shards for pmid in shard.retracts}


def _array(pmids: set[int]) -> Ints:
    return np.array(list(pmids), np.int64)


def _pmids_if_few(root: Location, shards: Sequence[Shard]) -> Ints | None:
    if sum(shard.ledger.rows for shard in shards) > FEW_EVENTS:
        return None
    pmids = [to_numpy(read_part(root, shard.ledger, ["pmid"])["pmid"]) for shard in shards]
    return np.unique(np.concatenate([np.empty(0, np.int64), *pmids]))


def _read_ledger(root: Location, part: Part) -> pa.Table:
    ledger = padded(read_part(root, part), LEDGER)  # those of format 1 lack the last three columns
    return with_columns(
        ledger, marked=pc.coalesce(ledger["marked"], ledger["retracted"]), parser=ledger["parser"].fill_null(1)
    )


def _events(root: Location, part: Part, fate: Fate, touched: Ints | None) -> pa.Table:
    events = with_columns(
        _read_ledger(root, part), entry=np.arange(part.rows), leaving=np.full(part.rows, fate != Fate.STAYS)
    )
    if fate == Fate.REPLACED:
        return events.filter(~pc.field("deletion"))
    return events if touched is None else events.filter(is_in_sorted(to_numpy(events["pmid"]), touched))


def _resolved(named_by_notices: Ints, events: pa.Table) -> pa.Table:
    retracted = to_numpy(events["marked"]) | np.isin(to_numpy(events["pmid"]), named_by_notices)
    return with_columns(events, new_state=resolve(events, to_numpy(events["leaving"])), new_retracted=retracted)


def _events_to_revert(root: Location, now: Part | None, then: Part | None) -> pa.Table:
    part = now or then
    assert part is not None
    events = _events(root, part, Fate.STAYS if then else Fate.WITHDRAWN, None)
    earlier = _read_ledger(root, then) if then else with_columns(events, state=np.full(part.rows, State.SUPERSEDED))
    state = events["state"] if now else np.full(part.rows, State.NEW)
    return with_columns(events, state=state, new_state=earlier["state"], new_retracted=earlier["retracted"])


def _updates(events: pa.Table) -> pa.Table:
    """The events whose ledgers must change."""
    state, retracted = to_numpy(events["new_state"]), to_numpy(events["new_retracted"])
    differs = (state != to_numpy(events["state"])) | (retracted != to_numpy(events["retracted"]))
    updates = with_columns(events, state=state, retracted=retracted, change=changes(events, state, retracted))
    return updates.select(UPDATES.names).filter(differs)


def _write(root: Location, shards: list[tuple[str, Part]], run: int, day: date, updates: pa.Table) -> Revision:
    shard, entry, state, retracted = (to_numpy(updates[name]) for name in ("shard", "entry", "state", "retracted"))

    def rewrite(number: int) -> tuple[str, RewrittenLedger]:
        (shard_id, part), own = shards[number], shard == number
        ledger = _read_ledger(root, part)
        columns = {name: to_numpy(ledger[name]).copy() for name in ("state", "retracted", "run")}
        columns["state"][entry[own]], columns["retracted"][entry[own]] = state[own], retracted[own]
        columns["run"][entry[own & (state == State.CURRENT)]] = run
        ledger = with_columns(ledger, **columns)
        retracts = named_as_retracted(ledger.filter(columns["state"] == State.CURRENT))
        return shard_id, RewrittenLedger(write_part(root, "ledger", ledger), count_states(ledger), retracts)

    ledgers = dict(map_ahead(rewrite, np.unique(shard[~to_numpy(updates["leaving"])]).tolist(), READERS))
    changed = updates.filter(pc.field("change").is_valid()).sort_by("pmid")
    count = len(changed)
    rows = CHANGES.from_columns(
        run=pa.repeat(run, count), date=pa.repeat(day, count), pmid=changed["pmid"], change=changed["change"]
    )
    counts = Counter({pair["values"]: pair["counts"] for pair in pc.value_counts(rows["change"]).to_pylist()})
    return Revision(ledgers, [write_part(root, CHANGES.name, rows, run=run)] if count else [], counts)


def _today() -> date:
    return datetime.now(UTC).date()
