"""The tables of `score`, put together from what is stored for each shard."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from sparkjobs.spark.distributed import Distributed
from sparkjobs.spark.placement import estimate
from sparkjobs.spark.rows import Rows
from sparkjobs.stages.models import StoredModel
from sparkjobs.stages.scores import LINKS, SHORTLIST, STORED_SCORES, scan_scores
from sparkjobs.stages.selections import Selection
from sparkjobs.store.batches import Batch
from udfs.arrays import Ints, is_in_sorted, to_numpy, whole
from udfs.schema import with_columns
from udfs.triage.evidence import EVIDENCE
from udfs.triage.resource import Resource
from udfs.triage.tables import GENE_DRUG, SCORES, Role


@dataclass(frozen=True)
class Results:
    context: Context
    stored: StoredModel
    selection: Selection

    def scores(self) -> Distributed:
        selection, name, listed = self.selection, self.stored.id, self._listed()
        verdicts = self.stored.state.verdicts
        judged, relevant = pa.array(verdicts, pa.int64()), pa.array(verdicts.values(), pa.bool_())
        links = {LINKS: LINKS.names} if self.context.store.has_vocabulary else {}

        def rows(batch: Batch) -> pa.Table:
            stored, shortlist, rank = batch[STORED_SCORES], batch[SHORTLIST], selection.rank_of(batch.pmid)
            selected = rank < selection.selected
            in_shortlist = np.searchsorted(to_numpy(shortlist["row"]), np.arange(len(batch)))
            return SCORES.from_columns(
                pmid=batch.pmid,
                score=stored["score"],
                log_likelihood=stored["log_likelihood"],
                log_likelihood_raw=stored["log_likelihood_raw"],
                log_likelihood_on=pc.if_else(stored["on_mesh"], "mesh", "words"),
                selected=selected,
                gene_drug=batch[LINKS]["gene_drug"] if links else pa.nulls(len(batch)),
                training=_training(listed, batch.pmid),
                verdict=relevant.take(pc.index_in(batch.pmid, judged)),
                retracted=batch.retracted,
                first_selected=selection.first_selected_at(rank),
                terms=shortlist["terms"].take(pa.array(in_shortlist, mask=~selected)),
                model=pa.repeat(name, len(batch)),
            )

        reads = {STORED_SCORES: STORED_SCORES.names, SHORTLIST: ["terms"], **links}
        return scan_scores(self.context, self.stored, reads).map(rows, SCORES.schema)

    def gene_drug(self, resource: Resource) -> Rows:
        selection = self.selection
        if not (selection.selected and self.context.store.has_vocabulary):
            return GENE_DRUG.schema.empty_table()

        def of_selected(batch: Batch) -> pa.Table:
            return resource.rows_of(batch[SHORTLIST].filter(_shortlist_ranks(batch, selection) < selection.selected))

        sentences = scan_scores(self.context, self.stored, {SHORTLIST: ["pairs"]}).map(of_selected, EVIDENCE)
        size = sum(part.size or 0 for part in self.stored.state.parts(SHORTLIST.name).values())
        by_pair = sentences.shuffle(["gene_id", "drug_id"], estimate(size=size))
        return by_pair.map(resource.by_pair, GENE_DRUG.schema)

    def described(self, ranks: Ints) -> pa.Table:
        """The citations of these rising ranks, on the driver."""
        selection, wanted = self.selection, SHORTLIST.select(name for name in SHORTLIST.names if name != "row")

        def rows(batch: Batch) -> pa.Table:
            retracted = batch.retracted[to_numpy(batch[SHORTLIST]["row"])]  # a notice may have come since
            shortlist = with_columns(batch[SHORTLIST], retracted=retracted)
            return shortlist.filter(is_in_sorted(_shortlist_ranks(batch, selection), ranks))

        scan = scan_scores(self.context, self.stored, {SHORTLIST: wanted.names})
        citations = scan.covering(np.sort(selection.pmid[ranks])).map(rows, wanted.schema).collect()
        citations = citations.take(np.argsort(selection.rank_of(to_numpy(citations["pmid"]))))
        return with_columns(
            citations,
            rank=ranks + 1,
            score=selection.score[ranks],
            first_selected=selection.first_selected_at(ranks),
            training=_training(self._listed(), selection.pmid[ranks]),
        )

    def _listed(self) -> pa.Table:
        """The citations of the training lists."""
        held_out = self.stored.file.load().held_out
        return held_out.filter(pc.not_equal(held_out["role"], Role.BACKGROUND.value))


def _shortlist_ranks(batch: Batch, selection: Selection) -> Ints:
    return selection.rank_of(batch.pmid[to_numpy(batch[SHORTLIST]["row"])])


def _training(listed: pa.Table, pmids: Ints) -> pa.Array:
    return whole(listed["role"].take(pc.index_in(pmids, whole(listed["pmid"]))))
