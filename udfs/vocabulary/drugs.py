"""Which chemicals are drugs: by pharmacological action, by DrugBank, or by the ending of the name."""

from collections.abc import Iterable, Sequence

from udfs.vocabulary.concept import Concept, Concepts, MeshSelection, is_under, squash
from udfs.vocabulary.tables import SemanticType, Source

DRUG_ACTIONS = ("D27.505.519", "D27.505.696", "D27.505.954")  # mechanisms, effects and therapeutic uses
THERAPEUTIC_USES = ("D27.505.954",)
VACCINES = ("D20.215.894",)
MIN_SYNONYM_LENGTH = 6  # DrugBank's shorter synonyms are mostly abbreviations with other senses
CRYSTAL_LIGANDS = range(1632, 4572)  # DrugBank's entries from the Protein Data Bank: buffers and metabolites
ALLERGENS = range(10316, 11031)  # its extracts of foods, pollens and animals for skin tests


def mark_drugs(concepts: Concepts, drugbank: Iterable[Concept], stems: Sequence[str], not_drugs: MeshSelection) -> None:
    uses = {c.id for c in concepts.values() if is_under(c, THERAPEUTIC_USES) and not not_drugs.names_it(c)}

    def is_ruled_out(concept: Concept) -> bool:
        """A branch does not rule out what has a therapeutic use: MeSH files topiramate under the sugars."""
        has_use = concept.id in uses or not uses.isdisjoint(concept.actions)
        return not_drugs.names_it(concept) or (is_under(concept, not_drugs.trees) and not has_use)

    classes = {c.id for c in concepts.values() if is_under(c, DRUG_ACTIONS) and not is_ruled_out(c)}
    endings = tuple(stems)
    for concept in concepts.values():
        named_as_drug = concept.name.endswith(endings) and concept.name.isalpha()
        if concept.semantic_type == SemanticType.CHEMICAL:
            acts = concept.id in classes or not classes.isdisjoint(concept.actions)
            concept.drug = acts or named_as_drug or is_under(concept, VACCINES)
        elif concept.semantic_type == SemanticType.PROTEIN:  # most proteins that act are the body's own
            acts = not uses.isdisjoint(concept.actions)
            concept.drug = acts or (named_as_drug and concept.name.endswith("mab")) or is_under(concept, VACCINES)
    _merge_drugbank(concepts, drugbank)
    for concept in concepts.values():
        concept.drug = concept.drug and not is_ruled_out(concept)


def _merge_drugbank(concepts: Concepts, drugbank: Iterable[Concept]) -> None:
    """An entry joins the concept that has its name, or else becomes a concept."""
    entries = list(drugbank)
    if not entries:
        return
    asked = {squash(term) for entry in entries for term in entry.terms}
    by_term = {
        key: concept for concept in reversed(concepts.values()) for key in map(squash, concept.terms) if key in asked
    }
    for entry in entries:
        number = int("0" + "".join(filter(str.isdigit, entry.id)))
        if number in ALLERGENS or entry.name.endswith(" cation"):
            continue
        synonyms = [t for t in entry.terms[1:] if len(t) >= MIN_SYNONYM_LENGTH and squash(t) not in by_term]
        is_drug = number not in CRYSTAL_LIGANDS
        known = by_term.get(squash(entry.name)) or _by_synonym(entry, by_term)
        if known is None:
            entry.terms, entry.semantic_type, entry.drug = (entry.name, *synonyms), SemanticType.CHEMICAL, is_drug
            concepts[entry.id] = entry
        elif known.semantic_type in (SemanticType.CHEMICAL, SemanticType.PROTEIN):
            known.absorb(entry, [entry.name, *synonyms])
            is_natural_protein = known.semantic_type == SemanticType.PROTEIN and known.source == Source.MESH
            known.drug |= is_drug and not is_natural_protein


def _by_synonym(entry: Concept, by_term: dict[str, Concept]) -> Concept | None:
    for term in entry.terms[1:]:
        known = by_term.get(squash(term))
        if known and len(term) >= MIN_SYNONYM_LENGTH and squash(known.name) == squash(term):
            return known if known.semantic_type == SemanticType.CHEMICAL and not known.broad else None
    return None
