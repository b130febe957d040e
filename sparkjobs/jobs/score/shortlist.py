"""The shortlist: the best citations, with all that a reader is shown of them. Each is explained once."""

import numpy as np
import pyarrow as pa

from sparkjobs.runtime.context import Context
from sparkjobs.stages.model_columns import reads_for, side_by_side
from sparkjobs.stages.models import StoredModel
from sparkjobs.stages.scores import SHORTLIST, ModelStage, scan_scores
from sparkjobs.stages.selections import Selection
from sparkjobs.store.batches import Batch
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.scan import Topic
from udfs.arrays import Mask, group_into_lists, index_in, to_numpy, whole
from udfs.medline.exports import EXPORT_COLUMNS
from udfs.mentions.tables import MENTIONS
from udfs.triage.evidence import EVIDENCE, gather_evidence
from udfs.triage.explanation import driving_terms, reasons
from udfs.triage.gene_drug import MENTION_COLUMNS
from udfs.triage.papers import VARIANT_COLUMNS, VARIANT_DRUG_COLUMNS, read_papers
from udfs.variants.tables import VARIANT_DRUG, VARIANTS

ANNOTATION = {MENTIONS: MENTION_COLUMNS, VARIANTS: VARIANT_COLUMNS, VARIANT_DRUG: VARIANT_DRUG_COLUMNS}


def extend_shortlist(context: Context, stored: StoredModel, selection: Selection, concepts: pa.Table | None) -> None:
    """Afterwards `SHORTLIST` holds every citation that the selection shows."""
    stage, store = ModelStage.of(stored, SHORTLIST), context.store
    file, model_root, recipe = stored.file, stored.root, stage.recipe(store.state)
    if stale := stage.stale_shards(store):
        stage.require_writable()
        empty = write_part(model_root, SHORTLIST.name, SHORTLIST.schema.empty_table(), recipe)
        stage.publish(store, {shard.id: empty for shard in stale})
    score_parts = stored.state.scores
    reads = reads_for(sorted({*EXPORT_COLUMNS, *file.load().scorer.columns} - {"pmid"}))

    def describe(batch: Batch) -> tuple[str, Part]:
        citations = side_by_side(batch.tables, reads, pmid=batch.pmid)
        pairs = EVIDENCE.empty_table()
        if concepts is not None:
            scores = to_numpy(read_part(model_root, score_parts[batch.shard.id], ["score"])["score"])
            papers = read_papers(citations, batch[MENTIONS], batch[VARIANTS], batch[VARIANT_DRUG], concepts)
            pairs = gather_evidence(papers, batch.pmid, scores[batch.shard_rows])
        row = index_in(to_numpy(pairs["pmid"]), batch.pmid)
        explained = reasons(file.load(), citations)
        shortlist = SHORTLIST.from_columns(
            **{name: citations[name] for name in EXPORT_COLUMNS},
            terms=driving_terms(explained),
            reasons=explained,
            pairs=group_into_lists(
                row, pa.StructArray.from_arrays(list(map(whole, pairs.columns)), fields=list(EVIDENCE)), len(batch)
            ),
            row=batch.shard_rows,
        )
        return batch.shard.id, write_part(model_root, SHORTLIST.name, shortlist, recipe)

    with context.step("Explaining the selected citations"):
        annotation = {} if concepts is None else ANNOTATION
        parts = context.scan({**reads, **annotation}, _to_describe(context, stored, selection)).gather(describe)
    stage.publish(store, dict(parts))


def _to_describe(context: Context, stored: StoredModel, selection: Selection) -> Topic:
    """The citations to describe: all the ranked ones of each shard whose shortlist lacks one that is shown.

    Those already on its shortlist stay, or runs with and without the gene-drug filter would undo each other's work.
    """

    def wanted(batch: Batch) -> Mask:
        rank, held = selection.rank_of(batch.pmid), np.isin(np.arange(len(batch)), to_numpy(batch[SHORTLIST]["row"]))
        return (held | (rank < len(selection.pmid))) & (rank[~held] < selection.shown).any()

    return scan_scores(context, stored, {SHORTLIST: []}).choose("the shortlist", wanted)
