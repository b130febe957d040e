"""A topic's predications from any sources, as one table, and what is known of their concepts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import get_args

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.spark.distributed import Distributed, chained, distribute
from sparkjobs.spark.placement import estimate
from sparkjobs.store.batches import Batch, Reads
from sparkjobs.store.datasets import over_parts
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import read_part
from sparkjobs.store.scan import Topic
from sparkjobs.store.store import Store
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Ints, Mask, to_numpy, whole
from udfs.errors import InputError
from udfs.imports.assertions import ROLES
from udfs.imports.concepts import DESCRIPTIONS, Aliases, describe, merged_records, namesakes, usual_descriptions
from udfs.imports.pmid_sets import PmidSet
from udfs.imports.sources import INDEXING, NATIVE, OWN_SOURCES, UMLS_SOURCES, Source
from udfs.imports.tables import IMPORTED_CONCEPTS, IMPORTED_PREDICATIONS
from udfs.indexing.relations import COMPARED_COLUMNS, without_doubted
from udfs.indexing.tables import INDEXING_PREDICATIONS
from udfs.medline.tables import CHANGES, CITATIONS
from udfs.mentions.blocking import is_blocked
from udfs.predications.tables import PREDICATIONS
from udfs.schema import conform, padded, with_columns
from udfs.vocabulary.tables import BLOCKED, CONCEPTS

RowFilter = Callable[[pa.Table], Mask]

PREDICATIONS_A_CITATION = 10
OWN_TABLES = {NATIVE: PREDICATIONS, INDEXING: INDEXING_PREDICATIONS}


def held_sources(store: Store) -> list[Source]:
    """The sources that the store can give."""
    own = OWN_SOURCES if store.has_vocabulary and store.state.loads else ()
    held = {*own, *(part.source for part in imported_parts(store))}
    return [source for source in get_args(Source) if source in held]


def chosen_sources(store: Store, named: Sequence[Source] | None) -> list[Source]:
    """The sources that the user named. The default is the text and the indexing or, failing both, the imports."""
    held = held_sources(store)
    sources = list(dict.fromkeys(named or (OWN_SOURCES if NATIVE in held or not held else held)))
    if lacking := [source for source in sources if source not in (*OWN_SOURCES, *held)]:
        raise InputError(
            f"The store has no predications from {' or '.join(lacking)}. Run `citemill import-predications`."
        )
    return sources


def has_imported(sources: Sequence[Source]) -> bool:
    return not set(sources) <= set(OWN_SOURCES)


def predications(
    workspace: Workspace,
    topic: Topic,
    sources: Sequence[Source],
    columns: Sequence[str],
    keep: RowFilter | None = None,
) -> Distributed:
    """The topic's evidence, with these columns of `predications` and, if it is among them, the citation's `year`.

    `keep` filters the rows on the executors. A citation's rows are all in one
    chunk. Sources overlap, so count distinct PMIDs and not rows.
    """
    if not has_imported(sources := chosen_sources(workspace.store, sources)):
        return _filtered(own_rows(workspace, topic, sources, columns), keep)
    undated = [column for column in dict.fromkeys(["pmid", "predicate", *columns]) if column != "year"]
    rows = imported_rows(workspace, topic, sources, undated)
    if not set(OWN_SOURCES).isdisjoint(sources):
        rows = chained(own_rows(workspace, topic, sources, undated), rows)
    rows = _filtered(rows, keep)
    # A shuffle by PMID brings a citation's rows together from all sources. Its year travels as a row with no predicate.
    schema = rows.schema.append(CITATIONS.schema.field("year"))
    years = workspace.scan({CITATIONS: ["pmid", "year"]}, topic, light=True).rows(CITATIONS)
    widen = partial(padded, schema=schema)
    together = chained(rows.map(widen, schema), years.map(widen, schema))
    return together.shuffle(["pmid"], size_of_predications(workspace, topic, sources)).map(_dated, schema)


def size_of_predications(workspace: Workspace, topic: Topic, sources: Sequence[Source]) -> float:
    """The estimated seconds of work. For the whole store it includes imported rows, whatever their PMIDs."""
    imported = sum(part.rows for part in imported_parts(workspace.store) if part.source in sources)
    return estimate(rows=topic.citations * PREDICATIONS_A_CITATION + (imported if topic.chosen is None else 0))


def _dated(rows: pa.Table) -> pa.Table:
    is_year = pc.field("predicate").is_null()
    years, found = rows.filter(is_year), rows.filter(~is_year)
    return with_columns(found, year=years["year"].take(pc.index_in(found["pmid"], whole(years["pmid"]))))


def describe_concepts(workspace: Workspace, sources: Sequence[Source]) -> pa.Table:
    """`id`, `name`, `group`, `generic` and `semantic_type` of the vocabulary and of the imported concepts it lacks."""
    imported = _imported_concepts(workspace.store, sources)
    vocabulary = workspace.store.read(CONCEPTS, DESCRIPTIONS.names)
    return describe(imported, vocabulary, _namesakes(workspace.store, sources))


def own_reads(sources: Sequence[Source], columns: Sequence[str]) -> Reads:
    """What `own_rows` reads."""
    tables = [table for source, table in OWN_TABLES.items() if source in sources]
    stored = [column for column in columns if column != "year"]
    needed = list(dict.fromkeys([*stored, *(COMPARED_COLUMNS if len(tables) > 1 else ())]))
    return dict.fromkeys(tables, needed) | ({CITATIONS: ["year"]} if "year" in columns else {})


def own_rows(workspace: Workspace, topic: Topic, sources: Sequence[Source], columns: Sequence[str]) -> Distributed:
    """The rows of those sources that the store computes. With both, the text's denials and hedges prevail."""
    reads, is_dated = own_reads(sources, columns), "year" in columns
    tables = [table for table in reads if table != CITATIONS]
    schema = PREDICATIONS.select(column for column in columns if column != "year").schema
    schema = schema.append(CITATIONS.schema.field("year")) if is_dated else schema

    def read(batch: Batch) -> pa.Table:
        found = [batch[table] for table in tables]
        if len(found) > 1:
            found[1] = without_doubted(indexed=found[1], from_text=found[0])
        rows = pa.concat_tables(found)
        return conform(
            with_columns(rows, year=batch[CITATIONS]["year"].take(rows["row"])) if is_dated else rows, schema
        )

    return workspace.scan(reads, topic).map(read, schema)


def imported_rows(
    workspace: Workspace, topic: Topic, sources: Sequence[Source], columns: Sequence[str], as_imported: bool = False
) -> Distributed:
    """With `as_imported`, UMLS ids stay, and so do the rows of every PMID that the store never held."""
    store, schema = workspace.store, PREDICATIONS.select(columns).schema
    merged = merged_records(store.read(CONCEPTS, ["id", "merged_ids"]))
    blocked = store.read(BLOCKED)
    unify = not as_imported and not set(sources) <= set(UMLS_SOURCES)
    canonical = merged.plus(_namesakes(store, sources)) if unify or len(blocked) else merged
    scope = _scope(workspace, topic, trust_baseline=not as_imported)
    reader = _PartReader(store.root, schema, scope, blocked, canonical, canonical if unify else merged)
    parts = [part for part in imported_parts(store) if part.source in sources]
    return over_parts(workspace.session, parts, reader, schema)


def imported_parts(store: Store) -> list[Part]:
    """Each holds the rows of one source."""
    return store.state.dataset(IMPORTED_PREDICATIONS.name).parts


@dataclass(frozen=True)
class _Scope:
    """The PMIDs whose imported rows count."""

    members: PmidSet
    ever_held: PmidSet | None
    """If given, PMIDs outside it count as well."""

    def holds(self, pmids: Ints) -> Mask:
        inside = self.members.holds(pmids)
        return inside if self.ever_held is None else inside | ~self.ever_held.holds(pmids)


def _scope(workspace: Workspace, topic: Topic, trust_baseline: bool) -> _Scope:
    """For the whole store, a PMID that it never held counts too, unless a complete baseline shows it to be gone."""
    root, state = workspace.store.root, workspace.store.state
    members = PmidSet.union(workspace.scan({}, topic).gather(lambda batch: PmidSet.of(batch.pmid)))
    if topic.chosen is not None or (trust_baseline and state.baseline_year):
        return _Scope(members, None)
    # `changes` remembers the PMIDs that left with an earlier baseline, and whose ledgers went with it.
    parts = [shard.ledger for shard in state.shards]
    parts += state.dataset(CHANGES.name).parts if state.baseline_year else []
    held = distribute(
        workspace.session,
        parts,
        lambda part: PmidSet.of(to_numpy(read_part(root, part, ["pmid"])["pmid"])),
        estimate(files=len(parts)),
    ).gather()
    return _Scope(members, PmidSet.union(held))


@dataclass(frozen=True)
class _PartReader:
    root: Location
    schema: pa.Schema
    scope: _Scope
    blocked: pa.Table
    canonical: Aliases
    """To the ids by which the block list knows concepts."""
    shown: Aliases

    def __call__(self, part: Part) -> pa.Table:
        kept = self.scope.holds(to_numpy(read_part(self.root, part, ["pmid"])["pmid"]))
        if not kept.any():
            return self.schema.empty_table()
        judged = [f"{role}_{field}" for role in ROLES for field in ("id", "text")] if len(self.blocked) else []
        stored = {"pmid", *self.schema.names, *judged} & set(IMPORTED_PREDICATIONS.names)
        rows = read_part(self.root, part, list(stored)).filter(kept)
        for role in ROLES if judged else ():
            rows = rows.filter(
                ~is_blocked(self.blocked, rows[f"{role}_text"], self.canonical.apply(rows[f"{role}_id"]))
            )
        shown = {name: self.shown.apply(rows[name]) for name in ("subject_id", "object_id") if name in stored}
        # No source that can be imported marks hedges.
        return padded(with_columns(rows, hedged=pa.repeat(False, len(rows)), **shown), self.schema)


def _filtered(rows: Distributed, keep: RowFilter | None) -> Distributed:
    return rows.map(lambda found: found.filter(keep(found)), rows.schema) if keep else rows


def _imported_concepts(store: Store, sources: Sequence[Source]) -> pa.Table:
    wanted = pc.field("source").isin(pa.array(sources, pa.string()))
    # SemMedDB's list of generic concepts, whose rows have no uses, holds for SemRep's output too.
    wanted |= (pc.field("uses") == 0) & pc.scalar("semrep" in sources)
    return usual_descriptions(store.read(IMPORTED_CONCEPTS).filter(wanted))


def _namesakes(store: Store, sources: Sequence[Source]) -> Aliases:
    columns = ["id", "group", "terms"]
    needed = set(sources) & set(UMLS_SOURCES)
    vocabulary = store.read(CONCEPTS, columns) if needed else CONCEPTS.select(columns).from_rows([])
    return namesakes(_imported_concepts(store, sources), vocabulary)
