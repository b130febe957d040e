"""A row of `statements` as a finding on the page."""

from typing import Any

from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, worded
from udfs.knowledge.quotations import AGAINST, FOR, TESTING
from udfs.knowledge.tables import STATEMENTS
from udfs.query.findings import BETWEEN_PARTS

SAVED_PMIDS = 500


def statement_key(row: dict[str, Any]) -> str:
    return BETWEEN_PARTS.join(row[name] for name in STATEMENTS.key)


def statement_entry(row: dict[str, Any]) -> FindingEntry:
    """Its evidence is for it, against it and only testing it, in that order."""
    key = statement_key(row)
    counts = {"for": row["citations"], "against": row["negated_citations"], "testing": row["hedged_citations"]}
    years = " to ".join(map(str, dict.fromkeys(filter(None, [row["first_year"], row["last_year"]]))))
    kinds = ", ".join(f"{each['kind'].replace('_', ' ')} {each['citations']:,}" for each in row["studies"])
    remarks = [
        f"Asserted {'from' if ' to ' in years else 'in'} {years}." * bool(years),
        f"By kind of study: {kinds}." * bool(kinds),
    ]
    return FindingEntry(
        worded(row["subject_name"], row["predicate"], row["object_name"]),
        [row["subject_id"], row["object_id"]],
        ", ".join(f"{count:,} {stance}" for stance, count in counts.items() if count),
        [
            EvidenceCount("For", row["citations"], key, FOR, row["pmids"][:SAVED_PMIDS]),
            EvidenceCount("Against", row["negated_citations"], key, AGAINST, row["negated_pmids"][:SAVED_PMIDS]),
            EvidenceCount("Only testing", row["hedged_citations"], key, TESTING, row["hedged_pmids"][:SAVED_PMIDS]),
        ],
        " ".join(filter(None, remarks)),
    )
