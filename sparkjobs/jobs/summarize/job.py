from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.summarize.condense import MAX_CANDIDATES, Condensed, condense
from sparkjobs.jobs.summarize.reading import TopicReader
from sparkjobs.jobs.summarize.report import quotations_that_fit, render
from sparkjobs.jobs.summarize.settings import Settings
from sparkjobs.reports import names
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.runtime.topics import resolve_topic
from sparkjobs.runtime.user_files import parse_file
from sparkjobs.stages import evidence
from udfs.imports.sources import INDEXING, NATIVE, Source
from udfs.mentions.tables import MENTIONS
from udfs.schema import with_columns
from udfs.summary.focus import Focus, focus
from udfs.summary.metapredications import (
    PATTERNS,
    PREDICATE_GROUPS,
    Metapredications,
    parse_patterns,
    parse_predicate_groups,
)
from udfs.summary.overview import Sentence, StatementWords, name_in_prose, overview
from udfs.summary.pooling import pooled, recounted, without_double_counts
from udfs.summary.quality import Validity, compare_with_baseline, mesh_agreement, validities
from udfs.summary.screening import credible, is_echo, without_doubtful_uses
from udfs.summary.sections import Section, in_sections
from udfs.summary.statements import Statement, SummaryConcept, most_cited_first
from udfs.summary.subjects import STUDIED_WITH
from udfs.summary.summary import Summary, asserting
from udfs.summary.tables import SUMMARY, THEMES
from udfs.summary.themes import Clustering, themes_by_label
from udfs.summary.weights import weigh
from udfs.vocabulary.tables import CONCEPTS

GRAPHML = "summary.graphml"
FEW_STATEMENTS = 10
TINY_TOPIC = 50  # citations; it keeps even what they say in the same words
PRINTED_PMIDS = 2


def run(context: Context, settings: Settings) -> Result:
    method, metapredications = settings.resolved(), _metapredications(settings)
    sources = evidence.chosen_sources(context.store, settings.sources)
    if NATIVE in sources:
        context.refresh(MENTIONS)
    reader = TopicReader.of(context, resolve_topic(context, settings), sources)

    with context.step(f"Building the graph of {reader.topic.citations:,} citations"):
        condensed = condense(reader, _described(context, sources), metapredications, settings)
    with context.step("Finding themes"):
        own_labels = bool(settings.metapredications or settings.predicate_groups) or not method.focus
        labels = [*metapredications.labels, Section.SUBJECTS] if own_labels else list(Section)
        ranked, left_out = most_cited_first(condensed.statements), list[Statement]()
        if method.focus:
            ranked, left_out = _focus(reader, condensed, own_labels, settings.concepts)
        clustering, themes = None, themes_by_label(ranked, left_out, labels)
        if method.grouping == "cliques":
            clustering = Clustering.of([each for each in ranked if each.predicate != STUDIED_WITH], method)
            themes = clustering.themes(method) if clustering else []
    with context.step("Gathering the evidence"):
        chosen = sorted({statement for theme in themes for statement in theme.statements})
        quotations = quotations_that_fit(len(chosen))
        support = reader.support(chosen, condensed.leading, quotations) if chosen else {}
        if method.focus and condensed.cutoffs.min_citations > 1 and reader.topic.citations > TINY_TOPIC:
            support = {statement: each for statement, each in support.items() if not is_echo(each)}
        themes = [
            replace(theme, statements=tuple(kept)) for theme in themes if (kept := recounted(theme.statements, support))
        ]
        if method.grouping == "cliques":
            themes.sort(key=lambda theme: (-len(asserting(theme.statements, support)), theme.statements))
        summary = Summary.of(themes, condensed.concepts, support, reader.study_kinds(asserting(support, support)))
        agreement, agreement_by_theme = _mesh_agreement(reader, summary)

    _warn(context, settings, condensed, clustering, summary)
    terms = context.store.read(CONCEPTS, names.COLUMNS)
    worth = {statement: summary.worth(statement) for statement in recounted(ranked, support)}
    opening = overview(worth, labels, _named_for_prose(summary, terms), condensed.attention)
    validity = validities(themes) if clustering else [Validity(None, None, None)] * len(themes)
    tables = {SUMMARY: summary.statement_rows(), THEMES: summary.theme_rows(validity, agreement_by_theme)}
    quality = compare_with_baseline(themes, clustering, method) | {"mesh_agreement": agreement}
    used: dict[str, Any] = {
        "sources": sources,
        **method._asdict(),
        **condensed.cutoffs._asdict(),
        "selected_statements": len(ranked),
        "cliques": len(clustering.cliques) if clustering else 0,
    }
    sentences = [_with_pmids(sentence, summary) for sentence in opening]
    return Result(
        tables=tables,
        counts={
            "citations": reader.topic.citations,
            "citations_in_summary": summary.citations,
            "themes": len(summary.themes),
            "concepts": len(summary.concepts),
            "statements": len(summary.support),
        },
        details={"topic": reader.topic.description, "overview": sentences, "used": used, "quality": quality},
        text="\n".join([*sentences, "", *(f"{theme.number:>3}. {theme.title}" for theme in summary.themes)]).strip(
            "\n"
        ),
        report=render(
            reader, settings, summary, opening, condensed.concepts, terms, clustering, tables[THEMES], used, quality
        ),
        files={GRAPHML: summary.graphml()},
        graph=lambda: condensed.graph(context.session),
    )


def _focus(reader: TopicReader, condensed: Condensed, own_labels: bool, concepts: int) -> Focus:
    least, described, attention = condensed.cutoffs.min_citations, condensed.concepts, condensed.attention
    labelled = in_sections(condensed.statements, described, attention, own_labels)
    predications = reader.weighed_predications(labelled, condensed.leading)
    candidates = pooled(without_doubtful_uses(labelled, described, predications, least), described, attention, least)
    weighed = weigh(candidates, predications, reader.about, reader.study_kinds(np.unique(predications["pmid"])))
    weighed = credible(without_double_counts(weighed, labelled, least), described, least)
    return focus(weighed, described, attention, reader.about, concepts)


def _metapredications(settings: Settings) -> Metapredications:
    groups, patterns = PREDICATE_GROUPS, PATTERNS
    if settings.predicate_groups:
        groups = parse_file(settings.predicate_groups, parse_predicate_groups)
    if settings.metapredications:
        patterns = parse_file(settings.metapredications, lambda text: parse_patterns(text, groups))
    return Metapredications(groups, patterns)


def _described(context: Context, sources: Sequence[Source]) -> pa.Table:
    """A gene goes by its protein's heading, since "tau Proteins" tells more readers more than "MAPT" does."""
    described = evidence.describe_concepts(context, sources)
    vocabulary = context.store.read(CONCEPTS, ["id", "heading", "drug", "parents", "tree_numbers"])
    known = vocabulary.take(pc.index_in(described["id"], vocabulary["id"]))
    is_gene = pc.equal(described["group"], "gene")
    name = pc.if_else(is_gene, pc.coalesce(known["heading"], described["name"]), described["name"])
    return with_columns(described, name=name, **{each: known[each] for each in ("drug", "parents", "tree_numbers")})


def _named_for_prose(summary: Summary, terms: pa.Table) -> dict[str, SummaryConcept]:
    concepts = dict(summary.concepts)
    for row in terms.filter(pc.field("id").isin(pa.array(list(concepts), pa.string()))).to_pylist():
        concept = concepts[row["id"]]
        concepts[concept.id] = concept._replace(name=name_in_prose(concept.name, row["name"], row["terms"]))
    return concepts


def _mesh_agreement(reader: TopicReader, summary: Summary) -> tuple[float | None, list[float | None]]:
    """None where the headings had a part in making the summary, since agreeing with them would then prove nothing."""
    if INDEXING in reader.sources:
        return None, [None] * len(summary.themes)
    rows = reader.vocabulary.filter(pc.field("id").isin(pa.array(list(summary.concepts), pa.string())))
    merged = {row["id"]: row["merged_ids"] for row in rows.select(["id", "merged_ids"]).to_pylist()}
    headings = reader.major_headings([theme.pmids for theme in summary.themes])
    return mesh_agreement([theme.concepts for theme in summary.themes], headings, merged)


def _with_pmids(sentence: Sentence, summary: Summary) -> str:
    def written(part: str | StatementWords) -> str:
        if isinstance(part, str):
            return part
        support = summary.support[part.statement]
        quoted = [*support.asserting.quotations[:PRINTED_PMIDS], *support.denying.quotations[:1]]
        return f"{part.words} [{', '.join(str(quotation.pmid) for quotation in quoted)}]"

    return "".join(map(written, sentence))


def _warn(
    context: Context, settings: Settings, condensed: Condensed, clustering: Clustering | None, summary: Summary
) -> None:
    cutoffs = condensed.cutoffs
    stated = sum(statement.predicate != STUDIED_WITH for statement in summary.support)
    if not summary.themes:
        strict = settings.method == "paper" or cutoffs.min_degree > 1 or cutoffs.min_citations > 1
        context.notice(
            f"There is too little evidence for a summary: {cutoffs.frequent_statements:,} statements pass the "
            f"cut-offs, and they form no theme. Widen the topic{', or loosen the cut-offs' if strict else ''}."
        )
    elif settings.method == "adaptive" and stated < min(FEW_STATEMENTS, settings.concepts / 2):
        context.notice(f"There is too little evidence for a full summary: this one states {stated} relations.")
    if clustering and clustering.too_dense:
        context.notice(
            f"The graph has too many cliques to search, so its {clustering.too_dense:,} least cited statements are "
            "left out. Raise `min_citations` or `min_degree` to choose for yourself."
        )
    if cutoffs.frequent_statements > MAX_CANDIDATES and not settings.resolved().focus:
        context.notice(
            f"{cutoffs.frequent_statements:,} statements pass the cut-offs. The {MAX_CANDIDATES:,} most cited are used."
        )
