"""Adds a change to a stored table of sums, with no shuffle.

Each part takes the rows of the change whose keys it holds. The keys that none holds join the smallest part.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from sparkjobs.store.bitmaps import to_bitmap, to_mask
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Dataset, Part
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.scan import over_parts
from sparkjobs.store.workspace import Workspace
from udfs.changes import Change, Summation
from udfs.schema import conform

OPEN_PART_ROWS = 500_000
"""A part with fewer takes new keys. It is summed whole, on the driver."""


def apply_change(workspace: Workspace, summation: Summation, change: pa.Table) -> Dataset:
    """`change` is what `summation.add` gave."""
    root, table = workspace.store.root, summation.table
    parts = sorted(workspace.store.state.dataset(table.name).parts, key=lambda part: part.rows)
    is_open = bool(parts) and parts[0].rows < OPEN_PART_ROWS
    open_rows = [read_part(root, parts.pop(0), summation.summed.names)] if is_open else []
    written, is_new = [], np.ones(len(change), bool)
    if parts:
        # As a file, since it may be more than a task can carry. No manifest names it, so a sweep removes it.
        shared = write_part(root, table.name, conform(change, summation.summed))
        tasks = over_parts(workspace.session, parts, lambda part: part).coalesced()
        for some, used in tasks.map_partitions(partial(_rewrite, root, summation, shared)).gather():
            written += some
            is_new &= ~to_mask(used, len(change))
    last = summation.weigh(summation.total(*open_rows, change.filter(is_new)))
    return Dataset(parts=[*written, write_part(root, table.name, conform(last, table.schema))])


def _rewrite(
    root: Location, summation: Summation, shared: Part, parts: Iterable[Part]
) -> Iterator[tuple[list[Part], bytes]]:
    """The parts as they now are, and a bitmap of the rows of the change that they took."""
    table = summation.table
    change = Change(summation, read_part(root, shared, summation.summed.names, table))
    written, used = [], np.zeros(shared.rows, bool)
    for part in parts:
        rows, found = change.applied_to(read_part(root, part, table.names, table))
        written += [write_part(root, table.name, conform(rows, table.schema))] if len(rows) else []
        used |= found
    yield written, to_bitmap(used)
