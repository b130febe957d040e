"""Searches the whole store for all the papers at once.

One pass finds the papers' rough terms in each citation, and the result is cached. The terms' counts then choose the
searches, which run on the cache.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import ceil
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from sparkjobs.jobs.related.matching import match_store
from sparkjobs.jobs.related.report import REPORTED_HITS, REPORTED_PAPERS, combinations_each
from sparkjobs.jobs.related.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.spark.distributed import Distributed
from sparkjobs.spark.placement import estimate, opening
from udfs.arrays import Ints, places_among, to_numpy
from udfs.features.tables import DOCUMENT_FREQUENCIES
from udfs.related.answers import Answer
from udfs.related.blend import SHORTLIST_MARGIN, TRIED_AT_MOST, YEARS, Years
from udfs.related.hits import HITS, Searched, Searcher, SearchHits, lists_by_paper
from udfs.related.papers import Paper
from udfs.related.profiles import Profiles
from udfs.related.ranking import rank_phrases
from udfs.related.reasons import WeightedPapers
from udfs.related.searches import Searches, choose_searches
from udfs.related.stand_ins import StandIns
from udfs.related.terms import TERM_COUNTS, SearchTerms, inverse_frequencies

HITS_PER_PASS = 2_000_000
"""A worker holds the best hits so far of the papers of one pass: some 900 papers, by default."""


class StoreSearch(NamedTuple):
    answers: list[Answer]
    papers: WeightedPapers
    """Their weights in the full similarity."""
    cache: Distributed[Searched]

    def years(self, pmids: Ints) -> Years:
        """Of those that may be listed."""
        wanted = pa.array(pmids, pa.int64())

        def dated(batch: Searched) -> pa.Table:
            found = batch.listed & to_numpy(pc.is_in(batch.pmid, wanted))
            return pa.table([batch.pmid[found], batch.year[found]], schema=YEARS)

        return Years(*map(to_numpy, self.cache.map(dated, YEARS).collect().sort_by("pmid").columns))


@contextmanager
def search_store(
    context: Context, papers: Sequence[Paper], profiles: Profiles, settings: Settings
) -> Iterator[StoreSearch]:
    terms, size = profiles.terms, context.whole_store(settings.include_retracted).citations
    counts = _stored_counts(context, terms)
    stand_ins = StandIns.of(papers, profiles, inverse_frequencies(counts, size))
    matched = match_store(context, stand_ins.terms, settings.include_retracted).coalesced()
    with ExitStack() as stack:
        with context.step("Counting the papers' phrases in the store"):
            size_in_seconds = matched.seconds + opening(context.session, len(context.store.state.shards))
            cache = stack.enter_context(matched.cached(size_in_seconds))
            rough, rough_counts = stand_ins.terms.kinds, _count(cache, stand_ins.terms.kinds.concepts.stop)
            counts[terms.kinds.phrases] = rough_counts[rough.phrases]
            counts[terms.kinds.concepts] = rough_counts[rough.concepts]
            rankings = [rank_phrases(phrases, counts, size, settings) for phrases in profiles.phrases]
        with context.step("Searching the store"):
            idf = inverse_frequencies(counts, size)
            weights = terms.paper_weights(profiles.counts, idf, profiles.concept_weights, settings)
            searches = [
                choose_searches(paper, ranking.phrases, place < REPORTED_PAPERS, settings)
                for place, (paper, ranking) in enumerate(zip(papers, rankings, strict=True))
            ]
            lists = _search(cache, stand_ins.paper_weights(weights, terms.kinds), searches, settings)
        answers = [Answer(*parts, settings) for parts in zip(papers, rankings, searches, lists, strict=True)]
        yield StoreSearch(answers, WeightedPapers.of(weights, profiles.labelled, counts, size), cache)


def _stored_counts(context: Context, terms: SearchTerms) -> Ints:
    """How many citations have each stem and each heading. The other terms get 0."""
    kinds = {"word": (terms.words, terms.kinds.words), "mesh": (terms.headings, terms.kinds.headings)}
    wanted = pa.concat_arrays([terms.words, terms.headings])
    frequencies = context.dataset(DOCUMENT_FREQUENCIES)
    rows = frequencies.map(lambda rows: rows.filter(pc.is_in(rows["term"], wanted)), frequencies.schema).collect()
    counts = np.zeros(len(terms), np.int64)
    for kind, (own, columns) in kinds.items():
        found = rows.filter((pc.field("kind") == kind) & pc.field("term").isin(own))
        counts[columns.start + places_among(found["term"], own)] = to_numpy(found["citations"])
    return counts


def _count(cache: Distributed[Searched], terms: int) -> Ints:
    """How many citations have each rough term."""
    sums = cache.map(Searched.term_counts, TERM_COUNTS)
    counted = sums.aggregate({"citations": "sum"}, estimate(rows=terms * cache.partitions)).collect()
    counts = np.zeros(terms, dtype=np.int64)
    counts[to_numpy(counted["term"])] = to_numpy(counted["citations"])
    return counts


def _search(
    cache: Distributed[Searched], weights: csr_array, searches: Sequence[Searches], settings: Settings
) -> list[dict[int, SearchHits]]:
    reported_depth, combinations = max(settings.hits, REPORTED_HITS), combinations_each(len(searches))
    # Each list has room for the paper itself, which is counted as a hit and then dropped.
    plans = [each.plan(1 + (reported_depth if each.tickable else settings.hits)) for each in searches]
    nearest = 1 + max(TRIED_AT_MOST * settings.neighbours, settings.top + SHORTLIST_MARGIN)
    lists = []
    most_hits = sum(len(plan.searches) * plan.depth + nearest * (1 + settings.earlier_only) for plan in plans)
    passes = ceil(most_hits / HITS_PER_PASS)
    seconds = estimate(rows=most_hits / passes * cache.partitions)
    papers = ceil(len(plans) / passes)
    for first in range(0, len(plans), papers):
        some = slice(first, first + papers)
        searcher = Searcher(weights[some], plans[some], nearest, combinations, settings.hit_order == "recent")
        hits = cache.map(searcher.search, HITS).reduce(["paper", "search"], searcher.merge, seconds).collect()
        lists += lists_by_paper(searcher.merge(hits), len(searcher.plans))
    return lists
