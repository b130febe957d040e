"""Reads many XML records at once, a column at a time, so that Python does no work for each element.

Plain text is cut straight from the bytes. lxml reads the rest: the attributes of each distinct tag, and any text
with entities or markup.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lxml import etree

from udfs.arrays import NOWHERE, Ints, Mask, group_ends, group_into_lists, group_starts, slices, to_numpy
from udfs.xml.markup import plain_text
from udfs.xml.parsing import SAFE, Element
from udfs.xml.pieces import XmlPiece

# They are well-formed and within the limits, but may use a prefix that an ancestor declares.
_FOR_FRAGMENTS: dict[str, Any] = SAFE | {"recover": True, "huge_tree": True}


class Outline:
    """The elements of some pieces, numbered in the order in which they open."""

    def __init__(self, pieces: Sequence[XmlPiece]) -> None:
        sizes, spelled = [piece.size for piece in pieces], [len(piece.spellings) for piece in pieces]
        spellings = pa.concat_arrays([piece.spellings for piece in pieces])
        start = _end_to_end([piece.start for piece in pieces], sizes)
        code = _end_to_end([piece.code for piece in pieces], spelled)
        opening, closing, self.parent = _nest(np.concatenate([piece.step for piece in pieces]))
        end = start + to_numpy(pc.binary_length(spellings)).take(code)

        self.content = b"".join(piece.content for piece in pieces)
        self.start, self.end = start[opening], end[closing]
        self.text_start = end[opening]
        self.text_end = np.maximum(start[closing], self.text_start)
        self._piece_ends, self._spellings, self._code = np.cumsum(sizes), spellings, code[opening]

        names = pa.concat_arrays([piece.names for piece in pieces]).dictionary_encode()
        name = to_numpy(names.indices).astype(np.min_scalar_type(len(names.dictionary))).take(self._code)
        groups = np.split(np.argsort(name, kind="stable"), np.cumsum(np.bincount(name)))
        self._named = dict(zip(names.dictionary.to_pylist(), groups, strict=False))

    def records(self) -> "Elements":
        at = np.flatnonzero(self.parent < 0)
        return Elements(self, at, np.arange(len(at)), len(at))

    def named(self, names: Iterable[str]) -> Ints:
        found = [self._named[name] for name in map(str.encode, names) if name in self._named]
        return found[0] if len(found) == 1 else np.sort(np.concatenate([np.empty(0, np.intp), *found]), kind="stable")

    def piece_of(self, at: Ints) -> Ints:
        return np.searchsorted(self._piece_ends, self.start[at], "right")

    def attributes(self, at: Ints, names: Sequence[str]) -> list[pa.Array]:
        tags = self._spellings.take(self._code[at]).dictionary_encode()
        parsed = _parse(to_numpy(pc.replace_substring_regex(tags.dictionary, "/?>$", "/>")))
        return [pa.array([tag.get(name) for tag in parsed], pa.string()).take(tags.indices) for name in names]


@dataclass(frozen=True)
class Elements:
    """Some elements, in their order. Each belongs to one of `rows` rows, as do those that are found from it."""

    outline: Outline
    at: Ints
    row: Ints
    rows: int

    def __len__(self) -> int:
        return len(self.at)

    def __or__(self, other: "Elements") -> "Elements":
        at = np.concatenate([self.at, other.at])
        order = np.argsort(at, kind="stable")
        return replace(self, at=at[order], row=np.concatenate([self.row, other.row])[order])

    def children(self, *names: str) -> "Elements":
        candidates = self.outline.named(names) if len(self) else self.at
        row = self._row_of_element[self.outline.parent[candidates]]
        ours = row != NOWHERE
        return replace(self, at=candidates[ours], row=row[ours])

    @cached_property
    def _row_of_element(self) -> Ints:
        """For every element of the outline, and last for the parent -1 of the records."""
        rows = np.full(len(self.outline.parent) + 1, NOWHERE, np.int32)
        rows[self.at] = self.row
        return rows

    def at_path(self, path: str) -> "Elements":
        """Children of children, as in `AuthorList/Author`."""
        return reduce(Elements.children, path.split("/"), self)

    def through(self, *names: str) -> "Elements":
        """These, and all that can be reached from them by way of children with these names."""
        below = self.children(*names)
        return self | below.through(*names) if len(below) else self

    def where(self, kept: Mask | pa.Array) -> "Elements":
        kept = to_numpy(kept.fill_null(False)) if isinstance(kept, pa.Array) else kept
        return replace(self, at=self.at[kept], row=self.row[kept])

    def first(self) -> "Elements":
        """The first of each row."""
        return self.where(group_starts(self.row))

    def last(self) -> "Elements":
        return self.where(group_ends(self.row))

    def each(self) -> "Elements":
        """The same elements, each as a row of its own."""
        return Elements(self.outline, self.at, np.arange(len(self)), len(self))

    def is_named(self, *names: str) -> Mask:
        return np.isin(self.at, self.outline.named(names), kind="table")

    def attributes(self, *names: str) -> list[pa.Array]:
        return self.outline.attributes(self.at, names)

    def says(self, name: str, value: str, default: str = "") -> Mask:
        """Which have this value in the attribute of this name."""
        [values] = self.attributes(name)
        return to_numpy(pc.equal(values.fill_null(default), value))

    def text(self) -> pa.Array:
        """The text of each, on one line and without its markup."""
        outline = self.outline
        text = slices(outline.content, outline.text_start[self.at], outline.text_end[self.at])
        marked_up = _needs_parsing(text)
        if marked_up.any():
            parsed = _parse(b"<text>%b</text>" % inner for inner in to_numpy(text.filter(marked_up)))
            text = pc.replace_with_mask(text, marked_up, pa.array(map(plain_text, parsed), pa.binary()))
        return pc.utf8_trim_whitespace(text.view(pa.string()))

    def source(self, number: int) -> str:
        """One of them as it is written."""
        at = self.at[number]
        return self.outline.content[self.outline.start[at] : self.outline.end[at]].decode()

    def in_rows(self) -> Mask:
        """Which rows have any."""
        return np.bincount(self.row, minlength=self.rows) > 0

    def column(self, values: pa.Array) -> pa.Array:
        """For each row, the value of its only element, or null."""
        chosen = np.full(self.rows, -1)
        chosen[self.row] = np.arange(len(self))
        return values.take(pa.array(chosen, mask=chosen < 0))

    def lists(self, values: pa.Array) -> pa.Array:
        """For each row, the values of its elements."""
        return group_into_lists(self.row, values, self.rows)


def _end_to_end(positions: Sequence[Ints], sizes: Sequence[int]) -> Ints:
    """Positions within each of some parts, as positions in the parts joined."""
    offsets = np.cumsum(sizes) - sizes
    return np.concatenate([own + offset for own, offset in zip(positions, offsets.tolist(), strict=True)])


def _nest(step: Ints) -> tuple[Ints, Ints, Ints]:
    """For each element: the tag that opens it, the tag that closes it, and its parent, or -1."""
    opening, closes = np.flatnonzero(step >= 0), np.flatnonzero(step <= 0)
    depth = np.cumsum(step, dtype=np.int16)
    level = (depth - step)[opening]
    by_level = np.argsort(level, kind="stable")
    # Within a level, elements close in the order in which they open.
    closing = np.empty_like(opening)
    closing[by_level] = closes[np.argsort(depth[closes], kind="stable")]
    # A parent's children follow each other in the next level, from the element that opens right after it.
    is_eldest = np.diff(level, prepend=-1)[by_level] > 0
    parent = np.empty_like(opening)
    parent[by_level] = by_level[is_eldest][np.cumsum(is_eldest) - 1] - 1
    return opening, closing, parent


def _needs_parsing(text: pa.Array) -> Mask:
    """Which hold markup, an entity or a line break."""
    _, offsets, content = text.buffers()
    ends = np.frombuffer(offsets, np.int32)[1 : len(text) + 1]
    data = np.frombuffer(content, np.uint8)[: ends.max(initial=0)]
    found = np.zeros(len(text), bool)
    special = (data == ord("<")) | (data == ord("&")) | (data < ord(" "))
    found[np.searchsorted(ends, np.flatnonzero(special), "right")] = True
    return found


def _parse(fragments: Iterable[bytes]) -> list[Element]:
    return etree.fromstring(b"<all>%b</all>" % b"".join(fragments), etree.XMLParser(**_FOR_FRAGMENTS))[:]
