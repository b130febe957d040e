"""The citations in which citemill found a concept, a statement or a variant, or that a model has selected."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.indexes import ask_index, marks_of, with_marks
from sparkjobs.runtime.topics import topic_of
from sparkjobs.stages import evidence
from sparkjobs.stages.registry import CONCEPT_INDEX, Covered
from sparkjobs.store.batches import Batch
from sparkjobs.store.bitmaps import Marks, to_bitmap, to_mask
from sparkjobs.store.pieces import open_postings, read_roster
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.arrays import NOWHERE, Ints, Mask, to_numpy, whole
from udfs.errors import InputError
from udfs.imports.sources import Source
from udfs.index.arguments import BRIEF_PREDICATIONS, Packed, WithArgument, WithTriple
from udfs.index.findings import SOURCES, look_up, rows_with
from udfs.indexing.relations import COMPARED_COLUMNS
from udfs.indexing.tables import INDEXING_PREDICATIONS
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.predications.tables import PREDICATIONS
from udfs.query.fields import QueryField
from udfs.query.findings import Finding, spelling
from udfs.schema import LONG, conform, padded, with_columns
from udfs.studies.tables import STUDIES

FOUND_PREDICATIONS = pa.schema([*BRIEF_PREDICATIONS, ("pmid", LONG), ("shard", LONG)])
"""`shard` is a place among the store's shards, and `row` the citation's row there. Imported sources leave both null."""


def topic_of_concepts(workspace: Workspace, ids: Iterable[str], within: Topic | None = None) -> Topic:
    """The citations whose title or abstract mentions any of these concepts."""
    root, topic = workspace.store.root, within or workspace.whole_store()
    finding = Finding(QueryField.CONCEPT, tuple(map(spelling, ids)))

    def from_index(covered: Covered) -> Marks:
        with open_postings(root, covered.piece) as lookup:
            mentions = _marked(look_up(finding, lookup), covered.piece.records)
        roster = read_roster(root, *covered, ["current", "retracted"])
        return marks_of(covered, mentions & _in_topic(covered, roster, topic))

    scan = workspace.scan({MENTIONS: ["concept_id"]}, topic, light=True)
    indexed, rest = ask_index(workspace, CONCEPT_INDEX, scan, from_index)
    scanned = rest.choose(topic.description, lambda batch: _marked(rows_with(finding, batch[MENTIONS]), len(batch)))
    return with_marks(scanned, indexed)


def find_predications(
    workspace: Workspace, topic: Topic, sources: Sequence[Source], wanted: WithArgument | WithTriple
) -> pa.Table:
    """The topic's rows of FOUND_PREDICATIONS. Only the shards that the index lacks are read, or all for an import."""
    if evidence.has_imported(sources):
        columns = ["pmid", "year", *COMPARED_COLUMNS]
        rows = evidence.predications(workspace, topic, sources, columns, wanted.test).collect()
        return padded(with_studies(workspace, rows), FOUND_PREDICATIONS)
    root, number_of = workspace.store.root, {shard.id: n for n, shard in enumerate(workspace.store.state.shards)}

    def from_index(covered: Covered) -> pa.Table:
        with open_postings(root, covered.piece) as lookup:
            rows = pa.concat_tables(packed.unpacked(sources) for packed in wanted.look_up(lookup))
        if not len(rows):
            return FOUND_PREDICATIONS.empty_table()
        roster = read_roster(root, *covered)
        rows = rows.filter(_in_topic(covered, roster, topic)[to_numpy(rows["row"])])
        row, first_rows = to_numpy(rows["row"]), np.array([span.start for span in covered.piece.spans])
        member = np.searchsorted(first_rows, row, "right") - 1
        shard = np.array([number_of.get(each.shard, NOWHERE) for each in covered.piece.members])[member]
        return with_columns(rows, row=row - first_rows[member], pmid=roster["pmid"].take(row), shard=shard)

    def from_scan(batch: Batch) -> pa.Table:
        # A denial in the text bears on the indexing's rows of a nearby predicate too, so `wanted` is applied last.
        years, studies = batch[CITATIONS]["year"], batch[STUDIES]["kind"]
        rows = Packed.of(batch[PREDICATIONS], batch[INDEXING_PREDICATIONS], years, studies).unpacked(sources)
        rows = rows.filter(wanted.test(rows))
        row, shard = to_numpy(rows["row"]), np.full(len(rows), number_of[batch.shard.id])
        return with_columns(rows, row=batch.shard_rows[row], pmid=batch.pmid[row], shard=shard)

    tables = PREDICATIONS, INDEXING_PREDICATIONS
    reads = dict.fromkeys(tables, COMPARED_COLUMNS) | {CITATIONS: ["year"], STUDIES: ["kind"]}
    indexed, rest = ask_index(workspace, CONCEPT_INDEX, workspace.scan(reads, topic, light=True), from_index)
    scanned = rest.map(from_scan, FOUND_PREDICATIONS).collect()
    return pa.concat_tables([scanned, *(conform(rows, FOUND_PREDICATIONS) for rows in indexed)]).combine_chunks()


def with_studies(workspace: Workspace, rows: pa.Table) -> pa.Table:
    """With the kind of `study` of each `pmid`, which is null if the store lacks the citation."""
    citing = topic_of(workspace, to_numpy(rows["pmid"]), retracted=True)
    studies = workspace.scan({STUDIES: ["pmid", "kind"]}, citing, light=True).rows(STUDIES).collect()
    return with_columns(rows, study=studies["kind"].take(pc.index_in(rows["pmid"], whole(studies["pmid"]))))


def find_marks(workspace: Workspace, findings: Iterable[Finding]) -> dict[Finding, Marks]:
    """For each finding, bitmaps of the records that have it. Some may be retracted, or no longer current."""
    distinct = list(dict.fromkeys(findings))
    selected = {each: _selected(workspace, *each.spellings) for each in distinct if each.kind == QueryField.MODEL}
    annotated = [each for each in distinct if each not in selected]
    return selected | (_annotated(workspace, annotated) if annotated else {})


def _annotated(workspace: Workspace, findings: list[Finding]) -> dict[Finding, Marks]:
    root, sources = workspace.store.root, [SOURCES[finding.kind] for finding in findings]

    def from_index(covered: Covered) -> list[Marks]:
        with open_postings(root, covered.piece) as lookup:
            return [marks_of(covered, _marked(look_up(each, lookup), covered.piece.records)) for each in findings]

    def from_scan(batch: Batch) -> list[Marks]:
        found = (rows_with(each, batch[SOURCES[each.kind].table]) for each in findings)
        masks = (_marked(batch.shard_rows[rows], batch.shard.records) for rows in found)
        return [{batch.shard.id: to_bitmap(mask)} if mask.any() else {} for mask in masks]

    reads = {source.table: source.columns for source in sources}
    scan = workspace.scan(reads, workspace.whole_store(retracted=True), light=True)
    answers, rest = ask_index(workspace, CONCEPT_INDEX, scan, from_index)
    answers += rest.gather(from_scan)
    return {
        finding: {shard: bitmap for marks in answers for shard, bitmap in marks[number].items()}
        for number, finding in enumerate(findings)
    }


def _selected(workspace: Workspace, name: str) -> Marks:
    """What `score` would select, with the settings that the model keeps."""
    from sparkjobs.stages.models import StoredModel
    from sparkjobs.stages.selections import select
    from udfs.triage.parameters import SelectionParameters

    if name not in (names := workspace.store.model_names()):
        raise InputError(f"The store has no model named {name}. Its models are: {', '.join(names) or 'none'}.")
    model = StoredModel(workspace.store, name)
    selection = select(workspace, model, SelectionParameters(**model.state.kept_settings))
    pmids = selection.pmid[: selection.selected]
    return dict(topic_of(workspace, pmids, retracted=True).chosen or {})


def _in_topic(covered: Covered, roster: pa.Table, topic: Topic) -> Mask:
    inside = to_numpy(roster["current"]) & (topic.retracted | ~to_numpy(roster["retracted"]))
    if topic.chosen is None:
        return inside
    return inside & np.concatenate(
        [to_mask(topic.chosen.get(each.shard), each.records) for each in covered.piece.members]
    )


def _marked(rows: Ints, count: int) -> Mask:
    marks = np.zeros(count, bool)
    marks[rows] = True
    return marks
