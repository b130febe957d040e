"""The kinds of term that a classifier can weigh, and the columns that they come from."""

from collections.abc import Iterable
from enum import StrEnum

import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Mask, to_numpy


class Field(StrEnum):
    WORD = "word"
    FORM = "form"
    """Stop words, punctuation, and the shapes of words with digits: R117H is <A0A>."""
    PHRASE = "phrase"
    """Two tokens in a row."""
    NEARBY = "nearby"
    """Two words that are close together in a sentence, in either order."""
    TITLE = "title"
    TITLE_PHRASE = "title_phrase"
    JOURNAL = "journal"
    LENGTH = "length"
    MESH = "mesh"
    """Headings and qualifiers, apart."""
    MESH_PAIR = "mesh_pair"
    MAJOR = "major"
    SUBSTANCE = "substance"
    PUBLICATION_TYPE = "publication_type"


PAIR_FIELDS = frozenset({Field.PHRASE, Field.NEARBY, Field.TITLE_PHRASE})
WORD_FIELDS = PAIR_FIELDS | {Field.WORD, Field.FORM, Field.TITLE}
INDEXED_FIELDS = frozenset({Field.MESH, Field.MESH_PAIR, Field.MAJOR, Field.SUBSTANCE, Field.PUBLICATION_TYPE})
"""What NLM adds when it indexes a citation."""
COLUMNS = dict.fromkeys(WORD_FIELDS, ("title", "abstract")) | {
    Field.WORD: ("words", "word_counts"),
    Field.JOURNAL: ("journal",),
    Field.LENGTH: ("abstract",),
    Field.MESH: ("mesh_terms",),
    Field.MESH_PAIR: ("mesh",),
    Field.MAJOR: ("mesh",),
    Field.SUBSTANCE: ("substances",),
    Field.PUBLICATION_TYPE: ("publication_types",),
}
"""The columns of `citations` and `features` that each field is read from."""


def columns_for(fields: Iterable[Field]) -> list[str]:
    return sorted({column for field in fields for column in COLUMNS[field]})


def is_indexed(citations: pa.Table) -> Mask:
    return to_numpy(pc.list_value_length(citations["mesh_terms"])) > 0
