"""Keeps a Delta Lake table equal to one of the store's.

The executors write the Parquet, and Delta's own library commits it in one transaction. Each commit notes what the
table then reflects, so that the next export rewrites only the files that hold a changed citation.
"""

import json
import time
import uuid
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import CommitProperties, DeltaTable, Schema
from deltalake.exceptions import CommitFailedError, DeltaError
from deltalake.transaction import AddAction, RemoveAction, create_table_with_add_actions
from pydantic import BaseModel

from sparkjobs.jobs.export.since import Increment
from sparkjobs.jobs.export.tables import Export
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.spark.distributed import Distributed, distribute
from sparkjobs.spark.placement import estimate
from sparkjobs.stages.registry import STAGE_OF, identity
from sparkjobs.store.journal import StoreBusyError
from sparkjobs.store.location import Location, require_shared
from sparkjobs.store.manifest import BLOCKABLE, Manifest, digest
from sparkjobs.store.parts import write_parquet
from udfs.arrays import to_numpy
from udfs.errors import InputError
from udfs.imports.pmid_sets import PmidSet
from udfs.medline.tables import CHANGES
from udfs.schema import conform

NOTE = "citemill"
HOUSEKEEPING = ("OPTIMIZE", "VACUUM", "SET TBLPROPERTIES")


class Reflected(BaseModel):
    """What a Delta table is a copy of."""

    edition: str
    """A digest of all that shapes the rows, but for the runs that change citations."""
    run: int
    history: str
    """A digest of the runs so far, which tells this store from one that was built again in its place."""


class Update(NamedTuple):
    added: list[AddAction]
    removed: list[RemoveAction]


def export_to_delta(context: Context, exports: Sequence[Export], out: Location) -> Result:
    folders = {f"{export.table.name}.delta": export for export in exports}
    done = {name: _bring_up_to_date(context, export, out / name) for name, export in folders.items()}
    return Result(counts={export.table.name: done[name] for name, export in folders.items()}, written=list(folders))


def _bring_up_to_date(context: Context, export: Export, folder: Location) -> str:
    state = context.store.state
    now = Reflected(edition=_edition(export, state), run=state.run, history=_history(state, state.run))
    table = _open(folder) if (folder / "_delta_log").files() else None
    earlier = table and _reflected(table, folder)
    if earlier and (earlier == now if export.is_by_citation else earlier.edition == now.edition):
        return "up to date"
    has_pmid = "pmid" in export.wanted.names
    with context.step(f"Writing {folder}"):
        if table and earlier and export.is_by_citation and has_pmid and _continues(earlier, now, state):
            update, mode = _changes_since(context, export, table, folder, earlier.run + 1), "append"
        else:
            update, mode = Update(_write(export.rows(), folder), []), "overwrite"
    require_shared(folder / file.path for file in update.added)
    schema = Schema.from_arrow(export.wanted.schema)
    # With no retry, a rival's commit fails this one, where both would otherwise add the same rows.
    note = CommitProperties(custom_metadata={NOTE: now.model_dump_json()}, max_commit_retries=0)
    try:
        if table and table.schema() == schema:
            # Opened again, since its credentials may have expired while the files were written.
            _open(folder, table.version()).create_write_transaction(
                [*update.added, *update.removed], mode, schema, commit_properties=note
            )
        else:
            create_table_with_add_actions(
                folder.address,
                schema,
                update.added,
                "overwrite" if table else "error",
                storage_options=_storage_options(folder),
                commit_properties=note,
            )
    except CommitFailedError:
        raise StoreBusyError(f"Another writer changed {folder} meanwhile. Run this export again.") from None
    except DeltaError as error:
        raise OSError(f"Cannot commit to {folder}: {error}") from error
    written = f"{len(update.added):,} file{'s' * (len(update.added) != 1)} written"
    return f"{written}, {len(update.removed):,} replaced" if mode == "append" else f"{written}, whole"


def _open(folder: Location, version: int | None = None) -> DeltaTable:
    return DeltaTable(folder.address, version, _storage_options(folder))


def _edition(export: Export, state: Manifest) -> str:
    name = export.table.name
    if not export.is_by_citation:
        recipe = state.dataset(name).recipe  # an update may keep every file of sums
        return digest(export.wanted.names, recipe, [part.path for part in export.parts])
    filters = [identity(other, state) for other in ("blocked_terms", "imported_predications")] * (name in BLOCKABLE)
    from_text = name != "citations" or any(shard.from_text for shard in state.shards)
    return digest(export.wanted.names, export.include_retracted, filters, from_text and STAGE_OF[name].recipe(state))


def _history(state: Manifest, run: int) -> str:
    return digest([part.path for part in state.dataset(CHANGES.name).parts if (part.run or 0) <= run])


def _continues(earlier: Reflected, now: Reflected, state: Manifest) -> bool:
    is_ancestor = state.changes_from <= earlier.run + 1 <= now.run and earlier.history == _history(state, earlier.run)
    return is_ancestor and earlier.edition == now.edition


def _reflected(table: DeltaTable, folder: Location) -> Reflected | None:
    """None if someone else has changed the rows since citemill's last commit."""
    commits = [commit for commit in table.history() if not commit.get("operation", "").startswith(HOUSEKEEPING)]
    if not any(NOTE in commit for commit in commits):
        raise InputError(f"{folder} is a Delta table that citemill did not write. Give another folder.")
    if table.protocol().min_reader_version > 1:
        raise InputError(f"{folder} now uses features such as deletion vectors, which citemill cannot keep. Move it.")
    return Reflected.model_validate_json(commits[0][NOTE]) if NOTE in commits[0] else None


def _changes_since(context: Context, export: Export, table: DeltaTable, folder: Location, first_run: int) -> Update:
    increment = Increment([export.table], first_run)
    changed = PmidSet.union(increment.changes(context).map(lambda rows: PmidSet.of(to_numpy(rows["pmid"]))).gather())
    files = pa.table(table.get_add_actions()).select(["path", "size_bytes"]).to_pylist()
    rewrite = partial(_without, changed, folder, export.wanted.schema)
    seconds = estimate(files=len(files), size=sum(file["size_bytes"] for file in files))
    rewritten = distribute(context.session, [file["path"] for file in files], rewrite, seconds).gather()
    return Update(
        [*(file for added, _ in rewritten for file in added), *_write(export.rows(increment), folder)],
        [RemoveAction(path, True, _now()) for _, removed in rewritten for path in removed],
    )


def _without(changed: PmidSet, folder: Location, schema: pa.Schema, path: str) -> tuple[list[AddAction], list[str]]:
    with (folder / path).open() as stream:
        file = pq.ParquetFile(stream)
        if not (stale := changed.holds(to_numpy(file.read(["pmid"])["pmid"]))).any():
            return [], []
        kept = conform(file.read().filter(~stale), schema)
    return [_write_file(folder, kept)] if len(kept) else [], [path]


def _write(rows: Distributed, folder: Location) -> list[AddAction]:
    return rows.in_files().map(partial(_write_file, folder)).gather()


def _write_file(folder: Location, rows: pa.Table) -> AddAction:
    name = f"{uuid.uuid4().hex}.parquet"
    statistics: dict[str, object] = {"numRecords": len(rows)}
    if "pmid" in rows.column_names:  # so that readers skip files
        span = pc.min_max(rows["pmid"]).as_py()
        statistics |= {"minValues": {"pmid": span["min"]}, "maxValues": {"pmid": span["max"]}}
    return AddAction(name, write_parquet(folder / name, rows), {}, _now(), True, json.dumps(statistics))


def _now() -> int:
    return time.time_ns() // 10**6


def _storage_options(folder: Location) -> dict[str, str]:
    if folder.is_local:
        return {}
    from sparkjobs.store import s3

    return s3.object_store_options(folder.path)
