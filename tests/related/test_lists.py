import math
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from udfs import sums
from udfs.related.blend import Years, cast_votes, shortlist
from udfs.related.hits import (
    COMBINATIONS,
    NEAREST,
    NO_HITS,
    TICKED_PAIRS,
    Searched,
    Searcher,
    SearchPlan,
    lists_by_paper,
)
from udfs.related.papers import Paper
from udfs.related.parameters import RelatedParameters
from udfs.related.terms import TERM_COUNTS

# Phrase 0 alone, and phrases 0 and 1 together. Similarity is the sum of a citation's three weights.
PLAN = SearchPlan(np.array([0, 1, 2]), np.array([[0, 0], [0, 1]]), tickable=3, depth=3, latest_year=None)
SEARCHER = Searcher(csr_array(np.ones((1, 3))), [PLAN], nearest_depth=4, combinations=4, newest_first=False)


def search(weights, pmids):
    years, everyone = np.full(len(pmids), 2000), pmids > 0
    return SEARCHER.search(Searched(pmids, years, years, everyone, everyone, csr_array(weights.T)))


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=30), st.integers(1, 5))
def test_lists_and_counts_are_those_of_a_plain_search_whatever_the_batches(citations, batches):
    weights, pmids = np.array(citations, dtype=float), np.arange(len(citations)) + 1
    answers = [search(weights[first::batches], pmids[first::batches]) for first in range(batches)]
    [lists] = lists_by_paper(SEARCHER.merge(pa.concat_tables(answers)), 1)

    ordered = sorted(enumerate(citations, 1), key=lambda item: (sum(item[1]), item[0]), reverse=True)
    for number, needed in enumerate([[0], [0, 1]]):
        hits = [pmid for pmid, has in ordered if all(has[phrase] for phrase in needed)]
        found = lists.get(number, NO_HITS)
        assert (found.pmid.tolist(), found.citations.sum()) == (hits[:3], len(hits))
    similar = [pmid for pmid, has in ordered if any(has)]
    assert lists.get(NEAREST, NO_HITS).pmid.tolist() == similar[:4]
    ticks = Counter(sum(bool(count) << bit for bit, count in enumerate(has)) for has in citations if any(has))
    tally = lists.get(COMBINATIONS, NO_HITS)
    assert list(zip(tally.ticks, tally.citations, strict=True)) == sorted(ticks.items(), reverse=True)[:4]
    together = {0b011: (0, 1), 0b101: (0, 2), 0b110: (1, 2)}
    pairs = Counter(pair for has in citations for pair, (one, other) in together.items() if has[one] and has[other])
    tally = lists.get(TICKED_PAIRS, NO_HITS)
    assert dict(zip(tally.ticks, tally.citations, strict=True)) == pairs


def test_answers_are_merged_as_they_come(monkeypatch):
    monkeypatch.setattr(sums, "UNMERGED_ROWS", 3)
    sizes = []

    def merge(rows):
        sizes.append(len(rows))
        return sums.aggregated(rows, {"citations": "sum"})

    answers = (pa.table([[0, 1], [1, shard]], schema=TERM_COUNTS) for shard in range(101))
    merged = sums.fold(answers, merge, TERM_COUNTS)
    assert (merged.to_pydict(), max(sizes)) == ({"term": [0, 1], "citations": [101, 5050]}, 6)


def test_a_phrase_in_every_citation_sends_on_no_more_rows_than_the_depths():
    rows = search(np.ones((15_000, 3)), np.arange(15_000) + 1)
    assert len(rows) == 3 + 3 + 4 + 1 + 3


def test_votes_fall_with_similarity_and_years_and_count_only_for_citations_of_the_store():
    zeros = np.zeros(2, dtype=int)
    nearest = NO_HITS._make([zeros, zeros, np.array([2, 3]), np.array([0.8, 0.4]), zeros, zeros])
    years = Years(np.array([1, 2, 3, 7, 8]), np.array([2010, 2010, 2006, 1990, 1990]))
    paper = Paper("1", "", "", pmid=1, year=2010)
    votes = cast_votes(nearest, nearest, paper, {2: np.array([7, 999]), 3: np.array([1, 7, 8, 999])}, years)
    listed = shortlist(paper, nearest, votes, years, RelatedParameters())

    weak = 1 / 4 / 2 * 2  # half as similar, one half-life away, and it cites the paper
    support = {2: 0, 3: 0, 7: math.sqrt((1 + weak) / (2 + weak)), 8: math.sqrt(weak / (2 + weak))}
    assert dict(zip(listed.pmid, listed.signals.support, strict=True)) == pytest.approx(support)
    assert listed.votes.voters_for(7) == [2, 3]
