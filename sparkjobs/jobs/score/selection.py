"""From stored scores to a threshold, the selected citations, and the day on which each was first selected."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.score.settings import Settings
from sparkjobs.jobs.score.stored import LINKS, STORED_SCORES, scan_stored
from sparkjobs.jobs.train.models import StoredModel, today
from sparkjobs.runtime.context import Context
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.scan import Batch
from udfs.arrays import Floats, Ints, Mask, to_numpy
from udfs.errors import InputError
from udfs.triage.thresholds import Curve, histogram

MAX_SELECTED = 5_000_000
FEWEST_RUNNERS_UP, MOST_RUNNERS_UP = 200, 2_000
"""Citations just below the threshold, which the report holds so that its reader can lower it."""
SPARE_SHARE = 0.2
"""So many more are explained, or each small fall of the threshold would have every shard read again."""


@dataclass(frozen=True)
class Selection:
    threshold: float
    curve: Curve
    pmid: Ints
    """The leaders, best first: the selected citations, the runners-up, and some to spare."""
    score: Floats
    first_selected: np.ndarray
    """For each of the selected."""
    shown: int
    """The number of the selected and the runners-up."""
    linked: int
    """How many of the selected name a gene and a drug."""

    @property
    def selected(self) -> int:
        return len(self.first_selected)

    def rank_of(self, pmids: Ints) -> Ints:
        """Each one's index in `pmid`. Those that are not there rank behind all that are."""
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


def select(context: Context, settings: Settings, stored: StoredModel) -> Selection:
    model = stored.file.load()
    grid, trained_on, only_linked = model.grid, to_numpy(model.held_out["pmid"]), settings.require_gene_drug
    links = {LINKS: LINKS.names} if context.store.has_vocabulary else {}
    topic = context.whole_store(settings.include_retracted)

    def count(batch: Batch) -> Ints:
        score = to_numpy(batch[STORED_SCORES]["score"])
        unseen, eligible = score[~np.isin(batch.pmid, trained_on)], score[_linked(batch)] if only_linked else score
        return np.array([histogram(unseen, grid), histogram(eligible, grid)])

    with context.step("Choosing the threshold"):
        scan = scan_stored(context, stored, {STORED_SCORES: ["score"], **links}, topic)
        unseen, candidates = sum(scan.gather(count), np.zeros((2, len(grid) + 1), np.int64))
        curve = model.curve(unseen, settings.prevalence)
        threshold = curve.choose(settings)
        floor, runners_up, spare = _depth(candidates, grid, threshold)

        def leaders(batch: Batch) -> tuple[Ints, Floats, Mask]:
            score, linked = to_numpy(batch[STORED_SCORES]["score"]), _linked(batch)
            rows = np.flatnonzero((score >= floor) & (linked | (not only_linked)))
            rows = rows[
                _best(batch.pmid[rows], score[rows], threshold, runners_up)
            ]  # the spare ones need not be the very next
            return batch.pmid[rows], score[rows], linked[rows]

        none = trained_on[:0], grid[:0], np.zeros(0, bool)
        pmid, score, linked = map(np.concatenate, zip(none, *scan.gather(leaders), strict=True))
    order, selected = _best(pmid, score, threshold, runners_up + spare), int(np.sum(score >= threshold))
    return Selection(
        threshold,
        curve,
        pmid[order],
        score[order],
        first_selected=_remember(stored, pmid[order[:selected]]),
        shown=min(selected + runners_up, len(order)),
        linked=int(linked[order[:selected]].sum()),
    )


def _linked(batch: Batch) -> Mask:
    return to_numpy(batch[LINKS]["gene_drug"]) if LINKS.name in batch.tables else np.zeros(len(batch), bool)


def _best(pmid: Ints, score: Floats, threshold: float, more: int) -> Ints:
    """The indices of those that reach the threshold and of so many more, the best first."""
    return np.lexsort((pmid, -score))[: np.sum(score >= threshold) + more]


def _depth(candidates: Ints, grid: Floats, threshold: float) -> tuple[float, int, int]:
    """From a histogram: a score that all the leaders reach, and the numbers of runners-up and of spare leaders."""
    edges, reaching = np.append(-np.inf, grid), np.cumsum(candidates[::-1])[::-1]
    selected = int(reaching[np.searchsorted(edges, threshold, side="right") - 1])
    if selected > MAX_SELECTED:
        raise InputError(
            f"A threshold of {threshold:g} selects up to {selected:,} citations, and the limit is {MAX_SELECTED:,}. "
            "Raise it: every citation's score is in the result whatever the threshold."
        )
    runners_up = int(np.clip(selected, FEWEST_RUNNERS_UP, MOST_RUNNERS_UP))
    spare = int(SPARE_SHARE * (selected + runners_up))
    return float(edges[reaching >= selected + runners_up + spare].max(initial=-np.inf)), runners_up, spare


def _remember(stored: StoredModel, selected: Ints) -> np.ndarray:
    """Record these as the present selection, and give the day on which each was first selected."""
    part = stored.state.selections
    before = read_part(stored.root, part) if part else None
    earlier = to_numpy(before["pmid"]) if before else selected[:0]
    pmid = np.union1d(earlier, selected)
    first_selected = np.full(len(pmid), today(), dtype="datetime64[D]")
    if before:
        first_selected[np.searchsorted(pmid, earlier)] = to_numpy(before["first_selected"])
    after = pa.table({"pmid": pmid, "first_selected": first_selected, "selected": np.isin(pmid, selected)})
    if before is None or not after.equals(before):
        written = write_part(stored.root, "selections", after)
        stored.commit(lambda state: setattr(state, "selections", written))
    return first_selected[np.searchsorted(pmid, selected)]
