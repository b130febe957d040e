"""The leading citations with all that a reader is shown of them. Each is read and explained once for a model."""

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.score.selection import Selection
from sparkjobs.jobs.score.stored import LEADERS, attach, recipe_of, scan_stored, stale_shards
from sparkjobs.jobs.train.columns import reads_for, side_by_side
from sparkjobs.jobs.train.models import StoredModel
from sparkjobs.runtime.context import Context
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import write_part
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
    reads = reads_for(sorted({*EXPORT_COLUMNS, *file.load().scorer.columns} - {"pmid"}))

    def describe(batch: Batch) -> tuple[str, Part]:
        citations = side_by_side(batch.tables, reads, pmid=batch.pmid)
        pairs = SENTENCES.empty_table()
        if concepts is not None:
            pairs = pair_sentences(citations, selection.score[selection.rank_of(batch.pmid)], batch[MENTIONS], concepts)
        row = index_in(to_numpy(pairs["pmid"]), batch.pmid)
        leaders = LEADERS.from_columns(
            **{name: citations[name] for name in EXPORT_COLUMNS},
            terms=driving_terms(file.load(), citations),
            pairs=group_into_lists(row, whole(pairs.to_struct_array()), len(batch)),
            row=batch.shard_rows,
        )
        return batch.shard.id, write_part(model_root, LEADERS.name, leaders, recipe)

    with context.step("Explaining the selected citations"):
        mentions = {} if concepts is None else {MENTIONS: MENTION_COLUMNS}
        parts = context.scan({**reads, **mentions}, _to_describe(context, stored, selection)).gather(describe)
    attach(context, stored, LEADERS, dict(parts))


def _to_describe(context: Context, stored: StoredModel, selection: Selection) -> Topic:
    """All the leaders, spare ones too, of each shard that lacks one of those shown."""

    def wanted(batch: Batch) -> Mask:
        rank = selection.rank_of(batch.pmid)
        lacking = np.delete(rank, to_numpy(batch[LEADERS]["row"])) < selection.shown
        return (rank < len(selection.pmid)) & lacking.any()

    return scan_stored(context, stored, {LEADERS: []}).choose("the leaders", wanted)
