"""A concept while the vocabulary is being assembled, and the lists that pick concepts out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from udfs.vocabulary.tables import GROUP_OF_TYPE, SemanticType

_TREE_NUMBER = re.compile(r"[A-Z](\d\d(\.\d+)*)?")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


@dataclass(slots=True, eq=False)
class Concept:
    """Its lists are tuples: most are then the one empty tuple, and the garbage collector passes over the rest."""

    id: str
    name: str
    source: str
    terms: tuple[str, ...]
    tree_numbers: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    semantic_type: str = SemanticType.CONCEPT
    heading: str | None = None
    drug: bool = False
    generic: bool = False
    broad: bool = False
    parents: tuple[str, ...] = ()
    merged_ids: tuple[str, ...] = ()
    curated_terms: tuple[str, ...] = ()
    xrefs: tuple[str, ...] = ()

    @property
    def group(self) -> str:
        return GROUP_OF_TYPE[SemanticType(self.semantic_type)]

    def absorb(self, other: "Concept", terms: Iterable[str]) -> None:
        self.terms += tuple(terms)
        self.parents += other.parents
        self.merged_ids += (other.id,)
        self.xrefs += (other.id, *other.xrefs)


Concepts = dict[str, Concept]


class MeshSelection:
    """A list of preferred names, and of tree numbers that stand for everything under them."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._names = {entry.lower() for entry in entries}
        self.trees = tuple(entry for entry in entries if _TREE_NUMBER.fullmatch(entry))

    def __contains__(self, concept: Concept) -> bool:
        return self.names_it(concept) or is_under(concept, self.trees)

    def names_it(self, concept: Concept) -> bool:
        return concept.name.lower() in self._names


def is_under(concept: Concept, trees: tuple[str, ...]) -> bool:
    return bool(concept.tree_numbers) and any(number.startswith(trees) for number in concept.tree_numbers)


def squash(term: str) -> str:
    """A name without letter case or punctuation, for telling whether two sources mean the same."""
    if term.isascii():  # several times as fast, for a million terms
        return term.encode().lower().translate(None, _ASCII_MARKS).decode()
    return _NOT_ALPHANUMERIC.sub("", term.lower())
