from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, findings_report, worded
from sparkjobs.runtime.context import Context
from udfs.knowledge.quotations import AGAINST, FOR, TESTING
from udfs.knowledge.tables import STATEMENTS
from udfs.query.findings import BETWEEN_PARTS

SHOWN_STATEMENTS, SHOWN_COMPANIONS = 600, 100
SAVED_PMIDS, SHOWN_NAMES = 500, 8
KINDS = {
    "Treatment": ("TREATS", "PREVENTS"),
    "Causes and harms": ("CAUSES", "PREDISPOSES", "COMPLICATES"),
    "Mechanism": ("INHIBITS", "STIMULATES", "INTERACTS_WITH", "AFFECTS", "DISRUPTS", "AUGMENTS", "PRODUCES"),
    "Associations": ("ASSOCIATED_WITH", "COEXISTS_WITH", "POSITIVELY_CORRELATES_WITH", "NEGATIVELY_CORRELATES_WITH"),
    "Diagnosis": ("DIAGNOSES", "MEASURES"),
}
KIND_OF = {predicate: kind for kind, predicates in KINDS.items() for predicate in predicates}
GLOSSARY = {
    "for": "The citation states it as a finding, or NLM's headings imply it.",
    "against": "The citation denies it.",
    "only testing": "The citation raises it as an aim, a question or others' belief, and does not settle it.",
}


class Known(NamedTuple):
    name: str
    terms: Sequence[str]
    ids: Collection[str]
    citations: int
    """Those that mention it."""
    statements: pa.Table
    shown: pa.Table
    """The statements that the page has room for."""
    companions: pa.Table
    quotations: pa.Table


def report(context: Context, known: Known, records: int, concepts: pa.Table) -> str:
    name, terms, ids, citations, statements, shown, companions, quotations = known
    lists: dict[str, list[FindingEntry]] = defaultdict(list, {kind: [] for kind in KINDS})
    for row in shown.to_pylist():
        lists[KIND_OF.get(row["predicate"], "Other statements")].append(_statement(row))
    lists["In the same sentences"] = list(map(_companion, companions.to_pylist()))
    by_words: dict[frozenset[str], str] = {}  # MeSH has "Hydrochloride, Metformin" after "Metformin Hydrochloride"
    for term in name, *terms:
        by_words.setdefault(frozenset(term.lower().replace(",", " ").split()), term)
    others = list(by_words.values())[1:]
    lede = [
        f"{citations:,} citations mention it" + f" or one of {len(ids) - 1:,} narrower concepts" * (len(ids) > 1) + ".",
        f"Other names: {'; '.join(others[:SHOWN_NAMES])}{'; and more in run.json' * (len(others) > SHOWN_NAMES)}."
        * bool(others),
        f"Of {len(statements):,} statements, the page has the {len(shown):,} best supported that are not generic."
        * (len(shown) < len(statements)),
    ]
    return findings_report(
        context, "what is known", name, " ".join(lede), lists, quotations, GLOSSARY, records, concepts
    )


def _statement(row: dict[str, Any]) -> FindingEntry:
    key = BETWEEN_PARTS.join(row[name] for name in STATEMENTS.key)
    counts = {"for": row["citations"], "against": row["negated_citations"], "testing": row["hedged_citations"]}
    years = " to ".join(map(str, dict.fromkeys(filter(None, [row["first_year"], row["last_year"]]))))
    kinds = ", ".join(f"{each['kind'].replace('_', ' ')} {each['citations']:,}" for each in row["studies"])
    return FindingEntry(
        worded(row["subject_name"], row["predicate"], row["object_name"]),
        [row["subject_id"], row["object_id"]],
        ", ".join(f"{count:,} {stance}" for stance, count in counts.items() if count),
        [
            EvidenceCount("For", row["citations"], key, FOR, row["pmids"][:SAVED_PMIDS]),
            EvidenceCount("Against", row["negated_citations"], key, AGAINST, row["negated_pmids"][:SAVED_PMIDS]),
            EvidenceCount("Only testing", row["hedged_citations"], key, TESTING, row["hedged_pmids"][:SAVED_PMIDS]),
        ],
        remark=f"Asserted in {years}. " * bool(years) + f"By kind of study: {kinds}." * bool(kinds),
    )


def _companion(row: dict[str, Any]) -> FindingEntry:
    evidence = EvidenceCount("In one sentence", row["citations"], row["id"])
    remark = f"That is {row['lift']:,.1f} times as often as chance would put it in these citations."
    return FindingEntry(row["name"], [row["id"]], f"{row['citations']:,}", [evidence], remark)
