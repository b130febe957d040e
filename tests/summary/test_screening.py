import numpy as np
import pyarrow as pa
import pytest

from udfs.summary.screening import (
    ANTIBACTERIALS,
    ANTINEOPLASTICS,
    DIAGNOSIS,
    HORMONES,
    INFECTIONS,
    PATIENT_CARE,
    PREGNANCY_COMPLICATIONS,
    credible,
    is_echo,
    without_doubtful_uses,
)
from udfs.summary.sections import in_sections
from udfs.summary.statements import Quotation, Statement, StatementEvidence, SummaryConcept, Support
from udfs.summary.support import TRIPLE
from udfs.summary.weights import Weighed


def concept(name, group, kind, *classes, drug=False):
    return name, SummaryConcept(name, name, group, kind, drug, ancestors=frozenset(classes))


KNOWN = dict(
    [
        concept("amikacin", "chemical", "chemical", ANTIBACTERIALS, drug=True),
        concept("everolimus", "chemical", "chemical", ANTIBACTERIALS, ANTINEOPLASTICS, drug=True),
        concept("thyroxine", "chemical", "chemical", HORMONES, drug=True),
        concept("lamotrigine", "chemical", "chemical", "triazines", drug=True),
        concept("triazines", "chemical", "chemical"),
        concept("biopsy", "procedure", "therapy", DIAGNOSIS),
        concept("discharge", "procedure", "therapy", PATIENT_CARE),
        concept("walking", "procedure", "therapy"),
        concept("sepsis", "disorder", "disease", INFECTIONS),
        *(
            concept(name, "disorder", "disease")
            for name in ("cancer", "epilepsy", "keratitis", PREGNANCY_COMPLICATIONS)
        ),
    ]
)
TEXT, HEADINGS, BOTH = frozenset(["citemill"]), frozenset(["indexing"]), frozenset(["citemill", "indexing"])


@pytest.mark.parametrize(
    ("text", "citations", "evidence", "is_kept"),
    [
        ("lamotrigine TREATS cancer", 2, {"sources": frozenset(["semmeddb"]), "confidences": [0.7]}, True),
        ("lamotrigine TREATS cancer", 4, {"confidences": [0.7, 0.75]}, False),
        ("lamotrigine TREATS cancer", 4, {"confidences": [0.6, 0.85]}, True),
        ("biopsy TREATS cancer", 3, {"sources": BOTH}, False),
        ("thyroxine TREATS epilepsy", 2, {}, False),
        ("thyroxine TREATS epilepsy", 2, {"weight": 2}, True),
        ("thyroxine TREATS epilepsy", 2, {"sources": BOTH}, True),
        ("triazines TREATS epilepsy", 9, {"sources": HEADINGS}, False),
        ("lamotrigine TREATS epilepsy", 2, {"sources": HEADINGS}, True),
        ("epilepsy CAUSES cancer", 2, {"sources": HEADINGS}, False),
        ("epilepsy CAUSES cancer", 2, {}, True),
        ("epilepsy COEXISTS_WITH cancer", 2, {}, False),
        ("epilepsy COEXISTS_WITH cancer", 3, {}, True),
        (f"lamotrigine TREATS {PREGNANCY_COMPLICATIONS}", 9, {"sources": HEADINGS}, False),
        ("discharge TREATS epilepsy", 9, {"subject_chance": 0.1, "confidences": [0.9]}, False),
        ("walking TREATS epilepsy", 19, {"subject_chance": 0.1, "confidences": [0.7]}, False),
        ("walking TREATS epilepsy", 19, {"subject_chance": 0.1, "confidences": [0.9]}, True),
        ("walking TREATS epilepsy", 19, {"subject_chance": 0.5, "confidences": [0.7]}, True),
    ],
)
def test_a_kind_of_reading_that_is_often_wrong_needs_more_evidence(text, citations, evidence, is_kept):
    [statement] = in_sections([Statement(*text.split(), citations=citations)], KNOWN, {}, own_labels=False)
    weighed = Weighed(1, np.arange(citations), TEXT, [0.9])._replace(**evidence)
    assert bool(credible({statement: weighed}, KNOWN, least=2)) == is_kept


def kept_uses(*said):
    """Each is given as its text, its citations and its confidence."""
    statements = [Statement(*text.split(), citations=citations) for text, citations, _ in said]
    rows = [dict(zip(TRIPLE, text.split(), strict=True), confidence=confidence) for text, _, confidence in said]
    kept = without_doubtful_uses(statements, KNOWN, pa.Table.from_pylist(rows), least=2)
    return [each in kept for each in statements]


def test_a_rare_use_is_not_joined_if_it_was_unsurely_read_or_is_also_a_harm():
    assert kept_uses(
        ("lamotrigine TREATS epilepsy", 1, 0.9),
        ("lamotrigine TREATS cancer", 1, 0.6),
        ("lamotrigine TREATS sepsis", 1, None),
        ("lamotrigine TREATS keratitis", 1, 0.9),
        ("lamotrigine CAUSES keratitis", 2, 0.6),
    ) == [True, False, True, False, True]


def test_an_antibiotic_needs_many_citations_to_treat_what_is_no_infection():
    assert kept_uses(
        ("amikacin TREATS cancer", 3, 0.9),
        ("amikacin TREATS epilepsy", 4, 0.9),
        ("amikacin TREATS sepsis", 2, 0.9),
        ("amikacin TREATS keratitis", 2, 0.9),
        ("everolimus TREATS cancer", 2, 0.9),
    ) == [False, True, True, True, True]


def test_letters_under_one_title_are_one_voice():
    def support(*sentences):
        quoted = [Quotation(pmid, sentence, (None, None), False) for pmid, sentence in enumerate(sentences)]
        none = StatementEvidence(np.arange(0), [], 0)
        return Support(StatementEvidence(np.arange(len(quoted)), quoted, 0), none, none)

    found = [is_echo(support(*sentences)) for sentences in (("A.", "A."), ("A.", "B."), ("A.",), (None, None))]
    assert found == [True, False, False, False]
