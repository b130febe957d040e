"""Adds a change to one part of a table of sums. Only the rows that it touches are summed again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from udfs.arrays import NOWHERE, Ints, Mask
from udfs.keys import Keys
from udfs.schema import Table, conform, with_columns


@dataclass(frozen=True)
class Summation:
    """How a table of sums is kept."""

    table: Table
    summed: pa.Schema
    """The columns from which the others follow, with the key. A change has these."""
    add: Callable[[pa.Table], pa.Table]
    """From rows of `summed`: one row for each key whose sum is not nothing."""
    describe: Callable[[pa.Table], pa.Table] = lambda sums: sums
    """Adds the columns that follow from a row's own sums."""
    weigh: Callable[[pa.Table], pa.Table] = lambda rows: rows
    """Sets the columns that rest on the whole store, and so change in every row."""

    def total(self, *tables: pa.Table) -> pa.Table:
        return self.describe(self.add(pa.concat_tables(conform(rows, self.summed) for rows in tables)))


@dataclass(frozen=True)
class Change:
    """What an update adds to the sums. What it takes away is negative.

    >>> from udfs.features.frequencies import FREQUENCY_SUMS
    >>> def counts(**terms):
    ...     return pa.table({"kind": ["word"] * len(terms), "term": [*terms], "citations": [*terms.values()]})
    >>> rows, used = Change(FREQUENCY_SUMS, counts(app=-1, new=1, tau=2)).applied_to(counts(tau=5, rat=3, app=1))
    >>> rows["term"].to_pylist(), rows["citations"].to_pylist(), used.tolist()
    (['tau', 'rat'], [7, 3], [True, False, True])
    """

    summation: Summation
    rows: pa.Table
    """What `add` gave: one for each key, in their order."""

    def applied_to(self, part: pa.Table) -> tuple[pa.Table, Mask]:
        """The part's rows as they now are, in the same order; and which rows of the change found their key there."""
        place = self._places(part)
        touched = np.flatnonzero(place != NOWHERE)
        summed = self.summation.total(part.take(touched), self.rows.take(place[touched]))

        # Each row comes from the part or, if it was touched, from `summed`. One that has summed to nothing is dropped.
        row_of_place, source = np.full(len(self.rows), NOWHERE), np.arange(len(part))
        row_of_place[place[touched]], source[touched] = touched, NOWHERE
        source[row_of_place[self._places(summed)]] = len(part) + np.arange(len(summed))
        key, is_kept = list(self.summation.table.key), source != NOWHERE
        values = summed.drop_columns(key)
        values = pa.concat_tables([conform(part, values.schema), values]).take(source[is_kept])
        rows = with_columns(part.select(key).filter(is_kept), **{name: values[name] for name in values.column_names})
        return self.summation.weigh(rows), row_of_place != NOWHERE

    @cached_property
    def _numbered(self) -> tuple[Keys, Ints]:
        keys = Keys.of(self.rows, self.summation.table.key)
        return keys, np.append(keys.numbers(self.rows), np.iinfo(np.int64).max)

    def _places(self, rows: pa.Table) -> Ints:
        """The row of the change that has the key of each, or `NOWHERE`."""
        keys, known = self._numbered
        numbers = keys.numbers(rows)
        place = known.searchsorted(numbers)
        return np.where(known[place] == numbers, place, NOWHERE)
