"""Assembles the records of every vocabulary file into one table of concepts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import matches, parent_rows, to_numpy, whole
from udfs.errors import InputError
from udfs.mentions.compile import compile_lexicon
from udfs.mentions.respellings import natural_orders
from udfs.text.characters import NOT_IN_XML, without_controls
from udfs.vocabulary.additions import add_rows
from udfs.vocabulary.concept import Concept, Concepts, MeshSelection, is_under
from udfs.vocabulary.drugs import mark_drugs
from udfs.vocabulary.genes import merge_proteins_into_genes
from udfs.vocabulary.lexicons import Record
from udfs.vocabulary.owners import find_owners
from udfs.vocabulary.tables import BLOCKED, CONCEPTS, SemanticType, Source
from udfs.wordlists import packaged_word_list

BATCH_ROWS = 20_000  # at a time as Python lists
_PRECEDENCE = {kind.value: place for place, kind in enumerate(SemanticType)}


@dataclass(frozen=True)
class ConceptLists:
    """The editable lists that classify concepts. Each default is the file of its name in this package."""

    semantic_types: Sequence[str] = tuple(packaged_word_list(__package__, "semantic_types.txt"))
    generic: Sequence[str] = tuple(packaged_word_list(__package__, "generic.txt"))
    drug_stems: Sequence[str] = tuple(packaged_word_list(__package__, "drug_stems.txt"))
    not_drugs: Sequence[str] = tuple(packaged_word_list(__package__, "not_drugs.txt"))


def build_concepts(
    records: pa.Table, lists: ConceptLists = ConceptLists(), notice: Callable[[str], None] = lambda _: None
) -> pa.Table:
    """The public concepts, with what the lexicons add to them."""

    def owners_in(terms: Sequence[str], concepts: pa.Table) -> Mapping[str, str]:
        return find_owners(terms, concepts, compile_lexicon(concepts))

    return with_additions(public_concepts(records, lists), added_rows(records), owners_in, notice)


def public_concepts(records: pa.Table, lists: ConceptLists) -> pa.Table:
    """Those of MeSH, HGNC and DrugBank. Of records with the same id, the last counts."""
    concepts = _concepts(records, Source.MESH) | _concepts(records, Source.MESH_SUPPLEMENT)
    _classify(concepts, _type_of_tree(lists.semantic_types))
    concepts |= _concepts(records, Source.HGNC)
    merge_proteins_into_genes(concepts)
    mark_drugs(concepts, _concepts(records, Source.DRUGBANK).values(), lists.drug_stems, MeshSelection(lists.not_drugs))
    generic = MeshSelection(lists.generic)
    for concept in concepts.values():
        mapped = [concepts[heading] for heading in concept.headings if heading in concepts]
        is_mapped_under = bool(mapped) and all(is_under(heading, generic.trees) for heading in mapped)
        concept.generic = concept.semantic_type == SemanticType.CONCEPT or concept in generic or is_mapped_under
    current = {old: concept.id for concept in concepts.values() for old in (concept.id, *concept.merged_ids)}
    for concept in concepts.values():
        concept.parents = tuple(sorted({current[old] for old in concept.parents if old in current} - {concept.id}))
    return _table(concepts)


def with_additions(
    public: pa.Table,
    rows: Sequence[Record],
    owners_in: Callable[[Sequence[str], pa.Table], Mapping[str, str]],
    notice: Callable[[str], None],
) -> pa.Table:
    """Only the concepts that the rows bear on leave the table. `owners_in` says which concept each term means."""
    edited = _with_ids(public, [row["id"] for row in rows])

    def so_far() -> pa.Table:
        if not edited:
            return public
        changed = _table(edited)
        both = pa.concat_tables([public, changed]).combine_chunks()
        is_replaced = np.append(pc.is_in(public["id"], whole(changed["id"])), np.zeros(len(changed), bool))
        order = to_numpy(pc.sort_indices(both["id"]))
        return both.take(order[~is_replaced[order]])

    def owners_of(terms: Sequence[str]) -> Mapping[str, str]:
        concepts = so_far()
        owners = owners_in(terms, concepts) if len(concepts) else {}
        edited.update(_with_ids(public, [owner for owner in owners.values() if owner not in edited]))
        return owners

    add_rows(edited, rows, owners_of, notice)
    return so_far()


def added_rows(records: pa.Table) -> list[Record]:
    return _lexicon_rows(records, blocked=False)


def blocked_terms(records: pa.Table, concepts: pa.Table) -> pa.Table:
    """What the lexicons block, with the id of a merged record changed to the one that mentions carry."""
    rows = _lexicon_rows(records, blocked=True)
    named = _with_ids(concepts, [row["id"] for row in rows]).values()
    current = {old: concept.id for concept in named for old in concept.merged_ids}
    pairs = dict.fromkeys(
        (term, current.get(row["id"], row["id"]))
        for row in rows
        for term in (natural_orders(row["terms"][0]) if row["terms"] else [None])
    )
    return BLOCKED.from_rows({"term": term, "concept_id": concept_id} for term, concept_id in pairs)


def _lexicon_rows(records: pa.Table, *, blocked: bool) -> list[Record]:
    return records.filter((pc.field("source") == Source.LEXICON.value) & (pc.field("blocked") == blocked)).to_pylist()


def _with_ids(concepts: pa.Table, ids: Sequence[str | None]) -> Concepts:
    """The concepts that have these ids, or into which records with them were merged."""
    sought, merged = pa.array(ids, pa.string()), whole(concepts["merged_ids"])
    is_named = to_numpy(pc.is_in(concepts["id"], sought))
    is_named[parent_rows(merged)[to_numpy(pc.is_in(merged.flatten(), sought))]] = True
    rows = concepts.drop_columns("group").take(is_named.nonzero()[0]).to_pylist()
    return {row["id"]: Concept(**{name: _frozen(cell) for name, cell in row.items()}) for row in rows}


def _frozen(cell: Any) -> Any:
    return tuple(cell) if isinstance(cell, list) else cell


def _concepts(records: pa.Table, source: Source) -> Concepts:
    batches = (batch.filter(pc.equal(batch["source"], source.value)) for batch in records.to_batches(BATCH_ROWS))
    return {concept.id: concept for batch in batches for concept in _as_concepts(batch, source)}


def _as_concepts(records: pa.RecordBatch, source: Source) -> Iterator[Concept]:
    ids, names, kinds = (records[column].to_pylist() for column in ("id", "name", "semantic_type"))
    lists = [_tuples(records[column]) for column in ("terms", "tree_numbers", "headings", "actions", "xrefs")]
    for concept_id, name, kind, terms, trees, headings, actions, xrefs in zip(ids, names, kinds, *lists, strict=True):
        heading = name if source == Source.MESH else None
        yield Concept(
            concept_id, name, source, (name, *terms), trees, headings, actions, kind or "", heading, xrefs=xrefs
        )


def _tuples(lists: pa.Array) -> list[tuple[str, ...]]:
    encoded = lists.flatten().dictionary_encode()  # so that equal strings are one object
    items = tuple(to_numpy(encoded.dictionary)[to_numpy(encoded.indices)])
    ends = accumulate(pc.list_value_length(lists).fill_null(0).to_pylist(), initial=0)
    return [items[start:end] for start, end in pairwise(ends)]


def _type_of_tree(entries: Sequence[str]) -> dict[str, str]:
    types = {}
    for entry in entries:
        tree, *rest = entry.split()
        if len(rest) != 1 or rest[0] not in _PRECEDENCE:
            raise InputError(
                f"The semantic types hold {entry!r}. Write a tree number and one of: {', '.join(SemanticType)}"
            )
        types[tree] = rest[0]
    return types


def _classify(concepts: Concepts, type_of_tree: dict[str, str]) -> None:
    """Descriptors come first, since a supplementary concept takes the type of those it is mapped to."""

    def type_under(number: str) -> str:
        while number and number not in type_of_tree:
            number = number.rpartition(".")[0] or number[:1] * (len(number) > 1)
        return type_of_tree.get(number, SemanticType.CONCEPT)

    parents = {number.rpartition(".")[0] for concept in concepts.values() for number in concept.tree_numbers}
    actions = {action for concept in concepts.values() for action in concept.actions}
    owner = {number: concept.id for concept in concepts.values() for number in concept.tree_numbers}
    for concept in concepts.values():
        above = (owner.get(number.rpartition(".")[0]) for number in concept.tree_numbers)
        concept.parents = (*filter(None, above), *concept.headings, *concept.actions)
        kinds = [type_under(number) for number in concept.tree_numbers]
        kinds += [concepts[heading].semantic_type for heading in concept.headings if heading in concepts]
        unplaced = SemanticType.CONCEPT if concept.source == Source.MESH else SemanticType.CHEMICAL
        concept.semantic_type = concept.semantic_type or min(kinds, key=_PRECEDENCE.__getitem__, default=unplaced)
        concept.broad = concept.id in actions or not parents.isdisjoint(concept.tree_numbers)


def _table(by_id: Concepts) -> pa.Table:
    concepts = sorted(by_id.values(), key=attrgetter("id"))
    for row in matches(pa.array([concept.name for concept in concepts], pa.string()), NOT_IN_XML).nonzero()[0]:
        concepts[row].name = without_controls(concepts[row].name)
        concepts[row].terms = tuple(map(without_controls, concepts[row].terms))
    for concept in concepts:
        concept.terms = tuple(dict.fromkeys(concept.terms))
        concept.curated_terms = tuple(dict.fromkeys(concept.curated_terms))
    columns = [
        pa.array(map(attrgetter(column.name), concepts), column.type, size=len(concepts)) for column in CONCEPTS.columns
    ]
    return pa.table(columns, schema=CONCEPTS.schema)
