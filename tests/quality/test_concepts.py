"""MeSH files a concept in several places, so a branch that is left out may hold things that matter."""

from udfs.indexing.headings import IndexingThesaurus, in_branches

COPD, KIDNEY_DISEASE = "Pulmonary Disease, Chronic Obstructive", "Renal Insufficiency, Chronic"


def names(concepts, kept):
    return set(concepts["name"].filter(kept).to_pylist())


def test_no_particular_disease_is_generic(concepts):
    generic = names(concepts, concepts["generic"])
    assert {"Chronic Disease", "Recurrence", "Brazilian people"} <= generic
    assert not {COPD, KIDNEY_DISEASE, "Guillain-Barre Syndrome", "Hereditary pancreatitis"} & generic
    of_an_organ = names(
        concepts, in_branches(concepts, [f"C{number:02}." for number in (4, *range(5, 10), *range(11, 16))])
    )
    assert not of_an_organ & generic


def test_a_drug_is_one_whatever_its_chemistry(concepts):
    drugs = names(concepts, concepts["drug"])
    assert {"Topiramate", "Lactulose", "Misoprostol", "Latanoprost", "Calcitriol", "Clofarabine"} <= drugs
    assert not {"Glucose", "Arachidonic Acid", "Cholesterol", "Adenosine Triphosphate"} & drugs


def test_the_classes_of_the_indexing_keep_what_has_another_place(concepts):
    classes = IndexingThesaurus.of(concepts).classes
    disorders, therapies, tests = (names(concepts, classes[name]) for name in ("disorder", "therapy", "test"))
    assert {COPD, KIDNEY_DISEASE, "Asbestosis"} <= disorders
    assert not {"Occupational Diseases", "Chronic Disease", "Leukemia L1210"} & disorders
    assert ("Exercise Therapy" in therapies, "Hospitalization" in therapies) == (True, False)
    assert ("Biopsy" in tests, "Flow Cytometry" in tests) == (True, False)
