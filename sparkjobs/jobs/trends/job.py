from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.trends.report import report
from sparkjobs.jobs.trends.settings import Settings
from sparkjobs.reports.findings.page import worded
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.quoting import names_of, quote_concepts, quote_triples
from sparkjobs.runtime.result import Result
from sparkjobs.runtime.topics import resolve_topic
from sparkjobs.spark.distributed import Distributed
from sparkjobs.stages import evidence
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.stages.registry import EDGES
from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from udfs.arrays import Mask, to_numpy, whole
from udfs.errors import InputError
from udfs.graph.tables import PREDICATION_EDGES
from udfs.graph.triples import PREDICATION_COLUMNS
from udfs.graph.vertices import look_up
from udfs.imports.sources import Source
from udfs.interchange.flat import flat_csv
from udfs.knowledge import trends
from udfs.knowledge.groups import in_groups
from udfs.knowledge.tables import TRENDS
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.query.findings import BETWEEN_PARTS
from udfs.schema import INT, LONG, TEXT, conform, with_columns
from udfs.vocabulary.tables import CONCEPTS

YEARS = pa.schema({"year": INT, "citations": LONG})


class Listable(NamedTuple):
    barred: pa.Array
    """The generic concepts, and ISA, since to say what a thing is is no finding."""
    sought: pa.Array | None

    def among(self, periods: pa.Table) -> pa.Table:
        parts = pc.split_pattern(periods["id"], BETWEEN_PARTS)

        def has_one_of(wanted: pa.Array) -> Mask:
            rows = pc.list_parent_indices(parts).filter(pc.is_in(pc.list_flatten(parts), wanted))
            return np.isin(np.arange(len(periods)), to_numpy(rows))

        return periods.filter(~has_one_of(self.barred) & (self.sought is None or has_one_of(self.sought)))


def run(context: Context, settings: Settings) -> Result:
    context.store.require_vocabulary()
    topic, sources = resolve_topic(context, settings), evidence.chosen_sources(context.store, settings.sources)
    years = _citations_by_year(context, topic)
    recent = sum(count for year, count in years.items() if year >= settings.since)
    if recent in (0, sum(years.values())):
        span = f"from {min(years)} to {max(years)}" if years else "of no known year"
        raise InputError(
            f"since: there must be citations both before {settings.since} and from then on. These are {span}."
        )
    described = evidence.describe_concepts(context, sources)
    listable = _listable(context, described, settings)

    with context.step("Counting concepts by year"):
        mentions = context.scan({MENTIONS: ["concept_id"], CITATIONS: ["year"]}, topic, light=True)
        counts = mentions.map(
            lambda batch: trends.mentions_by_year(batch[MENTIONS], batch[CITATIONS]["year"]), trends.YEARLY
        )
        concepts, concept_years = _judge(counts, listable, settings)
    with context.step("Counting statements by year"):
        statements, statement_years = _judge(_statements_by_year(context, topic, sources), listable, settings)
    table = _ranked(concepts, statements, described)
    with context.step("Reading the sentences"):
        quotations = {
            period: _quote(context, _period(context, topic, settings.since, period), sources, table, period, settings)
            for period in ("before", "after")
        }
    yearly = pa.concat_tables([concept_years, statement_years])
    spaced = with_columns(table, id=pc.replace_substring(table["id"], BETWEEN_PARTS, " "))
    return Result(
        tables={TRENDS: spaced},
        counts={"citations_before": sum(years.values()) - recent, "citations_after": recent, "trends": len(table)},
        files={"trends.csv": flat_csv([spaced], TRENDS)},
        report=report(context, topic, settings, years, table, yearly, quotations),
    )


def _listable(context: Context, described: pa.Table, settings: Settings) -> Listable:
    barred = pa.array([*described.filter(pc.field("generic"))["id"].to_pylist(), "ISA"])
    if not settings.groups:
        return Listable(barred, None)
    drug = look_up(described["id"], context.store.read(CONCEPTS, ["id", "drug"]), "drug")
    return Listable(
        barred, whole(described["id"].filter(in_groups(with_columns(described, drug=drug), settings.groups)))
    )


def _citations_by_year(context: Context, topic: Topic) -> dict[int, int]:
    def count(years: pa.ChunkedArray) -> pa.Table:
        return pa.table(pc.value_counts(years.drop_null()).flatten(), schema=YEARS)

    scan = context.scan({CITATIONS: ["year"]}, topic, light=True)
    counts = scan.map(lambda batch: count(batch[CITATIONS]["year"]), YEARS).aggregate({"citations": "sum"}).collect()
    return dict(sorted(zip(*counts.to_pydict().values(), strict=True)))


def _period(context: Context, topic: Topic, since: int, period: str) -> Topic:
    def is_within(batch: Batch) -> Mask:
        compare = pc.less if period == "before" else pc.greater_equal
        return to_numpy(compare(batch[CITATIONS]["year"], since).fill_null(False))

    return context.scan({CITATIONS: ["year"]}, topic, light=True).choose(topic.description, is_within)


def _quote(
    context: Context, topic: Topic, sources: Sequence[Source], table: pa.Table, period: str, settings: Settings
) -> pa.Table:
    concepts = table.filter((pc.field("kind") == "concept") & (pc.field(period) > 0))["id"].to_pylist()
    triples = table.filter(pc.field("kind") == "statement")["id"].to_pylist()
    of_concepts = quote_concepts(context, topic, concepts, settings.quoted_records)
    return pa.concat_tables([of_concepts, quote_triples(context, topic, sources, triples, settings.quoted_records)])


def _statements_by_year(context: Context, topic: Topic, sources: Sequence[Source]) -> Distributed:
    store = context.store
    is_the_graphs = set(sources) == set(evidence.chosen_sources(store, stored_parameters(store).sources))
    if is_the_graphs and topic.chosen is None and not topic.retracted and EDGES.is_current(store):
        columns = [*PREDICATION_EDGES.key, "years", "citations_by_year", "negated_by_year"]
        return context.dataset(PREDICATION_EDGES, columns).map(trends.edges_by_year, trends.YEARLY)
    rows = evidence.predications(context, topic, sources, PREDICATION_COLUMNS)
    return rows.map(trends.statements_by_year, trends.YEARLY)


def _judge(counts: Distributed, listable: Listable, settings: Settings) -> tuple[pa.Table, pa.Table]:
    """The trends, and their counts by year."""
    sums = dict.fromkeys(trends.PERIODS.names[1:], "sum")
    with counts.aggregate({"citations": "sum", "denials": "sum"}, counts.seconds).cached(counts.seconds) as yearly:
        periods = yearly.map(partial(trends.by_period, since=settings.since), trends.PERIODS)
        totals = periods.map(lambda rows: [to_numpy(rows[name]).sum() for name in ("before", "after")]).gather()
        before, after = np.sum([[0, 0], *totals], axis=0)
        judge = partial(trends.judge, share_after=(after + 0.5) / (before + after + 1), most=settings.top)
        judged = periods.aggregate(sums, counts.seconds).map(lambda rows: judge(listable.among(rows)), trends.JUDGED)
        found = trends.most_surprising(judged.collect(), settings.top)
        ids = found["id"].combine_chunks()
        return found, yearly.map(lambda rows: rows.filter(pc.is_in(rows["id"], ids)), trends.YEARLY).collect()


def _ranked(concepts: pa.Table, statements: pa.Table, described: pa.Table) -> pa.Table:
    triples = [key.split(BETWEEN_PARTS) for key in statements["id"].to_pylist()]
    subjects, objects = (names_of(described, pa.array([t[end] for t in triples], TEXT)).to_pylist() for end in (0, -1))
    wordings = [
        worded(subject, triple[1], target) for subject, triple, target in zip(subjects, triples, objects, strict=True)
    ]
    named = [
        with_columns(concepts, name=names_of(described, concepts["id"]), kind=pa.repeat("concept", len(concepts))),
        with_columns(statements, name=pa.array(wordings, TEXT), kind=pa.repeat("statement", len(statements))),
    ]
    rows = pa.concat_tables(named).sort_by([("surprise", "descending"), ("id", "ascending")])
    return conform(with_columns(rows, rank=np.arange(len(rows)) + 1), TRENDS.schema)
