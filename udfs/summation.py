"""How a table of sums is kept, and the change that an update makes to it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from udfs.arrays import NOWHERE, Ints
from udfs.keys import Keys
from udfs.schema import Table, conform


@dataclass(frozen=True)
class Summation:
    table: Table
    summed: pa.Schema
    """The columns from which the others follow, with the key. A change has these."""
    add: Callable[[pa.Table], pa.Table]
    """From rows of `summed`: one row for each key whose sum is not nothing, in order."""
    describe: Callable[[pa.Table], pa.Table] = lambda sums: sums
    """Adds the columns that follow from a row's sums."""

    def total(self, *tables: pa.Table) -> pa.Table:
        sums = self.add(pa.concat_tables(conform(rows, self.summed) for rows in tables))
        return conform(self.describe(sums), self.table.schema)


@dataclass(frozen=True)
class Change:
    """What an update adds to the sums. What it takes away is negative.

    >>> from udfs.features.frequencies import FREQUENCY_SUMS
    >>> def counts(**terms):
    ...     return pa.table({"kind": ["word"] * len(terms), "term": [*terms], "citations": [*terms.values()]})
    >>> Change(FREQUENCY_SUMS, counts(app=-1, new=1, tau=2)).places_of(counts(tau=5, rat=3, app=1)).tolist()
    [2, -1, 0]
    """

    summation: Summation
    rows: pa.Table
    """What `add` gave."""

    def places_of(self, others: pa.Table) -> Ints:
        """The row of the change that has the key of each of these rows, or `NOWHERE`."""
        keys, known = self._numbered
        numbers = keys.numbers(others)
        place = known.searchsorted(numbers)
        return np.where(known[place] == numbers, place, NOWHERE)

    @cached_property
    def _numbered(self) -> tuple[Keys, Ints]:
        keys = Keys.of(self.rows, self.summation.table.key)
        return keys, np.append(keys.numbers(self.rows), np.iinfo(np.int64).max)
