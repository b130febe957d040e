"""Counts by year. An edge keeps them as parallel lists, which add up and can be taken from."""

import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, group_ends, group_into_lists, group_starts

YEAR_BITS = 14  # a year has four digits
NO_YEAR = 0


def dated(numbers: Ints, year: Ints | int) -> Ints:
    """Each number with a year in the bits below it."""
    return numbers.astype(np.int64) << YEAR_BITS | year


def undated(dated_numbers: Ints) -> tuple[Ints, Ints]:
    return dated_numbers >> YEAR_BITS, (dated_numbers & ((1 << YEAR_BITS) - 1)).astype(np.int32)


def by_year(edge: Ints, year: Ints, edges: int, **counts: Ints) -> dict[str, pa.Array]:
    """The columns of years, from a count for each edge and year, in their order. `NO_YEAR` is left out.

    >>> columns = by_year(np.array([0, 0, 0, 1]), np.array([0, 1999, 2004, 0]), 2, citations=np.array([1, 2, 3, 4]))
    >>> for name, column in columns.items(): print(name, column.to_pylist())
    years [[1999, 2004], []]
    citations_by_year [[2, 3], []]
    first_year [1999, None]
    last_year [2004, None]
    """
    known = np.flatnonzero(year != NO_YEAR)
    years = group_into_lists(edge[known], year[known].astype(np.int32), edges)
    lists = {
        f"{name}_by_year": pa.ListArray.from_arrays(years.offsets, count[known].astype(np.int32))
        for name, count in counts.items()
    }
    cited = known[counts["citations"][known] > 0]
    span = {}
    for name, is_end in ("first_year", group_starts), ("last_year", group_ends):
        ends, found = cited[is_end(edge[cited])], np.full(edges, NO_YEAR, np.int32)
        found[edge[ends]] = year[ends]
        span[name] = pa.array(found, mask=found == NO_YEAR)
    return {"years": years, **lists, **span}
