"""Parses what is new, in waves that are committed out of sight, then publishes it all in one step."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import compress

from sparkjobs.jobs.ingest.baseline import Plan, check_losses, describe_gaps, plan_run
from sparkjobs.jobs.ingest.parse import Receipt, parse_files
from sparkjobs.jobs.ingest.rereading import is_sound, replaced_loads
from sparkjobs.jobs.ingest.settings import Settings
from sparkjobs.jobs.ingest.sources import find_sources, pack, seconds_to_parse, seen_as
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.spark.distributed import distribute, in_waves
from sparkjobs.spark.placement import parsing
from sparkjobs.spark.threads import WORKERS
from sparkjobs.store.journal import StoreBusyError
from sparkjobs.store.location import File, Location
from sparkjobs.store.manifest import Load, Manifest, Shard
from sparkjobs.store.revisions import revise
from udfs.errors import InputError, some_of
from udfs.medline.ledger import KINDS_OF_CHANGE
from udfs.medline.tables import CHANGES, CITATIONS

FAULTS_SHOWN = 20
STAGED_FOR = timedelta(days=30)


def run(context: Context, settings: Settings) -> Result:
    sources = find_sources(settings.paths, context.notice)
    store = context.store
    plan = plan_run(store.state, sources, settings.new_baseline, context.notice)
    kept = [load for load in store.state.loads if not _is_among(load, plan.withdrawn)]
    sound = [load for load in kept if is_sound(store, load)]

    unread = _without(plan.sources, sound)
    resumed = _resumable([load for load in store.state.staged if is_sound(store, load)], unread)
    receipts = _parse(context, _without(unread, resumed), sound)
    faults = {address: fault for receipt in receipts for address, fault in receipt.faults.items()}
    if faults and (plan.withdrawn or not settings.skip_bad_files):
        raise InputError(_describe(faults, replacing=bool(plan.withdrawn)))
    for address, fault in faults.items():
        context.notice(f"Skipped {address}, which {fault}.")

    loads = resumed + [receipt.load for receipt in receipts if receipt.load.inputs]
    _note_files(context, receipts, faults, plan, loads)
    replaced = replaced_loads(store, [load for load in kept if not _is_among(load, sound)], sound + loads)
    changes: Counter[str] = Counter()
    if loads or plan.withdrawn or replaced:
        changes = _publish(context, settings, plan, loads, replaced)
    _drop_damaged_changes(context)
    if store.state.loads:
        context.refresh(CITATIONS)
    store.sweep()

    if rejected := sum(source.rejected for load in loads for source in load.inputs):
        context.notice(f"{rejected:,} records could not be used. `citemill export rejects` gives the reasons.")
    held = {source.identity for load in kept for source in load.inputs}
    fresh = {source.name for load in loads for source in load.inputs if source.identity not in held}
    if again := sorted(fresh & {name for name, _ in held}):
        context.notice(
            f"The store has other content under the name of {some_of(again)}. Its records stay, unless these revise "
            "or delete them."
        )
    if outdated := [source.name for source in store.state.outdated_inputs]:
        context.notice(f"An earlier citemill read {len(outdated):,} files. Ingest them again: {some_of(outdated)}")
    for notice in describe_gaps(store.state) if loads else ():
        context.notice(notice)
    return Result(
        counts={
            "files_parsed": sum(len(receipt.load.inputs) for receipt in receipts),
            **{kind: changes[kind] for kind in KINDS_OF_CHANGE},
        },
        details={"records": store.state.reconciliation},
        text=store.state.describe_records(),
    )


def _is_among(load: Load, loads: list[Load]) -> bool:
    return any(load is other for other in loads)


def _fingerprints(loads: list[Load]) -> set[str]:
    return {fingerprint for load in loads for fingerprint in load.fingerprints}


def _shards(loads: list[Load]) -> list[Shard]:
    return [shard for load in loads for shard in load.shards]


def _without(sources: list[File], loads: list[Load]) -> list[File]:
    seen = _fingerprints(loads)
    return [file for file in sources if seen_as(file) not in seen]


def _resumable(staged: list[Load], sources: list[File]) -> list[Load]:
    """The loads of unfinished runs that hold only files which this run is asked for."""
    wanted, resumed = set(map(seen_as, sources)), []
    for load in staged:
        if load.fingerprints <= wanted:
            wanted -= load.fingerprints
            resumed.append(load)
    return resumed


def _parse(context: Context, sources: list[File], kept: list[Load]) -> list[Receipt]:
    store, base_run = context.store, context.store.state.run
    known = frozenset(source.identity for load in kept for source in load.inputs)
    receipts: list[Receipt] = []
    done = 0
    for wave in in_waves(list(pack(sources))):
        first, done = done + 1, done + sum(map(len, wave))
        span = f"{done:,}" if first == 1 and done == len(sources) else f"{first:,} to {done:,} of {len(sources):,}"
        with context.step(f"Parsing {span} file{'s' * (len(sources) > 1)}"):
            parse = partial(parse_files, store.root, known)
            seconds = parsing(context.session, seconds_to_parse(wave))
            parsed = distribute(context.session, wave, parse, seconds, threads=WORKERS).gather()
        if loads := [receipt.load for receipt in parsed if receipt.load.inputs]:
            store.commit(partial(_stage, base_run, loads))
        receipts += parsed
    return receipts


def _stage(base_run: int, loads: list[Load], state: Manifest) -> None:
    _require_run(state, base_run)
    state.staged += loads


def _require_run(state: Manifest, base_run: int) -> None:
    if state.run != base_run:
        raise StoreBusyError(
            "Another `ingest` changed the store while this one ran, so this one published nothing. Run it again."
        )


def _note_files(
    context: Context, receipts: list[Receipt], faults: Mapping[str, str], plan: Plan, loads: list[Load]
) -> None:
    """Record the files that were skipped, and new sightings of known ones. No citation changes."""
    copies = {identity: seen for receipt in receipts for identity, seen in receipt.copies.items()}
    read = {source.name for load in loads for source in load.inputs} | {name for name, _ in copies}
    skipped = {name: fault for name, fault in context.store.state.skipped.items() if name not in read}
    skipped |= {Location(address).name: fault for address, fault in faults.items()}
    # A baseline that came in several runs is whole without any file being new.
    year = plan.baseline_year if not (loads or plan.withdrawn) else context.store.state.baseline_year

    def note(state: Manifest) -> None:
        state.skipped, state.baseline_year = skipped, year
        for source in state.inputs:
            if seen := copies.get(source.identity):
                source.fingerprints.append(seen)

    if copies or (skipped, year) != (context.store.state.skipped, context.store.state.baseline_year):
        context.store.commit(note)


def _publish(context: Context, settings: Settings, plan: Plan, loads: list[Load], replaced: list[Load]) -> Counter[str]:
    store, base_run, today = context.store, context.store.state.run, datetime.now(UTC).date()
    stays = [not _is_among(load, plan.withdrawn + replaced) for load in store.state.loads]
    with context.step("Applying revisions and deletions"):
        kept = list(compress(store.state.loads, stays))
        revision = revise(context, *map(_shards, (loads, kept, plan.withdrawn, replaced)))
    if not settings.allow_mass_deletion:
        check_losses(plan, store.state.states["current"], revision.counts["deleted"], revision.counts["added"])
    names = {source.name for load in loads for source in load.inputs}

    def publish(state: Manifest) -> None:
        _require_run(state, base_run)
        state.loads = [*compress(state.loads, stays), *loads]
        state.staged = [
            load
            for load in state.staged
            if today - load.parsed < STAGED_FOR and names.isdisjoint(source.name for source in load.inputs)
        ]
        state.baseline_year = plan.baseline_year
        revision.apply(state)
        _reconcile(state)

    store.commit(publish)
    return revision.counts


def _drop_damaged_changes(context: Context) -> None:
    """No file can give them again, so `export --since` must no longer reach back to them."""
    store = context.store
    if not (damaged := [part for part in store.state.dataset(CHANGES.name).parts if not store.is_whole(part)]):
        return
    whole_from = max(part.run or 0 for part in damaged) + 1

    def drop(state: Manifest) -> None:
        changes = state.datasets[CHANGES.name]
        changes.parts = [part for part in changes.parts if part not in damaged]
        state.changes_from = max(state.changes_from, whole_from)

    store.commit(drop)
    context.notice(f"The record of changes before run {whole_from} was damaged. Export an older copy whole again.")


def _reconcile(state: Manifest) -> None:
    """The parser counted what it read, and the ledgers count what became of it. They must agree."""
    fates = state.reconciliation
    if fates.pop("read") != sum(fates.values()):
        raise RuntimeError(f"The counts do not add up, so nothing was published. {state.describe_records()}")


def _describe(faults: Mapping[str, str], replacing: bool) -> str:
    lines = [f"{address} {fault}." for address, fault in list(faults.items())[:FAULTS_SHOWN]]
    lines += [f"So do {len(faults) - FAULTS_SHOWN:,} more files."] * (len(faults) > FAULTS_SHOWN)
    option = "A new baseline must be whole." if replacing else "Or go on without it with --skip-bad-files."
    lines.append(f"Nothing was published. Replace a bad file and run again: good ones are not parsed twice. {option}")
    return "\n".join(lines)
