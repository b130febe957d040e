from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, counted, findings_report, worded
from sparkjobs.runtime.context import Context
from udfs.errors import NAMES_SHOWN
from udfs.knowledge.news import ADDED, DENIED, RETRACTED, TESTED, WITHDRAWN
from udfs.knowledge.quotations import AGAINST, FOR, TESTING
from udfs.schema import with_columns

MOST_SHOWN, SAVED_RECORDS = 500, 1_000_000
GLOSSARY = {
    RETRACTED: "A citation that had it has now been retracted.",
    DENIED: "A citation denies it, and did not before.",
    ADDED: "A citation asserts it, and did not before.",
    TESTED: "A citation raises it without settling it, and did not before.",
    WITHDRAWN: "A citation that had it has been deleted, or revised so that it no longer does.",
}
VERBS = {FOR: "asserted", AGAINST: "denied", TESTING: "tested"}


def report(context: Context, entries: Sequence[str], first_run: int, changed: int, news: pa.Table) -> str:
    telling = news.filter(~pc.field("generic"))
    by_triple: dict[str, dict[str, list[dict[str, Any]]]] = {kind: defaultdict(list) for kind in GLOSSARY}
    for row in telling.to_pylist():
        by_triple[row["news"]][row["key"]].append(row)
    lists = {
        kind.capitalize(): [_entry(rows) for rows in sorted(triples.values(), key=_importance)[:MOST_SHOWN]]
        for kind, triples in by_triple.items()
    }
    days = context.store.state.run_dates[first_run - 1 :]
    when = f"on {days[0]} (run {first_run})" + " or later" * (len(days) > 1) if days else "in this time"
    left_out = len(news) - sum(count.citations for listed in lists.values() for e in listed for count in e.evidence)
    lede = f"{counted(changed, 'citation')} changed {when}."
    lede += " None changed what is said of these." * (not len(news))
    lede += f" news.csv has {counted(left_out, 'more row')}, such as generic statements." * bool(left_out)
    title = "; ".join(entries[:NAMES_SHOWN]) + f"; and {len(entries) - NAMES_SHOWN:,} more" * bool(
        entries[NAMES_SHOWN:]
    )
    quotations = with_columns(telling, stance=pc.binary_join_element_wise(telling["stance"], telling["news"], " "))
    return findings_report(context, "watch", title, lede, lists, quotations, GLOSSARY, SAVED_RECORDS)


def _importance(rows: list[dict[str, Any]]) -> tuple[bool, int]:
    return not rows[0]["first"], -len(rows)


def _entry(rows: list[dict[str, Any]]) -> FindingEntry:
    """From the rows of one triple and one kind of news."""
    row, evidence = rows[0], []
    for stance, verb in VERBS.items():
        pmids = [each["pmid"] for each in rows if each["stance"] == stance]
        label = f"Had {verb} it" if row["news"] in (RETRACTED, WITHDRAWN) else f"Newly {verb}"
        evidence.append(EvidenceCount(label, len(pmids), row["key"], f"{stance} {row['news']}", pmids))
    return FindingEntry(
        worded(row["subject_name"], row["predicate"], row["object_name"]),
        [row["subject_id"], row["object_id"]],
        f"{len(rows):,}" + ", a first" * bool(row["first"]),
        evidence,
        "No earlier citation of the store asserts this." * bool(row["first"]),
    )
