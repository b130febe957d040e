"""What is known of a variant: its effects on drugs, the concepts beside it, and the ways in which it is written."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.about.report import SHOWN_COMPANIONS, SHOWN_STATEMENTS, Known
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_marks, with_studies
from sparkjobs.runtime.quoting import QUOTED
from sparkjobs.runtime.variants import AskedVariant, has_variant, variant_effects
from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from udfs.graph.tables import VERTICES
from udfs.index.arguments import keys_of
from udfs.interchange.names import NAMES
from udfs.knowledge.companions import COUNTS, beside, count_citations, strongest
from udfs.knowledge.quotations import MENTION_COLUMNS, QUOTATIONS, latest, quote_mentions, quote_predications
from udfs.knowledge.stances import Stances
from udfs.knowledge.statements import as_statements
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.schema import TEXT, conform, with_columns
from udfs.sums import aggregated
from udfs.variants.tables import VARIANTS

READS = {
    VARIANTS: ["variant", "gene_id", "text", "sentence_start", "sentence_end"],
    MENTIONS: MENTION_COLUMNS,
    CITATIONS: ["pmid", "year", "title", "abstract"],
}


def of_variant(context: Context, variant: AskedVariant, topic: Topic, concepts: pa.Table) -> Known:
    marks = find_marks(context, [variant.finding])[variant.finding]
    everywhere = context.scan({}, topic)
    mentioning = replace(everywhere, tasks=[task for task in everywhere.tasks if task[0].id in marks]).choose(
        topic.description, lambda batch: batch.is_marked(marks)
    )
    effects = variant_effects(context, mentioning, partial(has_variant, [variant]))
    statements = as_statements(Stances.of(with_studies(context, effects)), concepts.select(NAMES.names))

    read = context.scan(READS, mentioning, light=True).gather(partial(_read_mentions, variant))
    spellings, counts, quoted = zip(([], COUNTS.empty_table(), QUOTATIONS.empty_table()), *read, strict=True)
    context.refresh(VERTICES)
    vertices = context.store.read(VERTICES, ["id", "name", "group", "generic", "citations"])
    share = mentioning.citations / max(context.whole_store().citations, 1)
    together = aggregated(pa.concat_tables(counts), {"citations": "sum"})
    companions = strongest(together, vertices, share, SHOWN_COMPANIONS)
    of_mentions = pa.concat_tables(quoted).filter(pc.field("key").isin([variant.name, *companions["id"].to_pylist()]))
    return Known(
        name=variant.name,
        terms=[text for text, _ in Counter(text for some in spellings for text in some).most_common()],
        ids=[variant.name],
        citations=mentioning.citations,
        statements=statements,
        shown=statements[:SHOWN_STATEMENTS],
        companions=companions,
        quotations=latest(pa.concat_tables([quote_predications(effects), of_mentions]), QUOTED),
        effects=_kinds_of_effect(effects),
    )


def _read_mentions(variant: AskedVariant, batch: Batch) -> tuple[list[str], pa.Table, pa.Table]:
    """Its spellings, the counts of its companions, and the sentences of those and of itself."""
    own = batch[VARIANTS].filter(has_variant([variant], batch[VARIANTS]))
    own = conform(with_columns(own, concept_id=pa.array([variant.name] * len(own), TEXT)), batch[MENTIONS].schema)
    near = beside(pa.concat_tables([own, batch[MENTIONS]]), pa.array([variant.name]))
    quoted = [quote_mentions(mentions, batch[CITATIONS], QUOTED) for mentions in (own, near)]
    return own["text"].to_pylist(), count_citations(near), pa.concat_tables(quoted)


def _kinds_of_effect(effects: pa.Table) -> dict[str, list[str]]:
    asserted = effects.filter(pc.field("effect").is_valid() & ~pc.field("negated") & ~pc.field("hedged"))
    kinds = with_columns(asserted, key=keys_of(asserted)).group_by("key").aggregate([("effect", "distinct")])
    return {row["key"]: sorted(row["effect_distinct"]) for row in kinds.to_pylist()}
