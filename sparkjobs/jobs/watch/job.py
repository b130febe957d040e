from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.watch.settings import Settings
from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, findings_report, worded
from sparkjobs.runtime.concepts import concept_finder
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.quoting import names_of
from sparkjobs.runtime.result import Result
from sparkjobs.stages import evidence
from sparkjobs.store.changes import changes_since, first_run_since
from udfs.arrays import Mask, to_numpy
from udfs.imports.sources import OWN_SOURCES
from udfs.index.arguments import TRIPLE
from udfs.interchange.flat import flat_csv
from udfs.knowledge import quotations
from udfs.knowledge.tables import NEWS
from udfs.medline.tables import CHANGES
from udfs.query.findings import BETWEEN_PARTS, Pattern, watched_patterns
from udfs.schema import TEXT, conform, with_columns

MOST_CITATIONS = 1_000_000
MOST_SHOWN = 500
NEWS_OF = {quotations.FOR: "added", quotations.AGAINST: "denied", quotations.TESTING: "tested"}
GLOSSARY = {
    "added": "A new or revised citation asserts it.",
    "denied": "A new or revised citation denies it.",
    "tested": "A new or revised citation raises it, and does not settle it.",
    "retracted": "A citation that has it has now been retracted.",
}


def run(context: Context, settings: Settings) -> Result:
    finder, state = concept_finder(context), context.store.state
    patterns = [pattern for typed in settings.watched for pattern in watched_patterns(typed, finder)]
    first_run = first_run_since(state, settings.since or state.run)
    changed = context.scan({}, context.whole_store(retracted=True)).choose(
        "changes", lambda batch: batch.run >= first_run
    )
    if changed.citations > MOST_CITATIONS:
        context.notice(
            f"{changed.citations:,} citations changed, as with a new baseline, which is too many to call news."
        )
        changed = context.scan({}, changed).choose("nothing", lambda batch: np.zeros(len(batch), bool))

    with context.step(f"Reading the statements of {changed.citations:,} changed citations"):
        rows = evidence.predications(
            context, changed, OWN_SOURCES, quotations.PREDICATION_COLUMNS, lambda some: _fits(patterns, some)
        )
        quoted = quotations.latest(
            rows.map(quotations.quote_predications, quotations.QUOTATIONS).collect(), MOST_CITATIONS
        )
        retracted = np.concatenate([np.empty(0, int), *context.scan({}, changed).gather(lambda b: b.pmid[b.retracted])])
    quoted = _with_news(quoted, _last_changes(context, first_run, quoted["pmid"]), retracted)
    news = _named(quoted, evidence.describe_concepts(context, OWN_SOURCES))
    counts = Counter(news["news"].to_pylist())
    runs = f"run {first_run}" + " or later" * (first_run < state.run)
    lede = f"From the {changed.citations:,} citations that changed in {runs}."
    shown = with_columns(quoted, stance=quoted["news"])
    return Result(
        tables={NEWS: news},
        counts={"changed_citations": changed.citations, **{kind: counts[kind] for kind in GLOSSARY}},
        files={"news.csv": flat_csv([news], NEWS)},
        report=findings_report(
            context, "watch", "; ".join(settings.watched), lede, _lists(news), shown, GLOSSARY, MOST_CITATIONS
        ),
    )


def _fits(patterns: list[Pattern], rows: pa.Table) -> Mask:
    def fits(pattern: Pattern) -> Mask:
        parts = zip(TRIPLE, pattern, strict=True)
        return np.all([to_numpy(pc.equal(rows[name], value)) for name, value in parts if value], axis=0)

    return np.any(list(map(fits, patterns)), axis=0)


def _last_changes(context: Context, first_run: int, pmids: pa.ChunkedArray) -> pa.Array:
    """What happened to each citation: a retraction if there was one, and else the earliest change."""
    wanted = pc.field("pmid").isin(pmids.combine_chunks())
    found = changes_since(context, first_run).map(lambda rows: rows.filter(wanted), CHANGES.schema).collect()
    found = with_columns(found, later=pc.not_equal(found["change"], "retracted"))
    found = found.sort_by([("later", "ascending"), ("run", "ascending")])
    return found["change"].take(pc.index_in(pmids, found["pmid"].combine_chunks())).combine_chunks()


def _with_news(quoted: pa.Table, change: pa.Array, retracted: np.ndarray) -> pa.Table:
    """Leaves out citations that were retracted earlier or arrived retracted: they never counted as evidence."""
    by_stance = pa.array([NEWS_OF[stance] for stance in quoted["stance"].to_pylist()], TEXT)
    is_retraction = pc.equal(change, "retracted").fill_null(False)
    rows = with_columns(quoted, change=change, news=pc.if_else(is_retraction, "retracted", by_stance))
    return rows.filter(to_numpy(is_retraction) | ~np.isin(to_numpy(quoted["pmid"]), retracted))


def _named(quoted: pa.Table, described: pa.Table) -> pa.Table:
    parts = pc.split_pattern(quoted["key"], BETWEEN_PARTS)
    subject, predicate, target = (pc.list_element(parts, place) for place in range(3))
    triple = {"subject_id": subject, "predicate": predicate, "object_id": target}
    names = {"subject_name": names_of(described, subject), "object_name": names_of(described, target)}
    return conform(with_columns(quoted, **triple, **names), NEWS.schema)


def _lists(news: pa.Table) -> dict[str, list[FindingEntry]]:
    triple = ["news", "subject_id", "subject_name", "predicate", "object_id", "object_name"]
    grouped = news.group_by(triple, use_threads=False).aggregate([("pmid", "distinct")]).to_pylist()
    grouped.sort(key=lambda row: -len(row["pmid_distinct"]))
    kinds = ("retracted", "denied", "added", "tested")
    return {kind.capitalize(): [_entry(row) for row in grouped if row["news"] == kind][:MOST_SHOWN] for kind in kinds}


def _entry(row: dict[str, Any]) -> FindingEntry:
    key, pmids = BETWEEN_PARTS.join(row[part] for part in TRIPLE), row["pmid_distinct"]
    return FindingEntry(
        worded(row["subject_name"], row["predicate"], row["object_name"]),
        [row["subject_id"], row["object_id"]],
        f"{len(pmids):,}",
        [EvidenceCount(row["news"].capitalize(), len(pmids), key, row["news"], pmids)],
    )
