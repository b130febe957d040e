"""The stage that turns the records of vocabulary files into concepts, a compiled lexicon and a block list.

Each of its three steps rests on the one before, and is taken again only if its own input has changed:
the public files are compiled, the rows of users' lexicons amend that, and their blocks are listed.
"""

import hashlib
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from functools import partial
from typing import NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.stages.lexicon import LEXICON, is_intact, mapped_lexicon, write_lexicon
from sparkjobs.stages.registry import VOCABULARY
from sparkjobs.store.manifest import Dataset, digest
from sparkjobs.store.parts import read_part, write_dataset, write_part
from sparkjobs.store.store import Store
from sparkjobs.store.vocabulary_files import VocabularyFile, held_files
from sparkjobs.store.workspace import Workspace
from udfs.errors import InputError, some_of
from udfs.mentions.amend import amend_lexicon
from udfs.mentions.compile import TermLists, compile_lexicon
from udfs.mentions.lexicon import Lexicon
from udfs.vocabulary.build import ConceptLists, added_rows, blocked_terms, public_concepts, with_additions
from udfs.vocabulary.owners import find_owners_by_amending
from udfs.vocabulary.tables import BLOCKED, CONCEPTS, RECORDS, Source

Lists = TypeVar("Lists", ConceptLists, TermLists)
LIST_NAMES = [field.name for field in (*fields(ConceptLists), *fields(TermLists))]
PUBLIC = "public_vocabulary"
"""The concepts and the lexicon as they are without users' rows. It has no parts while there are no such rows."""


class Inputs(NamedTuple):
    public_files: list[VocabularyFile]
    own_records: pa.Table
    own_lists: Mapping[str, list[str]]

    @classmethod
    def of(cls, files: Sequence[VocabularyFile], own_lists: Mapping[str, list[str]]) -> "Inputs":
        own = _records([file for file in files if file.kind == Source.LEXICON])
        return cls([file for file in files if file.kind != Source.LEXICON], own, own_lists)

    @classmethod
    def held_by(cls, store: Store) -> "Inputs":
        return cls.of(held_files(store), store.state.settings.get("vocabulary", {}))

    @property
    def public_checksum(self) -> str:
        return digest([file.checksum for file in self.public_files], self.own_lists)


class Public(NamedTuple):
    concepts: pa.Table
    lexicon: Lexicon
    stored: Dataset
    """A part for each of the two."""


def build(workspace: Workspace) -> dict[str, Dataset]:
    return build_from(workspace, Inputs.held_by(workspace.store))


def build_from(workspace: Workspace, inputs: Inputs) -> dict[str, Dataset]:
    store = workspace.store
    held = Inputs.held_by(store) if _is_reusable(store) else None
    is_same_public = held is not None and held.public_checksum == inputs.public_checksum
    if held and is_same_public and added_rows(held.own_records) == added_rows(inputs.own_records):
        concepts = store.read(CONCEPTS)
        datasets = {name: store.state.dataset(name) for name in (PUBLIC, CONCEPTS.name, LEXICON)}
    else:
        public = _held_public(store) if is_same_public and inputs.public_files else None
        concepts, datasets = _amended(workspace, public or _compiled_public(workspace, inputs), inputs)
    blocked = blocked_terms(inputs.own_records, concepts)
    _note_slips(workspace, concepts, blocked)
    return datasets | {BLOCKED.name: write_dataset(store.root, BLOCKED, blocked, digest(blocked.to_pylist()))}


def _is_reusable(store: Store) -> bool:
    records = store.state.dataset(RECORDS.name).parts
    return store.has_vocabulary and VOCABULARY.is_current(store) and all(map(store.is_whole, records))


def _held_public(store: Store) -> Public | None:
    """None if a byte of its lexicon has changed, which would else pass into the new one unseen."""
    state = store.state
    parts = state.dataset(PUBLIC).parts or state.dataset(CONCEPTS.name).parts + state.dataset(LEXICON).parts
    table, lexicon = parts
    if not is_intact(store.root / lexicon.path):
        return None
    concepts = read_part(store.root, table).cast(CONCEPTS.schema)
    return Public(concepts, mapped_lexicon(store.root / lexicon.path), Dataset(parts=parts))


def _compiled_public(workspace: Workspace, inputs: Inputs) -> Public:
    with workspace.step("Assembling concepts"):
        concepts = public_concepts(_records(inputs.public_files), _lists(ConceptLists, inputs.own_lists))
    with workspace.step("Compiling the lexicon"):
        lexicon = compile_lexicon(concepts, _lists(TermLists, inputs.own_lists))
    if not len(concepts):
        return Public(concepts, lexicon, Dataset())
    root = workspace.store.root
    parts = [write_part(root, CONCEPTS.name, concepts), write_lexicon(root, lexicon)]
    return Public(concepts, lexicon, Dataset(parts=parts))


def _amended(workspace: Workspace, public: Public, inputs: Inputs) -> tuple[pa.Table, dict[str, Dataset]]:
    root, rows = workspace.store.root, added_rows(inputs.own_records)
    lists = _lists(TermLists, inputs.own_lists)
    owners_in = partial(find_owners_by_amending, public.lexicon, public.concepts, lists)
    concepts = with_additions(public.concepts, rows, owners_in, workspace.notice)
    if not len(concepts):
        raise InputError("These files define no concept. Give MeSH, HGNC or a lexicon with terms.")
    if rows:
        with workspace.step("Adding your terms"), ThreadPoolExecutor(1) as beside:
            written = beside.submit(write_part, root, CONCEPTS.name, concepts)
            amended = amend_lexicon(public.lexicon, public.concepts, concepts, lists)
            lexicon, table = write_lexicon(root, amended), written.result()
    else:
        table, lexicon = public.stored.parts
    lexicon_name = (root / lexicon.path).name
    return concepts, {
        PUBLIC: public.stored if rows else Dataset(),
        LEXICON: Dataset(checksum=lexicon_name, parts=[lexicon]),
        CONCEPTS.name: Dataset(checksum=digest(_checksum(concepts), lexicon_name), parts=[table]),
    }


def _records(files: Sequence[VocabularyFile]) -> pa.Table:
    return pa.concat_tables([RECORDS.schema.empty_table(), *(file.records() for file in files)])


def _lists(kind: type[Lists], own: Mapping[str, list[str]]) -> Lists:
    return kind(**{field.name: own[field.name] for field in fields(kind) if field.name in own})


def _note_slips(workspace: Workspace, concepts: pa.Table, blocked: pa.Table) -> None:
    blocked_ids = blocked["concept_id"].drop_null()
    own = concepts.filter(pc.field("source") == "lexicon")
    ungrouped = own.filter(pc.field("group") == "concept")
    public_looking = own["id"].filter(pc.match_substring_regex(own["id"], "^(MESH|NCBIGene|DRUGBANK):"))
    for ids, fault in (
        (blocked_ids.filter(pc.invert(pc.is_in(blocked_ids, concepts["id"]))), "are blocked, and in no vocabulary"),
        (public_looking, "are in none of the store's other files, so they are new concepts"),
        (ungrouped["id"], "are new and have no `group`, so they get mentions and no predications"),
    ):
        if len(ids):
            workspace.notice(f"{len(ids):,} ids of a lexicon {fault}: {some_of(ids.to_pylist())}")


def _checksum(rows: pa.Table) -> str:
    checksum = hashlib.sha256()
    for batch in rows.combine_chunks().to_batches():
        checksum.update(batch.serialize())
    return checksum.hexdigest()
