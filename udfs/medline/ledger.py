"""Which record of a PMID is current. The answer rests on the files alone, not on when each arrived."""

import re
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, run_ends, to_numpy
from udfs.schema import BOOL, INT, LONG, TEXT

SHARD_RECORDS = 15_000
NOT_FROM_NLM = 0
FILES_A_YEAR = 100_000
_NLM_NAME = re.compile(r"(?:pubmed|medline)(\d\d)n(\d{4,5})\.xml(?:\.gz)?", re.IGNORECASE)


class State(IntEnum):
    NEW = 0
    """Not yet resolved. A deletion stays so: it is an event, not a record."""
    CURRENT = 1
    SUPERSEDED = 2
    DELETED = 3


LEDGER = pa.schema(
    {
        "pmid": LONG,
        "version": INT,
        "deletion": BOOL,
        "revised": INT,  # days since year 1; 0 if unknown
        "retracted": BOOL,
        "sequence": INT,
        "xml": BOOL,
        "file": TEXT,
        "modified": LONG,
        "position": INT,
        "state": INT,
        "run": INT,
    }
)
"""A shard's events: its records in the order of its parts, then its deletions."""


def nlm_sequence(file_name: str) -> int:
    """A number that sorts NLM's files by year and then by their own number."""
    found = _NLM_NAME.fullmatch(file_name)
    return (2000 + int(found[1])) * FILES_A_YEAR + int(found[2]) if found else NOT_FROM_NLM


def year_of(sequence: int) -> int:
    return sequence // FILES_A_YEAR


def resolve(events: pa.Table, withdrawn: Mask) -> tuple[Ints, pa.Array]:
    """From all the events of some PMIDs: the state of each, and the change that it makes, if any.

    Withdrawn events are those of a baseline that is being replaced. They count only as the past, except that
    their deletions still hold against the records that remain.
    """
    pmid, version, deletion = (to_numpy(events[name]) for name in ("pmid", "version", "deletion"))
    key = pmid << 20 | version
    stays_deleted = key[~withdrawn & (to_numpy(events["state"]) == State.DELETED)]
    winners = _winners(events, key, np.flatnonzero(~withdrawn | (deletion & np.isin(key, stays_deleted))))
    alive = winners[~deletion[winners]]
    current = alive[run_ends(pmid[alive])]

    state = np.where(np.isin(key, key[winners[deletion[winners]]]), State.DELETED, State.SUPERSEDED)
    state[current] = State.CURRENT
    state[deletion] = State.NEW
    return state.astype(np.int32), _changes(events, pmid, state == State.CURRENT)


def _winners(events: pa.Table, key: Ints, candidates: Ints) -> Ints:
    """The event that stands for each PMID and version, sorted by those."""
    sequence, deletion, revised, xml, modified, position = (
        to_numpy(events[name]) for name in ("sequence", "deletion", "revised", "xml", "modified", "position")
    )
    from_nlm = sequence != NOT_FROM_NLM
    file = np.where(from_nlm, 0, to_numpy(pc.rank(events["file"], tiebreaker="dense")))

    def last(among: Ints, group: list[np.ndarray], order: list[np.ndarray]) -> Ints:
        ranked = among[np.lexsort([column[among] for column in reversed(group + order)])]
        return ranked[run_ends(*(column[ranked] for column in group))]

    # NLM's files apply in their own order. Others have none, so there the latest revision wins, and a
    # deletion, which carries no date, wins over any. The same rule then decides between the two kinds.
    loose_order = [deletion & ~from_nlm, revised * ~from_nlm, xml, file]
    finalists = last(candidates, [key, from_nlm], [sequence, *loose_order, modified, position])
    return last(finalists, [key], [deletion, revised, from_nlm])


def _changes(events: pa.Table, pmid: Ints, current: Mask) -> pa.Array:
    was_current = to_numpy(events["state"]) == State.CURRENT
    retracted = to_numpy(events["retracted"])
    arrives = current & ~was_current
    known = np.isin(pmid, pmid[was_current])
    conditions = {
        "added": arrives & ~known,
        "retracted": arrives & retracted & np.isin(pmid, pmid[was_current & ~retracted]),
        "revised": arrives,
        "deleted": was_current & ~np.isin(pmid, pmid[current]),
    }
    change = np.select(list(conditions.values()), list(range(len(conditions))), default=len(conditions))
    return pa.array([*conditions, None]).take(change)


def count_states(ledger: pa.Table) -> dict[str, int]:
    state = to_numpy(ledger["state"])
    counts = {kind.name.lower(): int((state == kind).sum()) for kind in State if kind != State.NEW}
    return counts | {"retracted": int((to_numpy(ledger["retracted"]) & (state == State.CURRENT)).sum())}
