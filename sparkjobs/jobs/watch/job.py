from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.watch.report import GLOSSARY, report
from sparkjobs.jobs.watch.settings import Settings
from sparkjobs.jobs.watch.update import MOST_CHANGES, Update
from sparkjobs.jobs.watch.watched import Watched
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_predications
from sparkjobs.runtime.result import Result
from sparkjobs.runtime.user_files import parse_file
from sparkjobs.runtime.variants import variant_effects
from sparkjobs.stages import evidence
from sparkjobs.store.changes import first_run_since
from sparkjobs.store.scan import Topic
from udfs.arrays import to_numpy, whole
from udfs.imports.sources import OWN_SOURCES
from udfs.index.arguments import TRIPLE, WithTriple, keys_of
from udfs.interchange.flat import flat_csv
from udfs.interchange.names import ENDS, add_names
from udfs.knowledge.news import ADDED, find_news
from udfs.knowledge.quotations import FOR, PREDICATION_COLUMNS, QUOTATIONS, latest, quote_predications, stances_of
from udfs.knowledge.tables import NEWS
from udfs.knowledge.watch_list import parse_watch_list
from udfs.query.findings import BETWEEN_PARTS
from udfs.schema import TEXT, conform, with_columns


def run(context: Context, settings: Settings) -> Result:
    entries = [*settings.watched, *(parse_file(settings.watch_list, parse_watch_list) if settings.watch_list else ())]
    watched, state = Watched.of(context, entries, settings.narrower), context.store.state
    first_run = first_run_since(state, settings.since or state.run)
    update = Update.since(context, first_run)
    with context.step(f"Comparing what {len(update.changes):,} changed citations say with what they said"):
        before, now = (_said(context, topic, watched) for topic in (update.before, update.now))
        found = find_news(before, now, update.retracted)
    with context.step("Finding the statements that are made for the first time"):
        found = _described(context, with_columns(found, first=_is_first(context, found, before)), update)
    news, counts = conform(found, NEWS.schema), Counter(found["news"].to_pylist())
    return Result(
        tables={NEWS: news},
        counts={"changed_citations": len(update.changes), **{kind: counts[kind] for kind in GLOSSARY}},
        files={"news.csv": flat_csv([news], NEWS)},
        report=report(context, entries, first_run, len(update.changes), found),
    )


def _said(context: Context, topic: Topic, watched: Watched) -> pa.Table:
    """A quotation for each citation, watched triple and stance."""
    rows = evidence.predications(context, topic, OWN_SOURCES, PREDICATION_COLUMNS, watched.in_predications)
    of_variants = quote_predications(variant_effects(context, topic, watched.in_variant_effects))
    return latest(pa.concat_tables([rows.map(quote_predications, QUOTATIONS).collect(), of_variants]), MOST_CHANGES)


def _is_first(context: Context, news: pa.Table, before: pa.Table) -> pa.Array:
    """Whether a triple is asserted now, and never was. Null for a variant's effect, which is not indexed by triple."""
    is_added, has_source = to_numpy(pc.equal(news["news"], ADDED)), to_numpy(news["source"].is_valid())
    added = news.filter(is_added & has_source)
    found = find_predications(
        context, context.whole_store(), OWN_SOURCES, WithTriple(added["key"].unique().to_pylist())
    )
    found = found.filter(pc.equal(stances_of(found), FOR))
    earlier = keys_of(found).filter(pc.invert(pc.is_in(_claims(keys_of(found), found), _claims(added["key"], added))))
    known = pa.concat_arrays([earlier, whole(before.filter(pc.field("stance") == FOR)["key"])])
    return pa.array(np.logical_and(is_added, ~to_numpy(pc.is_in(news["key"], known))), mask=~has_source)


def _claims(keys: pa.Array | pa.ChunkedArray, rows: pa.Table) -> pa.Array:
    return whole(pc.binary_join_element_wise(keys, rows["pmid"].cast(TEXT), " "))


def _described(context: Context, news: pa.Table, update: Update) -> pa.Table:
    parts = pc.split_pattern(news["key"], BETWEEN_PARTS)
    change = update.changes["change"].take(pc.index_in(news["pmid"], whole(update.changes["pmid"])))
    rows = with_columns(news, change=change, **{name: pc.list_element(parts, at) for at, name in enumerate(TRIPLE)})
    rows = add_names(rows, evidence.describe_concepts(context, OWN_SOURCES), ENDS["predications"])
    rows = with_columns(rows, subject_name=pc.coalesce(rows["subject_name"], rows["subject_id"]))
    return rows.sort_by([(name, "ascending") for name in ("generic", "news", "key", "pmid", "stance")])
