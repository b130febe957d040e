"""Drops the statements that are likeliest to be misreadings. A wrong statement is worse than a missing one."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import pyarrow as pa
import pyarrow.compute as pc

from udfs.imports.sources import INDEXING, NATIVE
from udfs.summary.pooling import has_enough_citations
from udfs.summary.sections import Section, chemical_classes, is_disorder
from udfs.summary.statements import CAUSAL, THERAPEUTIC, VAGUE, Statement, SummaryConcept, Support
from udfs.summary.support import statement_numbers, triple_keys
from udfs.summary.weights import Weighed

FAIRLY_SURE, SURE = 0.65, 0.8
"""Levels of a reading's `confidence`."""
MIN_CITATIONS_OF_LINK = 3
MIN_CITATIONS_IF_UNLIKELY = 4
MIN_WEIGHT_IF_MEASURED = 1.3
MIN_CHANCE_OF_PROCEDURE = 0.15
"""That a citation which calls it a treatment is about it."""

ANTIBACTERIALS = "MESH:D000900"
ANTINEOPLASTICS = "MESH:D000970"
DIAGNOSIS = "MESH:D003933"
DIAGNOSTIC_AGENTS = "MESH:D064907"
HORMONES = "MESH:D006728"
INFECTIONS = "MESH:D007239"
PATIENT_CARE = "MESH:D005791"
PREGNANCY_COMPLICATIONS = "MESH:D011248"
THERAPEUTIC_USES = "MESH:D045506"
VACCINES = "MESH:D014612"


def without_doubtful_uses(
    statements: Sequence[Statement], concepts: Mapping[str, SummaryConcept], predications: pa.Table, least: int
) -> list[Statement]:
    """Comes before pooling. A rare use is kept only if it was fairly surely read, and is not also a harm."""
    sure = predications.filter(pc.greater_equal(predications["confidence"], FAIRLY_SURE).fill_null(True))
    surely_read = set(statement_numbers(sure, triple_keys(statements)).unique().to_pylist())
    harms = {each.ends for each in statements if each.predicate in CAUSAL}

    def is_doubtful(number: int, use: Statement) -> bool:
        if _is_for_another_disease(concepts[use.subject], concepts[use.object]):
            return not _is_beyond_doubt(use, least)
        return not has_enough_citations(use, least) and (number not in surely_read or use.ends in harms)

    return [
        each for at, each in enumerate(statements) if each.predicate not in THERAPEUTIC or not is_doubtful(at, each)
    ]


def credible(
    weighed: Mapping[Statement, Weighed], concepts: Mapping[str, SummaryConcept], least: int
) -> dict[Statement, Weighed]:
    """Readings of a kind that is often wrong need more evidence than others."""
    classes = chemical_classes(concepts)

    def is_credible(statement: Statement, evidence: Weighed) -> bool:
        subject, has_many = concepts[statement.subject], _is_beyond_doubt(statement, least)
        if least > 1 and _is_faint_link(statement):
            return False
        if statement.label == Section.PROCEDURES and subject.is_a(DIAGNOSIS) and not has_many:
            return False  # a biopsy is surgery, but no treatment
        if evidence.sources == {INDEXING}:
            return not _is_convention(statement, classes) and (has_many or not _is_loosely_indexed(statement, subject))
        if evidence.sources != {NATIVE} or least == 1:
            return True
        if statement.label == Section.DRUGS:
            is_faint = evidence.weight < MIN_WEIGHT_IF_MEASURED and _is_measured(subject)
            return max(evidence.confidences) >= SURE and (has_many or not is_faint)
        return statement.label != Section.PROCEDURES or _is_meant_as_treatment(subject, evidence)

    return {statement: evidence for statement, evidence in weighed.items() if is_credible(statement, evidence)}


def is_echo(support: Support) -> bool:
    """Its citations all have one and the same sentence, as the letters about a paper share its title."""
    sentences = [quotation.sentence for evidence in support for quotation in evidence.quotations]
    return len(sentences) > 1 and len(set(sentences)) == 1 and sentences[0] is not None


def _is_beyond_doubt(statement: Statement, least: int) -> bool:
    """A `least` of 1 asks for everything that was read."""
    return least == 1 or statement.citations >= MIN_CITATIONS_IF_UNLIKELY


def _is_measured(remedy: SummaryConcept) -> bool:
    """Thyroxine "in epilepsy" is more likely a level in the blood than a treatment. Prednisone is not."""
    return remedy.is_a(DIAGNOSTIC_AGENTS) or (remedy.is_a(HORMONES) and not remedy.is_a(THERAPEUTIC_USES))


def _is_for_another_disease(remedy: SummaryConcept, treated: SummaryConcept) -> bool:
    """Amikacin "in patients with cancer" is given for their infections."""
    fights_infection = (remedy.is_a(ANTIBACTERIALS) or remedy.is_a(VACCINES)) and not remedy.is_a(ANTINEOPLASTICS)
    may_be_infection = treated.is_a(INFECTIONS) or not is_disorder(treated) or "itis" in treated.name
    return fights_infection and not may_be_infection


def _is_faint_link(statement: Statement) -> bool:
    """Almost any two conditions or processes are named together twice."""
    is_link = statement.predicate in VAGUE and statement.label in (Section.MECHANISMS, Section.OUTCOMES)
    return is_link and statement.citations < MIN_CITATIONS_OF_LINK


def _is_meant_as_treatment(procedure: SummaryConcept, evidence: Weighed) -> bool:
    """Trials name an outcome, such as activities of daily living or discharge, beside the disease."""
    signs = evidence.subject_chance >= MIN_CHANCE_OF_PROCEDURE, fmean(evidence.confidences) >= SURE
    return all(signs) if procedure.is_a(PATIENT_CARE) else any(signs)


def _is_convention(statement: Statement, classes: set[str]) -> bool:
    """NLM indexed lamotrigine for epilepsy in pregnancy under Triazines and Pregnancy Complications."""
    is_in_pregnancy = statement.predicate in THERAPEUTIC and statement.object == PREGNANCY_COMPLICATIONS
    return is_in_pregnancy or statement.subject in classes


def _is_loosely_indexed(statement: Statement, subject: SummaryConcept) -> bool:
    """Headings do not say which of two disorders came first, nor what a test was done for."""
    return statement.predicate == "DIAGNOSES" or (statement.predicate in CAUSAL and is_disorder(subject))
