from collections import Counter, defaultdict
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.trends.settings import Settings
from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, findings_report
from sparkjobs.runtime.context import Context
from sparkjobs.store.scan import Topic
from udfs.knowledge.quotations import AGAINST, FOR
from udfs.query.findings import BETWEEN_PARTS
from udfs.schema import with_columns

FEWEST_PLOTTED = 0.02  # of the busiest year's citations; a share of fewer is mostly noise
GLOSSARY = {
    "rising": "It has grown at least half as much again as the topic has, and that is unlikely to be chance.",
    "new": "No earlier citation of the topic has it, and at least three recent ones do.",
    "disputed": "Earlier citations asserted it and none denied it, and a recent one denies it.",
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
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for row in yearly.to_pylist():
        counts[row["id"]][row["year"]] = row["citations"]
    plotted = {year: total for year, total in years.items() if total >= FEWEST_PLOTTED * max(years.values())}
    lists: dict[str, list[FindingEntry]] = {
        f"{trend.capitalize()} {kind}s": [] for kind in ("concept", "statement") for trend in GLOSSARY
    }
    for row in trends.to_pylist():
        growth = f" That is {row['growth']:,.1f} times the topic's own growth." if row["growth"] else ""
        verb = "Mentioned" if row["kind"] == "concept" else "Asserted"
        evidence = [
            EvidenceCount(f"Denied since {since}", row["denied_after"], row["id"], f"{AGAINST} after"),
            EvidenceCount(f"{verb} since {since}", row["after"], row["id"], f"{FOR} after"),
            EvidenceCount(f"{verb} before {since}", row["before"], row["id"], f"{FOR} before"),
        ]
        entry = FindingEntry(
            row["name"],
            row["id"].split(BETWEEN_PARTS)[::2],
            f"{row['before']:,}, then {row['after']:,}",
            evidence if row["trend"] == "disputed" else evidence[1:],
            f"{row['before']:,} citations before {since}, and {row['after']:,} from then on.{growth}",
            [(year, counts[row["id"]][year], total) for year, total in plotted.items()],
        )
        lists[f"{row['trend'].capitalize()} {row['kind']}s"].append(entry)
    recent = sum(total for year, total in years.items() if year >= since)
    earlier = sum(years.values()) - recent
    lede = f"The topic is {topic.description}: {earlier:,} citations before {since}, and {recent:,} from then on."
    quotations = pa.concat_tables(
        with_columns(rows, stance=pc.binary_join_element_wise(rows["stance"], period, " "))
        for period, rows in by_period.items()
    )
    return findings_report(
        context, "trends", f"Trends since {since}", lede, lists, quotations, GLOSSARY, settings.quoted_records
    )
