"""The stage that turns each citation's headings and qualifiers into predications."""

from dataclasses import dataclass
from functools import lru_cache, partial

import pyarrow as pa

from sparkjobs.stages.derivation import Derivation
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import read_part
from sparkjobs.store.store import Store
from udfs.indexing.headings import CONCEPT_COLUMNS, IndexingThesaurus
from udfs.indexing.relations import CITATION_COLUMNS, indexing_predications
from udfs.indexing.tables import INDEXING_PREDICATIONS
from udfs.schema import Table
from udfs.vocabulary.tables import CONCEPTS


def derivation(store: Store) -> Derivation:
    concepts = _StoredConcepts(store.root, tuple(store.state.dataset(CONCEPTS.name).parts))
    return Derivation(CITATION_COLUMNS, partial(_derive, concepts))


@dataclass(frozen=True)
class _StoredConcepts:
    root: Location
    parts: tuple[Part, ...]

    def __hash__(self) -> int:
        return hash(tuple(part.path for part in self.parts))


def _derive(concepts: _StoredConcepts, citations: pa.Table) -> dict[Table, pa.Table]:
    return {INDEXING_PREDICATIONS: indexing_predications(citations, _thesaurus(concepts))}


@lru_cache(maxsize=1)
def _thesaurus(concepts: _StoredConcepts) -> IndexingThesaurus:
    """A worker reads the vocabulary once, for all of its shards."""
    return IndexingThesaurus.of(
        pa.concat_tables(read_part(concepts.root, part, CONCEPT_COLUMNS) for part in concepts.parts)
    )
