from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from sparkjobs.jobs.about.settings import Settings
from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, counted, findings_report
from sparkjobs.reports.findings.statements import statement_entry, statement_key
from sparkjobs.runtime.context import Context

SHOWN_STATEMENTS, SHOWN_COMPANIONS = 600, 100
SHOWN_NAMES = 4
PREDICATES_BY_LIST = {
    "Treatment": ("TREATS", "PREVENTS"),
    "Causes and harms": ("CAUSES", "PREDISPOSES", "COMPLICATES"),
    "Mechanism": ("INHIBITS", "STIMULATES", "INTERACTS_WITH", "AFFECTS", "DISRUPTS", "AUGMENTS", "PRODUCES"),
    "Associations": ("ASSOCIATED_WITH", "COEXISTS_WITH", "POSITIVELY_CORRELATES_WITH", "NEGATIVELY_CORRELATES_WITH"),
    "Diagnosis": ("DIAGNOSES", "MEASURES"),
}
LIST_OF = {predicate: kind for kind, predicates in PREDICATES_BY_LIST.items() for predicate in predicates}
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
    """Those that merely mention it have its name as their key."""
    effects: Mapping[str, Sequence[str]]
    """Of a variant: what it is said to change, such as the dose, by the key of each triple."""


def report(context: Context, known: Known, settings: Settings, concepts: pa.Table) -> str:
    lists: dict[str, list[FindingEntry]] = defaultdict(list, {kind: [] for kind in PREDICATES_BY_LIST})
    for row in known.shown.to_pylist():
        lists[LIST_OF.get(row["predicate"], "Other statements")].append(_statement(row, known.effects))
    lists["In the same sentences"] = list(map(_companion, known.companions.to_pylist()))
    others = _other_names(known)
    if known.citations:
        mentions = EvidenceCount("Mentioned", known.citations, known.name)
        remark = f"Other names: {'; '.join(others)}." * bool(others)
        lists["Names and mentions"] = [FindingEntry(known.name, [], f"{known.citations:,}", [mentions], remark)]
    lede, records = _lede(known, settings, others), settings.quoted_records
    return findings_report(
        context, "what is known", known.name, lede, lists, known.quotations, GLOSSARY, records, concepts
    )


def _other_names(known: Known) -> list[str]:
    by_words: dict[frozenset[str], str] = {}  # MeSH has "Hydrochloride, Metformin" after "Metformin Hydrochloride"
    for term in known.name, *known.terms:
        by_words.setdefault(frozenset(term.lower().replace(",", " ").split()), term)
    return list(by_words.values())[1:]


def _lede(known: Known, settings: Settings, others: list[str]) -> str:
    who = "It" if len(known.ids) == 1 else f"It, or one of its {counted(len(known.ids) - 1, 'narrower concept')},"
    where = f" of the topic {settings.query}" if settings.query else " of your list" * bool(settings.pmids)
    shortest, total, shown = sorted(others, key=len)[:SHOWN_NAMES], len(known.statements), len(known.shown)
    sentences = [
        f"{who} is mentioned in {counted(known.citations, 'citation')}{where}.",
        f"Its other names include {'; '.join(shortest)}." * bool(others),
        f"statements.csv has {total - shown:,} more statements, which are generic or less cited." * (shown < total),
    ]
    return " ".join(filter(None, sentences))


def _statement(row: dict[str, Any], effects: Mapping[str, Sequence[str]]) -> FindingEntry:
    entry, changed = statement_entry(row), ", ".join(effects.get(statement_key(row), ()))
    return entry._replace(remark=f"It is said to change the drug's {changed}. {entry.remark}") if changed else entry


def _companion(row: dict[str, Any]) -> FindingEntry:
    evidence = EvidenceCount("In one sentence", row["citations"], row["id"])
    remark = f"That is {row['lift']:,.1f} times as often as chance would put it in these citations."
    return FindingEntry(row["name"], [row["id"]], f"{row['citations']:,}", [evidence], remark)
