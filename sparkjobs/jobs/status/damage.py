"""Which parts of the store are damaged, and what rebuilds each."""

from functools import partial
from typing import NamedTuple

from sparkjobs.runtime.context import Context
from sparkjobs.stages.models import ModelFile, StoredModel
from sparkjobs.stages.registry import STAGE_OF
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Manifest, Part
from sparkjobs.store.store import Store

Remedies = dict[str, tuple[str, list[str]]]
"""The `command` and `files` of a `Damage`, by its path."""


class Damage(NamedTuple):
    path: str
    command: str
    """The job that rebuilds it."""
    files: list[str]
    """The input files that this job needs for that."""


def find_damage(context: Context, read_all: bool) -> list[Damage]:
    store = context.store
    damage = _find_in(context, store, _remedies(store.state), read_all)
    for name in store.model_names():
        model = StoredModel(store, name)
        remedies: Remedies = {path: (f"score {name}", []) for path in model.state.paths()}
        found = _find_in(context, model, remedies | {model.state.file: (f"train {name}", [])}, read_all)
        damage += [each._replace(path=f"models/{name}/{each.path}") for each in found]
    return damage


def _find_in(context: Context, journal: Store | StoredModel, remedies: Remedies, read_all: bool) -> list[Damage]:
    parts = [part for part in journal.state.all_parts() if part.path in remedies]
    damaged = {part.path for part in parts if not journal.is_whole(part)}
    if read_all:
        from sparkjobs.store.datasets import over_parts

        with context.step(f"Reading {len(parts):,} parts"):
            readable = over_parts(context.session, parts, partial(_is_readable, journal.root)).gather()
        damaged.update(part.path for part, sound in zip(parts, readable, strict=True) if not sound)
    return [Damage(path, *remedies[path]) for path in sorted(damaged)]


def _remedies(state: Manifest) -> Remedies:
    """For each part that the current citations need."""
    remedies: Remedies = {}
    for shard in state.shards:
        tables = shard.parts.keys() & STAGE_OF if shard.current else ()
        remedies |= {shard.parts[table].path: (STAGE_OF[table].command, []) for table in tables}
    for load in state.loads:
        remedies |= {part.path: ("ingest", [source.name for source in load.inputs]) for part in load.parts}
    for name, dataset in state.datasets.items():
        other = {"vocabulary_records": "vocabulary", "changes": "ingest"}.get(name, "import-predications")
        for part in dataset.files:
            command = STAGE_OF[name].command if name in STAGE_OF else other
            remedies[part.path] = command, [part.origin.address] if part.origin else []
    for name, pieces in state.indexes.items():
        remedies |= {part.path: (STAGE_OF[name].command, []) for piece in pieces for part in piece.parts}
    return remedies


def _is_readable(root: Location, part: Part) -> bool:
    from sparkjobs.stages.lexicon import content_name
    from sparkjobs.store.parts import opened
    from udfs.errors import InputError

    try:
        if part.path.endswith(".parquet"):
            with opened(root, part) as file:  # a row group at a time, since a piece of the index is large
                return sum(len(file.read_row_group(group)) for group in range(file.num_row_groups)) == part.rows
        if part.path.endswith(".json"):
            return bool(ModelFile(root / part.path).read())
        return content_name((root / part.path).read_bytes()) == (root / part.path).name
    except (InputError, OSError):
        return False
