"""A batch's MeSH headings and substances as concepts of the vocabulary, each with its qualifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from udfs.arrays import NOWHERE, Ints, Mask, index_in, pair_keys, parent_rows, to_numpy, whole
from udfs.indexing.rules import ConceptClass, IndexingRole, packaged_rules
from udfs.medline.mesh_ids import MESH_PREFIX
from udfs.medline.qualifiers import QUALIFIERS

CONCEPT_COLUMNS = ["id", "semantic_type", "generic", "tree_numbers", "parents", "merged_ids"]
DRUG_ACTIONS, ANYWHERE = "D27", ""

_QUALIFIER_NAMES = [qualifier.name for qualifier in QUALIFIERS]


@dataclass(frozen=True)
class IndexingThesaurus:
    """What the rules need to know of the vocabulary. A concept is a place in `ids`."""

    ids: pa.Array
    record_numbers: Ints
    """The `_numbered` ids of MeSH's records, sorted."""
    concept_of_record: Ints
    """A protein's record leads to its gene."""
    classes: dict[str, Mask]
    is_action: Mask
    """It names what drugs do, as Cholinesterase Inhibitors does."""
    parents: sparse.csr_array

    @classmethod
    def of(cls, concepts: pa.Table) -> "IndexingThesaurus":
        ids, merged, parents = (whole(concepts[name]) for name in ("id", "merged_ids", "parents"))
        names = pa.concat_arrays([ids, merged.flatten()])
        is_mesh = to_numpy(pc.match_substring_regex(names, rf"^{MESH_PREFIX}[CD]\d{{1,15}}$"))
        numbers = _numbered(pc.utf8_slice_codeunits(names.filter(is_mesh), len(MESH_PREFIX)))
        order = np.argsort(numbers, kind="stable")
        parent = to_numpy(pc.index_in(parents.flatten(), ids).fill_null(NOWHERE))
        links = parent_rows(parents)[parent != NOWHERE], parent[parent != NOWHERE]
        return cls(
            ids=ids,
            record_numbers=numbers[order],
            concept_of_record=np.concatenate([np.arange(len(ids)), parent_rows(merged)])[is_mesh][order],
            classes={name: _members(concepts, kind) for name, kind in packaged_rules().classes.items()},
            is_action=in_branches(concepts, [DRUG_ACTIONS]),
            parents=sparse.csr_array((np.ones(len(links[0]), bool), links), shape=(len(ids), len(ids))),
        )

    def concepts_of(self, uis: pa.Array) -> Ints:
        """NOWHERE for a record that the vocabulary lacks."""
        distinct = uis.fill_null("").dictionary_encode()
        numbers = _numbered(distinct.dictionary)
        place = np.searchsorted(self.record_numbers, numbers)
        is_known = np.append(self.record_numbers, NOWHERE)[place] == numbers
        return np.where(is_known, np.append(self.concept_of_record, NOWHERE)[place], NOWHERE)[distinct.indices]


class Headings(NamedTuple):
    row: Ints
    concept: Ints
    name: pa.Array
    starred: Mask
    qualifiers: Mask
    """A column for each of MeSH's qualifiers."""

    def filling(self, role: IndexingRole, thesaurus: IndexingThesaurus) -> Ints:
        """The places of the headings that fill a role."""
        fits = thesaurus.classes[role.of][self.concept] & (self.starred | (not role.starred))
        if role.qualifiers:
            fits &= self._has_any(role.qualifiers)
        return np.flatnonzero(fits & ~self._has_any(role.unless))

    def _has_any(self, qualifiers: Sequence[str]) -> Mask:
        return np.any(self.qualifiers[:, [_QUALIFIER_NAMES.index(name) for name in qualifiers]], axis=1)


def read_headings(citations: pa.Table, thesaurus: IndexingThesaurus) -> Headings:
    """The headings and substances that the vocabulary has, in order of citation.

    NLM indexes a drug that has no heading under its chemical class, and lists the drug among the substances:
    Piperidines/therapeutic use, and donepezil. Such a drug takes its class's qualifiers, and the class is dropped.
    """
    mesh, substances = whole(citations["mesh"]), whole(citations["substances"])
    headings, listed = mesh.flatten(), substances.flatten()
    row = np.concatenate([parent_rows(mesh), parent_rows(substances)])
    concept = thesaurus.concepts_of(pa.concat_arrays([headings.field("ui"), listed.field("ui")]))
    starred = np.concatenate([to_numpy(headings.field("major").fill_null(False)), np.zeros(len(listed), bool)])
    qualifiers = _qualifier_matrix(headings.field("qualifiers"), len(row))

    # A substance that is a heading too is kept once, as the heading.
    _, kept = np.unique(pair_keys(row, concept), return_index=True)
    kept = kept[concept[kept] != NOWHERE]
    child, parent = thesaurus.parents[concept[kept]].nonzero()
    place_of_parent = index_in(pair_keys(row[kept][child], parent), pair_keys(row[kept], concept[kept]))
    is_chemical_class = (place_of_parent != NOWHERE) & thesaurus.classes["substance"][parent]
    is_chemical_class &= ~thesaurus.is_action[parent]
    member, its_class = kept[child[is_chemical_class]], kept[place_of_parent[is_chemical_class]]
    inherits = ~qualifiers[member].any(axis=1)
    np.logical_or.at(qualifiers, member[inherits], qualifiers[its_class[inherits]])
    np.logical_or.at(starred, member[inherits], starred[its_class[inherits]])

    kept = kept[~np.isin(kept, its_class)]
    names = pa.concat_arrays([headings.field("name"), listed.field("name")])
    return Headings(row[kept], concept[kept], names.take(kept), starred[kept], qualifiers[kept])


def in_branches(concepts: pa.Table, branches: Sequence[str], but_not: Sequence[str] = ()) -> Mask:
    """Which concepts have a tree number that starts as one of the branches does, and as none of `but_not`.

    >>> concepts = pa.table({"tree_numbers": [["C24"], ["C24.800", "C08.381"], ["D02"]]})
    >>> in_branches(concepts, ["C"], but_not=["C24"]).tolist()
    [False, True, False]
    """
    lists = whole(concepts["tree_numbers"])

    def are_under(some: Sequence[str]) -> Mask:
        starting = (to_numpy(pc.starts_with(lists.flatten(), branch)) for branch in some)
        return reduce(np.logical_or, starting, np.zeros(len(lists.flatten()), bool))

    return np.isin(np.arange(len(concepts)), parent_rows(lists)[are_under(branches) & ~are_under(but_not)])


def _members(concepts: pa.Table, kind: ConceptClass) -> Mask:
    has_type = to_numpy(pc.is_in(concepts["semantic_type"], pa.array(kind.types, pa.string())))
    is_only_there = in_branches(concepts, kind.not_only_in) & ~in_branches(concepts, [ANYWHERE], kind.not_only_in)
    is_left_out = in_branches(concepts, kind.without) | to_numpy(concepts["generic"].fill_null(False))
    return (has_type & ~is_only_there | in_branches(concepts, kind.branches, kind.not_only_in)) & ~is_left_out


def _qualifier_matrix(qualifiers: pa.Array, rows: int) -> Mask:
    column = to_numpy(pc.index_in(qualifiers.flatten().field("name"), pa.array(_QUALIFIER_NAMES)).fill_null(NOWHERE))
    matrix = np.zeros((rows, len(_QUALIFIER_NAMES)), bool)
    matrix[parent_rows(qualifiers)[column != NOWHERE], column[column != NOWHERE]] = True
    return matrix


def _numbered(uis: pa.Array) -> Ints:
    """MeSH's ids as numbers, which are quicker to look up than strings. Anything else is 0.

    >>> _numbered(pa.array(["D000544", "C000544", "544"])).tolist()
    [2000544, 1000544, 0]
    """
    digits = pc.replace_substring(pc.replace_substring(uis, "C", "1"), "D", "2")
    return to_numpy(pc.if_else(pc.match_substring_regex(uis, r"^[CD]\d{1,15}$"), digits, "0").cast(pa.int64()))
