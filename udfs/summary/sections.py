"""The sections of a review, and which of them a statement belongs in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum

from udfs.summary.metapredications import PREDICATE_GROUPS
from udfs.summary.statements import CAUSAL, THERAPEUTIC, VAGUE, Statement, SummaryConcept
from udfs.summary.subjects import STUDIED_WITH
from udfs.vocabulary.tables import Group, SemanticType


class Section(StrEnum):
    """In the order that a review would have them."""

    CAUSES = "Causes and risk factors"
    GENES = "Genes and proteins"
    MECHANISMS = "Mechanisms"
    DIAGNOSIS = "Diagnosis"
    DRUGS = "Drug treatment"
    PROCEDURES = "Other treatment"
    INTERACTIONS = "Drug targets and metabolism"
    HARMS = "Harms"
    OUTCOMES = "Complications and comorbidities"
    SITES = "Sites"
    SUBJECTS = "Also studied"


MIN_CITATIONS_OF_REMEDY = 2
"""That say it treats something, beyond those that only tie it to a disorder."""
ANATOMICAL_LESIONS = "MESH:D020763"
_NOT_LINKS = ("physical", "comparison", None)


def in_sections(
    statements: Sequence[Statement],
    concepts: Mapping[str, SummaryConcept],
    attention: Mapping[str, float],
    own_labels: bool,
) -> list[Statement]:
    """Those that a review would make, each labelled with its section. With `own_labels`, relations keep theirs."""
    concepts = {**concepts, **{each: concepts[each]._replace(drug=True) for each in _remedies(statements, concepts)}}
    classes = chemical_classes(concepts)

    def label(statement: Statement) -> str | None:
        subject, object_ = concepts[statement.subject], concepts[statement.object]
        if is_trivial(subject, statement.predicate, object_):
            return None
        if statement.predicate == STUDIED_WITH:
            return None if statement.ends & classes else Section.SUBJECTS
        subject_leads = attention.get(subject.id, 0) > attention.get(object_.id, 0)
        return statement.label if own_labels else section_of(subject, statement.predicate, object_, subject_leads)

    return [replace(statement, label=str(found)) for statement in statements if (found := label(statement))]


def chemical_classes(concepts: Mapping[str, SummaryConcept]) -> set[str]:
    """Classes by structure and not by use. NLM indexes a compound under these, and nobody studies "Aminophenols"."""
    classes = set().union(*(concept.ancestors for concept in concepts.values()))
    inactive = (each for each in concepts.values() if each.group == Group.CHEMICAL and not each.drug)
    return {each.id for each in inactive if each.generic or each.id in classes}


def _remedies(statements: Sequence[Statement], concepts: Mapping[str, SummaryConcept]) -> set[str]:
    """The substances that the topic uses as drugs, whatever the vocabulary says: lithium, but not cholesterol."""
    balance: Counter[str] = Counter()
    for each in statements:
        if concepts[each.subject].group in (Group.CHEMICAL, Group.GENE) and is_disorder(concepts[each.object]):
            balance[each.subject] += each.citations * ((each.predicate in THERAPEUTIC) - (each.predicate in VAGUE))
    return {substance for substance, citations in balance.items() if citations >= MIN_CITATIONS_OF_REMEDY}


def section_of(subject: SummaryConcept, predicate: str, object_: SummaryConcept, subject_leads: bool) -> Section | None:
    """None for a statement that a review would not make.

    `subject_leads` says that the topic is more about the subject than the object. That tells a complication of the
    topic's disease from a cause of it, and a harm of the topic's drug from a cause of its disease.
    """
    kind = PREDICATE_GROUPS.get(predicate)
    if kind == "therapy":
        return _treatment(subject) if is_disorder(object_) or object_.semantic_type == SemanticType.MICROBE else None
    if kind == "diagnosis":
        return Section.DIAGNOSIS if is_disorder(object_) or subject.semantic_type == SemanticType.TEST else None
    if predicate == "LOCATION_OF":
        is_site = subject.semantic_type in (SemanticType.ORGAN, SemanticType.CELL)
        return (
            Section.SITES if is_site and subject.name not in object_.name and object_.group != Group.PROCEDURE else None
        )
    if kind in _NOT_LINKS:
        return None
    if is_disorder(subject) and is_disorder(object_):
        return _between_disorders(subject, predicate, object_, subject_leads)
    if is_disorder(object_):
        return _cause(subject, subject_leads) if predicate in CAUSAL else _tied_to_disorder(subject)
    if is_disorder(subject):
        return None if predicate in CAUSAL else _tied_to_disorder(object_)
    return _apart_from_disorders(subject, predicate, object_)


def is_trivial(subject: SummaryConcept, predicate: str, object_: SummaryConcept) -> bool:
    """It relates a concept to its own class, or has a body fluid for one of its concepts.

    MeSH files a disease's complications under it, so a class may well cause one of its members.
    """
    is_own_class = object_.id in subject.ancestors or (subject.id in object_.ancestors and predicate not in CAUSAL)
    return is_own_class or SemanticType.FLUID in (subject.semantic_type, object_.semantic_type)


def _treatment(remedy: SummaryConcept) -> Section | None:
    if remedy.group in (Group.CHEMICAL, Group.GENE):
        return Section.PROCEDURES if remedy.semantic_type == SemanticType.FOOD else Section.DRUGS
    return None if is_disorder(remedy) or remedy.group == Group.ANATOMY else Section.PROCEDURES


def _between_disorders(subject: SummaryConcept, predicate: str, object_: SummaryConcept, leads: bool) -> Section:
    if predicate in CAUSAL:
        return Section.OUTCOMES if leads else Section.CAUSES
    return Section.MECHANISMS if _is_lesion(subject) or _is_lesion(object_) else Section.OUTCOMES


def _apart_from_disorders(subject: SummaryConcept, predicate: str, object_: SummaryConcept) -> Section | None:
    if _is_drug(subject) or _is_drug(object_):
        are_given_together = predicate in VAGUE and _is_drug(subject) and _is_drug(object_)
        are_substances = all(_is_drug(end) or _is_gene(end) for end in (subject, object_))
        return Section.INTERACTIONS if are_substances and not are_given_together else None
    return None if Group.PROCEDURE in (subject.group, object_.group) else Section.MECHANISMS


def _cause(cause: SummaryConcept, leads: bool) -> Section | None:
    if cause.drug or cause.group in (Group.PROCEDURE, Group.DEVICE):
        return Section.HARMS if leads else Section.CAUSES
    return Section.CAUSES if cause.group == Group.CHEMICAL and not _is_gene(cause) else _tied_to_disorder(cause)


def _tied_to_disorder(other: SummaryConcept) -> Section | None:
    """A chemical that is merely tied to a disorder is no risk factor: it may be a marker, a tracer or a new drug."""
    if _is_gene(other):
        return Section.GENES
    if other.drug or other.group in (Group.PROCEDURE, Group.DEVICE):
        return None
    if other.semantic_type == SemanticType.ORGAN:
        return Section.SITES
    return Section.MECHANISMS if other.group in (Group.ANATOMY, Group.PHYSIOLOGY, Group.CHEMICAL) else Section.CAUSES


def _is_lesion(concept: SummaryConcept) -> bool:
    """Plaques are a part of a disease, and no comorbidity."""
    return concept.semantic_type == SemanticType.PATHOLOGY or concept.is_a(ANATOMICAL_LESIONS)


def is_disorder(concept: SummaryConcept) -> bool:
    return concept.group == Group.DISORDER


def _is_gene(concept: SummaryConcept) -> bool:
    return concept.group == Group.GENE or (concept.semantic_type == SemanticType.PROTEIN and not concept.drug)


def _is_drug(concept: SummaryConcept) -> bool:
    return concept.drug and concept.group != Group.GENE
