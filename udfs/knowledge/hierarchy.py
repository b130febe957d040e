"""The concepts that lie below or above others in the vocabulary."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, Mask, parent_rows, ranges, to_numpy, whole


class Hierarchy(NamedTuple):
    """Concepts are numbered by their place in `ids`.

    >>> concepts = pa.table({"id": ["drug", "NSAID", "aspirin"], "parents": [[], ["drug"], ["NSAID"]]})
    >>> hierarchy = Hierarchy.of(concepts, first=pa.array(["NSAID"]))
    >>> hierarchy.ids.filter(hierarchy.with_narrower([0])).to_pylist()
    ['NSAID', 'aspirin']
    >>> hierarchy.ids.filter(hierarchy.with_broader([0])).to_pylist()
    ['NSAID', 'drug']
    """

    ids: pa.Array
    upward: Ints
    """A row of children, sorted, and a row of their parents."""
    downward: Ints

    @classmethod
    def of(cls, concepts: pa.Table, first: pa.Array) -> "Hierarchy":
        """`first` are distinct ids, which keep their places as their numbers."""
        children, parents = whole(concepts["id"]).take(parent_rows(concepts["parents"])), whole(concepts["parents"])
        encoded = pa.concat_arrays([first, children, parents.flatten()]).dictionary_encode()
        links = to_numpy(encoded.indices)[len(first) :].reshape(2, -1)
        return cls(encoded.dictionary, *(way.take(np.argsort(way[0]), axis=1) for way in (links, links[::-1])))

    def with_broader(self, concepts: Ints | list[int]) -> Mask:
        return self._reached(self.upward, np.asarray(concepts))

    def with_narrower(self, concepts: Ints | list[int]) -> Mask:
        return self._reached(self.downward, np.asarray(concepts))

    def _reached(self, links: Ints, newest: Ints) -> Mask:
        (source, target), is_reached = links, np.zeros(len(self.ids), bool)
        while len(newest := np.unique(newest[~is_reached[newest]]).astype(source.dtype)):
            is_reached[newest] = True
            first, after = source.searchsorted(newest), source.searchsorted(newest, "right")
            newest = target[ranges(first, after - first)]
        return is_reached
