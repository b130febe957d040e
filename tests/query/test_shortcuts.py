"""What a search leaves unread or unsplit must not change what it finds."""

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.query.library import LIBRARY, compiled, found
from udfs.query.logic import searches_all_text
from udfs.query.words import MAX_SIEVE_CHARACTERS, Sieve, Words, key_of


def columns_read(query):
    asked = []
    compiled(query).matches(lambda names: asked.extend(names) or LIBRARY.select(names), len(LIBRARY))
    return asked


@pytest.mark.parametrize("query", ["amyloid[ti] AND 1900[dp]", "(tau[ti] OR smith[au]) NOT 1:9[pmid] AND app[ab]"])
def test_no_text_is_read_where_a_later_cheap_term_rules_every_citation_out(query):
    assert {"title", "abstract", "authors"}.isdisjoint(columns_read(query))


def test_a_column_is_read_once():
    assert sorted(columns_read("amyloid[ti] AND 1:2[pmid] NOT care[ti] OR falls[ti]")) == ["pmid", "title"]


@pytest.mark.parametrize(
    ("query", "pmids"),
    [
        ("amyloid[ti] NOT 1[pmid]", [2]),
        ("amyloid[ti] AND 2[pmid] OR 3[pmid]", [2, 3]),
        ("falls[ti] OR 1[pmid] AND amyloid[ti] NOT 2[pmid]", [1]),
    ],
)
def test_cheap_terms_do_not_move_past_an_or(query, pmids):
    assert found(query) == pmids


@pytest.mark.parametrize(
    ("query", "slow"),
    [("2020[dp]", False), ("tau[ti] AND 2020[dp]", False), ("smith[au]", True), ("2020[dp] OR tau[ti]", True)],
)
def test_a_search_is_slow_only_if_nothing_narrows_its_words(query, slow):
    assert searches_all_text(compiled(query).condition) == slow


def test_the_sieve_holds_back_plain_texts_without_the_longest_word():
    texts = pa.array(["INSULIN", "of mice", "Ínsulin", "5 ± 2 – no", "proinsulins", "tumours", "tum"])
    sieve = Sieve.of([[("of",), ("insulin",)], [("tumo*r",)]])
    assert sieve.passes(texts).tolist() == [True, False, True, False, True, True, False]


def test_too_many_words_are_searched_without_a_sieve():
    assert found(" OR ".join(f"w{n}x[ti]" for n in range(MAX_SIEVE_CHARACTERS // 4)) + " OR falls[ti]") == [3]


TEXT = st.text("aAbeéß sβ-±½ﬁİK\u0301", max_size=8)


@given(st.lists(TEXT, min_size=1, max_size=6), st.sampled_from(["", "*"]))
def test_the_sieve_passes_every_text_that_has_the_phrase(texts, wildcard):
    for key in filter(None, (key_of(text + wildcard) for text in texts)):
        phrase = [(word,) for word in key.split()]
        assert Sieve.of([phrase]).passes(pa.array(texts))[Words.of(texts).with_phrase(phrase)].all()
