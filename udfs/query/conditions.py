"""What a query asks of a citation. Each condition names the `paths` that it reads, and tests a shard at once."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Mask, parent_rows, to_numpy
from udfs.query.citations import Citations
from udfs.query.words import Spellings, like


class Condition(Protocol):
    @property
    def paths(self) -> tuple[str, ...]: ...

    def test(self, citations: Citations) -> Mask: ...


@dataclass(frozen=True)
class Phrase:
    """Words that follow each other in one text or, with `within`, lie near each other."""

    paths: tuple[str, ...]
    words: tuple[Spellings, ...]
    within: int | None = None

    def test(self, citations: Citations) -> Mask:
        found = np.zeros(len(citations), dtype=bool)
        for strings in citations.sifted(self.paths):
            if self.within is None:
                found |= citations.having(strings, strings.words.with_phrase(self.words))
            else:
                found |= citations.having(strings, strings.words.with_words_near(self.words, self.within))
        return found


@dataclass(frozen=True)
class Named:
    """An item of a field is, as a whole, one of these keys."""

    paths: tuple[str, ...]
    keys: tuple[str, ...]

    def test(self, citations: Citations) -> Mask:
        fields = map(citations.strings, self.paths)
        return np.any([citations.having(field, like(field.keys, self.keys)) for field in fields], axis=0)


@dataclass(frozen=True)
class Indexed:
    """It has one of these headings and, if any are given, one of the qualifiers on that same heading."""

    uis: tuple[str, ...]
    qualifiers: tuple[str, ...] = ()
    major: bool = False
    paths = ("mesh",)

    def test(self, citations: Citations) -> Mask:
        mesh = citations.column("mesh")
        headings = mesh.flatten()
        found = np.flatnonzero(to_numpy(pc.is_in(headings.field("ui"), pa.array(self.uis, pa.string()))))
        if self.major:
            found = found[to_numpy(headings.field("major"))[found]]
        if self.qualifiers:
            lists = headings.field("qualifiers").take(found)
            heading, qualifiers = parent_rows(lists), lists.flatten()
            fits = to_numpy(pc.is_in(qualifiers.field("name"), pa.array(self.qualifiers)))
            if self.major:
                # A star on another qualifier does not make this one major; a star on the descriptor does.
                starred = to_numpy(qualifiers.field("major"))
                fits = fits & (starred | ~np.isin(heading, heading[starred]))
            found = found[heading[fits]]
        return citations.marked(parent_rows(mesh)[found])


@dataclass(frozen=True)
class Dated:
    """Dates are the numbers YYYYMMDD. A missing month or day is the first, as it is to PubMed."""

    paths: tuple[str, ...]
    """A column of dates, or those of the year, month and day."""
    first: int
    last: int

    def test(self, citations: Citations) -> Mask:
        parts = citations.columns(self.paths).select(self.paths).columns
        year, month, day = parts if len(parts) > 1 else (pc.year(*parts), pc.month(*parts), pc.day(*parts))
        dates = to_numpy(year.fill_null(0)) * 10_000 + to_numpy(month.fill_null(1)) * 100 + to_numpy(day.fill_null(1))
        return (self.first <= dates) & (dates <= self.last)


@dataclass(frozen=True)
class Numbered:
    """Its PMID lies in one of these inclusive ranges."""

    ranges: tuple[tuple[int, int], ...]
    paths = ("pmid",)

    def test(self, citations: Citations) -> Mask:
        pmid = to_numpy(citations.column("pmid"))
        firsts, lasts = np.sort(np.array(self.ranges).T)
        return np.searchsorted(firsts, pmid, side="right") > np.searchsorted(lasts, pmid)


@dataclass(frozen=True)
class Filled:
    """A column is true, or is not empty."""

    paths: tuple[str]

    def test(self, citations: Citations) -> Mask:
        column = citations.column(*self.paths)
        size = {pa.types.is_string: pc.binary_length, pa.types.is_list: pc.list_value_length}
        amount = next((measure(column) for fits, measure in size.items() if fits(column.type)), column)
        return to_numpy(amount.cast(pa.bool_()).fill_null(False))
