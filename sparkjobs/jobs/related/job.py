from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.related.inputs import load_lexicon, load_not_phrases, load_papers
from sparkjobs.jobs.related.lookups import Comparison, Described, Lookups, Skimmed
from sparkjobs.jobs.related.report import ShownHits, quoted, report
from sparkjobs.jobs.related.search import StoreSearch, search_store
from sparkjobs.jobs.related.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.stages.features import stop_words
from udfs.arrays import Ints, whole
from udfs.errors import some_of
from udfs.related.answers import Answer, Row
from udfs.related.blend import TRIED_FIRST, Shortlist, cast_votes, shortlist
from udfs.related.papers import Paper
from udfs.related.profiles import Profiles, profile_papers
from udfs.related.ranking import Bounds
from udfs.related.reference_titles import ReferenceList
from udfs.related.tables import BACKGROUND, NOUN_PHRASES, RELATED, SEARCH_PAIRS, SEARCH_TERMS
from udfs.schema import Table
from udfs.text.characters import fold
from udfs.text.phrases import phrase_keys


def run(context: Context, settings: Settings) -> Result:
    with context.step("Reading the papers"):
        not_phrases = load_not_phrases(settings)
        papers = load_papers(context, settings)
        lexicon = load_lexicon(context, settings)
        stopped = stop_words(context.store)
        profiles = profile_papers(papers, stopped, not_phrases, settings.max_words, lexicon)
    lookups = Lookups(context, settings.include_retracted)
    with (
        search_store(context, papers, profiles, settings) as search,
        context.step("Following the references of the nearest papers"),
    ):
        answers, sample = search.answers, ShownHits.of(search.answers)
        skimmed = _skim(lookups, answers, _to_name(answers, sample), settings.neighbours)
        shortlists = _shortlists(search, skimmed.references, settings)
    weights = search.papers
    del search  # its cache is large
    with context.step("Ranking the related papers"):
        surnames = fold(pa.array({author.last_name for paper in papers for author in paper.authors}, pa.string()))
        listed, by_title = [each.pmid for each in shortlists], _reference_lists(answers, shortlists, skimmed.names)
        comparison = Comparison(profiles.terms, weights, stopped, surnames, listed, by_title)
        cited_hits = np.fromiter(chain.from_iterable(map(Answer.cited_hits, answers)), np.int64)
        described = lookups.describe(comparison, cited_hits, quoted(shortlists))
        answers = _with_references(answers, described.cited)
        lists = _lists(answers, shortlists, described, profiles)
        related, background = ([own[table] for own in lists] for table in (RELATED, BACKGROUND))
        terms = [answer.term_rows(described.citations) for answer in answers]
        pairs = [answer.pair_rows(described.citations) for answer in answers]

    undated = [paper for paper in papers if settings.earlier_only and paper.year is None]
    _notice(context, undated, "The year is not known, so later papers are listed too, for")
    _notice(context, [paper for paper, rows in zip(papers, related, strict=True) if not rows], "Nothing is related to")
    bounds = Bounds.scaled(context.whole_store(settings.include_retracted).citations, settings)
    rows = {RELATED: related, BACKGROUND: background, SEARCH_TERMS: terms, SEARCH_PAIRS: pairs}
    tables = {**rows, NOUN_PHRASES: map(Answer.phrase_rows, answers)}
    return Result(
        tables={table: table.from_rows(chain.from_iterable(lists)) for table, lists in tables.items()},
        counts={
            "papers": len(papers),
            "with_references": sum(bool(answer.paper.references) for answer in answers),
            "with_a_validated_term": _papers_with(terms, "validated"),
            "with_a_cv_s_term": _papers_with(terms, "cv_s"),
            "with_a_cv_d_term": _papers_with(terms, "cv_d"),
            "with_a_cv_d_pair": _papers_with(pairs, "cv_d"),
        },
        details={"phrase_classes": bounds._asdict()},
        report=report(context, settings, answers, rows, sample, skimmed.names, described, bounds),
    )


def _to_name(answers: Sequence[Answer], sample: ShownHits) -> Ints:
    """The hits whose titles are needed: for the report, or to find them among references that have no identifier."""
    unlinked = (answer.hit_pmids() for answer in answers if answer.paper.unlinked_references)
    return np.unique(np.fromiter(chain(sample.pmids, *unlinked), np.int64))


def _skim(lookups: Lookups, answers: Sequence[Answer], named: Ints, neighbours: int) -> Skimmed:
    """The index does not say who has a reference list. So the nearest are read, and more if too few have one."""
    tried = _distinct(answer.nearest.pmid[: TRIED_FIRST * neighbours] for answer in answers)
    references, names = lookups.skim(tried, named)
    lacking = (answer for answer in answers if len(answer.neighbours(references, TRIED_FIRST).pmid) < neighbours)
    if len(further := np.setdiff1d(_distinct([tried, *(answer.nearest.pmid for answer in lacking)]), tried)):
        references |= lookups.skim(further, named[:0]).references
    return Skimmed(references, names)


def _shortlists(search: StoreSearch, references: Mapping[int, Ints], settings: Settings) -> list[Shortlist]:
    years = search.years(_distinct([np.fromiter(references, np.int64), *references.values()]))
    shortlists = []
    for answer in search.answers:
        votes = cast_votes(answer.neighbours(references), answer.similar, answer.paper, references, years)
        shortlists.append(shortlist(answer.paper, answer.similar, votes, years, settings))
    return shortlists


def _reference_lists(
    answers: Sequence[Answer], shortlists: Sequence[Shortlist], names: pa.Table
) -> dict[int, tuple[ReferenceList, Ints]]:
    """Those of the papers that have references with no PMID or DOI, each with the citations that it may name."""
    if not (unlinked := [place for place, answer in enumerate(answers) if answer.paper.unlinked_references]):
        return {}
    title_of = dict(zip(names["pmid"].to_pylist(), phrase_keys(whole(names["title"])).to_pylist(), strict=True))
    lists: dict[int, tuple[ReferenceList, Ints]] = {}
    for place in unlinked:
        listed = ReferenceList(answers[place].paper.unlinked_references)
        likely = [pmid for pmid in answers[place].hit_pmids() if listed.may_cite(title_of[pmid])]
        lists[place] = listed, np.array([*likely, *shortlists[place].pmid], np.int64)
    return lists


def _with_references(answers: Sequence[Answer], cited: Iterable[tuple[int, int]]) -> list[Answer]:
    """`cited` has the place of a paper, and a further reference of it."""
    completed = list(answers)
    for place, pmid in cited:
        paper = completed[place].paper
        completed[place] = replace(answers[place], paper=replace(paper, references=paper.references | {pmid}))
    return completed


def _lists(
    answers: Sequence[Answer], shortlists: Sequence[Shortlist], described: Described, profiles: Profiles
) -> list[dict[Table, list[Row]]]:
    overlaps = described.overlaps.sort_by([("paper", "ascending"), ("pmid", "ascending")])
    starts = accumulate((len(listed.pmid) for listed in shortlists), initial=0)
    return [
        answer.listed_rows(listed, overlaps.slice(start, len(listed.pmid)), described.citations, labels)
        for answer, listed, start, labels in zip(answers, shortlists, starts, profiles.labels, strict=False)
    ]


def _distinct(pmids: Iterable[Ints]) -> Ints:
    return np.unique(np.concatenate(list(pmids)))


def _papers_with(searches: Sequence[Sequence[Row]], column: str) -> int:
    return sum(any(row.get(column) for row in rows) for rows in searches)


def _notice(context: Context, papers: Sequence[Paper], opening: str) -> None:
    if papers:
        context.notice(f"{opening} {some_of([paper.name for paper in papers])}.")
