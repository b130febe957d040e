"""Everything that was found for one paper, as the rows of the result tables."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from udfs.arrays import Floats
from udfs.related.blend import TRIED_AT_MOST, Shortlist, background_scores, best_first, related_scores
from udfs.related.hits import NEAREST, NEAREST_IN_TIME, NO_HITS, UNLISTED, SearchHits
from udfs.related.labels import Label
from udfs.related.papers import Paper
from udfs.related.parameters import RelatedParameters
from udfs.related.ranking import PhraseRanking, RankedPhrase
from udfs.related.reasons import TERMS_SHOWN, reason, unsaid, without_repeats
from udfs.related.searches import Search, Searches, validate
from udfs.related.tables import BACKGROUND, RELATED
from udfs.related.terms import DECIMALS
from udfs.schema import Table

Row = dict[str, Any]
Citations = Mapping[int, Mapping[str, Any]]


@dataclass(frozen=True)
class Answer:
    paper: Paper
    ranking: PhraseRanking
    searches: Searches
    lists: Mapping[int, SearchHits]
    parameters: RelatedParameters

    def others(self, number: int, depth: int | None = None) -> SearchHits:
        """The top of one list, without the paper itself."""
        hits = self.lists.get(number, NO_HITS)
        return hits.take(np.flatnonzero((hits.pmid != self.paper.pmid) & (hits.score > UNLISTED))[:depth])

    @property
    def nearest(self) -> SearchHits:
        """The most similar citations of any year."""
        return self.others(NEAREST, TRIED_AT_MOST * self.parameters.neighbours)

    def neighbours(self, with_references: Container[int], tried: int = TRIED_AT_MOST) -> SearchHits:
        """The first of the nearest that have a reference list."""
        nearest = self.others(NEAREST, tried * self.parameters.neighbours)
        citing = [pmid in with_references for pmid in nearest.pmid.tolist()]
        return nearest.take(np.flatnonzero(citing)[: self.parameters.neighbours])

    @property
    def similar(self) -> SearchHits:
        """The most similar of the citations that may be listed."""
        return self.others(NEAREST if self.searches.latest_year is None else NEAREST_IN_TIME)

    def hit_count(self, search: Search) -> int:
        return int(self.lists.get(self.searches.numbers[search], NO_HITS).citations.sum())

    def hit_pmids(self) -> set[int]:
        """The top hits of all its searches."""
        return {pmid for number in self.searches.numbers.values() for pmid in self.others(number).pmid.tolist()}

    def cited_hits(self) -> frozenset[int]:
        return self.paper.references & self.hit_pmids()

    def phrase_rows(self) -> list[Row]:
        return self._numbered(map(_phrase_columns, self.ranking.phrases))

    def term_rows(self, citations: Citations) -> list[Row]:
        terms = self.searches.terms
        return self._numbered(_phrase_columns(term) | self.search_columns((term,), citations) for term in terms)

    def pair_rows(self, citations: Citations) -> list[Row]:
        rows = (
            {"phrases": [phrase.text for phrase in pair]} | self.search_columns(pair, citations)
            for pair in self.searches.pairs
        )
        return self._numbered(row for row in rows if row["hits"])

    def search_columns(self, search: Search, citations: Citations) -> Row:
        hits = self.others(self.searches.numbers[search], self.parameters.hits).pmid.tolist()
        return {
            "pubmed_query": self.searches.pubmed_query(search),
            "hit_count": self.hit_count(search),
            "hits": hits,
            **validate(self.paper, hits, lambda pmid: citations[pmid]["authors"]),
        }

    def listed_rows(
        self, shortlist: Shortlist, overlaps: pa.Table, citations: Citations, labels: Mapping[int, Label]
    ) -> dict[Table, list[Row]]:
        """The rows of `related` and of `background`. `overlaps` lines up with the shortlist."""
        paper, pmids = self.paper, shortlist.pmid.tolist()
        authors = [paper.byline.shared_with(citations[pmid]["authors"]) for pmid in pmids]
        similarity = overlaps["similarity"].to_numpy()
        similarity = (similarity / (similarity.max(initial=0) or 1)).round(DECIMALS)
        signals = shortlist.signals._replace(similarity=similarity, shared_authors=np.array(list(map(len, authors))))

        def row(place: int, score: float, overlap: Row) -> Row:
            pmid = pmids[place]
            subjects, headings = ([labels[term] for term in overlap[kind]] for kind in ("subjects", "headings"))
            shared_phrases = without_repeats(subjects)
            cited_by = shortlist.votes.voters_for(pmid)
            return {
                "pmid": pmid,
                "score": score,
                "title": citations[pmid]["title"],
                "year": citations[pmid]["year"],
                "reason": reason(shared_phrases, unsaid(headings, subjects), authors[place], len(cited_by)),
                "similarity": float(similarity[place]),
                "shared_phrases": shared_phrases,
                "shared_headings": [heading.text for heading in headings[:TERMS_SHOWN]],
                "shared_authors": authors[place],
                "cited_by": cited_by,
                "in_references": pmid in paper.references if paper.references else None,
            }

        def rows(score: Floats) -> list[Row]:
            top = best_first(shortlist.pmid, score)[: self.parameters.top]
            return self._numbered(map(row, top.tolist(), score[top].tolist(), overlaps.take(top).to_pylist()))

        return {
            RELATED: rows(related_scores(signals, self.parameters)),
            BACKGROUND: rows(background_scores(signals, self.parameters)),
        }

    def _numbered(self, rows: Iterable[Row]) -> list[Row]:
        query = {"query": self.paper.name, "query_pmid": self.paper.pmid}
        return [{**query, "rank": rank, **row} for rank, row in enumerate(rows, 1)]


def _phrase_columns(phrase: RankedPhrase) -> Row:
    return {
        "phrase": phrase.text,
        "phrase_class": phrase.phrase_class,
        "paper_count": phrase.paper_count,
        "store_count": phrase.store_count,
        "score": phrase.score,
    }
