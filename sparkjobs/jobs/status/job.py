"""Reads only manifests and listings, so it needs no Spark."""

import json
from typing import Any

from sparkjobs.jobs.status.damage import Damage, find_damage
from sparkjobs.jobs.status.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.stages.registry import STAGES, VOCABULARY, HeadingIdsStage, Stage, stages_under
from sparkjobs.store.manifest import Manifest
from sparkjobs.store.store import Store
from udfs.errors import InputError, some_of

STATES_SHOWN = 10


def run(context: Context, settings: Settings) -> Result:
    context.store.require_existing()
    damage = find_damage(context, read_all=settings.verify)
    if damage and settings.verify:
        advice = "Delete each of these files that is still there, and then run its job."
        raise InputError("\n".join([f"The store at {context.store.root} is damaged.", *map(_remedy, damage), advice]))
    status = _status(context.store, damage)
    text = json.dumps(status, indent=2, default=str) if settings.as_json else _describe(status, context.store.state)
    return Result(
        details={"status": status}, text=text + "\nEvery part is sound." * (settings.verify > settings.as_json)
    )


def _status(store: Store, damage: list[Damage]) -> dict[str, Any]:
    state = store.state
    from_nlm = [source for source in state.inputs if source.sequence]
    # These two are part of `ingest` and `vocabulary`, and worth a line only when they are behind.
    stages = [s for s in STAGES if not ((isinstance(s, HeadingIdsStage) or s is VOCABULARY) and s.is_current(store))]
    return {
        "store": str(store.root),
        "format": state.format,
        "state": state.number,
        "published": state.published,
        "run": state.run,
        "baseline_year": state.baseline_year,
        "citations": state.states["current"],
        "retracted": state.states["retracted"],
        "records": state.reconciliation,
        "files": len(state.inputs),
        "newest_nlm_file": max(from_nlm, key=lambda source: source.sequence).name if from_nlm else None,
        "unpublished_files": len({source.name for load in state.staged for source in load.inputs}),
        "skipped_files": state.skipped,
        "concepts": state.datasets["concepts"].rows if store.has_vocabulary else 0,
        "imported_predications": state.dataset("imported_predications").rows,
        "tables": {table: _table_status(store, stage) for stage in stages for table in stage.tables},
        "centrality_date": state.dataset("vertices").as_of,
        "models": store.model_names(),
        "damaged": [each._asdict() for each in damage],
        "files_to_ingest_again": [source.name for source in state.outdated_inputs],
        "restorable_states": _restorable(store),
    }


def _restorable(store: Store) -> list[dict[str, Any]]:
    """Newest first. Of several that differ only in what was computed from the same data, the last."""
    listed, later = [], _data_of(store.state)
    for state in store.earlier_states():
        if (data := _data_of(state)) != later and (state.loads or state.datasets):
            counts = {"citations": state.states["current"], "concepts": state.dataset("concepts").rows}
            imported = state.dataset("imported_predications").rows
            listed.append({"state": state.number, "published": state.published, **counts, "imported": imported})
        later = data
    return listed


def _data_of(state: Manifest) -> tuple[object, ...]:
    sources = [state.dataset(name).checksum for name in ("vocabulary_records", "imported_predications")]
    return state.run, sources, state.settings


def _remedy(damage: Damage) -> str:
    files = f" with {some_of(damage.files)}" if damage.files else ""
    return f"Damaged: {damage.path}. Run `citemill {damage.command}`{files}."


def _table_status(store: Store, stage: Stage) -> dict[str, Any]:
    behind = sum(shard.current for shard in stage.stale_shards(store))
    up_to_date = all(each.is_current(store) for each in stages_under(stage.tables))
    return {"up_to_date": up_to_date, "citations_behind": behind, "command": stage.command}


def _describe(status: dict[str, Any], state: Manifest) -> str:
    newest = f", up to {status['newest_nlm_file']}" if status["newest_nlm_file"] else ""
    facts = {
        "store": status["store"],
        "published": f"{status['published']:%Y-%m-%d %H:%M} UTC, as state {status['state']}, at run {status['run']:,}",
        "files": f"{status['files']:,}{newest}",
        "citations": f"{status['citations']:,}, of which {status['retracted']:,} are retracted",
        "concepts": f"{status['concepts']:,}" if status["concepts"] else "none: run `citemill vocabulary`",
    }
    for name, table in status["tables"].items():
        by = f" by {table['citations_behind']:,} citations" if table["citations_behind"] else ""
        behind = f"behind{by}: run `citemill {table['command']}`"
        facts[{"citations": "heading ids", "concepts": "concepts table"}.get(name, name)] = (
            "up to date" if table["up_to_date"] else behind
        )
    if status["centrality_date"]:
        facts["centrality"] = f"as of {status['centrality_date']}"
    if status["imported_predications"]:
        facts["imported predications"] = f"{status['imported_predications']:,}"
    facts["models"] = ", ".join(status["models"]) or "none"
    lines = [f"{name:23}{fact}" for name, fact in facts.items()] + [state.describe_records()]
    lines += [f"Skipped: {name} {fault}." for name, fault in status["skipped_files"].items()]
    if status["unpublished_files"]:
        lines.append(
            f"{status['unpublished_files']:,} files are parsed but not published: no `ingest` of them finished."
        )
    if again := status["files_to_ingest_again"]:
        lines.append(
            f"An earlier citemill read {len(again):,} files, so their citations lack the newer columns. "
            f"Ingest them again: {some_of(again)}"
        )
    lines += [_remedy(Damage(**damage)) for damage in status["damaged"]]
    if states := status["restorable_states"]:
        lines.append("Earlier states, for `citemill restore STATE`:")
        line = "{state:>8}  {published:%Y-%m-%d %H:%M}  {citations:,} citations, {concepts:,} concepts"
        lines += [
            line.format(**state) + f", {state['imported']:,} imported predications" * bool(state["imported"])
            for state in states[:STATES_SHOWN]
        ]
        lines += [f"and {len(states) - STATES_SHOWN:,} more, which --json lists."] * (len(states) > STATES_SHOWN)
    return "\n".join(lines)
