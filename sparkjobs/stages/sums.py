"""Adds a change to a stored table of sums. It writes what the change touches, and shuffles nothing.

The rows that it touches are summed again into new parts, and marked as replaced in the old ones. A part that is
small, or has many replaced rows, gives up the rest too. So the commonest keys, which every update touches, gather in
a few parts, and the others stay where they are for months.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sparkjobs.store.datasets import skim_parts
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Dataset, Part
from sparkjobs.store.parts import read_part, read_rows, replaced_rows, with_replaced_rows, write_part
from sparkjobs.store.workspace import Workspace
from udfs.arrays import NOWHERE, Ints
from udfs.batching import in_batches
from udfs.schema import conform, with_columns
from udfs.summation import Change, Summation

SMALL_PART_ROWS = 50_000
MOST_REPLACED = 0.25
NEW_PART_BYTES = 64 << 20


def apply_change(workspace: Workspace, summation: Summation, change: pa.Table) -> Dataset:
    """`change` is what `summation.add` gave."""
    root, table = workspace.store.root, summation.table
    # As a file, since it may be more than a task can carry. No manifest names it, so a sweep removes it.
    adder = _Adder(root, summation, write_part(root, table.name, conform(change, summation.summed)))
    updates = skim_parts(workspace.session, workspace.store.state.dataset(table.name).parts, adder.update)
    parts, is_new = [], np.ones(len(change), bool)
    for written, used in updates.coalesced().map_partitions(adder.write).gather():
        parts += written
        is_new[used] = False
    if is_new.any():
        parts.append(write_part(root, table.name, summation.total(change.filter(is_new))))
    return Dataset(parts=parts)


class _Update(NamedTuple):
    """What becomes of one part."""

    remaining: list[Part]
    """The part, unless it has given up all its rows."""
    summed: pa.Table
    """The rows that it gave up, with the change added."""
    used: Ints
    """The rows of the change whose keys it held."""


@dataclass(frozen=True)
class _Adder:
    root: Location
    summation: Summation
    change_file: Part

    def update(self, part: Part) -> _Update:
        table, stands = self.summation.table, ~replaced_rows(self.root, part)
        keys, place = read_rows(self.root, part, table.key, table, stands), np.full(part.rows, NOWHERE)
        place[stands] = self._change.places_of(keys)
        is_touched = place != NOWHERE
        is_replaced, used = is_touched | ~stands, place[is_touched]
        if part.rows < SMALL_PART_ROWS or is_replaced.sum() > MOST_REPLACED * part.rows:
            remaining, given_up = [], stands
        elif len(used):
            remaining, given_up = [with_replaced_rows(self.root, part, is_replaced)], is_touched
        else:
            return _Update([part], table.schema.empty_table(), used)
        others = [name for name in self.summation.summed.names if name not in table.key]
        sums = read_rows(self.root, part, others, table, given_up)
        rows = with_columns(keys.filter(given_up[stands]), **{name: sums[name] for name in others})
        return _Update(remaining, self.summation.total(rows, self._change.rows.take(used)), used)

    def write(self, updates: Iterable[_Update]) -> Iterator[tuple[list[Part], Ints]]:
        for some in in_batches(updates, lambda update: update.summed.nbytes, NEW_PART_BYTES):
            rows = pa.concat_tables(update.summed for update in some)
            new = [write_part(self.root, self.summation.table.name, rows)] if len(rows) else []
            remaining = [part for update in some for part in update.remaining]
            yield remaining + new, np.concatenate([update.used for update in some])

    @cached_property
    def _change(self) -> Change:
        summation = self.summation
        return Change(summation, read_part(self.root, self.change_file, summation.summed.names, summation.table))
