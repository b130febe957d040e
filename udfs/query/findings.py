"""Terms that ask for what citemill itself found: a concept, a statement, a variant or a model's selection."""

import re
from dataclasses import dataclass

from udfs.arrays import Mask
from udfs.errors import InputError
from udfs.query.citations import Citations
from udfs.query.concepts import ConceptFinder
from udfs.query.fields import QueryField
from udfs.query.words import WILDCARD

PREDICATES = (
    *("ADMINISTERED_TO", "AFFECTS", "ASSOCIATED_WITH", "AUGMENTS", "CAUSES", "COEXISTS_WITH", "COMPARED_WITH"),
    *("COMPLICATES", "CONVERTS_TO", "DIAGNOSES", "DISRUPTS", "INHIBITS", "INTERACTS_WITH", "ISA", "LOCATION_OF"),
    *("MANIFESTATION_OF", "MEASURES", "METHOD_OF", "OCCURS_IN", "PART_OF", "PRECEDES", "PREDISPOSES", "PREVENTS"),
    *("PROCESS_OF", "PRODUCES", "STIMULATES", "TREATS", "USES"),
)
BETWEEN_PARTS = "\t"
STAR = "★"
"""Stands for a star that belongs to a value, as in CYP2C19*2, and is no wildcard."""

_PREDICATE = rf"(?<!\S)({'|'.join(name.replace('_', '[_ ]') for name in PREDICATES)})(?!\S)"


@dataclass(frozen=True)
class Finding:
    """A condition on other tables than `citations`. The caller looks it up before testing the query."""

    kind: QueryField
    spellings: tuple[str, ...]
    paths = ()

    def test(self, citations: Citations) -> Mask:
        return citations.found_by[self]


def spelling(*parts: str | None) -> str:
    """Of a value with these parts. None stands for any."""
    return BETWEEN_PARTS.join(WILDCARD if part is None else part.replace(WILDCARD, STAR) for part in parts)


def parts_of(spelt: str) -> list[str | None]:
    """The reverse of `spelling`."""
    return [None if part == WILDCARD else part.replace(STAR, WILDCARD) for part in spelt.split(BETWEEN_PARTS)]


def is_statement(typed: str) -> bool:
    return bool(re.search(_PREDICATE, typed, re.IGNORECASE))


def statement_parts(typed: str, concepts: ConceptFinder) -> list[str | None]:
    """The subject's id, the predicate and the object's id. None stands for any."""
    return parts_of(*_statement(typed, concepts)[0].spellings)


def read_finding(field: QueryField, term: str, concepts: ConceptFinder) -> tuple[Finding, str]:
    """The condition, and what the term was taken for."""
    if field == QueryField.CONCEPT:
        concept = concepts.find(term)
        return Finding(field, (spelling(concept.id),)), str(concept)
    if field == QueryField.STATEMENT:
        return _statement(term, concepts)
    if field == QueryField.VARIANT:
        from udfs.query.variants import read_variant  # its patterns are slow to load, and few queries need them

        return read_variant(term, concepts)
    return Finding(field, (term,)), f"what the model {term} selects"


def _statement(term: str, concepts: ConceptFinder) -> tuple[Finding, str]:
    # Capitals settle it where a name has such a word itself, as "Cause of Death" nearly does.
    if len(parts := re.split(_PREDICATE, term)) == 1:
        parts = re.split(_PREDICATE, term, flags=re.IGNORECASE)
    if len(parts) != len(("subject", "predicate", "object")):
        raise InputError(
            f'"{term}" is not a statement. Write one predicate in capitals, with a concept before it, after it or '
            f'both, as in "aspirin TREATS headache"[statement]. The predicates are: {", ".join(PREDICATES)}'
        )
    subject, target = (None if name.strip() in ("", WILDCARD) else concepts.find(name.strip()) for name in parts[::2])
    predicate = parts[1].upper().replace(" ", "_")
    sought = spelling(subject.id if subject else None, predicate, target.id if target else None)
    return Finding(QueryField.STATEMENT, (sought,)), f"{subject or 'anything'} {predicate} {target or 'anything'}"
