"""From a model's stored scores to a threshold and the selected citations, and the day each was first selected."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa

from sparkjobs.spark.distributed import Distributed
from sparkjobs.spark.placement import estimate
from sparkjobs.stages.models import StoredModel, today
from sparkjobs.stages.scores import LINKS, STORED_SCORES, scan_scores
from sparkjobs.store.batches import Batch
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.workspace import Workspace
from udfs.arrays import NOWHERE, Floats, Ints, Mask, index_in, to_numpy
from udfs.errors import InputError
from udfs.triage.estimates import Curve, estimate_curve
from udfs.triage.parameters import SelectionParameters
from udfs.triage.relevance import Labelled
from udfs.triage.tables import SCORES, Role
from udfs.triage.thresholds import histogram

MAX_SELECTED = 5_000_000
FEWEST_RUNNERS_UP, MOST_RUNNERS_UP = 200, 2_000
"""Citations just below the threshold, which the report holds so that its reader can lower it."""
SPARE_SHARE = 0.2
"""So many more are ranked, or each small fall of the threshold would have every shard explained again."""
RECORDED = SCORES.select(["pmid", "first_selected"]).schema


@dataclass(frozen=True)
class Selection:
    threshold: float
    curve: Curve
    pmid: Ints
    """The top of the ranking, best first: the selected citations, the runners-up, and some to spare."""
    score: Floats
    is_new: Mask
    """It is in no training list and has no verdict."""
    first_selected: np.ndarray
    """For each of the selected. Today, for one that has not been recorded."""
    shown: int
    """The number of the selected and the runners-up."""

    @property
    def selected(self) -> int:
        return len(self.first_selected)

    @property
    def new(self) -> int:
        return int(self.is_new[: self.selected].sum())

    def rank_of(self, pmids: Ints) -> Ints:
        """Each PMID's index in `self.pmid`. One that is absent ranks behind all the others."""
        ordered, rank = self._by_pmid
        place = np.searchsorted(ordered[:-1], pmids)
        return np.where(ordered[place] == pmids, rank[place], len(self.pmid))

    def ranks_since(self, since: date | None) -> Ints:
        return np.flatnonzero(self.first_selected >= np.datetime64(since or date.min))

    def first_selected_at(self, ranks: Ints) -> pa.Array:
        """Null for those that are not selected."""
        selected = ranks < self.selected
        return pa.array(self.first_selected[ranks[selected]]).take(pa.array(np.cumsum(selected) - 1, mask=~selected))

    @cached_property
    def _by_pmid(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.pmid)
        return np.append(self.pmid[order], -1), np.append(order, len(order))


def select(workspace: Workspace, stored: StoredModel, rules: SelectionParameters, runners_up: int = 0) -> Selection:
    """Select without writing to the store. `runners_up` is the fewest new citations to list below the threshold."""
    if (part := stored.state.selections) and not stored.is_whole(part):
        workspace.notice(f"{stored.root / part.path} is damaged, so `first_selected` starts again from today.")
    if rules.require_gene_drug:
        workspace.store.require_vocabulary()
    links = {LINKS: LINKS.names} if workspace.store.has_vocabulary else {}
    scan = scan_scores(
        workspace, stored, {STORED_SCORES: ["score"], **links}, workspace.whole_store(rules.include_retracted)
    )
    model, verdicts = stored.file.load(), stored.state.verdicts
    listed = np.concatenate([model.listed(role, "pmid") for role in (Role.POSITIVE, Role.NEGATIVE)])
    labelled = np.union1d(listed, np.fromiter(verdicts, np.int64))
    done = np.array(sorted(pmid for pmid, yes in verdicts.items() if not (yes and rules.include_judged)), np.int64)

    def is_eligible(batch: Batch) -> Mask:
        return ~batch.is_among(done) & (_linked(batch) | (not rules.require_gene_drug))

    size = estimate(numbers=workspace.whole_store().citations)
    with workspace.step("Choosing the threshold"), scan.map(lambda batch: batch).cached(size) as batches:
        curve, eligible = _estimate(batches, stored, rules, labelled, is_eligible)
        threshold = curve.choose(rules)
        floor, runners_up, spare = _depth(eligible, curve.threshold, threshold, runners_up and runners_up + len(listed))

        def top_of(batch: Batch) -> tuple[Ints, Floats]:
            score = _scores(batch)
            rows = np.flatnonzero((score >= floor) & is_eligible(batch))
            rows = rows[_best(batch.pmid[rows], score[rows], threshold, runners_up)]  # spare ones need not be the next
            return batch.pmid[rows], score[rows]

        none = labelled[:0], np.zeros(0)
        pmid, score = map(np.concatenate, zip(none, *batches.map(top_of).gather(), strict=True))
    order, selected = _best(pmid, score, threshold, runners_up + spare), int(np.sum(score >= threshold))
    return Selection(
        threshold,
        curve,
        pmid[order],
        score[order],
        is_new=~np.isin(pmid[order], labelled),
        first_selected=_first_selected(_recorded(stored), pmid[order[:selected]]),
        shown=min(selected + runners_up, len(order)),
    )


def record(stored: StoredModel, selection: Selection) -> None:
    """Stamp today on the selected citations that have never been selected before."""
    before = _recorded(stored)
    pmid = np.union1d(to_numpy(before["pmid"]), selection.pmid[: selection.selected])
    if len(pmid) > len(before):
        stored.require_writable("It has new selections to record. Someone who can should run `citemill score`.")
        after = pa.table({"pmid": pmid, "first_selected": _first_selected(before, pmid)})
        written = write_part(stored.root, "selections", after)
        stored.commit(lambda state: setattr(state, "selections", written))


def _estimate(
    batches: Distributed[Batch],
    stored: StoredModel,
    rules: SelectionParameters,
    labelled: Ints,
    is_eligible: Callable[[Batch], Mask],
) -> tuple[Curve, Ints]:
    """The estimates, and a histogram of the citations that may be selected."""
    model, verdicts = stored.file.load(), stored.state.verdicts
    grid = model.grid if rules.threshold is None else np.union1d(model.grid, [rules.threshold])
    judged = np.array(sorted(verdicts), np.int64)
    read_pmids, held_out = (to_numpy(model.held_out[name]) for name in ("pmid", "score"))

    def count(batch: Batch) -> tuple[Ints, Ints, Floats]:
        score, eligible, new = _scores(batch), is_eligible(batch), ~batch.is_among(labelled)
        # Training pulled the scores of what it read towards their labels, so the held-out ones stand in for them.
        place = index_in(batch.pmid, read_pmids)
        unbiased = np.where(place == NOWHERE, score, held_out[place])
        histograms = [histogram(scores, grid) for scores in (unbiased[new], score[new & eligible], score[eligible])]
        has_verdict = batch.is_among(judged)
        return np.array(histograms), batch.pmid[has_verdict], unbiased[has_verdict]

    none = np.zeros((3, len(grid) + 1), int), judged[:0], grid[:0]
    histograms, pmids, scores = zip(none, *batches.map(count).gather(), strict=True)
    new, new_and_eligible, eligible = np.sum(histograms, axis=0)
    score, yes = np.concatenate(scores), np.array([verdicts[pmid] for pmid in np.concatenate(pmids)], bool)
    evidence = model.evidence(grid, new, Labelled(np.sort(score[yes]), np.sort(score[~yes])))
    return estimate_curve(evidence, rules.prevalence, new_and_eligible), eligible


def _scores(batch: Batch) -> Floats:
    return to_numpy(batch[STORED_SCORES]["score"])


def _linked(batch: Batch) -> Mask:
    return to_numpy(batch[LINKS]["gene_drug"]) if LINKS.name in batch.tables else np.zeros(len(batch), bool)


def _best(pmid: Ints, score: Floats, threshold: float, more: int) -> Ints:
    """The indices of the citations that reach the threshold and of the next `more`, the best first."""
    return np.lexsort((pmid, -score))[: np.sum(score >= threshold) + more]


def _depth(eligible: Ints, grid: Floats, threshold: float, fewest_runners_up: int) -> tuple[float, int, int]:
    """How far down the ranking to read: the lowest score needed, and the numbers of runners-up and spare citations."""
    edges, reaching = np.append(-np.inf, grid), np.cumsum(eligible[::-1])[::-1]
    selected = int(reaching[np.searchsorted(edges, threshold, side="right") - 1])
    if selected > MAX_SELECTED:
        raise InputError(
            f"A threshold of {threshold:g} selects {selected:,} citations, and the limit is {MAX_SELECTED:,}. "
            "Raise it: every citation's score is in the result whatever the threshold."
        )
    runners_up = max(int(np.clip(selected, FEWEST_RUNNERS_UP, MOST_RUNNERS_UP)), fewest_runners_up)
    spare = int(SPARE_SHARE * (selected + runners_up))
    return float(edges[reaching >= selected + runners_up + spare].max(initial=-np.inf)), runners_up, spare


def _recorded(stored: StoredModel) -> pa.Table:
    part = stored.state.selections
    return read_part(stored.root, part, RECORDED.names) if part and stored.is_whole(part) else RECORDED.empty_table()


def _first_selected(recorded: pa.Table, pmids: Ints) -> np.ndarray:
    days = np.append(to_numpy(recorded["first_selected"]), np.datetime64(today()))
    return days[index_in(pmids, to_numpy(recorded["pmid"]))]  # `NOWHERE` takes the last item
