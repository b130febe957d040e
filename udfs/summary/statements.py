"""The units of a summary: concepts, and statements that relate two of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from udfs.arrays import Ints

UNLABELLED = "Other relations"
THERAPEUTIC = ("TREATS", "PREVENTS")
CAUSAL = ("CAUSES", "PREDISPOSES")
VAGUE = ("ASSOCIATED_WITH", "AFFECTS", "COEXISTS_WITH")
MUTUAL = ("ASSOCIATED_WITH", "COEXISTS_WITH", "INTERACTS_WITH")
"""These say the same in either direction."""

Triple = tuple[str, str, str]


class SummaryConcept(NamedTuple):
    id: str
    name: str
    group: str
    semantic_type: str | None = None
    drug: bool = False
    generic: bool = False
    ancestors: frozenset[str] = frozenset()

    def is_a(self, kind: str) -> bool:
        return kind == self.id or kind in self.ancestors


@dataclass(frozen=True, order=True)
class Statement:
    """A distinct predication. It is its triple: the other fields take no part in comparisons."""

    subject: str
    predicate: str
    object: str
    label: str | None = field(default=None, compare=False)
    """Its section, or its metapredication."""
    citations: int = field(default=1, compare=False)
    negated_citations: int = field(default=0, compare=False, repr=False)
    hedged_citations: int = field(default=0, compare=False, repr=False)
    first_year: int | None = field(default=None, compare=False, repr=False)
    last_year: int | None = field(default=None, compare=False, repr=False)
    joined: tuple[Triple, ...] = field(default=(), compare=False, repr=False)
    """Other triples whose citations count for it: its reverse, or the same about narrower objects."""

    @property
    def narrower_objects(self) -> list[str]:
        return [object_ for _, _, object_ in self.joined if object_ not in self.ends]

    @property
    def triple(self) -> Triple:
        return self.subject, self.predicate, self.object

    @property
    def ends(self) -> frozenset[str]:
        return frozenset((self.subject, self.object))


class Quotation(NamedTuple):
    pmid: int
    sentence: str | None
    phrases: tuple[str | None, str | None]
    """The subject and the object as written."""
    from_indexing: bool
    """The sentence is the title, and the phrases are headings."""


class Stance(IntEnum):
    ASSERTS = 0
    DENIES = 1
    HEDGES = 2


class StatementEvidence(NamedTuple):
    pmids: Ints
    quotations: list[Quotation]
    indexed_only: int
    """How many of the citations give it only by their headings."""


class Support(NamedTuple):
    """The evidence for each stance."""

    asserting: StatementEvidence
    denying: StatementEvidence
    hedging: StatementEvidence


def concepts_of(statements: Iterable[Statement]) -> set[str]:
    return {concept for statement in statements for concept in statement.ends}


def most_cited_first(statements: Iterable[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: (-statement.citations, statement))


def commonest_label(statements: Iterable[Statement]) -> str:
    """Each statement has one vote. Citations break a tie, and then the alphabet."""
    votes: Counter[str] = Counter()
    citations: Counter[str] = Counter()
    for statement in statements:
        if statement.label:
            votes[statement.label] += 1
            citations[statement.label] += statement.citations
    return min(votes, key=lambda label: (-votes[label], -citations[label], label), default=UNLABELLED)
