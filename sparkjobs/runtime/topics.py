"""Turns a query or a list of PMIDs into a topic: the citations of the store that a job is about."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.indexes import ask_index, marks_of, with_marks
from sparkjobs.runtime.lists import read_pmids
from sparkjobs.runtime.settings import TopicSettings
from sparkjobs.stages.registry import CITATION_INDEX, Covered
from sparkjobs.store.batches import Batch
from sparkjobs.store.bitmaps import Marks
from sparkjobs.store.location import Location
from sparkjobs.store.pieces import read_roster
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Ints, Mask, is_in_sorted, to_numpy
from udfs.errors import InputError, some_of


def resolve_topic(context: Context, settings: TopicSettings, allow_empty: bool = False) -> Topic:
    if settings.pmids is not None:
        topic = listed_topic(context, settings.pmids, settings.include_retracted)
    elif settings.query is not None:
        from sparkjobs.runtime.queries import query_topic

        topic = query_topic(context, settings.query, settings.include_retracted)
    else:
        topic = context.whole_store(settings.include_retracted)
    if not topic.citations and not allow_empty:
        reading = f"\n{context.search}" if context.search else ""
        raise InputError(f"No citation in the store is in this topic: {topic.description}.{reading}")
    return topic


def listed_topic(context: Context, listed: str | Path | list[int], retracted: bool = False, name: str = "") -> Topic:
    """The topic of a user's PMIDs. Those that the store lacks are counted in a notice and listed in `run.json`."""
    wanted = np.array(sorted(read_pmids(context, listed)), dtype=np.int64)
    name = name or ("the list" if isinstance(listed, list) else Location.of(listed).name)

    topic, found, is_retracted = _find(context, wanted, f"the PMIDs in {name}", retracted)
    missing = np.setdiff1d(wanted, found).tolist()
    if missing:
        context.missing_pmids[name] = missing
        context.notice(
            f"{len(missing):,} of the {len(wanted):,} PMIDs in {name} are not in the store: {some_of(missing)}"
        )
    if not retracted and (left_out := int(is_retracted.sum())):
        context.notice(f"{left_out:,} of the PMIDs in {name} are retracted, and are left out.")
    return topic


def topic_of(workspace: Workspace, pmids: Ints, description: str = "", retracted: bool = False) -> Topic:
    """The topic of PMIDs that a job has itself found."""
    return _find(workspace, np.unique(pmids), description, retracted)[0]


def _find(workspace: Workspace, wanted: Ints, description: str, retracted: bool) -> tuple[Topic, Ints, Mask]:
    """The topic of some sorted PMIDs; those of them that the store has; and whether each of these is retracted."""
    root = workspace.store.root

    def from_index(covered: Covered) -> tuple[Marks, tuple[Ints, Mask]]:
        pmid, current, is_retracted = map(to_numpy, read_roster(root, *covered).columns)
        found = current & is_in_sorted(pmid, wanted)
        return marks_of(covered, found & (retracted | ~is_retracted)), (pmid[found], is_retracted[found])

    def from_ledger(batch: Batch) -> tuple[Mask, tuple[Ints, Mask]]:
        found = batch.is_among(wanted)
        return found & (retracted | ~batch.retracted), (batch.pmid[found], batch.retracted[found])

    scan = workspace.scan({}, workspace.whole_store(retracted=True)).covering(wanted)
    indexed, rest = ask_index(workspace, CITATION_INDEX, scan, from_index)
    topic, scanned = rest.choose_and_gather(description, from_ledger)
    pmids, flags = zip((wanted[:0], np.zeros(0, bool)), *scanned, *(answer for _, answer in indexed), strict=True)
    topic = with_marks(replace(topic, retracted=retracted), (marks for marks, _ in indexed))
    return topic, np.concatenate(pmids), np.concatenate(flags)
