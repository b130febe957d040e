import math

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from tests.index.generated import CITATION
from tests.index.test_search import piece_of
from tests.query.library import heading, numbered
from udfs.related import stand_ins
from udfs.related.papers import Paper
from udfs.related.profiles import profile_papers
from udfs.related.rough import RoughTerms
from udfs.related.stand_ins import StandIns

PHRASES = ["amyloid beta", "beta", "beta of tau", "muller", "tau", "tau tau", "tumor tau beta"]
TERMS = RoughTerms(*(pa.array(terms, pa.string()) for terms in (PHRASES, ["tau", "taus"], ["d01", "d04"], [])))


def weights(found):
    return TERMS.citation_weights(found, csr_array((0, found.texts.shape[1]))).toarray().tolist()


@settings(max_examples=25)
@given(st.lists(CITATION, min_size=6, max_size=14), st.sampled_from([5, 90]))
def test_the_index_gives_what_the_citations_give(rows, block_size):
    citations = numbered(*rows)
    indexed = TERMS.in_index(piece_of(citations, block_size)[0], len(rows))
    scanned = TERMS.in_citations(citations)
    assert weights(indexed) == weights(scanned)
    assert np.array_equal(indexed.years, scanned.years)


def test_a_weight_is_the_damped_count_over_the_estimated_length():
    abstract = "word " * 188 + "of tau."  # and its title is taken to have 10 words
    found = TERMS.in_citations(numbered({"title": "Tau", "abstract": abstract, "mesh": [heading("D04")]}))
    tau = (1 + math.log(2)) / math.sqrt(0.85 * 200)
    assert np.ravel(weights(found)) == pytest.approx([0, 0, 0, 0, tau, 0, 0, tau, 0, 0, 1 / 4])


def test_the_most_telling_stems_stand_in_with_their_singulars_and_plurals(monkeypatch):
    monkeypatch.setattr(stand_ins, "TELLING_STEMS", 2)
    papers = [Paper("1", "Biopsies", "Sjögren was seen, and Sjögren again.")]
    profiles = profile_papers(papers, ["was", "and"], [], 4)
    terms = StandIns.of(papers, profiles, np.ones(len(profiles.terms))).terms
    assert terms.spellings.to_pylist() == ["biopsies", "biopsy", "sjogren", "sjogrens"]
