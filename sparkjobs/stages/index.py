"""The stages that keep the indexes. An update adds a piece, into which earlier small pieces are merged."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import ceil

import numpy as np
import pyarrow as pa

from sparkjobs.spark.distributed import distribute, in_waves
from sparkjobs.spark.placement import estimate, opening
from sparkjobs.spark.threads import READERS
from sparkjobs.stages.registry import CITATION_INDEX, Covered, IndexStage
from sparkjobs.store.blocking import BlockFilter, block_filters
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Manifest, Member, Piece, Shard
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.pieces import read_roster, write_postings
from sparkjobs.store.workspace import Workspace
from udfs.index.arguments import Packed
from udfs.index.citations import citation_postings
from udfs.index.findings import SOURCES, finding_postings
from udfs.index.postings import Postings, blocks
from udfs.indexing.relations import COMPARED_COLUMNS
from udfs.indexing.tables import INDEXING_PREDICATIONS
from udfs.medline.tables import CITATIONS
from udfs.predications.tables import PREDICATIONS
from udfs.schema import Table
from udfs.studies.tables import STUDIES

PIECE_RECORDS = 300_000
PIECE_BYTES = 180_000_000
"""Of `citations`. The task that makes a piece holds all its postings, and needs about nine times as much memory."""
FINDING_TABLES = (*(source.table for source in SOURCES.values()), INDEXING_PREDICATIONS)
SPLIT_RECORDS = 100_000
"""More make two pieces at least, so that a second core can help."""

ShardPostings = Callable[[Shard], Iterator[Postings]]


def update(workspace: Workspace, stage: IndexStage) -> None:
    store, root = workspace.store, workspace.store.root
    kept, groups = plan(*stage.coverage(store))
    postings: ShardPostings = partial(_of_citations, root)
    if stage is not CITATION_INDEX:
        postings = partial(_of_findings, root, block_filters(store, FINDING_TABLES))
    make = partial(_make_piece, root, stage, stage.recipe(store.state), postings)
    # Old pieces are dropped only at the end, so that questions asked meanwhile can still use them.
    gone = {piece.postings.path for piece in store.state.indexes.get(stage.name, [])}
    gone -= {each.piece.postings.path for each in kept}
    for wave in in_waves(groups):
        records = sum(shard.records for group in wave for shard in group)
        with workspace.step(f"Adding {records:,} records to the {stage.name.replace('_', ' ')}"):
            seconds = estimate(parsed=records) if stage is CITATION_INDEX else estimate(read=records)
            made = distribute(workspace.session, wave, make, seconds).gather()
        store.commit(partial(_publish, stage.name, made, gone if wave[-1] is groups[-1] else set()))
    outdated = [each for each in kept if each.unknown_ledgers]
    if outdated or (gone and not groups):
        seconds = opening(workspace.session, sum(each.unknown_ledgers for each in outdated))
        renew = partial(_with_roster, root, stage.name)
        renewed = distribute(workspace.session, outdated, renew, seconds, threads=READERS).gather()
        store.commit(partial(_publish, stage.name, renewed, gone))


def plan(covered: Sequence[Covered], uncovered: Sequence[Shard]) -> tuple[list[Covered], list[list[Shard]]]:
    """The pieces that stay, and the shards of each new one.

    New shards take in every small piece of at most twice their size, so the small pieces that remain at least double
    from one to the next, and a record is indexed again only a few times. A piece that is mostly dead is made again.
    """
    pool, kept = list(uncovered), []
    for each in sorted(covered, key=lambda each: _records(each.standing)):
        size = _records(each.standing)
        is_small = sum(map(_weight, each.standing)) < PIECE_RECORDS / 2 and size <= 2 * _records(pool)
        if is_small or size < each.piece.records / 2:
            pool += each.standing
        else:
            kept.append(each)
    if not pool:
        return kept, []
    pool.sort(key=lambda shard: shard.first_pmid)
    ends = np.cumsum(list(map(_weight, pool)))
    pieces = max(ceil(ends[-1] / PIECE_RECORDS), 2 if ends[-1] > SPLIT_RECORDS else 1)
    group = (ends - 1) * pieces // ends[-1]
    return kept, [[pool[number] for number in np.flatnonzero(group == one)] for one in np.unique(group)]


def _weight(shard: Shard) -> int:
    """Its records, or more if they are so long that their bytes would fill a piece first."""
    return max(shard.records, (shard.parts[CITATIONS.name].size or 0) * PIECE_RECORDS // PIECE_BYTES)


def _records(shards: Sequence[Shard]) -> int:
    return sum(shard.records for shard in shards)


def _make_piece(root: Location, stage: IndexStage, recipe: str, postings: ShardPostings, shards: list[Shard]) -> Piece:
    first_rows = np.cumsum([0, *(shard.records for shard in shards)]).tolist()
    gathered = ((first, some) for first, shard in zip(first_rows, shards, strict=False) for some in postings(shard))
    members = [Member(shard=shard.id, records=shard.records, source=stage.source(shard)) for shard in shards]
    piece = Piece(recipe=recipe, members=members, postings=write_postings(root, stage.name, blocks(gathered)))
    return _with_roster(root, stage.name, Covered(piece, list(shards)))


def _with_roster(root: Location, table: str, covered: Covered) -> Piece:
    piece = covered.piece.model_copy(deep=True)
    piece.roster = write_part(root, table, read_roster(root, *covered))
    for member, shard in zip(piece.members, covered.shards, strict=True):
        member.note_ledger(shard)
    return piece


def _of_citations(root: Location, shard: Shard) -> Iterator[Postings]:
    return citation_postings(partial(read_part, root, shard.parts[CITATIONS.name], table=CITATIONS), shard.records)


def _of_findings(root: Location, blocking: Mapping[str, BlockFilter], shard: Shard) -> Iterator[Postings]:
    def read(table: Table, columns: Sequence[str]) -> pa.Table:
        block = blocking.get(table.name)
        rows = read_part(root, shard.parts[table.name], list({*columns, *(block.columns if block else ())}), table)
        return rows.filter(block.keep(rows)) if block else rows

    for kind, source in SOURCES.items():
        yield finding_postings(kind, read(source.table, ["row", *source.columns]))
    from_text, indexed = (read(table, ["row", *COMPARED_COLUMNS]) for table in (PREDICATIONS, INDEXING_PREDICATIONS))
    years, studies = read(CITATIONS, ["year"])["year"], read(STUDIES, ["kind"])["kind"]
    yield from Packed.of(from_text, indexed, years, studies).postings()


def _publish(name: str, pieces: list[Piece], gone: set[str], state: Manifest) -> None:
    """Safe before or after any other commit: a piece is used only for shards that are unchanged since it was built."""
    gone = gone | {piece.postings.path for piece in pieces}
    state.indexes[name] = [piece for piece in state.indexes.get(name, []) if piece.postings.path not in gone] + pieces
