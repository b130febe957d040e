"""A restore is a new state with the old one's content, so it can be undone in turn, and `changes` tells of it."""

from sparkjobs.jobs.restore.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.store.damage import find_damaged
from sparkjobs.store.journal import StoreBusyError
from sparkjobs.store.manifest import Manifest
from sparkjobs.store.revisions import revert
from sparkjobs.store.store import Store
from udfs.errors import InputError, some_of
from udfs.imports.tables import IMPORTED_PREDICATIONS
from udfs.medline.ledger import KINDS_OF_CHANGE
from udfs.medline.tables import CHANGES


def run(context: Context, settings: Settings) -> Result:
    store = context.store
    store.require_existing()
    if settings.state == (replaced := store.state.number):
        return Result(counts={"state": replaced}, text=f"State {replaced} is the current one.")
    earlier = _find(store, settings.state)
    with context.step(f"Comparing state {earlier.number} with the current one"):
        same_citations = _ledgers(earlier) == _ledgers(store.state)
        revision = None if same_citations else revert(context, earlier.shards)

    def publish(state: Manifest) -> None:
        if state.number != replaced:
            raise StoreBusyError("Another job changed the store meanwhile, so nothing was restored. Run this again.")
        restored = earlier.model_copy(deep=True)
        imported, imported_then = (each.dataset(IMPORTED_PREDICATIONS.name) for each in (state, restored))
        if imported.rows and imported.checksum != imported_then.checksum:
            state.import_undone = state.now
        state.datasets = restored.datasets | {CHANGES.name: state.dataset(CHANGES.name)}
        state.loads, state.settings, state.indexes = restored.loads, restored.settings, restored.indexes
        state.baseline_year, state.skipped = restored.baseline_year, restored.skipped
        if revision:
            revision.apply(state)

    store.commit(publish)
    return Result(
        counts={
            "state": store.state.number,
            "citations": store.state.states["current"],
            **{kind: revision.counts[kind] if revision else 0 for kind in KINDS_OF_CHANGE},
        },
        text=f"The store is as it was in state {earlier.number}. `citemill restore {replaced}` undoes this.",
    )


def _find(store: Store, number: int) -> Manifest:
    earlier = next((state for state in store.earlier_states() if state.number == number), None)
    if earlier is None:
        raise InputError(f"The store has no state {number}. `citemill status` lists those that can be restored.")
    if lost := sorted(find_damaged(store.root, [part for load in earlier.loads for part in load.parts])):
        raise InputError(f"State {number} cannot be restored, since parts of it are damaged: {some_of(lost)}")
    return earlier


def _ledgers(state: Manifest) -> list[list[str]]:
    return [[shard.ledger.path for shard in load.shards] for load in state.loads]
