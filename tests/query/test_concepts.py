import pytest

from udfs.errors import InputError
from udfs.query.concepts import ConceptFinder
from udfs.vocabulary.tables import CONCEPTS


def concept(identifier, name, group, *terms, **more):
    return {"id": identifier, "name": name, "group": group, "terms": [name, *terms], **more}


FINDER = ConceptFinder(
    lambda: CONCEPTS.from_rows(
        [
            concept("MESH:D1", "Alzheimer Disease", "disorder", "Alzheimer's disease", "AD"),
            concept("MESH:D2", "Dermatitis, Atopic", "disorder", "AD", "eczema", curated_terms=["eczema"]),
            concept("MESH:D3", "Eczema", "disorder"),
            concept("MESH:D4", "Cats", "organism", "Cat"),
            concept("NCBIGene:847", "CAT", "gene", heading="Catalase", merged_ids=["MESH:D5"]),
            concept("NCBIGene:3553", "IL1B", "gene", "IL-1β", xrefs=["HGNC:5992", "UniProtKB:P01584"]),
            concept("MESH:D6", "Feline", "organism", "cats"),
        ]
    )
)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *[(typed, "MESH:D1") for typed in ("MESH:D1", "mesh:d1", "D1", " alzheimers  DISEASE", "Alzheimer’s disease")],
        *[(typed, "NCBIGene:847") for typed in ("ncbigene:847", "CAT", "catalase", "MESH:D5")],
        *[(typed, "NCBIGene:3553") for typed in ("il1b", "IL 1beta", "HGNC:5992", "uniprotkb:P01584")],
        ("cats", "MESH:D4"),
        ("Eczema", "MESH:D2"),
    ],
)
def test_a_concept_is_found_by_any_id_or_name(typed, expected):
    assert FINDER.find(typed).id == expected


def test_an_ambiguous_name_lists_the_choices():
    with pytest.raises(InputError, match=r"(?s)names 2 concepts.*MESH:D1 \(Alzheimer Disease, disorder\).*MESH:D2"):
        FINDER.find("AD")
    assert [choice.name for choice in FINDER.choices("cat")] == ["Cats", "CAT"]


@pytest.mark.parametrize("typed", ["alzhiemer disease", "alzheimer"])
def test_a_misspelt_or_unfinished_name_gets_a_suggestion(typed):
    with pytest.raises(InputError, match='Did you mean "Alzheimer Disease"'):
        FINDER.find(typed)


@pytest.mark.parametrize("typed", ["", "?", "*", "alz*", "MESH:D9"])
def test_what_names_nothing_is_refused(typed):
    with pytest.raises(InputError, match="no id or name"):
        FINDER.find(typed)
