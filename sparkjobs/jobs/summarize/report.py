"""What the report's page is given."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from sparkjobs.jobs.summarize.reading import TopicReader
from sparkjobs.jobs.summarize.settings import Settings
from sparkjobs.reports.names import concept_names
from sparkjobs.reports.page import render_report
from udfs.summary.icicle import Cluster, Row
from udfs.summary.overview import Sentence, is_disputed
from udfs.summary.statements import THERAPEUTIC, Statement, StatementEvidence, SummaryConcept
from udfs.summary.summary import NamedTheme, Summary
from udfs.summary.themes import Clustering

# With the longest sentences and titles, these keep the page within its limit on size.
MAX_QUOTATIONS = 25
QUOTATIONS_FOR_EACH_STANCE = 2_000
MAX_LISTED_STATEMENTS = 2_000
MAX_PMIDS = 300_000
MAX_NAMED_LEFT_OUT = 50

GLOSSARY = {
    "against": "Citations that deny the statement, such as trials that found no effect.",
    "tested": "Citations that give the statement only as an aim, a question, a hypothesis or others' belief.",
    "indexing": "The MeSH headings that NLM gave a citation. They say what it studied, not what it found.",
    "studied with": "Both are subjects of the same citations: by their starred headings, or else their text.",
    "cliques": "Sets of concepts that are all related to one another.",
}
_PHRASES = {
    "ISA": "is a kind of",
    "LOCATION_OF": "is a site of",
    "PREDISPOSES": "predisposes to",
    "MANIFESTATION_OF": "is a manifestation of",
    "SAME_AS": "is the same as",
}
_NEEDS_IS = ("PART_OF", "ASSOCIATED_WITH", "COMPARED_WITH", "HIGHER_THAN", "LOWER_THAN", "METHOD_OF", "STUDIED_WITH")
_END_OF_HEAD = re.compile(r",| in | of ")
_PLURAL_ENDING = re.compile(r"(?<![aisu])(?<!ete)s$")  # "Receptors, Estrogen", but not "Sepsis" or "Diabetes"


def quotations_that_fit(statements: int) -> int:
    return max(1, min(MAX_QUOTATIONS, QUOTATIONS_FOR_EACH_STANCE // max(statements, 1)))


def render(
    reader: TopicReader,
    settings: Settings,
    summary: Summary,
    opening: Sequence[Sentence],
    candidate_concepts: Mapping[str, SummaryConcept],
    terms: pa.Table,
    clustering: Clustering | None,
    theme_rows: pa.Table,
    used: Mapping[str, Any],
    quality: Mapping[str, Any],
) -> str:
    place = {concept: number for number, concept in enumerate(summary.concepts)}
    room = MAX_LISTED_STATEMENTS // max(len(summary.themes), 1)
    listed = list(dict.fromkeys(each for named in summary.themes for each in named.statements[:room]))
    number = {statement: index for index, statement in enumerate(listed)}
    evidence = [each for statement in listed for each in summary.support[statement]]
    most_pmids = _longest_list_that_fits([len(each.pmids) for each in evidence])
    quoted = [quotation.pmid for each in evidence for quotation in each.quotations]
    other_names = concept_names(reader.context, list(place), terms)
    labels = Counter(named.theme.label for named in summary.themes)
    data = {
        "concepts": [
            {"id": each.id, "name": each.name, "group": each.group, "names": other_names.get(each.id, [])}
            for each in summary.concepts.values()
        ],
        "statements": [_statement(statement, summary, place, most_pmids) for statement in listed],
        "themes": [
            _theme(named, number, candidate_concepts)
            | {"short_title": named.title if labels[named.theme.label] > 1 else named.theme.label}
            for named in summary.themes
        ],
        "overview": [
            [part if isinstance(part, str) else [part.words, number.get(part.statement)] for part in sentence]
            for sentence in opening
        ],
        "citations": reader.references(set(quoted)),
        "icicle": _icicle(clustering, summary, place) if clustering else None,
    }
    topic = reader.topic
    return render_report(
        reader.context,
        __package__,
        settings.title or settings.query or topic.description[:1].upper() + topic.description[1:],
        data,
        pmids=[*quoted, *(pmid for each in evidence for pmid in each.pmids[-most_pmids:].tolist())],
        glossary=GLOSSARY,
        titled=bool(settings.title),
        topic=topic,
        summary=summary,
        themes=theme_rows.to_pylist(),
        used=used,
        quality=quality,
    )


def _longest_list_that_fits(lengths: Sequence[int]) -> int:
    longest = max([1, *lengths])
    while sum(min(length, longest) for length in lengths) > MAX_PMIDS:
        longest = longest * 9 // 10
    return longest


def _theme(
    named: NamedTheme, number: Mapping[Statement, int], concepts: Mapping[str, SummaryConcept]
) -> dict[str, Any]:
    listed, left_out = [each for each in named.statements if each in number], named.theme.left_out
    return {
        "number": named.number,
        "label": named.theme.label,
        "title": named.title,
        "citations": len(named.pmids),
        "statements": [{"number": number[each], "is_member": each in named.class_of} for each in listed],
        "unlisted": len(named.statements) - len(listed),
        "left_out": len(left_out),
        "named_left_out": [[_wording(each, concepts), each.citations] for each in left_out[:MAX_NAMED_LEFT_OUT]],
    }


def _statement(statement: Statement, summary: Summary, place: Mapping[str, int], most_pmids: int) -> dict[str, Any]:
    def shown(evidence: StatementEvidence) -> dict[str, Any]:
        return {
            "citations": len(evidence.pmids),
            "indexed_only": evidence.indexed_only,
            "pmids": evidence.pmids[::-1][:most_pmids].tolist(),
            "quotations": [quotation._asdict() for quotation in evidence.quotations],
        }

    phrase = _verb(statement, summary.concepts[statement.subject].name)
    return {
        "subject": place[statement.subject],
        "predicate": statement.predicate,
        "object": place[statement.object],
        "narrower": summary.narrower[statement],
        "verb": statement.predicate.lower().replace("_", " ") if statement.citations else phrase,
        "phrase": phrase,
        "citations": statement.citations,
        "disputed": is_disputed(statement),
        "first_year": statement.first_year,
        "last_year": statement.last_year,
        "studies": summary.studies[statement],
        **{stance: shown(evidence) for stance, evidence in summary.support[statement]._asdict().items()},
    }


def _verb(statement: Statement, subject: str) -> str:
    """It agrees with the subject's name. A statement that no citation asserts must not read as a fact.

    >>> [_verb(Statement("a", "TREATS", "b"), name) for name in ("Antibodies, Monoclonal", "Tacrolimus")]
    ['treat', 'treats']
    >>> _verb(Statement("a", "TREATS", "b", citations=0), "Estrogens")
    'were tested for'
    """
    verb = statement.predicate.lower().replace("_", " ")
    phrase = _PHRASES.get(statement.predicate, f"is {verb}" if statement.predicate in _NEEDS_IS else verb)
    if not statement.citations:
        phrase = "was tested for" if statement.predicate in THERAPEUTIC else f"{phrase} (denied)"
    first, space, rest = phrase.partition(" ")
    if _PLURAL_ENDING.search(_END_OF_HEAD.split(subject)[0]):
        first = {"is": "are", "was": "were"}.get(first, first.removesuffix("s"))
    return first + space + rest


def _wording(statement: Statement, concepts: Mapping[str, SummaryConcept]) -> str:
    subject = concepts[statement.subject].name
    return f"{subject} {_verb(statement, subject)} {concepts[statement.object].name}"


def _icicle(clustering: Clustering, summary: Summary, place: Mapping[str, int]) -> dict[str, Any]:
    """Each cluster is one block, from the row in which it forms until that in which it merges."""
    rows = clustering.icicle.rows
    [order] = rows[-1]
    column = {clique: number for number, clique in enumerate(order)}
    theme_of = {clique: named.number for named in summary.themes for clique in named.theme.cluster}
    lives: dict[Cluster, list[int]] = {}
    apart: Row = [(clique,) for clique in order]
    for number, row in enumerate([apart, *rows], -1):
        for cluster in row:
            lives.setdefault(cluster, []).append(number)

    def block(cluster: Cluster, life: list[int]) -> dict[str, Any]:
        themes = {theme_of.get(clique) for clique in cluster}
        return {
            "start": column[cluster[0]],
            "size": len(cluster),
            "from": life[0],
            "until": life[-1] + 1,
            "label": clustering.label(cluster),
            "theme": themes.pop() if len(themes) == 1 else None,
        }

    return {
        "cliques": [[place[concept] for concept in clustering.cliques[clique].concepts] for clique in order],
        "rows": len(rows),
        "clusters": [block(cluster, life) for cluster, life in lives.items()],
        "marks": [
            {"row": clustering.semantic_row, "name": "The paper's rule"},
            {"row": clustering.silhouette_row, "name": "Best silhouette"},
        ],
    }
