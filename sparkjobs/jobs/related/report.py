"""The report: Figures 1 and 2 of Srikrishna and Coram 2011, the validated searches and the two lists."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.related.lookups import Described
from sparkjobs.jobs.related.settings import Settings
from sparkjobs.reports.page import render_report
from sparkjobs.runtime.context import Context
from udfs.arrays import Ints
from udfs.related.answers import Answer, Row
from udfs.related.blend import Shortlist
from udfs.related.hits import COMBINATIONS, NO_HITS, TICKED_PAIRS, UNLISTED
from udfs.related.ranking import Bounds, RankedPhrase
from udfs.related.tables import BACKGROUND, RELATED, SEARCH_PAIRS, SEARCH_TERMS
from udfs.schema import LONG, Table, padded

# Together these keep the page under its limit of size.
REPORTED_PAPERS = 20
REPORTED_HITS, HITS_HELD = 40, 1200
"""For each search, and for each paper. Each costs a read of the store, for its title."""
COMBINATIONS_HELD = 60_000
ABSTRACT_BYTES = 3_000_000
ROWS_SHOWN = 50
POINTS_SHOWN, LABELS_PER_POINT = 1000, 2
TITLE_CHARACTERS, NAME_CHARACTERS, SENTENCE_CHARACTERS, CITERS_SHOWN = 200, 60, 400, 8


def combinations_each(papers: int) -> int:
    """How many combinations of ticked phrases the page counts for each paper."""
    return COMBINATIONS_HELD // min(papers, REPORTED_PAPERS)


def quoted(shortlists: Sequence[Shortlist]) -> Ints:
    """The citations whose abstracts and whole records the page may hold."""
    return np.concatenate([listed.pmid for listed in shortlists[:REPORTED_PAPERS]])


@dataclass(frozen=True)
class ShownHits:
    ticks: list[dict[int, int]]
    """For each paper, the hits that the page holds and the phrases that each has. The top of each list comes first."""

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> "ShownHits":
        return cls([dict(islice(_hits_by_place(answer).items(), HITS_HELD)) for answer in answers[:REPORTED_PAPERS]])

    @property
    def pmids(self) -> list[int]:
        return [pmid for hits in self.ticks for pmid in hits]


def _hits_by_place(answer: Answer) -> dict[int, int]:
    placed = [
        (place, pmid, ticks)
        for hits in map(answer.others, answer.searches.numbers.values())
        for place, (pmid, ticks) in enumerate(zip(hits.pmid.tolist(), hits.ticks.tolist(), strict=True))
    ]
    return {pmid: ticks for _, pmid, ticks in sorted(placed)}


def report(
    context: Context,
    settings: Settings,
    answers: Sequence[Answer],
    rows: Mapping[Table, Sequence[list[Row]]],
    sample: ShownHits,
    names: pa.Table,
    described: Described,
    bounds: Bounds,
) -> str:
    papers = [
        _paper(answers[place], {table: lists[place] for table, lists in rows.items()}, ticks, described)
        for place, ticks in enumerate(sample.ticks)
    ]
    related = [row["pmid"] for paper in papers for row in paper["related"] + paper["background"]]
    held = dict.fromkeys(related + sample.pmids)
    citations = {row["pmid"]: row for row in names.filter(pc.is_in(names["pmid"], pa.array(held, LONG))).to_pylist()}
    citations |= described.citations
    abstracts = dict(zip(*described.records.select(["pmid", "abstract"]).to_pydict().values(), strict=True))
    records = pa.concat_tables([described.records, padded(names, described.records.schema)])  # the first is used
    data = {
        "papers": papers,
        "bounds": bounds._asdict(),
        "retracted": settings.include_retracted,
        "quantile": settings.quantile,
        "store": str(context.store.root),
        "citations": {pmid: _citation(citations[pmid]) for pmid in held},
        "abstracts": _within_budget({pmid: abstracts[pmid] for pmid in held if abstracts.get(pmid)}),
    }
    title = papers[0]["title"] or papers[0]["name"]
    values = {"papers": len(answers), "settings": settings}
    return render_report(
        context, __package__, title, data, pmids=held, citations=records, glossary=_glossary(settings), **values
    )


def _glossary(settings: Settings) -> dict[str, str]:
    top = f"{settings.hits} {'most similar' if settings.hit_order == 'similar' else 'newest'} hits"
    validated = f"Citation-validated: among the search's {top} is one that the paper cites"
    return {
        "CV-D": f"{validated}, by different authors. So its other top hits are likely to matter too.",
        "CV-S": f"{validated}, and with which it shares an author. That is a weaker sign than CV-D.",
        "CV": f"{validated}. The paper's authors are not known, so it is neither CV-D nor CV-S.",
    }


def _paper(answer: Answer, rows: Mapping[Table, list[Row]], ticks: Mapping[int, int], described: Described) -> Row:
    paper, searches = answer.paper, answer.searches
    bit_of = {phrase.text: bit for bit, phrase in enumerate(searches.tickable)}
    rank_of = {phrase: rank for rank, phrase in enumerate(answer.ranking.phrases, 1)}
    pairs = answer.lists.get(TICKED_PAIRS, NO_HITS)
    listed = map(answer.others, searches.numbers.values())
    order = {
        pmid: score for hits in listed for pmid, score in zip(hits.pmid.tolist(), hits.score.tolist(), strict=True)
    }
    cited = paper.references & ticks.keys()

    def tickable(phrase: RankedPhrase) -> Row:
        found = answer.search_columns((phrase,), described.citations)
        return {
            "text": phrase.text,
            "class": phrase.phrase_class,
            "rank": rank_of[phrase],
            "inPaper": phrase.paper_count,
            "inStore": phrase.store_count,
            "hits": found["hit_count"],
            "mark": _mark(found),
            "sentence": _clipped(phrase.sentence, SENTENCE_CHARACTERS),
        }

    def search(row: Row) -> Row:
        phrases: list[str] = row.get("phrases") or [row["phrase"]]
        return {
            "phrases": phrases,
            "bits": [bit_of.get(text) for text in phrases],
            "query": row["pubmed_query"],
            "hits": row["hit_count"],
            "mark": _mark(row),
            "cited": row.get("cited", [])[:ROWS_SHOWN],
            "finds": row["finds" if "finds" in row else "hits"][:ROWS_SHOWN],
        }

    return {
        "name": paper.name,
        "title": _clipped(paper.title, SENTENCE_CHARACTERS),
        "pmid": paper.pmid,
        "year": paper.year,
        "references": len(paper.references),
        "phraseCount": len(rank_of),
        "points": _points(answer.ranking.phrases),
        "curve": answer.ranking.curve.tolist(),
        "phrases": list(map(tickable, searches.tickable)),
        "dateClause": searches.date_clause,
        "combinations": _combinations(answer),
        "pairCounts": dict(zip(map(hex, pairs.ticks), pairs.citations.tolist(), strict=True)),
        "hits": [[pmid, hex(ticks[pmid])] for pmid in sorted(ticks, key=lambda pmid: (-order[pmid], -pmid))],
        "ownTicks": hex(_own_ticks(answer)),
        "cited": {pmid: bool(paper.byline.shared_with(described.citations[pmid]["authors"])) for pmid in sorted(cited)},
        "terms": list(map(search, rows[SEARCH_TERMS][:ROWS_SHOWN])),
        "pairs": list(map(search, rows[SEARCH_PAIRS][:ROWS_SHOWN])),
        "related": list(map(_listed, rows[RELATED][:ROWS_SHOWN])),
        "background": list(map(_listed, rows[BACKGROUND][:ROWS_SHOWN])),
        "cut": any(len(lists) > ROWS_SHOWN for lists in rows.values()),
    }


def _combinations(answer: Answer) -> list[tuple[str, int, int]]:
    """For each combination of phrases: its bit mask, its number of citations, and the best one's PMID or else 0."""
    tally = answer.lists.get(COMBINATIONS, NO_HITS)
    example = tally.pmid * ((tally.score > UNLISTED) & (tally.pmid != answer.paper.pmid))
    best_first = np.lexsort((-tally.pmid, -tally.score))
    ticks, citations, pmids = (column[best_first].tolist() for column in (tally.ticks, tally.citations, example))
    return list(zip(map(hex, ticks), citations, pmids, strict=True))


def _own_ticks(answer: Answer) -> int:
    """A bit mask of the phrases in the store's record of the paper itself, which is a hit but is never listed."""
    lists = (hits for number, hits in answer.lists.items() if number >= 0)
    return next((int(ticks) for hits in lists for ticks in hits.ticks[hits.pmid == answer.paper.pmid]), 0)


def _listed(row: Row) -> Row:
    return {
        "pmid": row["pmid"],
        "score": round(row["score"], 2),
        "phrases": row["shared_phrases"],
        "headings": row["shared_headings"],
        "authors": row["shared_authors"][:CITERS_SHOWN],
        "citers": len(row["cited_by"]),
        "citedBy": row["cited_by"][:CITERS_SHOWN],
        "cited": row["in_references"],
    }


def _mark(search: Row) -> str:
    kinds = [name for name, column in (("CV-D", "cv_d"), ("CV-S", "cv_s")) if search.get(column)]
    return " ".join(kinds) or ("CV" if search.get("validated") else "")


def _points(ranked: Sequence[RankedPhrase]) -> list[list[Any]]:
    """Phrases with the same two counts are one point. Those nearest the curve or above it come first."""
    texts = defaultdict(list)
    for phrase in ranked:
        texts[phrase.store_count, phrase.paper_count].append(phrase.text)
    return [[*counts, len(names), names[:LABELS_PER_POINT]] for counts, names in texts.items()][:POINTS_SHOWN]


def _citation(citation: Mapping[str, Any]) -> list[str]:
    author = citation.get("first_author")
    source = [
        author and _clipped(author, NAME_CHARACTERS) + (" et al." if citation["author_count"] > 1 else ""),
        citation["journal_abbreviation"],
        citation["year"],
    ]
    return [_clipped(citation["title"], TITLE_CHARACTERS), ", ".join(map(str, filter(None, source)))]


def _within_budget(abstracts: Mapping[int, str]) -> dict[int, str]:
    spent = np.cumsum([len(text.encode()) for text in abstracts.values()])
    return dict(list(abstracts.items())[: np.searchsorted(spent, ABSTRACT_BYTES)])


def _clipped(text: str, characters: int) -> str:
    return text if len(text) <= characters else f"{text[:characters]}…"
