"""Finds the concept that a user means by an id or by any of its names."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, parent_rows, to_numpy, whole
from udfs.errors import InputError
from udfs.medline.mesh_ids import MESH_PREFIX
from udfs.query.fields import SUGGESTIONS, did_you_mean
from udfs.query.names import Names, with_list
from udfs.query.words import WILDCARD, key_of
from udfs.vocabulary.tables import Group

CONCEPT_COLUMNS = ("id", "name", "group", "terms", "heading", "merged_ids", "xrefs", "curated_terms")
CHOICES_SHOWN = 10
SHORTEST_BEGINNING = 4


class FoundConcept(NamedTuple):
    id: str
    name: str
    group: str

    def __str__(self) -> str:
        return f"{self.id} ({self.name}, {self.group})"


class ConceptFinder:
    def __init__(self, read: Callable[[], pa.Table]) -> None:
        """`read` gives the `CONCEPT_COLUMNS` of `concepts`, and is called when the first one is sought."""
        self._read = read

    def find(self, typed: str) -> FoundConcept:
        """An unknown name is an error with suggestions, and an ambiguous one an error with the choices."""
        choices = self.choices(typed)
        if len(choices) == 1:
            return choices[0]
        if choices:
            more = [f"and {len(choices) - CHOICES_SHOWN:,} more"] if choices[CHOICES_SHOWN:] else []
            listed = "\n  ".join([*map(str, choices[:CHOICES_SHOWN]), *more])
            raise InputError(f'"{typed}" names {len(choices):,} concepts. Give the id of one:\n  {listed}')
        close = [f'"{self._table["name"][row]}"' for row in self._suggestions(typed)]
        raise InputError(f'"{typed}" is no id or name of a concept in the vocabulary. {did_you_mean(close)}'.strip())

    def choices(self, typed: str) -> list[FoundConcept]:
        """The concepts that the typed id or name may stand for."""
        rows = next(filter(len, self._readings(" ".join(typed.split()))), np.zeros(0, np.int64))
        return [
            FoundConcept(**row) for row in self._table.select(FoundConcept._fields).take(np.unique(rows)).to_pylist()
        ]

    def _suggestions(self, typed: str) -> list[int]:
        """The shortest names that begin with the typed words, or else names that are spelt much like them."""
        if re.fullmatch(r"\w+:\S+", typed):  # an id, which is like other ids only by chance
            return []
        key = key_of(typed.replace(WILDCARD, " "))
        longer = self._preferred.rows(f"{key} {WILDCARD}") if len(key) >= SHORTEST_BEGINNING else np.zeros(0, int)
        lengths = to_numpy(pc.utf8_length(self._table["name"].take(longer)))
        return longer[np.argsort(lengths, kind="stable")[:SUGGESTIONS]].tolist() or self._names.most_like(key)

    def _readings(self, typed: str) -> Iterator[Ints]:
        """The rows that it stands for by each way of reading it, the surest first."""
        table, key = self._table, key_of(typed.replace(WILDCARD, " "))
        ids = pa.array([typed.upper(), MESH_PREFIX + typed.upper(), f"DRUGBANK:{typed.upper()}"])
        yield np.flatnonzero(to_numpy(pc.is_in(self._ids, ids)))
        for column in "merged_ids", *["xrefs"] * (":" in typed):
            others = whole(table[column])
            yield parent_rows(others)[to_numpy(pc.is_in(pc.ascii_upper(others.flatten()), ids))]
        if not key:
            return
        yield Names(whole(table["curated_terms"]).flatten(), parent_rows(table["curated_terms"])).rows(key)
        yield np.flatnonzero(to_numpy(pc.equal(table["name"], typed)))
        # A gene's symbol in other letter case may be a word, as "cat" and "ache" are, so it gets no precedence.
        named = self._preferred.rows(key)
        yield named[to_numpy(table["group"].take(named)) != Group.GENE]
        yield self._names.rows(key)

    @cached_property
    def _table(self) -> pa.Table:
        return self._read()

    @cached_property
    def _ids(self) -> pa.ChunkedArray:
        return pc.utf8_upper(self._table["id"])

    @cached_property
    def _preferred(self) -> Names:
        return Names(whole(self._table["name"]), np.arange(len(self._table)))

    @cached_property
    def _names(self) -> Names:
        return with_list(whole(pc.coalesce(self._table["heading"], self._table["name"])), whole(self._table["terms"]))
