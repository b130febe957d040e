"""MeSH as a query needs it: records by any of their terms, and what lies under them in the tree.

It reads MeSH's own records and not `concepts`, in which a protein's heading has become its gene.
"""

from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, parent_rows, to_numpy, whole
from udfs.medline.mesh_ids import MESH_PREFIX
from udfs.query.fields import SUGGESTIONS
from udfs.query.words import WILDCARD, like
from udfs.text.phrases import phrase_keys
from udfs.vocabulary.tables import RECORDS, Source

RECORD_COLUMNS = ("source", "id", "name", "terms", "tree_numbers", "actions")
PUBLICATION_TREE = "V"
LETTERS_COMPARED = 3
CANDIDATES = 500
NEARLY_AS_LIKE = 0.1


class Record(NamedTuple):
    ui: str
    name: str
    tree_numbers: tuple[str, ...]

    @property
    def is_publication_type(self) -> bool:
        return any(number.startswith(PUBLICATION_TREE) for number in self.tree_numbers)


class Records:
    """Descriptors, or supplementary concepts."""

    def __init__(self, table: pa.Table) -> None:
        # Of records with the same id the last counts, as in `concepts`.
        ids = to_numpy(pc.dictionary_encode(whole(table["id"])).indices)
        self.table = table.take(len(ids) - 1 - np.unique(ids[::-1], return_index=True)[1])

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def _names(self) -> pa.Array:
        return phrase_keys(whole(self.table["name"]))

    @cached_property
    def _terms(self) -> tuple[Ints, pa.Array]:
        """The row and key of every name and entry term; of a possessive one, also without its apostrophe."""
        terms, rows = whole(self.table["terms"]).flatten(), parent_rows(self.table["terms"])
        possessive = to_numpy(pc.match_substring(terms, "'s"))
        spellings = pa.concat_arrays([terms, pc.replace_substring(terms.filter(possessive), "'s", "s")])
        rows = np.concatenate([np.arange(len(self)), rows, rows[possessive]])
        return rows, pa.concat_arrays([self._names, phrase_keys(spellings)])

    def called(self, key: str) -> list[Record]:
        """By preferred name, or else by entry term, or else by id."""
        if (named := like(self._names, [key])).any():
            return self._records(np.flatnonzero(named))
        rows, terms = self._terms
        return self._records(rows[like(terms, [key])]) or self.where("id", [MESH_PREFIX + key.upper()])

    def known(self, keys: Iterable[str]) -> set[str]:
        _, terms = self._terms
        return set(terms.filter(like(terms, [key for key in keys if WILDCARD not in key])).to_pylist())

    def where(self, column: str, values: Sequence[str]) -> list[Record]:
        return self._having(column, lambda items: pc.is_in(items, pa.array(values, pa.string())))

    def under(self, tree_numbers: Iterable[str]) -> list[Record]:
        """Those at or below any of these places in the tree. Every level has codes of one width."""
        pattern = "|".join(number.replace(".", r"\.") for number in tree_numbers)
        return self._having("tree_numbers", lambda items: pc.match_substring_regex(items, f"^({pattern or '$'})"))

    def exploded(self, records: Sequence[Record]) -> list[Record]:
        return list(dict.fromkeys([*records, *self.under(n for record in records for n in record.tree_numbers)]))

    def similar(self, key: str) -> list[str]:
        """The names that begin with this; or else those of the records with a term most like it."""
        if begun := self._records(np.flatnonzero(like(self._names, [f"{key} {WILDCARD}"]))):
            return sorted((record.name for record in begun), key=len)[:SUGGESTIONS]
        rows, terms = self._terms
        runs = {key[start : start + LETTERS_COMPARED] for start in range(0, min(len(key), 60), 2)}
        shared = sum(to_numpy(pc.match_substring(terms, run)).astype(int) for run in runs)
        # difflib is slow, so it sees only the terms that share most runs of letters.
        overlap = shared / (len(key) + to_numpy(pc.binary_length(terms)))
        best = np.argsort(-overlap, kind="stable")[:CANDIDATES]
        row_of = dict(zip(terms.take(best).to_pylist(), rows[best], strict=True))
        close = get_close_matches(key, row_of, n=4 * SUGGESTIONS)
        likeness = [SequenceMatcher(None, term, key).ratio() for term in close]
        close = [term for term, ratio in zip(close, likeness, strict=True) if ratio > likeness[0] - NEARLY_AS_LIKE]
        return list(dict.fromkeys(self.table["name"][row_of[term]].as_py() for term in close))[:SUGGESTIONS]

    def _having(self, column: str, test: Callable[[pa.Array], pa.Array]) -> list[Record]:
        items = whole(self.table[column])
        if pa.types.is_list(items.type):
            return self._records(parent_rows(items)[to_numpy(test(items.flatten()))])
        return self._records(np.flatnonzero(to_numpy(test(items))))

    def _records(self, rows: Ints) -> list[Record]:
        found = self.table.select(["id", "name", "tree_numbers"]).take(np.unique(rows)).to_pylist()
        return [
            Record(row["id"].removeprefix(MESH_PREFIX), row["name"], tuple(row["tree_numbers"] or ())) for row in found
        ]


class Thesaurus:
    """Reads the vocabulary's records only if a term needs them."""

    def __init__(self, read: Callable[[], pa.Table] = lambda: RECORDS.from_rows([])) -> None:
        self._read = read

    @cached_property
    def _all(self) -> pa.Table:
        return self._read()

    @cached_property
    def descriptors(self) -> Records:
        return Records(self._all.filter(pc.field("source") == Source.MESH.value))

    @cached_property
    def supplements(self) -> Records:
        return Records(self._all.filter(pc.field("source") == Source.MESH_SUPPLEMENT.value))

    @cached_property
    def publication_types(self) -> Records:
        ids = [MESH_PREFIX + record.ui for record in self.descriptors.under([PUBLICATION_TREE])]
        return Records(self.descriptors.table.filter(pc.field("id").isin(pa.array(ids, pa.string()))))
