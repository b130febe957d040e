from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.triage.corpus import citations
from udfs.triage.examples import Withheld
from udfs.triage.fields import Field
from udfs.triage.occurrences import Terms
from udfs.triage.sampling import lots, shuffled
from udfs.triage.terms import Documents


def counts_of(field, *rows):
    documents = Documents(citations((number, *row) for number, row in enumerate(rows)))
    terms = documents.occurrences(field).common(1)
    return [
        {term: count for term, count in zip(terms.to_pylist(), row, strict=True) if count}
        for row in documents.counts(field, Terms(terms)).toarray()
    ]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (Field.WORD, {"warfarin": 2, "dose": 2, "r144c": 1, "lower": 1}),
        (Field.FORM, {".": 2, "the": 1, "<A0A>": 1}),
        (Field.TITLE, {"warfarin": 1, "dose": 1}),
        (Field.TITLE_PHRASE, {"warfarin dose": 1}),
        (Field.PHRASE, {"warfarin dose": 2, "dose .": 2, "<A0A> lower": 1, "lower the": 1, "the warfarin": 1}),
        (
            Field.NEARBY,
            {"dose warfarin": 2, "<A0A> lower": 1, "<A0A> warfarin": 1, "<A0A> dose": 1}
            | {"lower warfarin": 1, "dose lower": 1},
        ),
        (Field.MESH, {"Warfarin": 1, "blood": 1, "urine": 1, "Humans": 1}),
        (Field.MESH_PAIR, {"Warfarin/blood": 1, "Warfarin/urine": 1}),
        (Field.MAJOR, {"Warfarin": 1}),
        (Field.JOURNAL, {}),
    ],
)
def test_each_field_of_a_citation(field, expected):
    citation = "Warfarin dosing.", "R144C lowers the warfarin dose.", ["*Warfarin/blood/urine", "Humans"]
    assert counts_of(field, citation, ("", "", [])) == [expected, {}]


@given(st.lists(st.lists(st.sampled_from(["cat", "dog", "fox", "hen", "owl"]), max_size=12), min_size=1, max_size=5))
def test_nearby_words_are_those_that_a_plain_loop_finds(texts):
    expected = [
        Counter(" ".join(sorted([a, b])) for start, a in enumerate(words) for b in words[start + 1 : start + 5])
        for words in texts
    ]
    assert counts_of(Field.NEARBY, *(("", " ".join(words), []) for words in texts)) == expected


def test_terms_that_a_batch_lacks_or_the_model_lacks_count_for_nothing():
    documents = Documents(citations([(1, "Red fox. Old hen.", "", [])]))
    terms = Terms(pa.array(["fox old", "old hen", "wild cat"]))
    assert documents.counts(Field.PHRASE, terms).toarray().tolist() == [[0, 1, 0]]


def test_a_query_withholds_its_terms_wherever_they_occur():
    withheld = Withheld.of_query({"polymorphisms", "pharmacogen*"}, {"Warfarin", "blood"}, ["mesh", "journal"])

    def kept(field, *terms):
        return pa.array(terms).filter(~withheld.holds(field, pa.array(terms))).to_pylist()

    assert kept(Field.WORD, "polymorph", "pharmacogenom", "pharmacolog") == ["pharmacolog"]
    assert kept(Field.NEARBY, "gene polymorph", "gene variant") == ["gene variant"]
    assert kept(Field.MESH, "Warfarin", "blood", "Heparin") == ["Heparin"]
    assert kept(Field.MESH_PAIR, "Warfarin/urine", "Heparin/blood", "Heparin/urine") == ["Heparin/urine"]
    assert kept(Field.JOURNAL, "Lancet") == []


def test_a_sample_is_even_and_ignores_the_order_of_its_input():
    pmids = np.arange(30_000_000, 30_010_000)
    assert np.histogram(lots(pmids), bins=5, range=(0, 1))[0] == pytest.approx([2000] * 5, rel=0.07)
    first = pmids[shuffled(pmids, 1)[:20]]
    assert first.tolist() == pmids[::-1][shuffled(pmids[::-1], 1)[:20]].tolist()
    assert set(first).isdisjoint(pmids[shuffled(pmids, 2)[:20]])
