"""Scores a paper's two lists: the citations on its subject, and the background that its neighbours cite.

A neighbour is one of the citations most similar to the paper, among those that have a reference list. Nothing
here is given the paper's own references, and the paper is never its own neighbour.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from udfs.arrays import Floats, Ints, Mask, is_in_sorted, take
from udfs.related.hits import NO_YEAR, SearchHits, is_in_time
from udfs.related.papers import Paper
from udfs.related.parameters import RelatedParameters
from udfs.related.terms import DECIMALS
from udfs.schema import INT, LONG

VOTE_POWER = 2
"""A neighbour half as similar as the most similar citation has a quarter of its vote."""
VOTE_HALF_LIFE_YEARS = 4
"""Papers of one time cite the same work, so a vote halves with each such gap between the two papers."""
CO_CITATION_WEIGHT = 2
"""A neighbour that cites the paper tends to cite its sources too, so its vote counts double."""
VOTE_PRIOR = 1.0
"""Keeps the support low where only a few weak votes were cast."""
BACKGROUND_SUPPORT_WEIGHT = 1.5
SAME_YEAR_WEIGHT, LATER_YEAR_WEIGHT = 0.7, 0.3
"""A citation of the paper's own year may have come too late to be its background, and a later one nearly always has."""
TRIED_FIRST, TRIED_AT_MOST = 2, 5
"""For each neighbour that is wanted, so many of the most similar citations are tried for a reference list."""
SHORTLIST_MARGIN = 30
"""The full similarity and shared authors are known only for the shortlist, so it is longer than the lists."""
YEARS = pa.schema([("pmid", LONG), ("year", INT)])


class Years(NamedTuple):
    """The years of those citations that were asked for and that the store has."""

    pmid: Ints
    """Sorted."""
    year: Ints

    def of(self, pmids: Ints) -> Ints:
        return self.year[np.searchsorted(self.pmid, pmids)]

    def has(self, pmids: Ints) -> Mask:
        return is_in_sorted(pmids, self.pmid)


class Votes(NamedTuple):
    """An item for each reference of each neighbour, the heaviest vote first."""

    voter: Ints
    cited: Ints
    weight: Floats

    def voters_for(self, pmid: int) -> list[int]:
        return list(self.voter[self.cited == pmid].tolist())


class Signals(NamedTuple):
    """What is known of some citations, relative to one paper."""

    similarity: Floats
    """The most similar citation has 1."""
    support: Floats
    """From 0 to 1: how much the neighbours cite it."""
    shared_authors: Ints
    years_later: Ints
    """Its year less the paper's. It is below 0 too where that is not known."""


class Shortlist(NamedTuple):
    pmid: Ints
    """Sorted."""
    signals: Signals
    """With no shared authors yet, and the rough similarity or else an upper bound for it."""
    votes: Votes
    """Those for the shortlisted citations."""


def related_scores(signals: Signals, parameters: RelatedParameters) -> Floats:
    """Votes and authors multiply the similarity, so no fame can lift a citation on another subject.

    >>> classic, on_the_subject = (0.1, 1.0, 0, 0), (0.6, 0.0, 0, 0)
    >>> related_scores(Signals(*np.transpose([classic, on_the_subject])), RelatedParameters()).tolist()
    [0.15, 0.6]
    """
    lift = parameters.citations_weight * signals.support + parameters.authors_weight * np.log1p(signals.shared_authors)
    return (signals.similarity * (1 + lift)).round(DECIMALS)


def background_scores(signals: Signals, parameters: RelatedParameters) -> Floats:
    """Votes add to the similarity. The score falls from the paper's own year on, and is 0 without a vote.

    >>> classic, uncited, same_year, later = (0.5, 1, 0, -9), (0.6, 0, 0, -1), (0.5, 1, 0, 0), (0.5, 1, 0, 2)
    >>> background_scores(Signals(*np.transpose([classic, uncited, same_year, later])), RelatedParameters()).tolist()
    [2.0, 0.0, 1.4, 0.18]
    """
    authors = parameters.authors_weight * np.log1p(signals.shared_authors)
    score = signals.similarity + BACKGROUND_SUPPORT_WEIGHT * signals.support + authors
    later = signals.years_later
    timeliness = np.where(later == 0, SAME_YEAR_WEIGHT, LATER_YEAR_WEIGHT ** np.maximum(later, 0))
    return (score * (signals.support > 0) * timeliness).round(DECIMALS)


def cast_votes(
    nearest: SearchHits, similar: SearchHits, paper: Paper, references: Mapping[int, Ints], years: Years
) -> Votes:
    best = max(nearest.score.max(initial=0), similar.score.max(initial=0))
    weight = (nearest.score / best) ** VOTE_POWER
    weight[[paper.pmid in references[pmid] for pmid in nearest.pmid.tolist()]] *= CO_CITATION_WEIGHT
    if (year := paper.year) is not None:
        their_years = years.of(nearest.pmid)
        gap = np.where(their_years == NO_YEAR, 0, np.abs(their_years - year))
        weight *= 0.5 ** (gap / VOTE_HALF_LIFE_YEARS)
    order = np.argsort(-weight.round(DECIMALS), kind="stable")
    lists = [references[pmid] for pmid in nearest.pmid[order].tolist()]
    voter = np.repeat(order, [len(cited) for cited in lists])
    return Votes(nearest.pmid[voter], np.concatenate([nearest.pmid[:0], *lists]), weight[voter])


def shortlist(
    paper: Paper, similar: SearchHits, votes: Votes, years: Years, parameters: RelatedParameters
) -> Shortlist:
    """The few citations that may make either list, out of the similar ones and those that got a vote."""
    counted = years.has(votes.cited) & (votes.cited != paper.pmid)
    counted[counted] = is_in_time(years.of(votes.cited[counted]), paper.year if parameters.earlier_only else None)
    voted_for = votes.cited[counted]
    pmid, index = np.unique(np.concatenate([similar.pmid, voted_for]), return_inverse=True)
    similar_index, voted_index = np.split(index, [len(similar.pmid)])

    totals = np.bincount(voted_index, votes.weight[counted], len(pmid))
    support = np.sqrt(totals / (totals.max(initial=0) + VOTE_PRIOR))
    best = float(similar.score.max(initial=0)) or 1.0
    similarity = np.full(len(pmid), similar.score.min(initial=best))  # any other is less similar than the last
    similarity[similar_index] = similar.score
    years_later = np.full(len(pmid), -1)
    if paper.year is not None:
        years_later[voted_index] = years.of(voted_for) - paper.year
    signals = Signals(similarity / best, support, np.zeros(len(pmid), dtype=np.int64), years_later)

    depth = parameters.top + SHORTLIST_MARGIN
    tops = (best_first(pmid, scores(signals, parameters))[:depth] for scores in (related_scores, background_scores))
    kept = np.union1d(*tops)
    return Shortlist(pmid[kept], take(signals, kept), take(votes, np.isin(votes.cited, pmid[kept])))


def best_first(pmid: Ints, score: Floats) -> Ints:
    """The places of those with a score above 0. Among equals, the higher PMID comes first."""
    order = np.lexsort((-pmid, -score))
    return order[score[order] > 0]
