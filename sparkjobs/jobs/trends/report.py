from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.trends.settings import Settings
from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, counted, findings_report
from sparkjobs.runtime.context import Context
from sparkjobs.store.scan import Topic
from udfs.knowledge.quotations import AGAINST, FOR
from udfs.query.findings import BETWEEN_PARTS
from udfs.schema import with_columns

FEWEST_PLOTTED = 0.02  # of the busiest year's citations; a share of fewer is mostly noise
GLOSSARY = {
    "rising": "It has grown at least half as much again as the topic has, and that is unlikely to be chance.",
    "new": "No earlier citation of the topic has it, and at least three recent ones do.",
    "disputed": "Earlier citations mostly asserted it. It is now denied for the first time, or clearly more often.",
}


def report(
    context: Context,
    topic: Topic,
    settings: Settings,
    years: Mapping[int, int],
    trends: pa.Table,
    yearly: pa.Table,
    by_period: Mapping[str, pa.Table],
) -> str:
    since = settings.since
    counts: dict[str, dict[int, tuple[int, int]]] = defaultdict(dict)
    for row in yearly.to_pylist():
        counts[row["id"]][row["year"]] = row["citations"], row["denials"]
    plotted = {year: total for year, total in years.items() if total >= FEWEST_PLOTTED * max(years.values())}
    lists: dict[str, list[FindingEntry]] = {
        f"{trend.capitalize()} {kind}s": [] for kind in ("concept", "statement") for trend in GLOSSARY
    }
    for row in trends.to_pylist():
        by_year = [(year, *counts[row["id"]].get(year, (0, 0)), total) for year, total in plotted.items()]
        entry = _entry(row, since)._replace(by_year=by_year)
        lists[f"{row['trend'].capitalize()} {row['kind']}s"].append(entry)
    recent = sum(total for year, total in years.items() if year >= since)
    earlier = sum(years.values()) - recent
    lede = (
        f"The topic is {topic.description}: {counted(earlier, 'citation')} before {since}, and {recent:,} from then on."
    )
    quotations = pa.concat_tables(
        with_columns(rows, stance=pc.binary_join_element_wise(rows["stance"], period, " "))
        for period, rows in by_period.items()
    )
    title, records = f"Trends since {since}", settings.quoted_records
    return findings_report(context, "trends", title, lede, lists, quotations, GLOSSARY, records, since=since)


def _entry(row: dict[str, Any], since: int) -> FindingEntry:
    verb = "Mentioned" if row["kind"] == "concept" else "Asserted"
    asserted = [
        EvidenceCount(f"{verb} since {since}", row["after"], row["id"], f"{FOR} after"),
        EvidenceCount(f"{verb} before {since}", row["before"], row["id"], f"{FOR} before"),
    ]
    denied = [
        EvidenceCount(f"Denied since {since}", row["denied_after"], row["id"], f"{AGAINST} after"),
        EvidenceCount(f"Denied before {since}", row["denied_before"], row["id"], f"{AGAINST} before"),
    ]
    concepts = row["id"].split(BETWEEN_PARTS)[::2]
    remark = f"{verb} in {counted(row['before'], 'citation')} before {since}, and in {row['after']:,} from then on."
    if row["trend"] == "disputed":
        remark += f" Denied in {row['denied_before']:,}, and then in {row['denied_after']:,}."
        figure = f"now {row['denied_after']:,} against, {row['after']:,} for"
        return FindingEntry(row["name"], concepts, figure, denied + asserted, remark)
    remark += f" That is {row['growth']:,.1f} times the topic's own growth." if row["growth"] else ""
    return FindingEntry(row["name"], concepts, f"{row['before']:,}, then {row['after']:,}", asserted + denied, remark)
