"""The concept index has each predication under its subject and again under its object.

A posting's place holds the little else that is needed to count it, so a concept's statements are summed without
reading a shard.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, group_starts, pair_keys, to_numpy, whole
from udfs.imports.sources import INDEXING, NATIVE, Source
from udfs.index.citations import key
from udfs.index.lookup import Entries, Lookup, Wanted
from udfs.index.postings import Postings
from udfs.indexing.relations import without_doubted
from udfs.query.findings import BETWEEN_PARTS
from udfs.schema import BOOL, INT, LONG, TEXT, conform, with_columns
from udfs.studies.tables import StudyKind

TRIPLE = ("subject_id", "predicate", "object_id")
FACETS = {"SUBJECT": TRIPLE, "OBJECT": TRIPLE[::-1]}
"""The parts of the keys of each."""
BRIEF_PREDICATIONS = pa.schema(
    {"row": LONG, **dict.fromkeys(TRIPLE, TEXT), "negated": BOOL, "hedged": BOOL, "year": INT, "study": TEXT}
)
_STUDIES = pa.array([kind.value for kind in StudyKind])
_NO_YEAR = 0


class Origin(IntEnum):
    TEXT = 0
    INDEXING = 1
    DOUBTED_INDEXING = 2
    """The citation's text denies or hedges it, so it counts only where the text is not used."""


_PLACE_SHAPE = (10_000, len(_STUDIES), len(Origin), 2, 2)
"""A place is a flat index into years by kinds of study by origins by `negated` by `hedged`."""


class Packed(NamedTuple):
    """Predication i is `triples[triple[i]]`, in citation `row[i]`."""

    triples: pa.Table
    triple: Ints
    row: Ints
    place: Ints

    @classmethod
    def of(cls, from_text: pa.Table, indexed: pa.Table, years: pa.ChunkedArray, studies: pa.ChunkedArray) -> "Packed":
        """Each once, in order of row. `years` and `studies` have an item for each citation."""
        origin = np.repeat([Origin.TEXT, Origin.DOUBTED_INDEXING], [len(from_text), len(indexed)])
        undoubted = without_doubted(with_columns(indexed, number=np.arange(len(indexed))), from_text)["number"]
        origin[len(from_text) + to_numpy(undoubted)] = Origin.INDEXING
        rows = pa.concat_tables(some.select(["row", *TRIPLE, "negated", "hedged"]) for some in (from_text, indexed))
        row, negated, hedged = (to_numpy(rows[name]) for name in ("row", "negated", "hedged"))
        year, study = to_numpy(years.fill_null(_NO_YEAR)), to_numpy(pc.index_in(studies, _STUDIES))
        place = np.ravel_multi_index((year[row], study[row], origin, negated, hedged), _PLACE_SHAPE)

        triple = to_numpy(keys_of(rows).dictionary_encode().indices)
        order = np.lexsort((triple, pair_keys(row, place)))
        once = order[group_starts(row[order], place[order], triple[order])]
        first_of_triple = np.unique(triple, return_index=True)[1]
        return cls(rows.select(TRIPLE).take(first_of_triple), triple[once], row[once], place[once])

    def postings(self) -> Iterator[Postings]:
        for facet, parts in FACETS.items():
            keys = pc.binary_join_element_wise(key(facet), keys_of(self.triples, parts), "")
            yield Postings.of(keys, self.triple, self.row, self.place)

    def unpacked(self, sources: Sequence[Source]) -> pa.Table:
        """The rows of BRIEF_PREDICATIONS that these sources give."""
        year, study, origin, negated, hedged = np.unravel_index(self.place, _PLACE_SHAPE)
        counts = np.array([NATIVE in sources, INDEXING in sources, INDEXING in sources and NATIVE not in sources])
        rows = with_columns(
            self.triples.take(self.triple),
            row=self.row,
            negated=negated > 0,
            hedged=hedged > 0,
            year=pa.array(year, mask=year == _NO_YEAR),
            study=_STUDIES.take(study),
        )
        return conform(rows.filter(counts[origin]), BRIEF_PREDICATIONS)


class WithArgument(NamedTuple):
    """Asks for the predications whose subject or object is one of these concepts."""

    ids: Collection[str]

    def look_up(self, lookup: Lookup) -> list[Packed]:
        found = []
        for facet, parts in FACETS.items():
            spans = [span for id in self.ids for span in Wanted.beginning(key(facet, id + BETWEEN_PARTS)).spans]
            entries = lookup.one(Wanted(spans), with_places=True)
            triples = _triples(entries, facet)
            is_wanted = self._is_among(triples[parts[0]])
            if facet == "OBJECT":  # one with both has been found under its subject
                is_wanted &= ~self._is_among(triples["subject_id"])
            found.append(_packed(entries.among(is_wanted), triples.filter(is_wanted)))
        return found

    def test(self, predications: pa.Table) -> Mask:
        return self._is_among(predications["subject_id"]) | self._is_among(predications["object_id"])

    def _is_among(self, column: pa.ChunkedArray) -> Mask:
        return to_numpy(pc.is_in(column.cast(TEXT), pa.array(self.ids, TEXT)))


class WithTriple(NamedTuple):
    """Asks for the predications of these triples, as `keys_of` spells them."""

    keys: Collection[str]

    def look_up(self, lookup: Lookup) -> list[Packed]:
        wanted = [key("SUBJECT", each) for each in self.keys]
        entries = lookup.one(Wanted([(each, each) for each in wanted]), with_places=True)
        entries = entries.among(to_numpy(pc.is_in(entries.keys, pa.array(wanted, TEXT))))
        return [_packed(entries, _triples(entries, "SUBJECT"))]

    def test(self, predications: pa.Table) -> Mask:
        return to_numpy(pc.is_in(keys_of(predications), pa.array(self.keys, TEXT)))


def keys_of(rows: pa.Table, parts: Sequence[str] = TRIPLE) -> pa.Array:
    """One string for the triple of each row."""
    return whole(pc.binary_join_element_wise(*(rows[part].cast(TEXT) for part in parts), BETWEEN_PARTS))


def _triples(entries: Entries, facet: str) -> pa.Table:
    parts = pc.split_pattern(pc.utf8_slice_codeunits(entries.keys, len(key(facet))), BETWEEN_PARTS)
    return pa.table({name: pc.list_element(parts, place) for place, name in enumerate(FACETS[facet])})


def _packed(entries: Entries, triples: pa.Table) -> Packed:
    triple = np.repeat(np.arange(len(triples)), entries.counts())
    return Packed(triples, triple, entries.rows(), to_numpy(pc.list_flatten(entries.table["places"])))
