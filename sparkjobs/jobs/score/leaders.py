"""The leading citations with all that a reader is shown of them. Each is read and explained once for a model."""

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.score.selection import Selection
from sparkjobs.jobs.score.stored import LEADERS, STORED_SCORES, attach, recipe_of, scan_stored, stale_shards
from sparkjobs.jobs.train.columns import reads_for, side_by_side
from sparkjobs.jobs.train.models import StoredModel
from sparkjobs.runtime.context import Context
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.scan import Batch, Topic
from udfs.arrays import Mask, group_into_lists, index_in, to_numpy, whole
from udfs.medline.exports import EXPORT_COLUMNS
from udfs.mentions.tables import MENTIONS
from udfs.triage.explanation import driving_terms
from udfs.triage.gene_drug import MENTION_COLUMNS, SENTENCES, pair_sentences


def describe_new_leaders(
    context: Context, stored: StoredModel, selection: Selection, concepts: pa.Table | None
) -> None:
    """Afterwards `LEADERS` holds every citation that the selection shows."""
    file, model_root, recipe = stored.file, stored.root, recipe_of(context, stored, LEADERS)
    if stale := stale_shards(context, stored, LEADERS):
        no_leaders = write_part(model_root, LEADERS.name, LEADERS.schema.empty_table(), recipe)
        attach(context, stored, LEADERS, {shard.id: no_leaders for shard in stale})
    score_parts = stored.state.parts(STORED_SCORES)
    reads = reads_for(sorted({*EXPORT_COLUMNS, *file.load().scorer.columns} - {"pmid"}))

    def describe(batch: Batch) -> tuple[str, Part]:
        citations = side_by_side(batch.tables, reads, pmid=batch.pmid)
        pairs = SENTENCES.empty_table()
        if concepts is not None:
            scores = to_numpy(read_part(model_root, score_parts[batch.shard.id], ["score"])["score"])
            pairs = pair_sentences(citations, scores[batch.shard_rows], batch[MENTIONS], concepts)
        row = index_in(to_numpy(pairs["pmid"]), batch.pmid)
        leaders = LEADERS.from_columns(
            **{name: citations[name] for name in EXPORT_COLUMNS},
            terms=driving_terms(file.load(), citations),
            pairs=group_into_lists(
                row, pa.StructArray.from_arrays(list(map(whole, pairs.columns)), fields=list(SENTENCES)), len(batch)
            ),
            row=batch.shard_rows,
        )
        return batch.shard.id, write_part(model_root, LEADERS.name, leaders, recipe)

    with context.step("Explaining the selected citations"):
        mentions = {} if concepts is None else {MENTIONS: MENTION_COLUMNS}
        parts = context.scan({**reads, **mentions}, _to_describe(context, stored, selection)).gather(describe)
    attach(context, stored, LEADERS, dict(parts))


def _to_describe(context: Context, stored: StoredModel, selection: Selection) -> Topic:
    """All the leaders, spare ones too, of each shard that lacks one of those shown.

    Those that it has stay, or runs with and without the gene-drug filter would undo each other's work.
    """

    def wanted(batch: Batch) -> Mask:
        rank, held = selection.rank_of(batch.pmid), np.isin(np.arange(len(batch)), to_numpy(batch[LEADERS]["row"]))
        return (held | (rank < len(selection.pmid))) & (rank[~held] < selection.shown).any()

    return scan_stored(context, stored, {LEADERS: []}).choose("the leaders", wanted)
