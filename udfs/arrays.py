"""Small moves between Arrow and NumPy that the algorithms share."""

from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]
Columns = TypeVar("Columns", bound=tuple)

NOWHERE = -1


class Encoded(NamedTuple):
    """The items of a column of string lists: item i is `values[code[i]]` and lies in row `row[i]`."""

    row: Ints
    code: Ints
    values: pa.Array


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """The column as one array.

    >>> whole(pa.chunked_array([[1], [2, 3]])).to_pylist()
    [1, 2, 3]
    """
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def to_numpy(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The column as a NumPy array, copied only if need be.

    >>> to_numpy(pa.chunked_array([[1], [2, 3]])).tolist()
    [1, 2, 3]
    """
    return whole(column).to_numpy(zero_copy_only=False)


def parent_rows(lists: pa.Array | pa.ChunkedArray) -> Ints:
    """The row of each item of a list column.

    >>> parent_rows(pa.array([["a", "b"], None, ["c"]])).tolist()
    [0, 0, 2]
    """
    lengths = to_numpy(pc.list_value_length(lists).fill_null(0))
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def encode_lists(lists: pa.Array | pa.ChunkedArray) -> Encoded:
    """Flatten a column of string lists, and number its distinct strings.

    >>> row, code, values = encode_lists(pa.array([["a", "b"], ["a"]]))
    >>> row.tolist(), code.tolist(), values.to_pylist()
    ([0, 0, 1], [0, 1, 0], ['a', 'b'])
    """
    items = pc.dictionary_encode(whole(lists).flatten())
    return Encoded(parent_rows(lists), to_numpy(items.indices), items.dictionary)


def group_into_lists(row: Ints, items: pa.Array | np.ndarray, rows: int) -> pa.Array:
    """One list for each of `rows` rows, from items that are sorted by their row.

    >>> group_into_lists(np.array([0, 0, 2]), pa.array(["a", "b", "c"]), rows=3).to_pylist()
    [['a', 'b'], [], ['c']]
    """
    return pa.ListArray.from_arrays(np.searchsorted(row, np.arange(rows + 1)).astype(np.int32), items)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Every index of the given ranges, end to end.

    >>> ranges(starts=np.array([10, 4]), lengths=np.array([3, 2])).tolist()
    [10, 11, 12, 4, 5]
    """
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def group_starts(*keys: np.ndarray) -> Mask:
    """Marks the first item of each group, which is a stretch of items that agree in all the sorted keys.

    >>> group_starts(np.array([3, 3, 5, 5]), np.array([1, 1, 1, 2])).tolist()
    [True, False, True, True]
    """
    starts = np.zeros(len(keys[0]), dtype=bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def group_ends(*keys: np.ndarray) -> Mask:
    """Marks the last item of each group.

    >>> group_ends(np.array([3, 3, 5])).tolist()
    [False, True, True]
    """
    return np.roll(group_starts(*keys), -1)


def split_by(items: np.ndarray, bucket: Ints, buckets: int) -> list[np.ndarray]:
    """The items of each bucket, in their order.

    >>> [some.tolist() for some in split_by(np.array([7, 8, 9]), bucket=np.array([2, 0, 2]), buckets=3)]
    [[8], [], [7, 9]]
    """
    order = np.argsort(bucket.astype(np.min_scalar_type(buckets)), kind="stable")  # a radix sort, for small types
    return np.split(items.take(order), np.cumsum(np.bincount(bucket, minlength=buckets))[:-1])


def slices(content: bytes, start: Ints, end: Ints) -> pa.Array:
    """The bytes of some ranges, which are in order and do not overlap.

    >>> slices(b"<a>tau</a>", start=np.array([1, 3]), end=np.array([2, 6])).to_pylist()
    [b'a', b'tau']
    """
    cuts = np.zeros(2 * len(start) + 1, np.int32)
    cuts[1::2], cuts[2::2] = start, end
    with_gaps = pa.Array.from_buffers(pa.binary(), len(cuts) - 1, [None, pa.py_buffer(cuts), pa.py_buffer(content)])
    return with_gaps.take(np.arange(1, len(cuts), 2, dtype=np.int32))


def take(columns: Columns, rows: np.ndarray) -> Columns:
    """Some rows of a named tuple of parallel arrays, chosen by index or by mask.

    >>> Hits = NamedTuple("Hits", [("row", Ints), ("count", Ints)])
    >>> take(Hits(np.array([0, 1]), np.array([7, 8])), np.array([False, True]))
    Hits(row=array([1]), count=array([8]))
    """
    index = np.flatnonzero(rows) if rows.dtype == bool else rows
    return type(columns)(*(column.take(index) for column in columns))


def concatenate(parts: list[Columns]) -> Columns:
    """Join named tuples of parallel arrays, field by field.

    >>> Hits = NamedTuple("Hits", [("row", Ints), ("count", Ints)])
    >>> concatenate([Hits(np.array([0]), np.array([7])), Hits(np.array([1]), np.array([8]))])
    Hits(row=array([0, 1]), count=array([7, 8]))
    """
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def index_in(keys: np.ndarray, known: np.ndarray) -> Ints:
    """The first place of each key among the known ones, or `NOWHERE`.

    >>> index_in(np.array([5, 6, 7]), known=np.array([7, 5, 5])).tolist()
    [1, -1, 0]
    """
    return to_numpy(pc.index_in(pa.array(keys), pa.array(known)).fill_null(NOWHERE))


def places_among(column: pa.Array | pa.ChunkedArray, values: pa.Array) -> Ints:
    """As `index_in`, for strings. If they are dictionary-encoded, each distinct one is looked up once.

    >>> places_among(pa.array(["b", "c", "b"]).dictionary_encode(), pa.array(["a", "b"])).tolist()
    [1, -1, 1]
    """
    strings = whole(column)
    if pa.types.is_dictionary(strings.type):
        return places_among(strings.dictionary, values)[to_numpy(strings.indices)]
    return to_numpy(pc.index_in(strings, values).fill_null(NOWHERE))


def is_in_sorted(keys: Ints, known: Ints) -> Mask:
    """`np.isin`, for known ones that are in order.

    >>> is_in_sorted(np.array([9, 5, 6]), known=np.array([5, 7])).tolist()
    [False, True, False]
    """
    return known.take(known.searchsorted(keys), mode="clip") == keys if len(known) else np.zeros(len(keys), bool)


def pair_keys(high: Ints, low: Ints) -> Ints:
    """One number for each pair, which sorts as the pairs do.

    >>> pair_keys(high=np.array([1, 0, 1]), low=np.array([2, 9, 0])).argsort().tolist()
    [1, 2, 0]
    """
    return (high.astype(np.int64) << 32) + low


def matches(strings: pa.Array, pattern: str) -> Mask:
    """Which strings have a match for the regular expression, anywhere in them.

    >>> matches(pa.array(["IL6", "tau"]), "[0-9]").tolist()
    [True, False]
    """
    return to_numpy(pc.match_substring_regex(strings, pattern))
