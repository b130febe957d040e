"""Turns keys that are made of strings into numbers, which NumPy can sort and search."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, places_among, whole


@dataclass(frozen=True)
class Keys:
    """A key's number is its flat index in an array with an axis for each column, so numbers sort as keys do.

    >>> rows = pa.table({"kind": ["word", "mesh", "word"], "term": ["tau", "Brain", "Brain"]})
    >>> keys = Keys.of(rows, ["kind", "term"])
    >>> keys.numbers(rows).tolist()
    [3, 0, 2]
    >>> pa.table(keys.columns(np.array([3]))).to_pylist()
    [{'kind': 'word', 'term': 'tau'}]
    """

    values: dict[str, pa.Array]
    """The values that each column can take, sorted."""

    @classmethod
    def of(cls, rows: pa.Table, names: Sequence[str]) -> Self:
        return cls({name: pc.unique(whole(rows[name])).cast(pa.string()).sort() for name in names})

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(max(len(values), 1) for values in self.values.values())

    def numbers(self, rows: pa.Table) -> Ints:
        """Negative for a row with a value that is not among `values`."""
        numbers, is_known = np.zeros(len(rows), np.int64), np.ones(len(rows), bool)
        for axis, (name, values) in enumerate(self.values.items()):
            place = places_among(rows[name], values)
            numbers += place.astype(np.int64) * prod(self.shape[axis + 1 :])
            is_known &= place != NOWHERE
        return np.where(is_known, numbers, NOWHERE)

    def columns(self, numbers: Ints) -> dict[str, pa.Array]:
        """Dictionary-encoded."""
        places = np.unravel_index(numbers, self.shape)
        return {
            name: pa.DictionaryArray.from_arrays(place.astype(np.int32), values, safe=False)
            for (name, values), place in zip(self.values.items(), places, strict=True)
        }
